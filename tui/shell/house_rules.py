"""Choosing house rules, for a game or for a tournament. They travel as `--rule` flags."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Grid, HorizontalGroup
from textual.widgets import Button, Input, Label, Select, Static

from potion_ai.files.folders import find_file, seeds_folder
from potion_ai.rules import CHOICES, RANGES, Rules, rules_from
from potion_ai.seat_bonuses import MOST
from tui.shell.forms import Field, Form, row
from tui.shell.text import plain

_LABELS = {
    "tracks": "Tracks",
    "depth": "Marbles in a track",
    "marbles_per_colour": "Marbles per colour",
    "potions_to_end": "Potions to end",
    "hand_size": "Cards in a hand",
    "market_size": "Cards in the market",
    "hand_penalty": "Penalty per card",
    "marker_points": "Points per marker",
}


class HouseRulesDialog(Form[list[str]]):
    AUTO_FOCUS = "#tracks"
    DEFAULT_CSS = """
    HouseRulesDialog Grid { grid-size: 2; grid-rows: 1; grid-gutter: 0 2; height: auto; }
    HouseRulesDialog .row > Label { width: 20; }
    """

    def __init__(self, flags: Sequence[str], players: int) -> None:
        super().__init__("House rules")
        self._given = {key: value for key, _, value in (flag.partition("=") for flag in flags)}
        self._usual = Rules(players=players)

    def compose_body(self) -> ComposeResult:
        with Grid():
            for key, label in _LABELS.items():
                usual = "{} ({}–{})".format(getattr(self._usual, key), *RANGES[key])
                yield row(label, Field(key, self._given.get(key, ""), usual))
            for key, choices in CHOICES.items():
                value = self._given[key] if self._given.get(key) in choices else choices[0]
                menu = Select.from_values(
                    choices, value=value, allow_blank=False, compact=True, id=key
                )
                yield row(key.capitalize(), menu)
        for key in MOST:
            field = Field(key, self._given.get(key, ""), "none, or by seat: 0/1")
            yield row(key.replace("_", " ").capitalize(), field)
        yield row("Deck", Field("deck", self._given.get("deck", ""), "standard, or a deck file"))
        yield Static(
            "An empty field is standard. A calm opening starts without neighbours of one colour. "
            "Under collision, only marbles that slide together explode.",
            classes="muted gap",
        )
        yield from self.closing("Use these", standard="All standard")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "standard":
            self.answer([])

    def read(self) -> list[str]:
        given = {str(field.id): field.value.strip() for field in self.query(Input)}
        for key, choices in CHOICES.items():
            chosen = str(self.query_one(f"#{key}", Select).value)
            given[key] = "" if chosen == choices[0] else chosen
        table = {"players": self._usual.players}
        rules_from([f"{key}={value}" for key, value in given.items() if value], table)
        deck = find_file(given["deck"], "decks")
        if given["deck"] and not deck.is_relative_to(seeds_folder()):
            given["deck"] = str(deck.resolve())  # the next run may start in another folder
        return [f"{key}={value}" for key, value in given.items() if value]


class HouseRulesRow(HorizontalGroup):
    """A form's line that names the house rules, with a button to change them."""

    DEFAULT_CSS = """
    HouseRulesRow > #house-rules { width: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, flags: Sequence[str] = ()) -> None:
        super().__init__(classes="row")
        self.flags, self.players = list(flags), 2

    def compose(self) -> ComposeResult:
        yield Label("House rules")
        yield Button("Change…", id="change-rules", compact=True)
        yield Static(id="house-rules")

    def on_mount(self) -> None:
        self._adopt(self.flags)

    def on_button_pressed(self) -> None:
        self.app.push_screen(HouseRulesDialog(self.flags, self.players), self._adopt)

    def read(self) -> Rules:
        return rules_from([*self.flags, f"players={self.players}"])

    def _adopt(self, flags: list[str] | None) -> None:
        if flags is not None:
            self.flags = flags
            self.query_one("#house-rules", Static).update(plain(", ".join(flags) or "standard"))
