"""Reviews as tables and plots, for the terminal, the app and the HTML report alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bots.analysis.commentary import describe_luck, summarize_review
from bots.analysis.game_review import ReviewedMove
from bots.analysis.saved_reviews import cached_review, deepest_method
from bots.analysis.summary import PlayerSummary, ReviewedGame, Summary
from bots.analysis.verdicts import BANDS
from bots.opponents.expectations import expectations
from bots.opponents.model import PlayerModel
from bots.processes.system import native
from potion_ai.records import GameRecord
from potion_ai.records.public import public_name
from potion_ai.support.display_text import counted
from tournaments.analysis.reviews.choosing import with_opening_tag
from tournaments.analysis.reviews.reviews import errors_of
from tournaments.analysis.reviews.summary import ReviewSummary
from tournaments.reports.blocks import (
    BarPlot,
    Block,
    Board,
    Cell,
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
from tournaments.reports.text import to_csv

_WORST_ERRORS = 10
_MOST_COLUMNS = 4  # an account of so few players has a column for each
_NO_ERROR = Paragraph("No move was an error.", "good")
_TONES: dict[str, Tone] = {"blunder": "bad", "mistake": "bad", "best": "good", "forced": "muted"}


def replay_command(path: Path, game: int, move: int = 0) -> str:
    where = native.quote_argument(f"./{path}" if str(path).startswith("-") else str(path))
    return f"potion replay {where} --game {game}" + (f" --move {move}" if move else "")


def write_reviewed_replay(record: GameRecord, file: Path, out: Path, force: bool = False) -> Path:
    """Write the replay page of a game from `file`, with its review if the cache has one."""
    record, blocks = with_opening_tag(record, file), []
    if review := cached_review(record, method := deepest_method(record)):
        blocks = _blocks_below_board(Summary([ReviewedGame(0, record, review)], method), None)
    return Report(" vs ".join(record.players), blocks, game=Board(record, review)).write(out, force)


def board_of(game: ReviewedGame, player: str | None = None) -> Board:
    return Board(game.record, game.review, game.number, player)


def with_expectations(board: Board, model: PlayerModel) -> Board:
    """Add a remark to each of the modelled player's moves."""
    expected = expectations(model, board.record)
    return replace(board, remarks={number: str(each) for number, each in expected.items()})


def review_report(summary: ReviewSummary, *, in_full: bool = True) -> Report:
    """Build the report: `in_full` for a page, which has boards, and otherwise for a terminal."""
    games, method = summary.games, summary.method
    blocks: list[Block] = [Paragraph(fault, "bad") for fault in summary.damage]
    about = f"{summary.path}, at effort {method.effort:g} and seed {method.seed}"
    if method.rollouts:
        about += f", with rollouts of {method.rollouts:,} games"
    if len(games) == 1:
        game, player = games[0], summary.player
        if in_full:
            blocks += _blocks_below_board(summary, player)
        else:
            blocks += [_story(game, player), *player_blocks(summary), Heading("Moves")]
            blocks += [_moves_table(game), Heading("Errors"), *_error_blocks(game, player)]
        title = f"Review of {_name_of(game, is_alone=summary.total == 1)}"
        board = board_of(game, player)
        if summary.model:
            board = with_expectations(board, summary.model)
            rows = [
                [str(number), str(game.record.moves[number - 1].bare), text]
                for number, text in board.remarks.items()
            ]
            heading = Heading(f"What the model of {summary.model.name} expected")
            blocks += [] if in_full else [heading, Table(["#", "Move", "Remark"], rows, (1, 2))]
        return Report(title, blocks, about, summary.path, game=board)
    blocks += [*player_blocks(summary), Heading("The costliest errors"), _worst_errors(summary)]
    for game in games if in_full else ():
        blocks += [
            Heading(f"Review of {_name_of(game)}", f"game-{game.number}"),
            _story(game, summary.player),
            Table([""], [[Cell("Replay this game", board=board_of(game, summary.player))]]),
            *_error_blocks(game, summary.player),
        ]
    return Report(
        f"Review of {len(games):,} of {counted(summary.total, 'game')}", blocks, about, summary.path
    )


