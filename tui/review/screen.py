"""The review screen: the replay, with grades, luck and a graph of winning chances."""

import os
from collections.abc import Iterable, Mapping

from textual import on, work
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from bots.analysis.commentary import annotations_of
from bots.analysis.game_review import Review, ReviewedMove
from bots.analysis.grades import Grade
from bots.analysis.method import Method
from bots.analysis.puzzles import decisions_at
from bots.analysis.saved_reviews import deepest_method, review_record
from bots.analysis.summary import ReviewedGame
from potion_ai.records import GameIndex, Place
from potion_ai.records.app_tags import AppTags
from tournaments.analysis.reviews.choosing import with_opening_tag
from tournaments.analysis.reviews.report import player_blocks, review_report
from tournaments.analysis.reviews.summary import ReviewSummary
from tui.common import Dialog, destinations, safe_content
from tui.common.background import Step, off_thread, with_progress
from tui.replay.editor import GameEditor
from tui.report_blocks import render_blocks
from tui.review.graph import Graph
from tui.review.remarks import about

_DEEPER, _DEEPEST = 4, 64  # `R` multiplies the effort by the first, up to the second


class SummaryDialog(Dialog[None]):
    """Each player's accuracy and luck."""

    DEFAULT_CSS = "SummaryDialog #dialog { width: 78; padding: 0 2; }"


