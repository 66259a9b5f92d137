import pytest

from webapp.inference.processor import has_only_avx2


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("fpu avx avx2 fma", True),
        ("fpu avx", False),
        ("avx2 avx512f avx512_vnni", False),
        ("avx2 avx_vnni", False),
        ("fp asimd asimddp", False),
    ],
)
def test_which_processors_have_only_avx2(tmp_path, flags, expected):
    (tmp_path / "cpuinfo").write_text(f"processor\t: 0\nflags\t\t: {flags}\n")
    assert has_only_avx2(tmp_path / "cpuinfo") is expected


def test_a_system_with_no_cpuinfo_gets_the_general_graph(tmp_path):
    assert not has_only_avx2(tmp_path / "none")
