"""The list of a file's or a folder's games, with its filters."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical
from textual.widgets import Checkbox, Input, Label, Static

from potion_ai import InputError
from potion_ai.records import GameIndex
from potion_ai.records.selection import Order, Selection
from potion_ai.support.display_text import counted, printable
from tournaments.practice.own_games import delete_game
from tui.common import Notice, PotionScreen, destinations, off_thread, safe_content
from tui.common.background import poll, with_progress
from tui.common.dialogs import ChoiceDialog, NumberDialog
from tui.common.forms import Tick
from tui.common.settings import games_folder
from tui.replay.game_table import GameTable, Heading
from tui.replay.saved_game_table import SavedGameTable

if TYPE_CHECKING:
    from tournaments.analysis.highlights import Highlight

_ORDERS: dict[Order, str] = {
    "first": "in order",
    "last": "latest first",
    "margin": "widest margin first",
    "length": "longest first",
}


class GameListScreen(PotionScreen):
    """The games at `source`: a record file, a folder of them, or their index."""

    HELP = """\
**Player** and **Winner** take a name or a part of one; `mcts vs greedy` finds games with both.
**Margin** is the winner's lead in points: `10` (or more), `<3`, `=0` or `3-5`. ★ marks a winner.
One of your saved games shows your accuracy once it has been reviewed.
"""
    AUTO_FOCUS = "GameTable"
    DEFAULT_CSS = """
    GameListScreen #filters { margin: 1 1 0 1; }
    GameListScreen #filters Label { color: $text-muted; padding: 0 1; }
    GameListScreen #filters Input { width: 1fr; max-width: 40; background: $panel; }
    GameListScreen #filters #margin { width: 8; }
    GameListScreen #filters Checkbox { margin-left: 1; background: $background; }
    GameListScreen #games { padding: 0; }
    GameListScreen Heading { height: 1; color: $text-muted; text-wrap: nowrap; }
    GameListScreen GameTable { height: 1fr; scrollbar-gutter: stable; }
    GameListScreen #nothing { padding: 1 2; }
    GameListScreen #damage { height: 1; padding: 0 1; color: $warning; display: none; }
    """
    BINDINGS = [
        Binding("slash", "filter", "Filter", key_display="/"),
        Binding("n", "notes", "Notes", tooltip="Only the games with notes"),
        Binding("s", "sort", "Sort", tooltip="Sort by number, margin or length"),
        Binding("g", "go_to", "Go to", tooltip="Open a game by its number", show=False),
        Binding("w", "worth_seeing", "Worth seeing", tooltip="Upset, comeback, blunder, losses"),
        Binding("x,delete", "delete", "Delete", tooltip="Delete the game"),
        Binding("u,ctrl+z", "delete(True)", "Undo", tooltip="Bring back the game that was deleted"),
        Binding("d", "damage", "Damage", tooltip="What could not be read"),
    ]

    def __init__(self, source: str | Path | GameIndex) -> None:
        super().__init__()
        self.index = source if isinstance(source, GameIndex) else None
        self.path = source.path if isinstance(source, GameIndex) else Path(source)
        self._is_saved_games = self.path.resolve() == games_folder().resolve()
        self.order: Order = "last" if self._is_saved_games else "first"
        self.table = SavedGameTable() if self._is_saved_games else GameTable()
        self._restorers: list[Callable[[], None]] = []  # one for each deleted game
        self.title = "Saved games" if self._is_saved_games else "Games"
        self.sub_title = "" if self._is_saved_games else str(self.path)

    def compose_body(self) -> ComposeResult:
        with HorizontalGroup(id="filters"):
            for name, example in (("player", "anyone"), ("winner", "anyone"), ("margin", "any")):
                yield Label(name.capitalize())
                yield Input(id=name, placeholder=example, compact=True, max_length=200)
            yield Tick("has-notes", "Has notes", False)
        with Vertical(id="games", classes="panel"):
            yield Heading()
            yield Static("Reading the games…", id="nothing", classes="muted")
            yield self.table
        yield Static(id="damage")

    def on_mount(self) -> None:
        if self.index is None:
            self._read()
        else:
            self._show()
        poll(self, self._reload)

    def on_screen_resume(self) -> None:
        self._reload()
        self._show(keep_cursor=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "delete":
            return bool(self._restorers) if parameters else self._is_saved_games
        return action != "damage" or bool(self.index is not None and self.index.damage)

    def action_filter(self) -> None:
        self.query_one("#player").focus()

    def action_notes(self) -> None:
        self.query_one(Checkbox).toggle()

    def action_sort(self) -> None:
        orders = get_args(Order)
        self.order = orders[(orders.index(self.order) + 1) % len(orders)]
        self._show()

    def action_go_to(self) -> None:
        if self.index:
            dialog = NumberDialog("Go to game", 1, len(self.index))
            self.app.ask(dialog, lambda number: self._open(number - 1))

    @work(exclusive=True, group="highlights")
    async def action_worth_seeing(self) -> None:
        def find(index: GameIndex) -> list["Highlight"]:
            # These load the engine, which the list itself does not need.
            from tournaments.analysis.highlights import find_highlights
            from tournaments.stats.standings import compute_standings

            return find_highlights(index, compute_standings(index))

        if not (index := self.index) or not self.app.engine_is_ready:
            self.notify("There are no games yet." if not index else "The engine is not ready yet.")
        elif not (found := await off_thread(lambda: find(GameIndex(index.path)))):
            self.notify("No game has been played to its end.")
        else:
            lines = [f"{highlight.title}: {highlight.words}" for highlight in found]
            dialog = ChoiceDialog("Games worth seeing", lines, width=110)
            if (number := await self.app.push_screen_wait(dialog)) is not None:
                index.refresh()
                self.app.open(destinations.Replay(index, found[number].row, found[number].move))

    def action_delete(self, undo: bool = False) -> None:
        self.app.clear_notifications()
        try:
            if undo:
                self._restorers[-1]()
                self._restorers.pop()
            elif self.index and self.table.count and self.app.engine_is_ready:
                row = int(self.table.rows[self.table.cursor])
                self._restorers.append(delete_game(self.index, row))
                self.notify("Deleted; u brings it back. A rated result still counts.", timeout=3)
        except (InputError, OSError) as error:
            self.notify(str(error), severity="error")
        self._reload()

    def action_damage(self) -> None:
        if self.index is not None:
            self.app.push_screen(Notice("Damage", "\n".join(self.index.damage[:100])))

    def action_back(self) -> None:
        if isinstance(self.focused, Input | Checkbox):
            self.table.focus()
        else:
            super().action_back()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.input.value = printable(event.value)
        self._show()

    def on_checkbox_changed(self) -> None:
        self._show()

    def on_input_submitted(self) -> None:
        self.table.focus()

    @on(GameTable.Opened)
    def _on_opened(self, event: GameTable.Opened) -> None:
        self._open(event.row)

    def _open(self, row: int) -> None:
        assert self.index is not None
        self.app.open(destinations.Replay(self.index, row))

    @work
    async def _read(self) -> None:
        try:
            self.index = await with_progress(
                lambda stage: GameIndex(self.path), lambda step: self._show_message(str(step))
            )
        except InputError as error:
            is_new = self._is_saved_games and not self.path.exists()
            self._show_message("There are no games here yet." if is_new else error)
        self._show()

    def _reload(self) -> None:
        with contextlib.suppress(InputError):
            if self.index is not None and self.index.refresh():
                self._show(keep_cursor=True)

    def _show(self, *, keep_cursor: bool = False) -> None:
        if (index := self.index) is None:
            return
        player, winner, margin = (field.value for field in self.query(Input))
        selection = Selection(player, winner, margin, self.query_one(Checkbox).value, self.order)
        box = self.query_one("#games")
        try:
            rows = selection.rows(index)
        except InputError as error:
            box.border_subtitle = safe_content(error, "$error")
            return
        self.table.show(index, rows, keep_cursor=keep_cursor)
        if isinstance(self.table, SavedGameTable) and (keep_cursor or not self.table.facts):
            self.table.load_facts(self.path)  # a filter or an order changes no fact
        self.query_one(Heading).refresh()
        some = f"{len(rows):,} of " if len(rows) < len(index) else ""
        box.border_title = f"{some}{counted(len(index), 'game')}"
        box.border_subtitle = _ORDERS[self.order]
        nothing = "No game matches these filters." if index else "There are no games here yet."
        self._show_message("" if len(rows) else nothing)
        warning = self.query_one("#damage", Static)
        warning.display = bool(index.damage)
        warning.update("⚠ Some data is damaged. All intact games are listed; d shows details.")
        self.refresh_bindings()

    def _show_message(self, message: object) -> None:
        line = self.query_one("#nothing", Static)
        line.update(safe_content(message, lines=True))
        line.display = bool(message)
        self.query_one(Heading).display = not message
