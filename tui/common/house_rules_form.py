"""The form for the house rules of a game or a tournament. The rules are kept as `--rule` flags."""

import contextlib
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Grid, HorizontalGroup
from textual.message import Message
from textual.widgets import Button, Input, Label, Select, Static

from potion_ai import InputError
from potion_ai.notation.positions import count_seats, rules_for_position
from potion_ai.rules.house_rules import CHOICES, RANGES, Rules, read_settings, rules_from
from potion_ai.rules.seat_bonuses import BONUS_LIMITS
from potion_ai.rules.stored_rules import rule_text
from potion_ai.support.files.folders import find_file, seeds_folder
from tui.common.forms import Field, Form, row
from tui.common.text import safe_content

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


_FAIR = "fair"


def _rules_in_flag(flag: str) -> dict[str, str]:
    """The keys and values that a flag sets. The flag is KEY=VALUE or names a file of rules."""
    key, is_pair, text = flag.partition("=")
    if is_pair:
        return {key: text}
    with contextlib.suppress(InputError):
        settings = read_settings(find_file(flag, "rules"))
        if (deck := settings.get("deck")) and deck.is_relative_to(seeds_folder()):
            settings["deck"] = deck.stem
        return {key: rule_text(value) for key, value in settings.items()}
    return {}


def players_menu(players: int = 2, *, disabled: bool = False) -> Select[int]:
    """The menu for the number of players."""
    fewest, most = RANGES["players"]
    counts = [(f"{count} players", count) for count in range(fewest, most + 1)]
    return Select(
        counts, value=players, allow_blank=False, compact=True, id="players", disabled=disabled
    )


class PositionField(Field):
    """A field for a pasted position, which sets the form's `players_menu` to match."""

    def __init__(self) -> None:
        super().__init__("position", "", "paste one, or leave empty for a new deal")

    def on_input_changed(self) -> None:
        with contextlib.suppress(InputError):
            self.screen.query_one("#players", Select).value = count_seats(self.value.strip())


class HouseRulesDialog(Form[list[str]]):
    AUTO_FOCUS = "#tracks"
    DEFAULT_CSS = """
    HouseRulesDialog Grid { grid-size: 2; grid-rows: 1; grid-gutter: 0 2; height: auto; }
    HouseRulesDialog .row > Label { width: 20; }
    """

    def __init__(self, flags: Sequence[str], players: int) -> None:
        super().__init__("House rules")
        self._given = {key: value for flag in flags for key, value in _rules_in_flag(flag).items()}
        self._defaults = Rules(players=players)

    def compose_body(self) -> ComposeResult:
        with Grid():
            for key, label in _LABELS.items():
                placeholder = "{} ({}–{})".format(getattr(self._defaults, key), *RANGES[key])
                yield row(label, Field(key, self._given.get(key, ""), placeholder))
            for key, choices in CHOICES.items():
                value = self._given[key] if self._given.get(key) in choices else choices[0]
                menu = Select.from_values(
                    choices, value=value, allow_blank=False, compact=True, id=key
                )
                yield row(key.capitalize(), menu)
        for key in BONUS_LIMITS:
            field = Field(key, self._given.get(key, ""), "none, or by seat: 0/1")
            yield row(key.replace("_", " ").capitalize(), field)
        yield row("Deck", Field("deck", self._given.get("deck", ""), "standard, or a deck file"))
        yield Static(
            "An empty field keeps the standard rule. A calm opening starts with no neighbours of "
            "one colour. With collision, only marbles that slide together explode.",
            classes="muted gap",
        )
        yield from self.form_buttons("Use these", standard="All standard")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "standard":
            self.answer([])

    def read(self) -> list[str]:
        given = {str(field.id): field.value.strip() for field in self.query(Input)}
        for key, choices in CHOICES.items():
            chosen = str(self.query_one(f"#{key}", Select).value)
            given[key] = "" if chosen == choices[0] else chosen
        table = {"players": self._defaults.players}
        rules_from([f"{key}={value}" for key, value in given.items() if value], table)
        deck = find_file(given["deck"], "decks")
        if given["deck"] and not deck.is_relative_to(seeds_folder()):
            given["deck"] = str(deck.resolve())  # the next run may start in another folder
        return [f"{key}={value}" for key, value in given.items() if value]


class HouseRulesRow(HorizontalGroup):
    """Lists the house rules, with buttons to change them. Its form must have a `players_menu`."""

    DEFAULT_CSS = """
    HouseRulesRow > #house-rules { width: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    class Changed(Message):
        """The user chose different house rules."""

    def __init__(self, flags: Sequence[str] = ()) -> None:
        super().__init__(classes="row")
        self.flags = list(flags)

    @property
    def players(self) -> int:
        return int(str(self.screen.query_one("#players", Select).value))

    def compose(self) -> ComposeResult:
        yield Label("House rules")
        yield Button("Change…", id="change-rules", compact=True)
        yield Button("Fair", id="fair", compact=True)
        yield Static(id="house-rules")

    def on_mount(self) -> None:
        self._set_flags(self.flags)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "fair":
            self.toggle_fair()
        else:
            self.app.push_screen(HouseRulesDialog(self.flags, self.players), self._set_flags)

    def toggle_fair(self) -> None:
        self._set_flags([] if self.flags == [_FAIR] else [_FAIR])

    def read(self, position: str = "") -> Rules:
        """The rules for the form's number of players, or for that of a pasted position."""
        if position:
            return rules_for_position(position, self.flags)
        return rules_from([*self.flags, f"players={self.players}"])

    def _set_flags(self, flags: list[str] | None) -> None:
        if flags is not None:
            self.flags = flags
            self.query_one("#house-rules", Static).update(
                safe_content(", ".join(flags) or "standard")
            )
            self.post_message(self.Changed())
