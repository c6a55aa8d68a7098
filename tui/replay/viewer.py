"""Stepping through a game: the read-only part of the replay and review screens."""

from collections.abc import Iterable

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Static

from potion_ai.annotations.tree import GameTree
from potion_ai.records import GameRecord, Place
from tui.board import Board
from tui.common import PotionScreen, safe_content
from tui.common.dialogs import NumberDialog
from tui.replay import captions
from tui.replay.best_moves import BestMoves
from tui.replay.move_list import MoveList

AUTOPLAY_SECONDS = 0.9


class GameViewer(PotionScreen):
    """Shows `game` at `place`. Call `go_to` to move to another place."""

    AUTO_FOCUS = "Board"
    SCOPED_CSS = False
    DEFAULT_CSS = """
    GameViewer #side { width: 24; }
    GameViewer.-wide #side { width: 34; }
    GameViewer.-huge #side { width: 44; }
    GameViewer #side .panel { padding: 0; }
    GameViewer MoveList { height: 1fr; }
    GameViewer #notes { height: 5; }
    GameViewer.-crowded #notes { height: 3; }
    GameViewer.-tall #notes { height: 8; }
    GameViewer.-zoomed #side, GameViewer.-zoomed #notes { display: none; }
    """
    BINDINGS = [
        Binding("right,full_stop", "step(True)", "Next move", show=False),
        Binding("left,comma", "step(False)", "Previous move", show=False),
        Binding("down", "turn(True)", "Next turn", show=False),
        Binding("up", "turn(False)", "Previous turn", show=False),
        Binding("home", "jump(False)", "The start", show=False),
        Binding("end", "jump(True)", "The end of this line", show=False),
        Binding("g", "go_to", "Go to a move by its number", show=False),
        Binding("right_square_bracket", "alternative(1)", "Next variation", show=False),
        Binding("left_square_bracket", "alternative(-1)", "Previous variation", show=False),
        Binding("space", "autoplay", "Auto", tooltip="Start or stop automatic replay"),
        Binding("i", "best_moves", "Best", tooltip="Show or hide a bot's best moves"),
        Binding(
            "pagedown", "scroll_notes(1)", "Scroll the remarks down", show=False, priority=True
        ),
        Binding("pageup", "scroll_notes(-1)", "Scroll the remarks up", show=False, priority=True),
        Binding("z", "zoom", "Show or hide the panels around the board", show=False),
    ]

    def __init__(self, game: GameTree, move: int = 0) -> None:
        super().__init__()
        self.game = game
        self.place = game.nearest(Place(max(0, move)))
        self.is_asking = False  # whether the board lets a person move
        self.board = Board(game.position(self.place), game.record.players)
        self.move_list = MoveList(game)
        self.best_moves = BestMoves(game.record.players)
        self._note_text = Static()
        self._note_box = VerticalScroll(self._note_text, id="notes", classes="panel")
        self._autoplay: Timer | None = None
        self.set_class(game.record.rules.players > 2, "-crowded")

    @property
    def record(self) -> GameRecord:
        return self.game.record

    @property
    def shown(self) -> Place:
        """The place whose position is on the board."""
        return self.place

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="main"):
                yield self.board
                yield from self.compose_below()
            with Vertical(id="side"):
                yield from self.compose_side()

    def compose_below(self) -> Iterable[Widget]:
        """The widgets under the board."""
        yield self._note_box

    def compose_side(self) -> Iterable[Widget]:
        yield self.move_list
        yield self.best_moves

    def on_mount(self) -> None:
        self.watch(self._note_box, "show_vertical_scrollbar", self._show_key_hints, init=False)
        self.show_place()

    def on_screen_suspend(self) -> None:
        self.stop_autoplay()

    def set_game(self, game: GameTree) -> None:
        """Redraw the game after its moves or annotations have changed."""
        self.game, self.place = game, game.nearest(self.place)
        self.move_list.show(game)
        self.show_place()

    def go_to(self, place: Place) -> None:
        self.stop_autoplay()
        if (place := self.game.nearest(place)) != self.place:
            self.place = place
            self.show_place()

    def show_place(self) -> None:
        """Update every panel for `place`. A screen with more panels extends this method."""
        game, place = self.game, self.place
        position, move = game.position(self.shown), game.move_to(self.shown)
        caption = "" if self.is_asking else captions.caption(game, place)
        self.board.show(position, last=[move] if move else [], caption=caption, ask=self.is_asking)
        self.move_list.point_at(self.move_list.line_of(place))
        self.best_moves.ask(position)
        self._note_box.border_title = safe_content(captions.heading(game, place))
        self._note_box.scroll_home(animate=False, immediate=True)
        if (text := self.notes_here()) != self._note_text.content:
            self._note_text.update(text)
        self._show_key_hints()

    def notes_here(self) -> Content:
        return captions.notes(self.game, self.place)

    def stop_autoplay(self) -> None:
        if self._autoplay:
            self._autoplay.stop()
            self._autoplay = None
            self._show_key_hints()

    def action_step(self, forward: bool) -> None:
        self.go_to(
            (self.game.following(self.place) if forward else self.place.parent) or self.place
        )

    def action_turn(self, forward: bool) -> None:
        self.go_to(self.game.turn_from(self.place, forward=forward))

    def action_jump(self, to_end: bool) -> None:
        self.go_to(self.game.line_end(self.place) if to_end else Place())

    def action_alternative(self, step: int) -> None:
        self.go_to(self.game.alternative(self.place, step))

    def action_go_to(self) -> None:
        dialog = NumberDialog("Go to move", 0, self.game.end.move)
        self.app.ask(dialog, lambda number: self.go_to(Place(number)))

    def action_autoplay(self) -> None:
        if self._autoplay:
            self.stop_autoplay()
            return
        self._autoplay = self.set_interval(AUTOPLAY_SECONDS, self._autoplay_step)
        self.place = self.game.following(self.place) or Place()
        self.show_place()

    def action_scroll_notes(self, pages: int) -> None:
        box = self._note_box
        box.scroll_relative(y=pages * max(box.size.height - 1, 1), animate=False)

    def action_zoom(self) -> None:
        self.board.focus()
        self.toggle_class("-zoomed")

    def action_best_moves(self) -> None:
        self.remove_class("-zoomed")
        self.best_moves.display = not self.best_moves.display
        self.best_moves.ask(self.game.position(self.shown))

    @on(MoveList.Picked)
    def _on_picked(self, event: MoveList.Picked) -> None:
        self.go_to(event.place)

    def _autoplay_step(self) -> None:
        if self._autoplay and (following := self.game.following(self.place)):
            self.place = following
            self.show_place()
        else:
            self.stop_autoplay()

    def _show_key_hints(self) -> None:
        if self.is_asking:
            keys = "play on the board · , steps back · esc stops"
        elif self._autoplay:
            keys = "▶ playing · space stops"
        elif self.place.line:
            keys = "[ ] other lines · + promote · x delete"
        else:
            keys = "←→ move · ↑↓ turn"
        more = "PgDn more · " if self._note_box.show_vertical_scrollbar else ""
        self._note_box.border_subtitle = safe_content(more + keys)
