"""A board on which a position can also be set up."""

import dataclasses

from textual import events
from textual.message import Message

from potion_ai import Position
from potion_ai.moves import Spot
from potion_ai.rules.cards import LETTERS
from tui.board import Board
from tui.board.view import BoardView, EditTarget

_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class SetupBoard(Board):
    """While `is_setting_up`, it tells what is pointed at, and never changes the position itself."""

    @dataclasses.dataclass
    class MarbleSet(Message):
        spot: Spot
        letter: str  # none takes it away

    @dataclasses.dataclass
    class Pointed(Message):
        at: EditTarget | int  # or a card
        is_reverse: bool  # by the right button

    is_setting_up = False
    spot = Spot(0, 0)

    def keep_cursor_on(self, position: Position) -> None:
        """Another table may be smaller."""
        if self.spot.track >= position.rules.tracks or self.spot.place >= position.rules.depth:
            self.spot = Spot(0, 0)

    def on_click(self, event: events.Click) -> None:
        if not self.is_setting_up or not self.position:
            return
        event.prevent_default()
        x, y = event.get_content_offset_capture(self) + self.scroll_offset
        card, handle = self._canvas.target_at(x, y), self._canvas.edit_target_at(x, y)
        is_reverse = event.button != 1
        if handle and handle.part == "place":
            self.spot = Spot(handle.number, handle.item)
            self.post_message(self.MarbleSet(self.spot, "" if is_reverse else self._next_colour()))
        elif at := card if isinstance(card, int) else handle:
            self.post_message(self.Pointed(at, is_reverse))

    def on_key(self, event: events.Key) -> None:
        if not self.is_setting_up or not self.position:
            return
        rules, letter = self.position.rules, event.key.upper()
        if event.key in _STEPS:
            across, up = _STEPS[event.key]
            self.spot = Spot(
                (self.spot.track + across) % rules.tracks, (self.spot.place + up) % rules.depth
            )
        elif event.key in ("backspace", "delete"):
            self.post_message(self.MarbleSet(self.spot, ""))
        elif len(letter) == 1 and letter in LETTERS:
            # Typing goes on upward and then to the next track, so a board takes a letter a marble.
            self.post_message(self.MarbleSet(self.spot, letter))
            following = self.spot.track * rules.depth + self.spot.place + 1
            self.spot = Spot(*divmod(following % (rules.tracks * rules.depth), rules.depth))
        else:
            return
        event.stop()
        self._repaint()

    def _next_colour(self) -> str:
        """After the one that lies there, the next of which the bag has any."""
        assert self.position
        track, place = self.spot
        start = LETTERS.find(self.position.tracks[track][place : place + 1] or "?") + 1
        return next((c for c in (LETTERS * 2)[start:] if c in self.position.bag), "")

    def _view(self, position: Position) -> BoardView:
        view = super()._view(position)
        return dataclasses.replace(view, cursor=self.spot) if self.is_setting_up else view
