"""Whether LiteRT's int8 products are bound by arithmetic here, which changes what is quickest."""

from pathlib import Path


def has_only_avx2(cpuinfo: Path = Path("/proc/cpuinfo")) -> bool:
    """XNNPACK has quicker kernels, of other shapes, for AVX-512 and VNNI."""
    try:
        flags = set(cpuinfo.read_bytes().split())
    except OSError:
        return False
    return b"avx2" in flags and flags.isdisjoint({b"avx512f", b"avx_vnni"})
