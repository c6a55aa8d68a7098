"""Reviews as tables and plots, for the terminal, the app and the HTML report alike."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bots.analysis.commentary import summarize_review
from bots.analysis.game_review import ReviewedMove
from bots.analysis.saved_reviews import cached_review, deepest_method
from bots.analysis.summary import PlayerSummary, ReviewedGame
from bots.analysis.verdicts import BANDS
from bots.processes.system import native
from potion_ai.records import GameRecord
from potion_ai.support.display_text import counted
from tournaments.analysis.reviews.choosing import with_opening_tag
from tournaments.analysis.reviews.reviews import errors_of
from tournaments.analysis.reviews.summary import ReviewSummary
from tournaments.reports.blocks import (
    BarPlot,
    Block,
    Cell,
    Code,
    Heading,
    Line,
    LinePlot,
    Mark,
    Paragraph,
    Table,
    Tone,
)
from tournaments.reports.formatting import percent, signed_percent, whole_percent
from tournaments.reports.page import Report
from tournaments.reports.redaction import Redactor
from tournaments.reports.replay import write_replay
from tournaments.reports.text import to_csv

_WORST_ERRORS = 10
_NO_ERROR = Paragraph("No move was an error.", "good")
_TONES: dict[str, Tone] = {"blunder": "bad", "mistake": "bad", "best": "good", "forced": "muted"}


def replay_command(path: Path, game: int, move: int = 0) -> str:
    where = native.quote_argument(f"./{path}" if str(path).startswith("-") else str(path))
    return f"potion replay {where} --game {game}" + (f" --move {move}" if move else "")


def write_reviewed_replay(record: GameRecord, file: Path, out: Path, force: bool = False) -> Path:
    """Write the replay page of a game from `file`, with its review if the cache has one."""
    record = with_opening_tag(record, file)
    return write_replay(out, record, cached_review(record, deepest_method(record)), force=force)


def review_report(summary: ReviewSummary, *, in_full: bool = True) -> Report:
    """Build the report. For several games, `in_full` adds a section on each game."""
    games, method = summary.games, summary.method
    blocks: list[Block] = [Paragraph(fault, "bad") for fault in summary.damage]
    about = f"{summary.path}, at effort {method.effort:g} and seed {method.seed}"
    if method.rollouts:
        about += f", with rollouts of {method.rollouts:,} games"
    if len(games) == 1:
        blocks.append(Paragraph(summarize_review(games[0].review, games[0].record, summary.player)))
        blocks += player_blocks(summary)
        blocks += _game_blocks(games[0], summary.player, is_detailed=True)
        name = _name_of(games[0], is_alone=summary.total == 1)
        return Report(f"Review of {name}", blocks, about, summary.path)
    blocks += [*player_blocks(summary), Heading("The costliest errors"), _worst_errors(summary)]
    for game in games if in_full else ():
        blocks += [
            Heading(f"Review of {_name_of(game)}", f"game-{game.number}"),
            Paragraph(summarize_review(game.review, game.record, summary.player)),
            *_game_blocks(game, summary.player, is_detailed=False),
            Code(replay_command(summary.path, game.number), public=""),
        ]
    return Report(
        f"Review of {len(games):,} of {counted(summary.total, 'game')}", blocks, about, summary.path
    )


def player_blocks(summary: ReviewSummary) -> list[Block]:
    """Build two tables: each player's skill, and what decided each player's result."""
    players = summary.players
    unit = "winning chances per game" if len(summary.games) > 1 else "winning chances"
    skill = Table(
        ["Player", "Accuracy", "Loss", "Inaccuracies", "Mistakes", "Blunders", "Result"],
        list(map(_skill_row, players)),
        note=f"Loss is in {unit}.",
    )
    luck = _account(players, f"In {unit}; a win is 100%. Deal and draws are luck.")
    return [Heading("Skill"), skill, Heading("What decided the result"), luck]


def review_csv(summary: ReviewSummary) -> str:
    """Write a row for each move. The luck is that of the player who moved."""
    columns = ("game", "number", "player", "move", "verdict", "loss", "best", "luck", "reason")
    rows = (
        [
            *(game.number, move.number, game.record.players[move.seat], str(move.move)),
            *(move.grade.verdict, round(move.grade.loss, 4), str(move.grade.best)),
            round(move.luck[move.seat], 4) if move.luck else "",
            *(move.grade.reason, _notes_on(game, move.number)),
        ]
        for game in summary.games
        for move in game.review.moves
    )
    return to_csv([(*columns, "notes"), *Redactor(summary.path).rename(list(rows))])


def _name_of(game: ReviewedGame, *, is_alone: bool = False) -> str:
    ending = "" if game.record.ending == "finished" else f" ({game.record.ending})"
    name = " vs ".join(game.record.players) + ending
    return name if is_alone else f"game {game.number}: {name}"


def _skill_row(player: PlayerSummary) -> list[str]:
    errors = (str(player.verdicts[verdict]) for verdict in reversed(BANDS))
    return [
        player.name,
        whole_percent(player.accuracy),
        percent(player.loss),
        *errors,
        whole_percent(player.result),
    ]


def _account(players: Sequence[PlayerSummary], note: str) -> Table:
    """The parts that add up to each player's result."""
    parts = {
        "Deal": [player.deal_luck for player in players],
        "Draws": [player.draw_luck for player in players],
        "Own moves": [-player.loss for player in players],
        "Others'": [player.gifts - player.kingmaking for player in players],
        "Kingmaking": [player.kingmaking for player in players],
        "Unexplained": [player.unexplained for player in players],
    }
    if any(parts["Kingmaking"]):
        note += " Kingmaking is the effect of the others' choices that cost them nothing."
    else:
        del parts["Kingmaking"]
    rows = []
    for player, own in zip(players, zip(*parts.values(), strict=True), strict=True):
        end = percent(abs(player.par + sum(own)))
        rows.append([player.name, percent(player.par), *map(signed_percent, own), end])
    return Table(["Player", "Seat", *parts, "End"], rows, note=note)