def player_blocks(summary: Summary) -> list[Block]:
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
    if any(abs(player.forfeit) > 1e-9 for player in players):
        parts["Forfeit"] = [player.forfeit for player in players]
    if any(parts["Kingmaking"]):
        note += " Kingmaking is the effect of the others' choices that cost them nothing."
    else:
        del parts["Kingmaking"]
    rows = []
    for player, own in zip(players, zip(*parts.values(), strict=True), strict=True):
        end = percent(abs(player.par + sum(own)))
        rows.append([player.name, percent(player.par), *map(signed_percent, own), end])
    columns = ["Player", "Seat", *parts, "End"]
    if len(players) > _MOST_COLUMNS:
        return Table(columns, rows, note=note)
    names, *by_part = zip(columns, *rows, strict=True)
    return Table(["", *(public_name(name)[:15] for name in names[1:])], by_part, note=note)


def _story(game: ReviewedGame, player: str | None) -> Paragraph:
    return Paragraph(summarize_review(game.review, game.record, player))


def _blocks_below_board(summary: Summary, player: str | None) -> list[Block]:
    """The rest of the page of one game. The board has the moves and the graph."""
    (game,) = summary.games
    blocks: list[Block] = [Heading("The story"), _story(game, player), Heading("Errors")]
    blocks += [*_error_blocks(game, player), *player_blocks(summary), _luck_plot(game)]
    has_estimates = any(thought.value is not None for thought in game.record.said.values())
    return [*blocks, _chances_plot(game)] if has_estimates else blocks


def _moves_table(game: ReviewedGame) -> Table:
    return Table(
        ["#", "Player", "Move", "Verdict", "Loss", "Best", "Chances", "Luck"],
        [_move_row(game, move) for move in game.review.moves],
        (1, 2, 3, 5),
        "Chances, after the move, and luck are those of the player who moved. What loss and luck "
        "leave over of a change is unexplained.",
    )


def _error_blocks(game: ReviewedGame, player: str | None) -> Iterator[Block]:
    review, names = game.review, game.record.players
    errors = (move for move in review.errors() if player in (None, names[move.seat]))
    rows = [_error_cells(game, move, player) for move in errors]
    columns = ["#", "Player", "Move", "Best", "Loss", "Why"]
    yield Table(columns, rows, (1, 2, 3, 5)) if rows else _NO_ERROR
    draws: list[list[str | Cell]] = [
        [
            Cell(str(move.number), board=board_of(game, player).at(move.number)),
            names[why.victim],
            percent(-move.luck[why.victim]),
            describe_luck(move, names),
        ]
        for move in review.moves
        if move.luck and (why := move.luck_reason) and player in (None, names[why.victim])
    ]
    if draws:
        yield Table(["#", "Unlucky player", "Cost", "Why the draw hurt"], draws, (1, 3))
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


def _error_cells(game: ReviewedGame, move: ReviewedMove, player: str | None) -> list[str | Cell]:
    grade, name = move.grade, game.record.players[move.seat]
    number = Cell(str(move.number), board=board_of(game, player).at(move.number))
    played = Cell(f"{grade.move}{grade.mark}", _TONES.get(grade.verdict, ""))
    return [number, name, played, str(grade.best), percent(grade.loss), grade.reason]


def _worst_errors(summary: ReviewSummary) -> Block:
    rows = [
        [
            Cell(str(game.number), link=f"game-{game.number}"),
            *_error_cells(game, move, summary.player),
        ]
        for game, move in errors_of(summary.games, summary.player)[:_WORST_ERRORS]
    ]
    columns = ["Game", "#", "Player", "Move", "Best", "Loss", "Why"]
    return Table(columns, rows, (2, 3, 4, 6)) if rows else _NO_ERROR


def _notes_on(game: ReviewedGame, number: int) -> str:
    return "\n".join(n.text for n in game.record.notes if n.move == number and not n.line)