class ReviewScreen(GameEditor):
    """The review's annotations are only displayed. They are never saved to the game's file."""

    HELP = """\
Each move is graded by the winning chances that it loses against the best move of its position:
`?!` is an inaccuracy, `?` a mistake and `??` a blunder. All three count as errors. Random draws are
luck, and never errors. At an error the board shows the position before it: `×` marks the move
played, `!` the better move, and `]` enters the better line. Click the graph to go to a move. A `•`
in the graph is a bot's own estimate of its chances.
"""
    DEFAULT_CSS = """
    ReviewScreen #narrow-graph { height: 8; }
    ReviewScreen #wide-graph { height: 10; display: none; }
    ReviewScreen.-tall #narrow-graph, ReviewScreen.-tall.-zoomed #wide-graph { display: none; }
    ReviewScreen.-tall #wide-graph { display: block; }
    ReviewScreen #notes, ReviewScreen.-tall #notes { height: 6; }
    ReviewScreen.-crowded #notes { height: 5; }
    ReviewScreen.-crowded.-tall #notes { height: 6; }
    """
    BINDINGS = [
        Binding("n", "error(1)", "Error", tooltip="Go to the next error"),
        Binding("N", "error(-1)", "Go to the previous error", show=False),
        Binding("r", "retry", "Retry", tooltip="Retry this player's errors as puzzles"),
        Binding("s", "summary", "Summary", tooltip="Accuracy and luck of each player"),
        Binding("f", "flip", "Side", tooltip="See the game from the next player's side"),
        Binding("R", "deepen", "Review again, with four times the effort", show=False),
        Binding("o", "profile", "This player's profile", show=False),
        Binding("w", "write_report", "Write the review as an HTML report", show=False),
        Binding("c", "comment", "Add a comment", show=False),
        Binding("m", "choose_mark", "Choose a mark for the move", show=False),
        Binding("p", "play_from_here", "Play from here, as a new game", show=False),
    ]

    def __init__(
        self,
        source: str | os.PathLike[str] | GameIndex,
        game: str | int,
        move: int = 0,
        remarks: Mapping[int, str] | None = None,
    ) -> None:
        super().__init__(source, game, move)
        self._remarks = remarks or {}
        self.title = "Review"
        if len(self.notebook.index) > 1:
            self.title = f"Review of game {self.notebook.row + 1}"
        self.method = Method()
        self.review: Review | None = None  # None until it is complete
        self._arrived: Review | None = None  # the review of the first moves, or of all
        people = AppTags.read(self.record.tags).people
        seats = range(self.record.rules.players)
        self.seat = next((s for s in seats if s in people), 0)
        self._reviewed = self.record  # another window may add moves to the game
        self._graphs = Graph(id="narrow-graph"), Graph(id="wide-graph")
        self._status = "Reviewing…"

    @property
    def shown(self) -> Place:
        return self.place.parent if self._error_here() else self.place

    def compose_below(self) -> Iterable[Widget]:
        yield from super().compose_below()
        yield self._graphs[1]

    def compose_side(self) -> Iterable[Widget]:
        yield self._graphs[0]
        yield from super().compose_side()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("retry", "summary", "write_report", "deepen"):
            return self.review is not None
        return action != "error" or self._arrived is not None

    def show_place(self) -> None:
        if self.record.moves != self._reviewed.moves:
            self._reviewed = self.record
            self._start_review()
        super().show_place()
        chances = [by_seat[self.seat] for by_seat in self._arrived.chances] if self._arrived else []
        marks = {move.number: move.grade.mark for move in self._own_errors()}
        name, played = self.record.players[self.seat], self.place.played
        title = f"{chances[played]:.0%} for {name}" if played < len(chances) else name
        if (error := self._error_here()) and self.game.position(self.shown).mover == self.seat:
            title = f"{error.best_value:.0%} → {error.value:.0%} for {name}"
        chances += [0.0] * (len(self.record.moves) + 1 - len(chances)) if chances else []
        thoughts = self.record.estimates_by(self.seat)
        for graph in self._graphs:
            graph.border_title = safe_content(f"The game, for {name}" if self.place.line else title)
            graph.show(chances, marks, played, thoughts)
        if grade := self._error_here():
            caption = f"Before the move: ×{grade.move} was played, !{grade.best} is better."
            self.board.suggest(grade.best, caption, played=grade.move)

    def notes_here(self) -> Content:
        arrived, needed = self._arrived, self.place.played + bool(self.place.line)
        if not arrived or (not self.review and not 0 < needed <= len(arrived.moves)):
            return safe_content(self._status, "$text-muted")
        remark = about(arrived, self.record, self.place, self.seat)
        if not self.place.line and self.place.played in self._remarks:
            remark += safe_content(
                f"\n{self._remarks[self.place.played]}", "$secondary", lines=True
            )
        has_more = self.game.comments(self.place) or self.place.played - 1 in self.record.said
        if remark and not has_more and self.place != self.game.end:
            return remark
        return Content("\n").join(filter(None, (remark, super().notes_here())))

    def on_mount(self) -> None:
        self._make_review()

    def action_error(self, step: int) -> None:
        errors = self._arrived.errors() if self._arrived else []
        here = self.place.played + bool(self.place.line)  # a variation replaces the next move
        beyond = [move.number for move in errors[::step] if (move.number - here) * step > 0]
        if beyond:
            self.go_to(Place(beyond[0]))
        else:
            where = "" if not errors else " after this" if step > 0 else " before this"
            self.notify(f"There is no error{where}{'' if self.review else ' so far'}.")

    def action_retry(self) -> None:
        if puzzles := decisions_at(self.record, self._own_errors(), "the game"):
            self.app.open(destinations.Puzzles("Retry your errors", puzzles), at_once=True)
        else:
            name = self.record.players[self.seat]
            self.notify(f"No errors by {name}; f switches to another player.")

    def action_deepen(self) -> None:
        if self.method.effort >= _DEEPEST:
            self.notify("This review is already the deepest that the app makes.")
        else:
            self.review = None  # it stays on the screen until the deeper one is complete
            self._make_review(Method(_DEEPER * self.method.effort, self.method.seed))
            self.notify("A deeper review has begun, and will replace this one.")
            self.refresh_bindings()

    def action_summary(self) -> None:
        tables = Static(render_blocks(player_blocks(self._summary())))
        self.app.push_screen(SummaryDialog("Was it skill, or luck?", tables))

    def action_flip(self) -> None:
        self.seat = (self.seat + 1) % self.record.rules.players
        self.show_place()

    def action_profile(self) -> None:
        self.app.open(destinations.Profile(self.path, self.record.players[self.seat]))

    def action_write_report(self) -> None:
        self.save_report(f"review-{self.record.id}", review_report(self._summary()).write)

    @on(Graph.Picked)
    def _on_graph_picked(self, event: Graph.Picked) -> None:
        self.go_to(Place(event.point))

    def _start_review(self) -> None:
        self.review, self._status = None, "Reviewing…"
        self._make_review()
        self._show_review(None)

    @work(exclusive=True, group="review")
    async def _make_review(self, method: Method | None = None) -> None:
        """Show the review as it arrives. Without a method, it is the game's deepest one."""
        record = with_opening_tag(self._reviewed, self.notebook.index.file_of(self.notebook.row))
        shows_parts = method is None
        self.method = method = method or await off_thread(lambda: deepest_method(record))
        label = "Reviewing" if method.effort == 1 else f"Reviewing at effort {method.effort:g}"
        parts: list[Review] = []  # the reviewing thread adds to it

        def show(step: Step) -> None:
            self._status = str(step)
            if shows_parts and parts and parts[-1] is not self._arrived:
                self._show_review(parts[-1])
            self._note_text.update(self.notes_here())

        self.review = await with_progress(
            lambda stage: review_record(
                record, method, jobs=None, progress=stage(label), on_part=parts.append
            ),
            show,
        )
        self._show_review(self.review)
        self.best_moves.ask(self.game.position(self.shown), again=True)

    def _show_review(self, review: Review | None) -> None:
        self._arrived = review
        self.set_unsaved_annotations(annotations_of(review, self.game) if review else ())
        self.refresh_bindings()

    def _error_here(self) -> Grade | None:
        moves = self._arrived.moves if self._arrived else ()
        if 0 < self.place.played <= len(moves) and not self.place.line and not self.is_asking:
            grade = moves[self.place.played - 1].grade
            return grade if grade.is_error else None
        return None

    def _own_errors(self) -> list[ReviewedMove]:
        return [m for m in self._arrived.errors() if m.seat == self.seat] if self._arrived else []

    def _summary(self) -> ReviewSummary:
        assert self.review is not None
        game = ReviewedGame(self.notebook.row + 1, self.record, self.review)
        return ReviewSummary([game], self.method, self.path, len(self.notebook.index))
