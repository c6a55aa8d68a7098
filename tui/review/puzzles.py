"""Retrying a game's errors: find a better move in each of their positions."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from potion_ai import Move
from potion_ai.records import GameRecord
from potion_ai.review import ReviewedMove, grade_move
from tournaments.reports.figures import points
from tournaments.studies.review.method import Method
from tui.board import Board
from tui.shell import PotionScreen, plain
from tui.shell.thinking import think


class PuzzleScreen(PotionScreen):
    """Any move that the review would not call an error solves a puzzle."""

    HELP = """\
Each puzzle is a position in which the game went wrong. Play a better move on the board, with the
mouse, the arrows or by typing it. Any move that is about as good as the best one counts.
"""
    AUTO_FOCUS = "Board"
    DEFAULT_CSS = "PuzzleScreen #task { height: 5; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "move_on(1)", "Next", tooltip="The next puzzle"),
        Binding("N", "move_on(-1)", "The previous puzzle", show=False),
        Binding("enter", "proceed", "Go on, once a puzzle is done", show=False),
        Binding("i", "reveal", "Answer", tooltip="Show the best move"),
    ]

    def __init__(self, record: GameRecord, errors: Sequence[ReviewedMove], method: Method) -> None:
        super().__init__()
        self.title = "Retry your errors"
        self.errors = errors
        self.number = 0
        self.solved: dict[int, bool] = {}  # by puzzle; False once its answer was shown
        self._method = method
        self._positions = record.positions()
        self._board = Board(self._positions[errors[0].number - 1], record.players)
        self._words = Static(id="task", classes="panel")

    @property
    def error(self) -> ReviewedMove:
        return self.errors[self.number]

    def compose_body(self) -> ComposeResult:
        yield self._board
        yield self._words

    def on_mount(self) -> None:
        self._pose()

    def action_move_on(self, step: int) -> None:
        self.workers.cancel_group(self, "attempt")
        if self.number + step == len(self.errors):
            self.notify(f"You solved {sum(self.solved.values())} of {len(self.errors)}.")
            self.action_back()
        else:
            self.number = max(0, self.number + step)
            self._pose()

    def action_proceed(self) -> None:
        if self.number in self.solved:
            self.action_move_on(1)

    def action_reveal(self) -> None:
        self.workers.cancel_group(self, "attempt")
        grade = self.error.grade
        self.solved.setdefault(self.number, False)
        self._board.show(self._positions[self.error.number - 1])
        self._board.suggest(grade.best)
        self._say((f"{grade.best} is best. ", "bold"), f"{grade.move} was played. {grade.reason}")

    @on(Board.Chosen)
    def _on_chosen(self, event: Board.Chosen) -> None:
        if event.position == self._positions[self.error.number - 1]:
            self._board.show(event.position, caption=f"Weighing {event.move}…")
            self._attempt(event.move)

    @work(exclusive=True, group="attempt")
    async def _attempt(self, move: Move) -> None:
        position = self._positions[self.error.number - 1]
        grade = await think(
            self._method.evaluator, lambda evaluator: grade_move(position, move, evaluator)
        )
        if grade.is_error or move == self.error.grade.move:
            self._board.show(position, ask=True)
            self._say(
                (f"Not {move}: ", "bold $error"),
                f"it loses {points(grade.loss)} points. Try again.",
            )
            return
        self.solved.setdefault(self.number, True)
        self._board.show(position if move.kind == "end" else position.after(move), last=[move])
        praise = "is the best move" if grade.verdict == "best" else f"is close to {grade.best}"
        before = self.error.grade
        self._say(
            (f"Solved: {move} {praise}. ", "bold $success"),
            f"{before.move} was played. {before.reason}",
        )

    def _pose(self) -> None:
        error = self.error
        self._board.show(self._positions[error.number - 1], ask=True)
        self._say(
            (f"{error.grade.move}{error.grade.mark} ", "bold"),
            f"was move {error.number} of the game, and lost {points(error.grade.loss)} points of "
            "winning chances. Find a better move.",
        )

    def _say(self, lead: tuple[str, str], rest: str) -> None:
        self.sub_title = f"{sum(self.solved.values())} solved"
        self._words.border_title = f"Puzzle {self.number + 1} of {len(self.errors)}"
        self._words.border_subtitle = "i shows the answer" if self._board.entry else "enter goes on"
        self._words.update(Content.assemble(lead, plain(rest)))
