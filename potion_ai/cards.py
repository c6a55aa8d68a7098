"""Colours, potion cards and decks."""

import functools
import os
from dataclasses import dataclass

from potion_ai.errors import InputError, RulesError, quote
from potion_ai.files.folders import find_file, seeds_folder
from potion_ai.files.user_files import read_toml

COLOURS = ("red", "blue", "green", "yellow", "purple")
LETTERS = "RBGYP"
WHITE = "W"
MAX_CARDS = 64
MAX_NEED = 15
MAX_NAME = 60


def check_range(what: str, value: object, low: int, high: int) -> None:
    """Refuse anything but a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise RulesError(f"{what} must be a whole number from {low} to {high}, not {quote(value)}")


@dataclass(frozen=True, slots=True)
class Card:
    """A potion card. `needs` counts marbles in the order red, blue, green, yellow, purple."""

    needs: tuple[int, ...]
    points: int
    stars: int = 0
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "needs", tuple(self.needs))
        if len(self.needs) != len(COLOURS):
            raise RulesError(f"needs must count each of {', '.join(COLOURS)}")
        for colour, need in zip(COLOURS, self.needs, strict=True):
            check_range(f"the need for {colour}", need, 0, MAX_NEED)
        check_range("the marbles needed", sum(self.needs), 1, 30)
        check_range("points", self.points, 0, 99)
        check_range("stars", self.stars, 0, 5)
        if not isinstance(self.name, str) or len(self.name) > MAX_NAME:
            raise RulesError(f"name must be text of at most {MAX_NAME} characters")


Deck = tuple[Card, ...]


@functools.cache
def standard_deck() -> Deck:
    """The 30 standard cards. Read without pydantic, which would slow every start."""
    return tuple(
        Card(**card | {"needs": [card["needs"].get(colour, 0) for colour in COLOURS]})
        for card in read_toml(seeds_folder() / "decks" / "standard.toml")["cards"]
    )


def load_deck(name: str | os.PathLike[str]) -> Deck:
    """Read a deck file, or a ready deck by its name."""
    if str(name).lower() == "standard":
        return standard_deck()
    from potion_ai.files.deck_file import read_deck

    try:
        return read_deck(find_file(name, "decks"))
    except InputError as error:
        raise RulesError(str(error)) from None
