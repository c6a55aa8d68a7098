"""The game so far, in words."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from potion_ai import Game
from potion_ai.wording import deck_warning, describe_turn, split_turns
from potion_ai.wording.threats import Threat
from tui.common import Dialog, safe_content

RECENT_TURNS = 40  # turns shown under the board; the log dialog shows all


def describe_turns(game: Game, names: Sequence[str], latest: int | None = None) -> Content:
    """A line for each of the `latest` turns, or for all, under the numbers of its moves."""
    turns = split_turns(game.start, game.moves)
    if latest and game.position.phase == "brew":
        turns = turns[:-1]  # a turn in progress would push the bot's last one out of sight
    lines, last = [], 0
    for number, (before, moves) in enumerate(turns, 1):
        first, last = last + 1, last + len(moves)
        if latest is None or len(turns) - number < latest:
            style = "" if len(turns) - number < len(names) - 1 else "$text-muted"
            sentence = safe_content(describe_turn(before, moves, names[before.mover]), style)
            label = f"{first}–{last}" if first < last else str(first)
            lines.append(Content.assemble((f"{label:>5} ", "$text-muted"), sentence))
    return Content("\n").join(lines)


class TurnLog(VerticalScroll, can_focus=False):
    """The latest turns, under the board."""

    DEFAULT_CSS = """
    TurnLog { height: 1fr; padding: 0 1; max-width: 170; }
    TurnLog.-lines #recent { text-wrap: nowrap; text-overflow: ellipsis; }
    TurnLog #threats { display: none; }
    """

    def compose(self) -> ComposeResult:
        yield Static(id="recent")
        yield Static(id="threats")

    def on_mount(self) -> None:
        self.anchor()  # `scroll_end` would use the height from before the text changed

    def show_turns(self, game: Game, names: Sequence[str], intro: str = "") -> None:
        parts = [safe_content(intro, "$text-muted"), describe_turns(game, names, RECENT_TURNS)]
        if warning := deck_warning(game.position):
            parts.append(safe_content(f" ! {warning}", "$warning"))
        self.query_one("#recent", Static).update(Content("\n").join(filter(None, parts)))
        self.remove_class("-lines")
        self.anchor()

    def show_threats(self, threats: Sequence[Threat], names: Sequence[str]) -> None:
        lines = (
            safe_content(it.describe(names[it.seat]), "bold $error" if it.danger else "$warning")
            for it in threats
        )
        panel = self.query_one("#threats", Static)
        panel.update(Content("\n").join(lines))
        panel.display = bool(threats)

    def show_lines(self, lines: Sequence[str]) -> None:
        """Show these lines instead of the turns, until the next `show_turns`."""
        self.query_one("#recent", Static).update(Content("\n").join(map(safe_content, lines)))
        self.add_class("-lines")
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
