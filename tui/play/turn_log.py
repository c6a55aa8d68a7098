"""The game so far, in words."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from potion_ai import Game
from potion_ai.wording import deck_warning, describe_turn, split_turns
from tui.common import Dialog, safe_content

RECENT_TURNS = 40  # turns shown under the board; the log dialog shows all


def describe_turns(game: Game, names: Sequence[str], latest: int | None = None) -> Content:
    """A line for each of the `latest` turns, or for all. Earlier rounds are dimmed."""
    turns = list(enumerate(split_turns(game.start, game.moves), 1))
    if latest and game.position.phase == "brew":
        turns = turns[:-1]  # a turn in progress would push the bot's last one out of sight
    lines = []
    for number, (before, moves) in turns[-latest if latest else None :]:
        style = "" if len(turns) - number < len(names) - 1 else "$text-muted"
        sentence = safe_content(describe_turn(before, moves, names[before.mover]), style)
        lines.append(Content.assemble((f"{number:>2} ", "$text-muted"), sentence))
    return Content("\n").join(lines)


class TurnLog(VerticalScroll, can_focus=False):
    """The latest turns, under the board."""

    DEFAULT_CSS = """
    TurnLog { height: 1fr; padding: 0 1; max-width: 170; }
    """

    def compose(self) -> ComposeResult:
        yield Static()

    def on_mount(self) -> None:
        self.anchor()  # `scroll_end` would use the height from before the text changed

    def show_turns(self, game: Game, names: Sequence[str], intro: str = "") -> None:
        parts = [safe_content(intro, "$text-muted"), describe_turns(game, names, RECENT_TURNS)]
        if warning := deck_warning(game.position):
            parts.append(safe_content(f" ! {warning}", "$warning"))
        self.query_one(Static).update(Content("\n").join(filter(None, parts)))
        self.anchor()

    def show_lines(self, lines: Sequence[str]) -> None:
        """Show these lines instead of the turns, until the next `show_turns`."""
        self.query_one(Static).update(Content("\n").join(map(safe_content, lines)))
        self.release_anchor()
        self.scroll_target_y = self.scroll_y = 0  # the anchor scrolls a short text to below 0


class LogDialog(Dialog[None]):
    """Shows every turn, and the current position as text."""

    KEY_HINTS = "↑↓ scroll · esc close"
    DEFAULT_CSS = """
    LogDialog #dialog { width: 110; }
    LogDialog #turns { height: auto; max-height: 75vh; }
    """

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        position = safe_content(f"Position: {game.position}", "$text-muted")
        text = Content("\n\n").join([describe_turns(game, names), position])
        super().__init__("The game so far", VerticalScroll(Static(text), id="turns"))

    def on_mount(self) -> None:
        self.query_one("#turns").scroll_end(animate=False)
