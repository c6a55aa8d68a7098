"""The board widget."""

import dataclasses
from collections.abc import Sequence

from textual import events, getters
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.reactive import var
from textual.scroll_view import ScrollView
from textual.strip import Strip

from potion_ai import Move, Position, wording
from potion_ai.support.display_text import printable
from potion_ai.wording.threats import Threat, find_threats
from tui.board.animation import Frame, frames_of
from tui.board.canvas import Canvas, Span, width_of
from tui.board.layout import paint, plan_for
from tui.board.move_entry import MoveEntry
from tui.board.view import BoardView, Mark, Target
from tui.common import PotionScreen, safe_content, theme
from tui.common.base_app import BaseApp
from tui.common.text import shorten


class Board(ScrollView, can_focus=True, inherit_bindings=False):
    """Shows a position in the available space, with a prompt line below it.

        board = Board(position, names=record.players)
        board.show(position, last=[move], caption="Ada took 2 red")
        board.show(position, ask=True)   # a person may move: handle `Board.Chosen`

    The board never plays the move itself. While it asks for a move, it handles the arrows, Enter,
    Space, a to h and the digits. All other keys go to the screen. Two players fit in 56×16 and
    look best from 80×19. A board that does not fit scrolls.
    """

    DEFAULT_CSS = """
    Board { width: 1fr; height: 1fr; overflow: hidden auto; background: $background; }
    """
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("left", "step(-1, 0)", "Move the cursor", show=False),
        Binding("right", "step(1, 0)", "Move the cursor", show=False),
        Binding("up", "step(0, 1)", "Move the cursor", show=False),
        Binding("down", "step(0, -1)", "Move the cursor", show=False),
        Binding("enter,space", "choose", "Pick a marble, or play the move", show=False),
        Binding("backspace", "erase", "Take back what you picked or typed", show=False),
        Binding("pageup", "page_up", show=False),
        Binding("pagedown", "page_down", show=False),
    ]

    app = getters.app(BaseApp)

    @dataclasses.dataclass
    class Chosen(Message):
        """A person chose a legal move in `position`. An `end` usually names no draws."""

        position: Position
        move: Move

    allows_draws = False  # whether a typed `end` may say what it draws
    shows_threats = False
    threats: var[tuple[Threat, ...]] = var(())

    def __init__(self, position: Position | None = None, names: Sequence[str] = ()) -> None:
        super().__init__()
        self.position = position
        self.names = names
        self.viewer: int | None = None  # see `BoardView.viewer`
        self.entry: MoveEntry | None = None
        self.suggested: Move | None = None
        self._played: Move | None = None
        self._last: Sequence[Move] = ()
        self._caption = ""
        self._frame: Frame | None = None
        self._last_cursor: Target | None = None
        self._canvas = self._prompt = Canvas(0, 0)

    def show(
        self, position: Position, *, last: Sequence[Move] = (), caption: str = "", ask: bool = False
    ) -> None:
        """Show a position, and mark what the `last` moves touched."""
        self.position, self._last, self._caption = position, last, caption
        self.entry = self._frame = self.suggested = self._played = None
        if ask and not position.is_over:
            self.entry = MoveEntry(position, self._last_cursor, allows_draws=self.allows_draws)
        self._repaint()
        self._follow_cursor()

    def suggest(self, move: Move | None, caption: str = "", *, played: Move | None = None) -> None:
        """Mark a suggested move, and a worse `played` one. `caption` stays until the user acts."""
        self.suggested, self._caption, self._played = move, caption, played
        if self.entry and move:
            self.entry.clear()
            self.entry.point(move.spots[0] if move.spots else move.card or "end")
        self._repaint()

    async def animate_move(self, before: Position, move: Move) -> bool:
        """Animate a move if animations are on; call `show` afterwards. False if it was skipped."""
        caption = ""
        if move.kind != "end" or move.drawn_marbles:
            caption = f"{self._name_of(before.mover)} {wording.describe_move(before, move)}."
        self.show(before, caption=caption)
        for frame in frames_of(before, move) if self.app.settings.animations else ():
            self._frame = frame
            self._repaint()
            if not await self.app.wait_for_frame(frame.seconds):
                return False
        return True

    def rows_used(self, width: int, height: int) -> int:
        """How many of `height` rows the board would fill."""
        needed = plan_for(self.position, width, height - 1).height + 1 if self.position else height
        return max(1, min(height, needed))

    def render_line(self, y: int) -> Strip:
        if y == self.size.height - 1:
            return self._prompt.strip(0)
        return self._canvas.strip(y + self.scroll_offset.y)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.max_scroll_y > 0 if action.startswith("page") else self.entry is not None

    def action_step(self, across: int, up: int) -> None:
        if self.entry:
            self.entry.step(across, up)
            self._after_input()

    def action_choose(self, target: Target | None = None) -> None:
        if entry := self.entry:
            if move := entry.choose(target):
                self._last_cursor = entry.cursor if move.spots else self._last_cursor
                self.entry = None
                self.post_message(self.Chosen(entry.position, move))
            self._after_input()

    def action_erase(self) -> None:
        if self.entry:
            self.entry.erase()
            self._after_input()

    def on_key(self, event: events.Key) -> None:
        if not self.entry:
            return
        if event.key == "escape":
            is_handled = self.entry.clear()
        else:
            is_handled = event.is_printable and self.entry.type(event.character or "")
        if is_handled:
            event.stop()
            self._after_input()

    def on_click(self, event: events.Click) -> None:
        if (target := self._target_under(event)) is not None:
            self.action_choose(target)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        target = self._target_under(event)
        self.tooltip = self._card_tooltip(target) if isinstance(target, int) else None
        if self.entry and target is not None and target != self.entry.cursor:
            self.entry.point(target)
            self._repaint()

    def on_resize(self) -> None:
        self._repaint()

    def _target_under(self, event: events.MouseEvent) -> Target | None:
        x, y = event.get_content_offset_capture(self)
        if y == self.size.height - 1:
            return self._prompt.target_at(x, 0)
        return self._canvas.target_at(x, y + self.scroll_offset.y)

    def _card_tooltip(self, card: int) -> Content | None:
        if self.position is None:
            return None
        name = wording.card_name(self.position, card)
        worth = wording.card_worth(self.position, card)
        needs = wording.card_needs(self.position, card)
        return safe_content(f"{name}: {worth}\nNeeds {needs}", lines=True)

    def _after_input(self) -> None:
        self._caption = ""
        self._repaint()
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        if self.entry and (area := self._canvas.targets.get(self.entry.cursor)):
            self.scroll_to_region(area.grow((1, 0, 2, 0)), animate=False, immediate=True)

    def _repaint(self) -> None:
        width, height = self.size
        if self.position is None or not width:
            return
        if isinstance(self.screen, PotionScreen):
            self.screen.rules = self.position.rules
        self.threats = self._find_threats()
        view = self._view(self.position)
        self._canvas = paint(view, width, height - 1)
        if self._canvas.height >= height:
            width -= 1  # for the scroll bar
            self._canvas = paint(view, width, height - 1)
        self._prompt = self._paint_prompt(view, width)
        self.virtual_size = Size(width, self._canvas.height + 1)
        self.refresh()

    def _find_threats(self) -> tuple[Threat, ...]:
        """The threats as they are, or as the take under the cursor would leave them."""
        if not (self.shows_threats and (entry := self.entry)):
            return ()
        move = entry.move if entry.move and entry.move.spots else None
        return find_threats(entry.position.after(move) if move else entry.position)

    def _name_of(self, seat: int) -> str:
        return self.names[seat] if self.names else f"Seat {seat + 1}"

    def _view(self, position: Position) -> BoardView:
        names = [self._name_of(seat) for seat in range(position.rules.players)]
        tracks, cursor = position.tracks, None
        marks = dict.fromkeys(self.suggested.spots if self.suggested else (), Mark.SUGGESTED)
        for spot in self._played.spots if self._played else ():
            marks[spot] = Mark.BOTH if spot in marks else Mark.PLAYED
        if self._frame:
            tracks, marks = self._frame.tracks, self._frame.marks
        elif self.entry:
            previewed, cursor = self.entry.marks(), self.entry.cursor
            marks = previewed | marks | {s: m for s, m in previewed.items() if m is Mark.PICKED}
        return BoardView(
            position,
            names,
            tracks,
            marks,
            cursor,
            self.suggested,
            self._last,
            self.viewer,
            self._played,
            self.threats,
        )

    def _paint_prompt(self, view: BoardView, width: int) -> Canvas:
        line, entry = Canvas(width, 1), self.entry
        start = [Span(" ")]
        if view.position.phase == "final":
            start.insert(0, Span(" Final round ", theme.BACKGROUND, True, theme.WARNING))
        if entry is None:
            text = Span(self._caption or _status(view), theme.MUTED)
        else:
            start.append(Span(f"› {entry.typed}▏" if entry.typed else "› ", theme.ACCENT, True))
            text = Span(self._caption or entry.prompt())
            text = Span(entry.error, theme.BAD) if entry.error else text
        if entry and ("end",) in entry.legal:
            button = Span("[ End turn ]", theme.TEXT, True, theme.PANEL)
            if entry.cursor == "end":
                button = Span("▶ End turn ◀", theme.BACKGROUND, True, theme.ACCENT)
            width -= len(button.text) + 1
            line.targets["end"] = Region(width, 0, len(button.text), 1)
            line.put(width, 0, button)
        shown = shorten(printable(text.text), width - width_of(start))
        line.put(0, 0, *start, text._replace(text=shown))
        return line


def _status(view: BoardView) -> str:
    position = view.position
    if position.is_over:
        return f"{wording.describe_result(view.names, position.winners())}."
    return f"{view.names[position.mover]} to {'take' if position.phase == 'take' else 'brew'}."
