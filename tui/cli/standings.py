"""`potion standings`."""

import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bots.analysis.method import Method
from potion_ai.errors import InputError
from tournaments.planning.defaults import SITE_REVIEWS
from tui.cli.analysis import Effort
from tui.cli.options import AsJson, Force, Html, Jobs
from tui.cli.output import compile_kernels, console, print_blocks, print_json, progress_line, tell

if TYPE_CHECKING:
    from potion_ai.records import GameIndex
    from tournaments.stats.standings import Anchor, Standings

_NAME_WIDTH, _OPPONENT_WIDTH, _NARROW_WIDTH = 30, 8, 4


def standings(
    path: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="A results folder, a tree of them, or a record file."),
    ],
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the ratings as CSV.")] = False,
    as_markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    html: Html = None,
    profiles: Annotated[
        bool,
        typer.Option("--profiles", help="With --html, link each bot to its profile and games."),
    ] = False,
    reviews: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help=f"Review N games for each profile.  [default: {SITE_REVIEWS}]"
        ),
    ] = None,
    effort: Effort = None,
    luck: Annotated[
        bool, typer.Option("--luck", help="Adjust the results for the luck of deals and draws.")
    ] = False,
    anchor: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=ELO", help="Fix the rating scale by giving one player's Elo."),
    ] = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Show ratings, head-to-head results and wins by seat.

    It works while the tournament is still running.

    \b
    Examples:
      potion standings results/night
      potion standings results/night --csv > night.csv
      potion standings results --anchor greedy=1000
      potion standings results --html site/index.html --profiles
    """
    if as_json + as_csv + as_markdown > 1:
        raise InputError("choose one of --json, --csv and --markdown")
    if anchor and len(anchor) > 1:
        raise InputError("give --anchor once: one rating fixes the scale")
    if jobs and not (luck or profiles):
        raise InputError("--jobs is for --luck and --profiles; plain standings need no workers")
    if profiles and not html:
        raise InputError("--profiles writes pages: give --html FILE too")
    if not profiles and (reviews, effort) != (None, None):
        raise InputError("--reviews and --effort are for --profiles")
    if reviews == 0 and effort is not None:
        raise InputError("--effort needs reviews, but --reviews is 0")
    method = Method(1.0 if effort is None else effort)
    from potion_ai.records import GameIndex
    from tournaments.reports.redaction import Redactor
    from tournaments.reports.standings import standings_blocks, standings_csv
    from tournaments.reports.text import to_markdown
    from tournaments.reports.tournament import check_report_files
    from tournaments.stats.standings import Anchor, read_standings

    fixed = Anchor.parse(anchor[0]) if anchor else None
    if html:
        check_report_files(html, force)
    index = GameIndex(path)
    found = _without_luck(index, jobs, fixed) if luck else read_standings(index, fixed)
    if html:
        from tournaments.analysis.highlights import publish

        # After the import, which registers the kernels that the report needs.
        compile_kernels(None if profiles else ())
        pages = {}
        if profiles:
            from tournaments.analysis.league_site import write_profiles

            most = SITE_REVIEWS if reviews is None else reviews
            pages = write_profiles(index, found, html, method, reviews=most, jobs=jobs, force=force)
        tell(f"Report: {publish(index, found, html, force, pages)}")
    if as_csv or as_markdown:
        public = Redactor(index)
        if as_csv:
            text = standings_csv(dataclasses.replace(found, players=public.rename(found.players)))
        else:
            text = to_markdown(public.blocks(standings_blocks(found)))
        sys.stdout.buffer.write(text.encode())
        for warning in found.warnings if as_csv else ():
            tell(warning)
    else:
        print_standings(found, as_json)


def print_standings(standings: "Standings", as_json: bool = False) -> None:
    if as_json:
        print_json(standings.as_dict())
        return
    from tournaments.reports.standings import MOST_BOTS_IN_FULL, standings_blocks

    each = _OPPONENT_WIDTH if len(standings.players) <= MOST_BOTS_IN_FULL else _NARROW_WIDTH
    opponents = max((console().width - _NAME_WIDTH) // each, 2)
    print_blocks(standings_blocks(standings, opponents))


def _without_luck(index: "GameIndex", jobs: int | None, anchor: "Anchor | None") -> "Standings":
    from tournaments.analysis.reviews.luck_standings import adjusted_standings

    compile_kernels()
    with progress_line("Measuring luck") as progress:
        return adjusted_standings(index, anchor=anchor, jobs=jobs, progress=progress)
