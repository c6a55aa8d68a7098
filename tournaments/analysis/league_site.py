"""A league's site: a profile of each bot on the ladder, with some of its games."""

import re
from pathlib import Path

from bots.analysis.method import Method
from potion_ai.records import GameIndex
from potion_ai.records.record import share_of
from potion_ai.support.progress import each_with_progress
from potion_ai.support.seeds import derive_seed
from tournaments.analysis.profiles.profile import Profile, build_profile
from tournaments.analysis.profiles.report import profile_report
from tournaments.reports.blocks import Block, Board, Cell, Heading, Table
from tournaments.reports.redaction import Redactor
from tournaments.reports.tournament import replay_folder
from tournaments.stats.standings import Standings

_FIGURES = Heading("Figures")


def write_profiles(
    index: GameIndex,
    standings: Standings,
    report: Path,
    method: Method,
    *,
    reviews: int,
    jobs: int | None = None,
    force: bool = False,
) -> dict[str, Path]:
    """Write the profiles into the folder beside `report`, and return their files by name."""
    public, files = Redactor(index).names, {}
    for player in each_with_progress("Profiling the bots", standings.players):
        profile = build_profile(index, player.name, method, reviews=reviews, jobs=jobs)
        page = profile_report(profile)
        blocks = list(page.blocks)
        at = blocks.index(_FIGURES) if _FIGURES in blocks else len(blocks)
        blocks[at:at] = _games(profile)
        page = page._replace(
            blocks=blocks, source=index, back=Cell("Ladder", page=f"../{report.name}")
        )
        file = replay_folder(report) / _file_name(public[player.name])
        files[player.name] = page.write(file, force)
    return files


def _file_name(name: str) -> str:
    """The same from week to week, safe on any system, and different for each name."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower())[:40].strip("-")
    return f"profile-{slug}-{derive_seed(name) % 16**8:08x}.html"


def _games(profile: Profile) -> list[Block]:
    boards = sorted(profile.boards.items())
    rows = [_game_row(board, profile.name) for _, board in boards if board.review]
    table = Table(["Replay", "Against", "Result", "Scores"], rows, (0, 1, 2))
    return [Heading("Reviewed games"), table] if rows else []


def _game_row(board: Board, name: str) -> list[str | Cell]:
    record = board.record
    seat = record.players.index(name)
    others = [other for other in range(len(record.players)) if other != seat]
    results = {None: "unfinished", 0.0: "lost", 1.0: "won"}
    return [
        Cell(f"game {board.number:,}", board=board),
        ", ".join(record.players[other] for other in others),
        results.get(share_of(record.winners, seat), "shared the win"),
        " : ".join(str(record.scores[each]) for each in (seat, *others)),
    ]
