"""Writing a table into docs/benchmarks.md, with the hardware and commit that measured it."""

import os
import platform
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

from benchmarks.parts import Row
from benchmarks.timing import ROOT

PAGE = ROOT / "docs" / "benchmarks.md"


def format_table(columns: Row, rows: Iterable[Row]) -> str:
    header, *body = (f"| {' | '.join(cells)} |" for cells in (columns, *rows))
    return "\n".join([header, "|---" * len(columns) + "|", *body])


def replace_table(page: str, part: str, table: str) -> str:
    """Return the page with `table` between the two comments that mark the part's place."""
    start, end = f"<!-- {part} -->\n", f"<!-- /{part} -->"
    before, _, rest = page.partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise ValueError(f"{PAGE.name} has no place for the part {part}: add {start.strip()} {end}")
    return f"{before}{start}{table}\n{end}{after}"


def provenance(part: str, release_version: str | None) -> str:
    """Return the line under a table, which says where its figures come from."""
    against = f" against release {release_version}" if release_version else ""
    return f"*Part `{part}`, at commit {_commit()}{against}, on {_hardware()}.*"


def _commit() -> str:
    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()

    # Earlier parts of the same run change the page.
    changes = git("status", "--porcelain", "--", ".", ":!docs")
    return git("rev-parse", "--short", "HEAD") + (" with uncommitted changes" if changes else "")


def _hardware() -> str:
    cpu_info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    name = re.sub(r"\((R|TM)\)", "", model[1]) if model else platform.machine()
    # A virtual machine often hides the model, so LLVM's name for the architecture is added.
    processor = f"{os.cpu_count()} cores of {name} ({get_host_cpu_name()})"
    return f"{processor}, {platform.system()}, Python {platform.python_version()}"
