"""Finding a tournament's most interesting games, and writing the report that links to them."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bots.analysis.analyzer import Analyzer, Comparison
from bots.analysis.grades import Grade, grade_of
from bots.analysis.method import Method
from bots.analysis.verdicts import BANDS
from bots.analysis.win_chances import evaluate
from potion_ai import Game, InputError
from potion_ai.engine.compiler import jit
from potion_ai.records import ENDINGS, GameIndex, GameRecord
from potion_ai.records.index import Source
from potion_ai.records.rows import Rows
from potion_ai.records.selection import margins
from potion_ai.support.progress import each_with_progress
from tournaments.analysis.reviews.choosing import sample_rows
from tournaments.reports.blocks import Block, Board, Cell, Heading, Table
from tournaments.reports.page import PAGE, Report
from tournaments.reports.tournament import (
    REPORT,
    check_report_files,
    replay_files,
    replay_folder,
    tournament_blocks,
)
from tournaments.stats.results import win_shares
from tournaments.stats.standings import Standings

_ANCHOR = "games"
_SAMPLE = 60  # games that are searched for the comeback and the blunder
_SUSPECTS = 3  # the worst moves by the network alone, which the analyzer then checks
_ROUGH_EFFORT = 0.03  # the effort that orders the suspects
_COMEBACK = 0.25  # a winner whose chances were once below this made a comeback
_MAX_LOSSES = 64  # the most bots for which a typical loss is shown
_RECENT = 100_000  # only this many of the latest games are searched, to limit memory


class Highlight(NamedTuple):
    title: str
    row: int
    move: int  # the move at which the replay opens
    words: str
    grade: Grade | None = None  # of that move


def find_highlights(index: GameIndex, standings: Standings) -> list[Highlight]:
    rows, names = index.rows, index.names
    first = max(0, len(rows) - _RECENT)
    is_finished = rows["ending"] == ENDINGS.index("finished")
    is_finished[:first] = False
    row_numbers = np.flatnonzero(is_finished)
    if not len(row_numbers):
        return []
    sample = sample_rows(index, _SAMPLE, is_finished)
    games = {row: game for row in sample for game in _replayable(index, row)}
    return [
        *_upset(rows[row_numbers], row_numbers, names, standings),
        *_swings(games),
        *_typical_losses(rows[row_numbers], row_numbers, names, standings),
    ]


def load_evaluator() -> None:
    """Load the evaluator that `publish` needs ahead of time, if it is already compiled."""
    if jit.is_compiled():
        evaluate([Game().position])


def publish(
    games: Source,
    standings: Standings,
    out: Path | None = None,
    force: bool = False,
    profiles: Mapping[str, Path] | None = None,
) -> Path:
    """Write a tournament's HTML report, and a folder beside it with the replays it links to.

    `profiles` has the pages that are already in that folder, by the names of their bots.
    """
    index = GameIndex.of(games)
    out = out or index.path / REPORT
    check_report_files(out, force)
    folder = replay_folder(out)
    found = [
        (highlight, game)
        for highlight in find_highlights(index, standings)
        for game in _replayable(index, highlight.row)
    ]
    files = {f"game-{highlight.row + 1}.html": game for highlight, game in found}
    pages = {name: f"{folder.name}/{file.name}" for name, file in (profiles or {}).items()}
    for file in replay_files(out):
        if (
            file.name not in files
            and file not in (profiles or {}).values()
            and not PAGE.objection(file)
        ):
            file.unlink()
    back = Cell("Report", page=f"../{out.name}", link=_ANCHOR)
    for name, game in each_with_progress("Writing the report's replays", files.items()):
        board = _board(game, [highlight for highlight, its in found if its.id == game.id])
        title = " vs ".join(board.record.players)
        Report(title, [], source=index, game=board, back=back).write(folder / name, force)
    blocks = tournament_blocks(
        index, standings, _blocks([highlight for highlight, _ in found], folder.name), pages
    )
    report = Report("Tournament report", blocks, f"Written on {datetime.date.today()}", index)
    return report.write(out, force)


def _board(game: GameRecord, reasons: Sequence[Highlight]) -> Board:
    """A game that says, at each promised move, why it was chosen."""
    remarks = {
        move: "\n".join(f"{it.title}: {it.words}" for it in reasons if it.move == move)
        for move in {highlight.move for highlight in reasons}
    }
    _, row, move, _, grade = max(reasons, key=lambda highlight: highlight.grade is not None)
    return Board(game, number=row + 1, remarks=remarks, move=move, grade=grade)


def _blocks(highlights: Sequence[Highlight], folder: str) -> list[Block]:
    rows: list[list[str | Cell]] = [
        [
            title,
            Cell(f"game {row + 1:,}", page=f"{folder}/game-{row + 1}.html", link=str(move or "")),
            words,
        ]
        for title, row, move, words, _ in highlights
    ]
    note = f"The comeback and the blunder are the biggest in a sample of up to {_SAMPLE} games."
    table = Table(["", "", ""], rows, (0, 1, 2), note)
    return [Heading("Games worth seeing", _ANCHOR), table] if rows else []


def _replayable(index: GameIndex, row: int) -> Iterator[GameRecord]:
    try:
        record = index.load(row).with_ladder_names()
        record.positions()
    except InputError:
        return
    yield record


def _upset(
    rows: Rows, row_numbers: np.ndarray, names: Sequence[str], standings: Standings
) -> Iterator[Highlight]:
    """Find the win against the widest rating gap. A tie goes to the larger winning margin."""
    rated = {player.name: player.elo for player in standings.players}
    elos = np.array([*(rated.get(name, np.nan) for name in names), np.nan])[rows["players"]]
    has_won, is_rated = win_shares(rows["winners"]) > 0, ~np.isnan(elos)
    winner = np.where(has_won & is_rated, elos, np.inf).min(axis=1)
    loser = np.where(~has_won & is_rated, elos, -np.inf).max(axis=1)
    gaps = np.round(loser - winner)
    if gaps[best := int(np.lexsort((margins(rows), gaps))[-1])] > 0:
        low, high = (
            names[rows["players"][best][elos[best] == elo[best]][0]] for elo in (winner, loser)
        )
        words = f"{low} beats {high}, which is rated {gaps[best]:.0f} higher."
        yield Highlight("Biggest upset", int(row_numbers[best]), 0, words)


def _swings(games: dict[int, GameRecord]) -> Iterator[Highlight]:
    """Find the biggest comeback and the biggest blunder in these games."""
    lows, drops = [], []
    for row, game in each_with_progress("Looking for games worth seeing", games.items()):
        positions = game.positions()
        chances = evaluate(positions)
        lows += [
            (chances[:, seat].min(), row, int(chances[:, seat].argmin()), seat)
            for seat in game.winners
        ]
        drops += [
            (chances[number, at.mover] - chances[number + 1, at.mover], row, number)
            for number, (at, move) in enumerate(zip(positions, game.moves, strict=False))
            if move == move.bare
        ]
    if lows and (lowest := min(lows))[0] < _COMEBACK:
        _, row, move, seat = lowest
        low = Analyzer().chances(games[row].positions()[move])[seat]
        when = f"after move {move}" if move else "from the deal"
        chances_left = f"{low:.0%}" if low >= 0.01 else "under 1%"
        words = f"{games[row].players[seat]} wins, with {chances_left} winning chances {when}."
        if low < _COMEBACK:
            yield Highlight("Biggest comeback", row, move, words)
    suspects = [(row, number) for _, row, number in sorted(drops, reverse=True)[:_SUSPECTS]]
    with ThreadPoolExecutor(2) as pool:
        analyzer = Analyzer(pool=pool)
        try:
            yield from _blunder(games, suspects, analyzer)
        finally:
            analyzer.stop()  # after Ctrl-C, the pool would wait for its searches


def _blunder(
    games: dict[int, GameRecord], suspects: list[tuple[int, int]], analyzer: Analyzer
) -> Iterator[Highlight]:
    """Grade the suspects as a review would, the likeliest first, until one is confirmed."""
    rough = Analyzer(Method(_ROUGH_EFFORT))

    def compare(by: Analyzer, row: int, number: int) -> Comparison:
        return by.compare(games[row].positions()[number], games[row].moves[number])

    losses = {suspect: compare(rough, *suspect).loss for suspect in suspects}
    likely = sorted(
        (it for it in suspects if losses[it] >= BANDS["mistake"]), key=losses.__getitem__
    )
    for row, number in each_with_progress("Checking the biggest blunders", likely[::-1]):
        if (found := compare(analyzer, row, number)).verdict in ("mistake", "blunder"):
            before = games[row].positions()[number]
            name, grade = games[row].players[before.mover], grade_of(before, found, analyzer)
            words = f"{name} loses {grade.loss:.0%} of winning chances at move {number + 1}."
            yield Highlight("Biggest blunder", row, number + 1, words, grade)
            return


def _typical_losses(
    rows: Rows, row_numbers: np.ndarray, names: Sequence[str], standings: Standings
) -> Iterator[Highlight]:
    """Find each bot's loss with the median margin."""
    has_won = win_shares(rows["winners"]) > 0
    behind = np.where(has_won, rows["scores"], -(2**14)).max(axis=1)[:, None] - rows["scores"]
    for player in standings.players[:_MAX_LOSSES]:
        games, seats = np.nonzero((rows["players"] == names.index(player.name)) & ~has_won)
        if len(games):
            middle = np.argsort(behind[games, seats], kind="stable")[len(games) // 2]
            game, seat = games[middle], seats[middle]
            winner = names[rows["players"][game][has_won[game]][0]]
            words = (
                f"{player.name} loses to {winner} by {behind[game, seat]}, from seat {seat + 1}."
            )
            yield Highlight("A typical loss", int(row_numbers[game]), 0, words)
