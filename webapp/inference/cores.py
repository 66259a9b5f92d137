"""How many cores this process may really use, which in a container is not the machine's count."""

import math
import os
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = (quota for group in control_groups(root) if (quota := cpu_quota(group)))
    return min([allowed or 1, *map(math.ceil, quotas)])


def control_groups(root: Path) -> list[Path]:
    """This process's groups and all above them, since any of these may set the limit."""
    try:
        memberships = (root / "proc/self/cgroup").read_text("utf-8").splitlines()
    except OSError:
        return []
    groups = []
    for line in memberships:
        _, controllers, name = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own = Path(name.lstrip("/"))
            groups += [root / "sys/fs/cgroup" / controllers / path for path in (own, *own.parents)]
    return groups


def cpu_quota(group: Path) -> float | None:
    """In cores, from the files of cgroup v2 or else v1."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        try:
            quota, period = " ".join((group / name).read_text("ascii") for name in names).split()
        except OSError:
            continue
        return int(quota) / int(period) if quota.isdigit() else None
    return None
