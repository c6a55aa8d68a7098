"""Colours and potion cards."""

from dataclasses import dataclass
from numbers import Integral

from potion_ai.engine.constants import MAX_NEED
from potion_ai.errors import RulesError, quote

COLOURS = ("red", "blue", "green", "yellow", "purple")
LETTERS = "RBGYP"
WHITE = "W"
COLOUR_OF_LETTER = dict(zip(LETTERS + WHITE, (*COLOURS, "white"), strict=True))
MAX_NAME = 60


def check_range(what: str, value: object, low: int, high: int) -> int:
    """Return `value` if it is an integer (NumPy's too) from `low` to `high`, or else raise."""
    number = None if isinstance(value, bool) or not isinstance(value, Integral) else int(value)
    if number is None or not low <= number <= high:
        raise RulesError(f"{what} must be a whole number from {low} to {high}, not {quote(value)}")
    return number


@dataclass(frozen=True, slots=True)
class Card:
    """A potion card. `needs` counts marbles in the order red, blue, green, yellow, purple."""

    needs: tuple[int, ...]
    points: int
    stars: int = 0
    name: str = ""

    def __post_init__(self) -> None:
        needs = tuple(self.needs)
        if len(needs) != len(COLOURS):
            raise RulesError(f"needs must count each of {', '.join(COLOURS)}")
        for colour, need in zip(COLOURS, needs, strict=True):
            check_range(f"the need for {colour}", need, 0, MAX_NEED)
        check_range("the marbles needed", sum(needs), 1, 30)
        object.__setattr__(self, "needs", tuple(map(int, needs)))
        object.__setattr__(self, "points", check_range("points", self.points, 0, 99))
        object.__setattr__(self, "stars", check_range("stars", self.stars, 0, 5))
        if not isinstance(self.name, str) or len(self.name) > MAX_NAME:
            raise RulesError(f"name must be text of at most {MAX_NAME} characters")


Deck = tuple[Card, ...]


def needs_as_letters(card: Card) -> str:
    """Spell a card's needs with one letter for each marble, such as `RRRGG`."""
    return "".join(letter * need for letter, need in zip(LETTERS, card.needs, strict=True))


def colour_counts(letters: str) -> tuple[int, ...]:
    """Count the marbles of each colour: `RRRGG` gives `(3, 0, 2, 0, 0)`."""
    return tuple(map(letters.count, LETTERS))
