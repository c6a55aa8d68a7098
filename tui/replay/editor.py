"""The base of the replay and review screens: a saved game that the user can annotate."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from functools import partial

from textual import on
from textual.binding import Binding

from bots.analysis.saved_reviews import cached_review, deepest_method
from potion_ai import InputError, Move, Position
from potion_ai.annotations.notebook import Notebook
from potion_ai.annotations.tree import GameTree
from potion_ai.records import Annotation, GameIndex, Place
from tournaments.analysis.reviews.choosing import with_opening_tag
from tui.board import Board
from tui.common import destinations
from tui.common.background import poll
from tui.common.dialogs import ChoiceDialog
from tui.common.text import as_sentence
from tui.replay import captions
from tui.replay.best_moves import BestMoves, Reviewed
from tui.replay.comment_dialog import CommentDialog
from tui.replay.viewer import GameViewer


class GameEditor(GameViewer):
    """Shows a game of `source` (a file, a folder or an index) after `move` moves.

    `game` is the game's id or its row in the index. A row is exact even if two games share an id.
    To show annotations that are not saved, such as a review's, call `set_unsaved_annotations`.
    """

    BINDINGS = [
        Binding("c", "comment", "Comment", tooltip="Add a comment; at the start, on the game"),
        Binding("e", "edit", "Edit or delete a comment", show=False),
        Binding("m", "choose_mark", "Mark", tooltip="Choose a mark for the move"),
        *(
            Binding(str(key), f"mark({mark!r})", f"Mark as {mark} {name}", show=False)
            for key, (mark, name) in enumerate(captions.MARK_NAMES.items(), 1)
        ),
        Binding("t", "try", "Try", tooltip="Play a variation on the board, or stop"),
        Binding("plus", "promote", "Promote the variation", show=False),
        Binding("x,delete", "delete", "Delete the variation from this move on", show=False),
        Binding("u,ctrl+z", "undo(False)", "Undo", show=False),
        Binding("U,ctrl+y", "undo(True)", "Redo", show=False),
        Binding("p", "play_from_here", "Play", tooltip="Play from here, as a new game"),
        Binding("a", "analyze", "Take this position to the analysis board", show=False),
        Binding("W", "write_replay", "Write a replay for a browser", show=False),
    ]

    def __init__(
        self, source: str | os.PathLike[str] | GameIndex, game: str | int, move: int = 0
    ) -> None:
        index = source if isinstance(source, GameIndex) else GameIndex(source)
        self.notebook = Notebook(index, index.find(game) if isinstance(game, str) else game)
        super().__init__(self.notebook.tree, move)
        self.path, self.board.allows_draws = index.path, True
        self._extra: Sequence[Annotation] = ()
        self.best_moves.reviewed_at = self._reviewed_at
        self._damage = [] if index is source else index.damage
        self.title = f"Game {self.notebook.row + 1}" if len(index) > 1 else "Replay"
        self.sub_title = " vs ".join(self.record.players)

    def on_mount(self) -> None:
        for message in self._damage[:1]:
            self.notify(message, title="Damaged file", severity="warning")
        poll(self, self._reload)

    def set_unsaved_annotations(self, annotations: Sequence[Annotation]) -> None:
        """Show these with the saved annotations. The user's own mark on a move takes priority."""
        self._extra = annotations
        self._show_notebook()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Dim the keys that the board handles while it asks for a move."""
        return None if self.is_asking and action in ("comment", "autoplay") else True

    def action_comment(self) -> None:
        self._write_comment(None)

    def action_edit(self) -> None:
        notes = self.notebook.tree.comments(self.place)
        if len(notes) > 1:
            dialog = ChoiceDialog("Which comment?", [note.text for note in notes])
            self.app.ask(dialog, lambda number: self._write_comment(notes[number]))
        else:
            self._write_comment(next(iter(notes), None))

    def action_choose_mark(self) -> None:
        def set_mark(number: int) -> None:
            with self._editing():
                self.notebook.mark(self.place, (*captions.MARK_NAMES, "")[number])

        named = enumerate(captions.MARK_NAMES.items(), 1)
        choices = [f"{mark:<4}{name:<14}key {key}" for key, (mark, name) in named] + ["    no mark"]
        if self.place == Place():
            self.notify("A mark belongs to a move: step to one first.")
        else:
            self.app.ask(ChoiceDialog(f"Mark move {self.place.move}", choices), set_mark)

    def action_mark(self, mark: str) -> None:
        """Set the mark, or clear it if the move already has this mark."""
        with self._editing():
            has_it = self.notebook.tree.mark(self.place) == mark
            self.notebook.mark(self.place, "" if has_it else mark)

    def action_try(self) -> None:
        self.place = self.shown
        if not self.is_asking and self.game.position(self.place).is_over:
            self.notify("The game is over here: step back to try another move.")
            return
        self.stop_autoplay()
        self.is_asking = not self.is_asking
        self.board.focus()
        self.refresh_bindings()
        self.show_place()

    def action_promote(self) -> None:
        with self._editing():
            self.notebook.promote(self.place)

    def action_delete(self) -> None:
        with self._editing():
            self.notebook.delete(self.place)
            self.notify("The variation is deleted from that move on; u brings it back.")

    def action_undo(self, redo: bool) -> None:
        with self._editing():
            place = self.notebook.redo() if redo else self.notebook.undo()
            if place is None:
                self.notify(f"There is nothing to {'redo' if redo else 'undo'}.")
            self.place = place or self.place

    def action_play_from_here(self) -> None:
        position = self.game.position(self.shown)
        if position.is_over:
            message = "The game is over in this position. Step back a move first."
            self.notify(message, severity="warning")
        else:
            self.app.open(destinations.NewGame(position), at_once=True)

    def action_analyze(self) -> None:
        self.app.open(destinations.AnalysisBoard(self.game.position(self.shown)))

    def action_back(self) -> None:
        if self.is_asking:
            self.action_try()
        else:
            super().action_back()

    def action_write_replay(self) -> None:
        # The game's first screen should not wait for Jinja.
        from tournaments.analysis.reviews.report import write_reviewed_replay

        record, file = self.notebook.tree.record, self.notebook.index.file_of(self.notebook.row)
        self.save_report(f"game-{record.id}", partial(write_reviewed_replay, record, file))

    @on(Board.Chosen)
    def _on_chosen(self, event: Board.Chosen) -> None:
        if event.position == self.game.position(self.place):
            self._play(event.move)

    @on(BestMoves.Picked)
    def _on_best_move_picked(self, event: BestMoves.Picked) -> None:
        if event.position == self.game.position(self.shown):
            self.place = self.shown
            self._play(event.move)

    def _reviewed_at(self, position: Position) -> Reviewed:
        """Look a position up in the game's deepest review, if it has one."""
        record = with_opening_tag(self.record, self.notebook.index.file_of(self.notebook.row))
        review = cached_review(record, method := deepest_method(record))
        moves = zip(record.positions(), review.moves if review else (), strict=False)
        return method, next((move.grade for before, move in moves if before == position), None)

    def _play(self, move: Move) -> None:
        with self._editing():
            known = self.game.after(self.place, move)
            self.place = known if known in self.game else self.notebook.play(self.place, move)

    def _write_comment(self, old: Annotation | None) -> None:
        place = self.place
        title = f"Comment on move {place.move}" if place.move else "Comment on the game"
        dialog = CommentDialog(
            title, old.text if old else "", lambda text: self.notebook.comment(place, text, old)
        )
        self.app.push_screen(dialog, lambda _: self._show_notebook())

    @contextlib.contextmanager
    def _editing(self) -> Iterator[None]:
        """Wrap an edit: show its result, or the error that prevented it."""
        self.stop_autoplay()
        try:
            yield
        except InputError as error:
            self.notify(as_sentence(error), severity="warning")
        except OSError as error:
            self.notify(f"{error.filename}: {error.strerror}", title="Not saved", severity="error")
        self._show_notebook()

    def _reload(self) -> None:
        # Redrawing the game would clear a partly entered move.
        with contextlib.suppress(InputError):
            if not self.is_asking and self.notebook.reload():
                self._show_notebook()

    def _show_notebook(self) -> None:
        saved = self.notebook.tree
        self.set_game(GameTree(saved.record, self._extra) if self._extra else saved)