def _game_blocks(game: ReviewedGame, player: str | None, *, is_detailed: bool) -> Iterator[Block]:
    review, names = game.review, game.record.players
    if is_detailed:
        yield _luck_plot(game)
        yield Heading("Moves")
    yield _chances_plot(game)
    if is_detailed:
        yield Table(
            ["#", "Player", "Move", "Verdict", "Loss", "Best", "Chances", "Luck"],
            [_move_row(game, move) for move in review.moves],
            (1, 2, 3, 5),
            "Chances, after the move, and luck are those of the player who moved.",
        )
        yield Heading("Errors")
    errors = (move for move in review.errors() if player in (None, names[move.seat]))
    rows = [[str(move.number), names[move.seat], *_error_cells(move)] for move in errors]
    columns = ["#", "Player", "Move", "Best", "Loss", "Why"]
    yield Table(columns, rows, (1, 2, 3, 5)) if rows else _NO_ERROR
    notes = [[str(note.move or "game"), note.text] for note in game.record.notes if not note.line]
    if notes:
        yield Table(["Move", "Note"], notes, (1,))


def _chances_plot(game: ReviewedGame) -> LinePlot:
    chances = game.review.chances
    lines = [
        Line(name, [(number, by_seat[seat]) for number, by_seat in enumerate(chances)])
        for seat, name in enumerate(game.record.players)
    ]
    lines += [
        Line(f"as {name} saw it", sorted(estimates.items()))
        for seat, name in enumerate(game.record.players)
        if (estimates := game.record.estimates_by(seat))
    ]
    marks = [
        Mark(m.number, chances[m.number][m.seat], f"{m.grade.move}{m.grade.mark} {m.grade.reason}")
        for m in game.review.errors()
    ]
    return LinePlot(
        "Winning chances, with errors as dots", lines, "Move", "{:.0%}", (0, 1), (), marks
    )


def _luck_plot(game: ReviewedGame) -> BarPlot:
    draws = {str(move.number): move.luck for move in game.review.moves if move.luck}
    luck = {"deal": game.review.deal_luck} | draws
    series = [
        (name, [by_seat[seat] for by_seat in luck.values()])
        for seat, name in enumerate(game.record.players)
    ]
    return BarPlot("Luck of each draw", list(luck), series, "Move", "{:.0%}")


def _move_row(game: ReviewedGame, move: ReviewedMove) -> list[str | Cell]:
    grade = move.grade
    return [
        str(move.number),
        game.record.players[move.seat],
        f"{move.move}{grade.mark}",
        Cell(grade.verdict, _TONES.get(grade.verdict, "")),
        *((percent(grade.loss), str(grade.best)) if grade.loss else ("", "")),
        whole_percent(game.review.chances[move.number][move.seat]),
        signed_percent(move.luck[move.seat]) if move.luck else "",
    ]


def _error_cells(move: ReviewedMove) -> list[str | Cell]:
    grade = move.grade
    played = Cell(f"{grade.move}{grade.mark}", _TONES.get(grade.verdict, ""))
    return [played, str(grade.best), percent(grade.loss), grade.reason]


def _worst_errors(summary: ReviewSummary) -> Block:
    rows = [
        [
            Cell(str(game.number), link=f"game-{game.number}"),
            *(str(move.number), game.record.players[move.seat], *_error_cells(move)),
        ]
        for game, move in errors_of(summary.games, summary.player)[:_WORST_ERRORS]
    ]
    columns = ["Game", "#", "Player", "Move", "Best", "Loss", "Why"]
    return Table(columns, rows, (2, 3, 4, 6)) if rows else _NO_ERROR


def _notes_on(game: ReviewedGame, number: int) -> str:
    return "\n".join(n.text for n in game.record.notes if n.move == number and not n.line)
