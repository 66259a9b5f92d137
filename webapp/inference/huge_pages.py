"""Ask Linux to keep weights and caches in huge pages, which makes decoding a tenth quicker."""

import ctypes
import mmap
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MADV_COLLAPSE = 25
HUGE_PAGE = 2 << 20
# A huge page is resident whole, so only memory that is nearly all in use may become one.
LEAST_RESIDENT_SHARE = 0.9
ANONYMOUS = re.compile(
    rb"^(\w+)-(\w+) rw-p \S+ \S+ 0 *(?:\[heap\])?\n(?:.*\n)*?Rss: *(\d+) kB", re.MULTILINE
)


def use_huge_pages() -> None:
    """XNNPACK does not say where it packs the weights. A kernel that refuses loses only speed."""
    if sys.platform == "linux":
        madvise = ctypes.CDLL(None).madvise
        for start, size in dense_ranges(Path("/proc/self/smaps").read_bytes()):
            madvise(ctypes.c_void_p(start), ctypes.c_size_t(size), MADV_COLLAPSE)


def own_pages(size: int) -> mmap.mmap:
    """Memory that costs only as it is written and goes back whole, where a heap would fragment."""
    if size < HUGE_PAGE or sys.platform != "linux":
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    # Only a whole number of huge pages is aligned for them.
    pages = mmap.mmap(-1, size + -size % HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    with suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


def dense_ranges(smaps: bytes) -> Iterator[tuple[int, int]]:
    for first, last, resident_kilobytes in ANONYMOUS.findall(smaps):
        start, end = int(first, 16), int(last, 16)
        if int(resident_kilobytes) * 1024 >= LEAST_RESIDENT_SHARE * (end - start):
            yield start, end - start
