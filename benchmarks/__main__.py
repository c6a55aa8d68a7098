"""Measure Potion AI, and rewrite each part's table in docs/benchmarks.md."""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

from benchmarks import (
    error_rates,
    opponents,
    records,
    release,
    reviews,
    runner,
    speed,
    start_up,
    strength,
)
from benchmarks.page import PAGE, format_table, provenance, replace_table
from benchmarks.parts import Context, Part
from benchmarks.timing import ROOT, Installation
from bots.kernels import prepare

PARTS = {
    part.name: part
    for module in (
        speed,
        start_up,
        release,
        runner,
        records,
        reviews,
        error_rates,
        strength,
        opponents,
    )
    for part in module.PARTS
}


def select(names: list[str], *, has_release: bool) -> list[tuple[Part, list[str]]]:
    """Return each part to run, with the names of the rows to measure."""
    if not names:
        usable = [part for part in PARTS.values() if has_release or not part.needs_release]
        names = [part.name for part in usable if part.is_default]
    selected = []
    for name in names:
        part_name, _, row = name.partition(":")
        if not (part := PARTS.get(part_name)):
            raise ValueError(f"unknown part {part_name!r}; the parts are {', '.join(PARTS)}")
        if row and row not in part.rows:
            raise ValueError(f"unknown row {row!r}; {part_name} has {', '.join(part.rows)}")
        if part.needs_release and not has_release:
            raise ValueError(f"the part {part_name} needs --release")
        selected.append((part, [row] if row else list(part.rows)))
    return selected


def run_part(part: Part, row_names: list[str], context: Context) -> None:
    """Measure the rows and print them. Only a whole part at full size is written to the page."""
    source = provenance(part.name, context.release.version() if part.needs_release else None)
    rows = []
    for name in row_names:
        start = time.perf_counter()
        rows.append(part.rows[name](context))
        print(f"{part.name}:{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    table = f"{format_table(part.columns, rows)}\n\n{source}"
    print(f"\n{table}\n", flush=True)
    if not context.is_smoke and len(rows) == len(part.rows):
        page = replace_table(PAGE.read_text(encoding="utf-8"), part.name, table)
        PAGE.write_text(page, encoding="utf-8")


def create_parser() -> argparse.ArgumentParser:
    listing = "\n".join(
        f"{'*' if part.is_default else ' '} {part.name:17} {' '.join(part.rows)}"
        for part in PARTS.values()
    )
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog=f"parts and their rows (* runs by default):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="a part, or PART:ROW to print one of its rows"
    )
    parser.add_argument(
        "--release", type=Path, metavar="POTION", help="the `potion` command of another release"
    )
    parser.add_argument(
        "--matches", type=Path, metavar="FOLDER", help="keep long matches here, so that they resume"
    )
    parser.add_argument(
        "--smoke", action="store_true", help="use tiny samples, and do not write the page"
    )
    return parser


def main() -> None:
    parser = create_parser()
    options = parser.parse_args()
    try:
        selected = select(options.parts, has_release=options.release is not None)
    except ValueError as error:
        parser.error(str(error))
    if options.release and not options.release.is_file():
        parser.error(f"--release: {options.release} is not a file")

    prepare()
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        context = Context(
            scratch=scratch,
            checkout=Installation(Path(sys.executable).with_name("potion"), scratch / "ours", ROOT),
            other=options.release and Installation(options.release.resolve(), scratch / "release"),
            matches=(options.matches or scratch / "matches").absolute(),
            is_smoke=options.smoke,
        )
        # The first command may compile kernels and bytecode, so it is not a timed one.
        start_up.tournament_seconds(context, context.checkout, *start_up.ONE_DEAL)
        for part, row_names in selected:
            try:
                run_part(part, row_names, context)
            except Exception:  # one broken part must not waste the rest of a long run
                traceback.print_exc()
                failed.append(part.name)
    if failed:
        sys.exit(f"These parts failed, and their tables are unchanged: {', '.join(failed)}")


if __name__ == "__main__":
    main()
