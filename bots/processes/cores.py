"""How many cores this process may use."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """Those that it may run on, or fewer under a container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """In cores, of this process's control groups and of all above them."""
    lines = []
    with contextlib.suppress(OSError, ValueError):
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    for line in lines:
        controllers, _, name = line.partition(":")[2].partition(":")
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        group = Path(name.lstrip("/"))
        for place in (group, *group.parents):
            folder = root / "sys/fs/cgroup" / ("cpu" if controllers else "") / place
            with contextlib.suppress(OSError, ValueError):  # no quota reads "max" or -1
                quota, period = " ".join((folder / file).read_text() for file in files).split()
                if int(quota) > 0:
                    yield int(quota) / int(period)
