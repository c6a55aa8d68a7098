"""The form that sets up a game."""

from textual import getters, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widgets import Button, Label, Select, Static

from bots.analysis.luck import par_of
from bots.specs.kinds import LEVELS
from potion_ai import InputError, Position
from potion_ai.records.app_tags import FRIEND, PERSON
from potion_ai.rules.descriptions import describe_changes, name_of_rules
from potion_ai.rules.house_rules import RANGES
from tui.common import destinations, off_thread, safe_content
from tui.common.forms import Field, Form, Tick, row
from tui.common.house_rules_form import HouseRulesRow, PositionField, players_menu
from tui.play.live_game import LiveGame
from tui.play.players import default_seats, kind_of, seat_players

OTHER = "other"
_PEOPLE = PERSON, FRIEND
FEWEST, MOST = RANGES["players"]
_FOUR_PLAYERS = (
    "Fair is recommended for four. The deal leaves two cards in the deck, so the cheap standard "
    "cards can end a game in four turns."
)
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
        others = ("Friend by message", FRIEND), ("Another bot…", OTHER)
        yield Label(f"Seat {self._number}")
        yield Select([("A person", PERSON), *levels, *others], allow_blank=False, compact=True)
        yield Field(f"who-{self._number}")
        yield Static(classes="about")

    @property
    def value(self) -> str:
        kind, text = str(self.menu.value), self.field.value.strip()
        return text if kind == OTHER else f"{text}={kind}" if text and kind in _PEOPLE else kind

    @value.setter
    def value(self, seat: str) -> None:
        name, level = seat.rpartition("=")[0], seat.capitalize()
        kind = kind_of(seat) if kind_of(seat) in _PEOPLE else level if level in _LEVELS else OTHER
        with self.menu.prevent(Select.Changed):
            self.menu.value = kind
        self._show_kind({PERSON: name, FRIEND: name, OTHER: seat}.get(kind, ""))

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
        self.field.placeholder = "name" if kind in _PEOPLE else "mcts:sims=500 or my_bot.py:MyBot"


class NewGameDialog(Form[LiveGame]):
    """Sets up a match or a game. With `start`, it is one game, and the user moves first."""

    DEFAULT_CSS = """
    NewGameDialog #dialog { width: 96; padding: 0 2; }
    NewGameDialog #dialog > .row:first-child { margin-top: 1; }
    NewGameDialog .row > #players { max-width: 22; }
    NewGameDialog #win-rates { min-height: 2; padding-left: 13; }
    """
    BINDINGS = [
        Binding("f", "fair", "Switch between fair and standard rules"),
        Binding("g", "one_game", "Play one game"),
    ]

    def __init__(self, table: destinations.NewGame) -> None:
        super().__init__("Play from here" if table.start else "New game")
        self._table, self._start, self._wants_one_game = table, table.start, False

    def compose_body(self) -> ComposeResult:
        menu = players_menu(len(self._first_seats()), disabled=bool(self._start))
        yield row("Table", menu, Button("Swap seats", id="swap", compact=True))
        yield from (SeatRow(number) for number in range(1, MOST + 1))
        if not self._start:
            given = self._table.rules
            yield HouseRulesRow(self.app.settings.rules if given is None else given)
            yield Static(id="win-rates", classes="muted")
            yield row("Position", PositionField())
        yield row("Seed", Field("seed", "", "the same number gives the same draws"))
        yield row("Tutor", Tick("tutor", "Warn me before a blunder, in this game (unrated)", False))
        yield from self.form_buttons("Start", one_game="g One game")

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
        self._show_buttons()

    @on(Select.Changed)
    def _show_buttons(self) -> None:
        offers_match = self.query_one("#one_game").display = self._offers_match()
        label = f"Play a match of {len(self._seats())} games" if offers_match else "Start"
        self.query_one("#submit", Button).label = label
        self.query_one("#submit").refresh(layout=True)

    @on(Button.Pressed, "#one_game")
    def action_one_game(self) -> None:
        self._wants_one_game = True
        self.action_submit()
        self._wants_one_game = False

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
        about = safe_content(describe_changes(rules))
        if rules.players == MOST and name_of_rules(rules) == "standard":
            about = safe_content(_FOUR_PLAYERS, "$warning")
        line.update(f"Equal players win {shares} by seat · {offer}\n" + about)

    @on(Button.Pressed, "#swap")
    def _swap_seats(self) -> None:
        seats = self._seats()
        for seat, text in zip(self.query(SeatRow), seats[-1:] + seats[:-1], strict=False):
            seat.value = text

    def read(self) -> LiveGame:
        seats, seed = self._seats(), self.number("seed")
        players = seat_players(seats, self.app.settings.name)
        is_match = self._offers_match() and not self._wants_one_game
        if self._start:
            live = LiveGame.begin(players, self._start, seed)
        else:
            house, pasted = self.query_one(HouseRulesRow), self.text("position")
            rules = house.read(pasted)
            live = LiveGame.begin(players, Position.parse(pasted, rules) if pasted else rules, seed)
            live.match = [] if is_match else None
            if not live.is_by_message:
                self.app.remember(seats=seats, rules=house.flags, match=is_match)
        live.has_tutor = self.query_one(Tick).value
        return live

    def _offers_match(self) -> bool:
        return not self._start and FRIEND not in map(kind_of, self._seats())

    def _seats(self) -> list[str]:
        return [seat.value for seat in self.query(SeatRow) if seat.display]

    def _first_seats(self) -> list[str]:
        seats = list(self._table.seats) or default_seats(self.app.settings)
        if self._start is None:
            return seats
        bot = next((seat for seat in seats if kind_of(seat) not in _PEOPLE), LEVELS[0].name)
        mover = self._start.mover
        return [PERSON if seat == mover else bot for seat in range(self._start.rules.players)]
