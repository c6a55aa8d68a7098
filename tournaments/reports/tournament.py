"""The blocks of a tournament's HTML report, and the names of its files."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from potion_ai.errors import InputError
from potion_ai.records import ENDINGS, GameIndex
from potion_ai.records.entrants import Entrant, entrants_in_plan
from potion_ai.records.index import Source
from potion_ai.records.places import files_in_tree
from potion_ai.records.public import describe_forfeit, public_cause, public_name
from potion_ai.support.display_text import counted
from potion_ai.support.files.outputs import check_output
from tournaments.planning.league import STRAY_CAUSES
from tournaments.reports.blocks import Block, Facts, Heading, Paragraph, Table
from tournaments.reports.formatting import duration, percent
from tournaments.reports.page import PAGE
from tournaments.reports.redaction import Redactor
from tournaments.reports.standings import standings_blocks
from tournaments.results.plans import read_plan
from tournaments.stats.standings import Standings

REPORT = "report.html"
_EXAMPLES = 3  # forfeits shown for each bot
_CONDITIONS = ("deals", "gauntlet", "openings", "clock", "move_timeout")  # the seed stays private
_REPLAY = re.compile(r"(game-\d+|profile-[a-z0-9-]*-[0-9a-f]{8})\.html")


def check_report_files(report: Path, force: bool = False) -> None:
    """Raise an error if the report or one of its replays would replace a user's file."""
    check_output(report, PAGE.objection, force)
    for file in replay_files(report) or [replay_folder(report) / "game-1.html"]:
        check_output(file, PAGE.objection, force)


def replay_folder(report: Path) -> Path:
    return report.with_name(f"{report.stem}-games")


def replay_files(report: Path) -> list[Path]:
    """List the files beside a report that are named like its replays and profiles."""
    files = replay_folder(report).glob("*.html")
    return sorted(file for file in files if _REPLAY.fullmatch(file.name))


def tournament_blocks(
    games: Source,
    standings: Standings,
    highlights: Sequence[Block] = (),
    profiles: Mapping[str, str] | None = None,
) -> list[Block]:
    """Build the report on these games. `analysis.highlights.publish` writes it."""
    index = GameIndex.of(games)
    answer, *details = standings_blocks(standings, pages=profiles)
    blocks = [answer, *_headline(standings), *details, *highlights, *_time_used(standings)]
    if standings.forfeits:
        blocks += _forfeits(index)
    with contextlib.suppress(InputError):
        blocks += _left_out(index)
    with contextlib.suppress(InputError):  # only a results folder has a plan
        blocks += _plan(index.path)
    return blocks


def _headline(standings: Standings) -> Iterator[Block]:
    if bots := len(standings.players):
        counts = {"Bots": bots, "Games": standings.games, "Forfeits": standings.forfeits}
        yield Facts([(label, f"{count:,}") for label, count in counts.items()])


def _time_used(standings: Standings) -> Iterator[Block]:
    if total := sum(player.seconds for player in standings.players):
        rows = [
            [p.name, duration(p.seconds_per_game), duration(p.seconds), percent(p.seconds / total)]
            for p in standings.players
        ]
        yield Heading("Time used")
        yield Table(["Bot", "Per game", "In all", "Share of all thinking time"], rows)


def _forfeits(index: GameIndex) -> Iterator[Block]:
    rows, names = index.rows, index.names
    lost = np.flatnonzero(rows["ending"] == ENDINGS.index("forfeit"))
    losers = rows["players"][lost, rows["forfeit"][lost]]
    yield Heading("Forfeits")
    for player in np.unique(losers).tolist():
        own = lost[losers == player]
        yield Paragraph(f"{names[player]} forfeited {counted(len(own), 'game')}.", "bad")
        for row in own[: _EXAMPLES if index.players[player].is_latest else 0].tolist():
            for record in index.games([row], on_damage=lambda _: None):
                if forfeit := record.forfeit:
                    where = f"Game {row + 1}, move {len(record.moves) + 1}"
                    yield Paragraph(f"{where}: {describe_forfeit(forfeit)}")


def _left_out(index: GameIndex) -> Iterator[Block]:
    """The entrants of a league that could not play in its latest run."""
    name, folder, _ = runs[-1] if (runs := index.runs()) else ("", index.path, None)
    if causes := read_plan(folder).get("left_out"):
        public = Redactor(index)
        rows = [
            ["(not named)" if cause in STRAY_CAUSES else bot, public.warning(public_cause(cause))]
            for bot, cause in causes.items()
        ]
        yield Heading(f"Left out of {name}" if len(runs) > 1 else "Left out")
        yield Table(["Entrant", "Cause"], rows, (0, 1))


def _plan(folder: Path) -> list[Block]:
    plan = read_plan(folder)
    is_tree = any(file.parent != folder for file in files_in_tree(folder))
    conditions = {key: plan.get(key) for key in _CONDITIONS} | plan["rules"]
    settings = [
        [key, value if isinstance(value, str) else json.dumps(value)]
        for key, value in conditions.items()
        if value is not None
    ]
    bots = [[bot.name, _public_spec(bot), bot.version] for bot in entrants_in_plan(plan)[0]]
    return [
        Heading("Conditions of the run in the top folder" if is_tree else "Conditions"),
        Table(["Bot", "Spec", "Version"], bots, (0, 1, 2)),
        Table(["Setting", "Value"], settings, (0, 1)),
    ]


def _public_spec(bot: Entrant) -> str:
    """The options of a named Python bot stay private."""
    spec = public_name(bot.spec)
    return ":".join(spec.split(":")[:2]) if bot.is_named and ".py:" in spec.lower() else spec
