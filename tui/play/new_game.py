"""The form that sets up a game."""

from textual import getters, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widgets import Button, Label, Select, Static

from bots.analysis.luck import par_of
from bots.specs.kinds import LEVELS
from potion_ai import InputError, Position
from potion_ai.rules.house_rules import RANGES
from tui.common import off_thread, safe_content
from tui.common.forms import Field, Form, Tick, row
from tui.common.house_rules_form import HouseRulesRow, PositionField, players_menu
from tui.play.live_game import LiveGame
from tui.play.players import PERSON, default_seats, seat_players

OTHER = "other"
FEWEST, MOST = RANGES["players"]
_LEVELS = {level.name: level for level in LEVELS}


class SeatRow(HorizontalGroup):
    """The row that chooses a seat's player. `value` is in the format that `seat_players` reads."""

    DEFAULT_CSS = """
    SeatRow.row > Select { max-width: 22; }
    SeatRow > .about { width: 1fr; color: $text-muted; }
    """
    menu = getters.query_one(Select)
    field = getters.query_one(Field)

    def __init__(self, number: int) -> None:
        super().__init__(classes="row", id=f"seat-{number}")
        self._number, self._kind = number, PERSON

    def compose(self) -> ComposeResult:
        levels = [(f"{rank} {name}", name) for rank, name in enumerate(_LEVELS, 1)]
        choices = [("A person", PERSON), *levels, ("Another bot…", OTHER)]
        yield Label(f"Seat {self._number}")
        yield Select(choices, allow_blank=False, compact=True)
        yield Field(f"who-{self._number}")
        yield Static(classes="about")

    @property
    def value(self) -> str:
        kind, text = str(self.menu.value), self.field.value.strip()
        return text if kind == OTHER else f"{text}={kind}" if text and kind == PERSON else kind

    @value.setter
    def value(self, seat: str) -> None:
        name, _, word = seat.rpartition("=")
        kind = PERSON if word == PERSON else seat if seat in _LEVELS else OTHER
        with self.menu.prevent(Select.Changed):
            self.menu.value = kind
        self._show_kind({PERSON: name, OTHER: seat}.get(kind, ""))

    def on_select_changed(self) -> None:
        if self.menu.value != self._kind:
            self._show_kind("")

    def _show_kind(self, text: str) -> None:
        self._kind = kind = str(self.menu.value)
        about = self.query_one(".about", Static)
        about.display, self.field.display = kind in _LEVELS, kind not in _LEVELS
        if level := _LEVELS.get(kind):
            about.update(safe_content(f"{level.about} Elo\N{NO-BREAK SPACE}{level.rating}."))
        self.field.value = text
        self.field.placeholder = "name" if kind == PERSON else "mcts:sims=500 or my_bot.py:MyBot"


class NewGameDialog(Form[LiveGame]):
    """Sets up a game. With `start`, the position and rules are fixed, and the user moves first."""

    DEFAULT_CSS = """
    NewGameDialog #dialog { width: 96; }
    NewGameDialog .row > #players { max-width: 22; }
    NewGameDialog #win-rates { height: 1; padding-left: 13; }
    """
    BINDINGS = [Binding("f", "fair", "Switch between fair and standard rules")]

    def __init__(self, start: Position | None = None) -> None:
        super().__init__("Play from here" if start else "New game")
        self._start = start

    def compose_body(self) -> ComposeResult:
        menu = players_menu(len(self._first_seats()), disabled=bool(self._start))
        yield row("Table", menu, Button("Swap seats", id="swap", compact=True))
        yield from (SeatRow(number) for number in range(1, MOST + 1))
        yield Static(id="win-rates", classes="muted")
        if not self._start:
            yield HouseRulesRow(self.app.settings.rules)
            yield row("Position", PositionField())
        yield row("Seed", Field("seed", "", "the same number gives the same draws"))
        yield row("Tutor", Tick("tutor", "Warn me before a blunder", self.app.settings.tutor))
        yield from self.form_buttons("Start")

    def on_mount(self) -> None:
        seats = self._first_seats()
        for seat, text in zip(self.query(SeatRow), seats + [LEVELS[0].name] * MOST, strict=False):
            seat.value = text
        self._show_seats()

    @on(Select.Changed, "#players")
    def _show_seats(self) -> None:
        players = self.query_one("#players", Select).selection or FEWEST
        for number, seat in enumerate(self.query(SeatRow)):
            seat.display = number < players
        self._show_win_rates()

    def action_fair(self) -> None:
        for rules in self.query(HouseRulesRow):
            rules.toggle_fair()

    @on(HouseRulesRow.Changed)
    def _show_win_rates(self) -> None:
        if not self._start:
            self._compute_win_rates()

    @work(exclusive=True, group="win-rates")
    async def _compute_win_rates(self) -> None:
        house, line = self.query_one(HouseRulesRow), self.query_one("#win-rates", Static)
        try:
            rules = house.read()
        except InputError:
            line.update("")
            return
        par = await off_thread(lambda: par_of(rules))
        shares = ", ".join(f"{share:.0%}" for share in par)
        offer = "f: standard rules" if house.flags == ["fair"] else "f: fair rules"
        line.update(f"Equal players win {shares} by seat · {offer}")

    @on(Button.Pressed, "#swap")
    def _swap_seats(self) -> None:
        seats = self._seats()
        for seat, text in zip(self.query(SeatRow), seats[-1:] + seats[:-1], strict=False):
            seat.value = text

    def read(self) -> LiveGame:
        seats, seed = self._seats(), self.number("seed")
        players = seat_players(seats, self.app.settings.name)
        tutor = self.query_one(Tick).value
        changes: dict[str, object] = {} if tutor == self.app.settings.tutor else {"tutor": tutor}
        if self._start:
            live = LiveGame.begin(players, self._start, seed)
        else:
            house, pasted = self.query_one(HouseRulesRow), self.text("position")
            rules = house.read(pasted)
            live = LiveGame.begin(players, Position.parse(pasted, rules) if pasted else rules, seed)
            changes |= {"seats": seats, "rules": house.flags}
        self.app.remember(**changes)
        return live

    def _seats(self) -> list[str]:
        return [seat.value for seat in self.query(SeatRow) if seat.display]

    def _first_seats(self) -> list[str]:
        seats = default_seats(self.app.settings)
        if self._start is None:
            return seats
        bot = next((seat for seat in seats if not seat.endswith(PERSON)), LEVELS[0].name)
        mover = self._start.mover
        return [PERSON if seat == mover else bot for seat in range(self._start.rules.players)]
