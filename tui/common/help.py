"""The help dialog: the help card, the keys of the current screen, and the full rules."""

from importlib import resources
from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Markdown, Static, TabbedContent, TabPane

from potion_ai.rules import descriptions
from potion_ai.rules.cards import COLOURS
from potion_ai.rules.house_rules import Rules
from tui.common import theme
from tui.common.dialogs import Dialog


def help_card(rules: Rules | None = None) -> Table:
    """The summary of a table's rules, or of the standard ones."""
    rules = rules or Rules()
    card = Table.grid(padding=(0, 2, 1, 0), collapse_padding=False)
    legend = "\nA card shows ● for a marble you have, ○ for one you lack."
    for title, summary in descriptions.topics_of(rules).items():
        colour = theme.ACCENT if title[0].isdigit() else theme.PRIMARY
        text = Text.assemble(summary, (legend if title == "Score" else "", theme.MUTED))
        card.add_row(Text(title, f"bold {colour}", no_wrap=True), text)
    return card


def rules_text(rules: Rules | None = None) -> str:
    """The manual's page of rules. Under house rules, its first part is written for them."""
    packed = resources.files("tui") / "rules.md"  # in a wheel; a checkout has it in docs/
    page = packed if packed.is_file() else Path(__file__).parents[2] / "docs/reference/rules.md"
    text = page.read_text(encoding="utf-8")
    if rules is None or not (changes := descriptions.describe_changes(rules)):
        return text
    topics = {"Set-up": descriptions.describe_set_up(rules)} | descriptions.topics_of(rules)
    parts = ["# The rules at this table", changes]
    parts += [*(f"**{title}:** {it}" for title, it in topics.items()), descriptions.FINE_PRINT]
    cards = ["| Card | Needs | Points | Stars |", "|---|---|---|---|"]
    for number, card in enumerate(rules.deck, 1):
        needs = ", ".join(f"{n} {name}" for name, n in zip(COLOURS, card.needs, strict=True) if n)
        cards.append(f"| {number} | {needs} | {card.points} | {card.stars} |")
    return "\n\n".join([*parts, "\n".join(cards), text[text.index("## House rules") :]])


class HelpDialog(Dialog[None]):
    """Opens on `tab`: card, keys or rules. `about` is Markdown shown above the screen's keys."""

    AUTO_FOCUS = ""
    KEY_HINTS = "←→ pages · ↑↓ scroll · esc close"
    DEFAULT_CSS = """
    HelpDialog #dialog { width: 96; height: 44; padding: 0 1; }
    HelpDialog TabbedContent, HelpDialog ContentSwitcher, HelpDialog TabPane { height: 1fr; }
    HelpDialog #card Static { margin-top: 1; }
    HelpDialog Markdown { padding: 0; }
    """
    BINDINGS = [
        Binding("question_mark,f1,q", "cancel", "Close"),
        Binding("left,shift+tab", "switch_tab(-1)", priority=True),
        Binding("right,tab", "switch_tab(1)", priority=True),
        *(
            Binding(keys, f"scroll_page('{scroll}')", priority=True)
            for keys, scroll in {
                "up": "scroll_up",
                "down": "scroll_down",
                "pageup": "page_up",
                "pagedown,space": "page_down",
                "home": "scroll_home",
                "end": "scroll_end",
            }.items()
        ),
    ]
    TABS = ("card", "keys", "rules")

    def __init__(self, screen: Screen[Any], about: str, tab: str, rules: Rules | None) -> None:
        super().__init__("Help")
        self._about = about
        self._tab, self._rules = tab, rules
        self._keys = self._key_table(screen)

    def compose_body(self) -> ComposeResult:
        name = descriptions.name_of_rules(self._rules or Rules())
        with TabbedContent(initial=self._tab):
            with TabPane(f"Help card: {name} rules", id="card"), VerticalScroll(can_focus=False):
                yield Static(help_card(self._rules))
            with TabPane("Keys", id="keys"), VerticalScroll(can_focus=False):
                if self._about:
                    yield Markdown(self._about, open_links=False)
                yield Static(self._keys)
            with TabPane("Full rules", id="rules"), VerticalScroll(can_focus=False):
                yield Markdown(id="rules-text", open_links=False)

    def on_tabbed_content_tab_activated(self, event: TabbedContent.TabActivated) -> None:
        rules = self.query_one("#rules-text", Markdown)
        if event.pane.id == "rules" and not rules.source:
            rules.update(rules_text(self._rules))

    async def action_scroll_page(self, scroll: str) -> None:
        page = self.query_one(TabbedContent).active
        await self.query_one(f"#{page} VerticalScroll").run_action(scroll)

    def action_switch_tab(self, step: int) -> None:
        pages = self.query_one(TabbedContent)
        pages.active = self.TABS[(self.TABS.index(pages.active) + step) % len(self.TABS)]

    @staticmethod
    def _key_table(screen: Screen[Any]) -> Table:
        keys: dict[str, dict[str, None]] = {}
        for node, binding, _, _ in screen.active_bindings.values():
            is_ours = not type(node).__module__.startswith("textual.")
            is_built_in = binding.action.startswith(("app.focus", "screen.", "scroll", "page_"))
            if (
                is_ours
                and not is_built_in
                and (description := binding.tooltip or binding.description)
            ):
                keys.setdefault(description, {})[screen.app.get_key_display(binding)] = None
        table = Table.grid(padding=(0, 2))
        for description, names in keys.items():
            table.add_row(Text(" ".join(names), f"bold {theme.ACCENT}"), Text(description))
        return table
