"""The puzzle screen: find a good move in each position of a set."""

from collections.abc import Callable, Sequence
from datetime import date

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from bots.analysis.analyzer import Analyzer, is_same
from bots.analysis.grades import Grade, grade_of
from bots.analysis.puzzles import attempt, compare_in
from potion_ai import InputError, Move
from potion_ai.records.decisions import Decision
from potion_ai.wording import describe_line
from tournaments.practice.puzzles import Practice, daily_puzzle
from tournaments.reports.formatting import percent
from tui.board import Board
from tui.common import PotionScreen, safe_content
from tui.common.background import think


class PuzzleScreen(PotionScreen):
    """Calls `on_first_try` once for each puzzle. The text that it returns goes in the subtitle."""

    HELP = """\
Play a good move on the board, with the mouse, the arrows or by typing it. Any move that is about as
good as the best one counts. After a wrong one you see what would follow, and may try again.
"""
    AUTO_FOCUS = "Board"
    DEFAULT_CSS = "PuzzleScreen #task { height: 6; }"
    BINDINGS = [
        Binding("n", "move_on(1)", "Next", tooltip="The next puzzle"),
        Binding("N", "move_on(-1)", "The previous puzzle", show=False),
        Binding("enter", "proceed", "Next puzzle, once this one is done", show=False),
        Binding("i", "reveal", "Answer", tooltip="Show the best move"),
    ]

    def __init__(
        self,
        title: str,
        puzzles: Sequence[Decision],
        on_first_try: Callable[[Decision, bool], str] = lambda puzzle, is_solved: "",
    ) -> None:
        super().__init__()
        self.title, self.puzzles, self.number = title, puzzles, 0
        self.solved: dict[int, bool] = {}  # by puzzle; False once its answer was shown
        self._tried: set[int] = set()
        self._is_checking = False
        self._on_first_try, self._remark = on_first_try, ""
        self._board = Board(puzzles[0].position)
        self._message = Static(id="task", classes="panel")

    @property
    def puzzle(self) -> Decision:
        return self.puzzles[self.number]

    def compose_body(self) -> ComposeResult:
        yield self._board
        yield self._message

    def on_mount(self) -> None:
        self._show_puzzle()

    def unsaved_work(self) -> str:
        is_first_try = self._is_checking and self.number not in self._tried
        return "Your answer is still being checked, and does not count yet." if is_first_try else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Some keys are disabled while a first try is checked, because they would cancel it."""
        return None if action in ("move_on", "reveal") and self.unsaved_work() else True

    def action_move_on(self, step: int) -> None:
        self.workers.cancel_group(self, "attempt")
        if self.number + step == len(self.puzzles):
            self.notify(f"You solved {sum(self.solved.values())} of {len(self.puzzles)}.")
            self.action_back()
        else:
            self.number = max(0, self.number + step)
            self._show_puzzle()

    def action_proceed(self) -> None:
        if self.number in self.solved:
            self.action_move_on(1)

    @work(exclusive=True, group="attempt")
    async def action_reveal(self) -> None:
        self._record_try(is_solved=False)
        self.solved.setdefault(self.number, False)
        self._board.show(self.puzzle.position)
        grade = await self._grade_of_error()
        self._board.suggest(grade.best, played=self.puzzle.played)
        line = describe_line(self.puzzle.position, grade.line)
        self._show_message((f"{grade.best} is best. ", "bold"), f"{line} {self._why(grade)}")

    @on(Board.Chosen)
    def _on_chosen(self, event: Board.Chosen) -> None:
        if event.position == self.puzzle.position:
            self._board.show(event.position, caption=f"Checking {event.move}…")
            self._is_checking = True
            self._attempt(event.move)

    @work(exclusive=True, group="attempt")
    async def _attempt(self, move: Move) -> None:
        puzzle, position = self.puzzle, self.puzzle.position
        grade, solves, refutation, is_repeated = await think(
            Analyzer, lambda analyzer: attempt(puzzle, move, analyzer)
        )
        self._record_try(is_solved=solves)
        if not solves:
            self._board.show(position, ask=True)
            is_own = is_repeated and puzzle.rating is None
            loss = f"it lowers your winning chances by {percent(grade.loss)}"
            why = f"that was the error, and {loss}" if is_own else loss
            lead = f"Not {move}: {why}. "
            self._show_message((lead, "bold $error"), f"{refutation} Try again.")
            return
        error = await self._grade_of_error()
        self.solved.setdefault(self.number, True)
        self._board.show(position if move.kind == "end" else position.after(move), last=[move])
        praise = "is the best move" if grade.verdict == "best" else "is a good move"
        line = grade.line if grade.verdict == "best" else [move]
        # The reason compares the error with the best move, so it fits only if that was found.
        why = self._why(error) if is_same(position, move, error.best) else ""
        lead = f"Solved: {move} {praise}. "
        self._show_message((lead, "bold $success"), f"{describe_line(position, line)} {why}")

    async def _grade_of_error(self) -> Grade:
        puzzle = self.puzzle

        def grade(analyzer: Analyzer) -> Grade:
            move = puzzle.played or analyzer.best(puzzle.position).move
            return grade_of(puzzle.position, compare_in(puzzle, move, analyzer), analyzer)

        return await think(Analyzer, grade)

    def _why(self, grade: Grade) -> str:
        how = "was played" if self.puzzle.rating is None else "is tempting"
        why = "" if grade.cause == "other" else f" {grade.reason}"
        cost = f"costs {grade.loss:.0%} in winning chances"
        return f"{grade.move} {how}, but {cost}.{why}" if grade.is_error else ""

    def _record_try(self, *, is_solved: bool) -> None:
        self._is_checking = False
        self.refresh_bindings()
        if self.number not in self._tried:
            self._tried.add(self.number)
            try:
                self._remark = self._on_first_try(self.puzzle, is_solved)
            except (InputError, OSError) as error:
                self.notify(str(error), title="Your progress is not saved", severity="error")

    def _show_puzzle(self) -> None:
        self._is_checking = False
        puzzle, seats = self.puzzle, range(self.puzzle.position.rules.players)
        mover = puzzle.position.mover
        others = ["Opponent" if len(seats) == 2 else f"Seat {seat + 1}" for seat in seats]
        self._board.names = ["You" if seat == mover else others[seat] for seat in seats]
        self._board.show(puzzle.position, ask=True)
        if puzzle.rating is None:
            self._show_message(
                (f"{puzzle.played} ", "bold"), f"was {puzzle.source}. Find a better move."
            )
        else:
            self._show_message((f"Rated {puzzle.rating}. ", "bold"), "Find the best move.")

    def _show_message(self, lead: tuple[str, str], rest: str) -> None:
        self.sub_title = " · ".join(
            filter(None, (f"{sum(self.solved.values())} solved", self._remark))
        )
        self._message.border_title = f"Puzzle {self.number + 1} of {len(self.puzzles)}"
        self._message.border_subtitle = (
            "i shows the answer" if self._board.entry else "enter continues"
        )
        self._message.update(Content.assemble(lead, safe_content(rest)))


class DailyPuzzleScreen(PuzzleScreen):
    def __init__(self) -> None:
        today, practice = date.today(), Practice.load()

        def record_try(puzzle: Decision, is_solved: bool) -> str:
            practice.note_daily(today, is_solved)
            return f"{practice.describe_daily(today)} · puzzle rating {practice.rating:.0f}"

        super().__init__("Daily puzzle", [daily_puzzle(today)], record_try)
