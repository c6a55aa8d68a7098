"""Reading a deck from a TOML file. This is a separate module because pydantic is slow to import."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.errors import RulesError, errors_at
from potion_ai.rules.cards import COLOURS, Card, Deck
from potion_ai.support.files.user_files import read_toml, validate


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Needs(_Table):
    red: int = 0
    blue: int = 0
    green: int = 0
    yellow: int = 0
    purple: int = 0


class _Card(_Table):
    name: str = ""
    needs: _Needs
    points: int
    stars: int = 0


class _Deck(_Table):
    cards: list[_Card]


def read_deck(path: Path) -> Deck:
    """The cards of a deck file, in its order."""
    entries = validate(_Deck, read_toml(path), path).cards
    if not 1 <= len(entries) <= MAX_CARDS:
        raise RulesError(f"{path}: a deck has 1 to {MAX_CARDS} cards, not {len(entries)}")
    cards = []
    for number, entry in enumerate(entries, 1):
        needs = tuple(getattr(entry.needs, colour) for colour in COLOURS)
        with errors_at(f"{path}, card {number}"):
            cards.append(Card(needs, entry.points, entry.stars, entry.name))
    return tuple(cards)
