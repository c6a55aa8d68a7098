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
    """While `is_setting_up`, posts clicks and keys as messages. The screen edits the position."""

    @dataclasses.dataclass
    class MarbleSet(Message):
        spot: Spot
        letter: str  # empty to remove the marble

    @dataclasses.dataclass
    class Clicked(Message):
        at: EditTarget | int  # an int is a card's number
        is_right_click: bool

    is_setting_up = False
    spot = Spot(0, 0)

    def keep_cursor_on(self, position: Position) -> None:
        """Reset the cursor if it is outside `position`, whose rules may have fewer places."""
        if self.spot.track >= position.rules.tracks or self.spot.place >= position.rules.depth:
            self.spot = Spot(0, 0)

    def on_click(self, event: events.Click) -> None:
        if not self.is_setting_up or not self.position:
            return
        event.prevent_default()
        x, y = event.get_content_offset_capture(self) + self.scroll_offset
        card, handle = self._canvas.target_at(x, y), self._canvas.edit_target_at(x, y)
        is_right_click = event.button != 1
        if handle and handle.part == "place":
            self.spot = Spot(handle.number, handle.item)
            self.post_message(
                self.MarbleSet(self.spot, "" if is_right_click else self._next_colour())
            )
        elif at := card if isinstance(card, int) else handle:
            self.post_message(self.Clicked(at, is_right_click))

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
            # Move the cursor up, then to the next track, so that one key sets each marble.
            self.post_message(self.MarbleSet(self.spot, letter))
            following = self.spot.track * rules.depth + self.spot.place + 1
            self.spot = Spot(*divmod(following % (rules.tracks * rules.depth), rules.depth))
        else:
            return
        event.stop()
        self._repaint()

    def _next_colour(self) -> str:
        """The next colour after that of the marble at the cursor, among the colours in the bag."""
        assert self.position
        track, place = self.spot
        start = LETTERS.find(self.position.tracks[track][place : place + 1] or "?") + 1
        return next((c for c in (LETTERS * 2)[start:] if c in self.position.bag), "")

    def _view(self, position: Position) -> BoardView:
        view = super()._view(position)
        return dataclasses.replace(view, cursor=self.spot) if self.is_setting_up else view
