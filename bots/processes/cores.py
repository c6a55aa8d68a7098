"""How many cores this process may use, and how many workers to start."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

from bots.processes.system import native
from potion_ai.errors import InputError, quote

MAX_JOBS = 256


def count_jobs(jobs: int | None) -> int:
    """Check the number of workers, by default one per core, and allow enough open files."""
    if jobs is None:
        jobs = min(usable_cores(), MAX_JOBS)
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {quote(jobs)}")
    native.allow_open_files(4 * jobs + 128)
    return jobs


def usable_cores(root: Path = Path("/")) -> int:
    """The number of cores that this process may run on, or fewer under a container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """The CPU quotas, in cores, of this process's control groups and their ancestors."""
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
            with contextlib.suppress(OSError, ValueError):  # "max" or -1 means no quota
                quota, period = " ".join((folder / file).read_text() for file in files).split()
                if int(quota) > 0:
                    yield int(quota) / int(period)
