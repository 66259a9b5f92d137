from webapp.inference.huge_pages import dense_ranges

SMAPS = b"""\
00400000-00800000 rw-p 00000000 00:00 0                          [heap]
Size:               4096 kB
Rss:                4000 kB
00800000-00c00000 rw-p 00000000 fe:00 271                        /a/file \xff
Size:               4096 kB
Rss:                4096 kB
00c00000-01400000 rw-p 00000000 00:00 0\x20
Size:               8192 kB
Rss:                  16 kB
01400000-01c00000 rw-p 00000000 00:00 0\x20
Size:               8192 kB
Rss:                8192 kB
"""


def test_only_anonymous_memory_that_is_in_use_is_chosen():
    assert list(dense_ranges(SMAPS)) == [(0x400000, 0x400000), (0x1400000, 0x800000)]
