"""The standard deck, and decks by name or by file."""

import functools
import os
from pathlib import Path

from potion_ai.errors import InputError, RulesError
from potion_ai.rules.cards import COLOURS, Card, Deck
from potion_ai.rules.deck_table import SUFFIXES, read_deck_table
from potion_ai.support.files.folders import find_file, seeds_folder
from potion_ai.support.files.user_files import read_toml


@functools.cache
def standard_deck() -> Deck:
    """The 30 standard cards. Read without pydantic, which would slow every start."""
    return tuple(
        Card(**card | {"needs": [card["needs"].get(colour, 0) for colour in COLOURS]})
        for card in read_toml(seeds_folder() / "decks" / "standard.toml")["cards"]
    )


def is_deck_file(path: Path) -> bool:
    """Rather than a file of house rules."""
    return path.suffix.lower() in SUFFIXES or "cards" in read_toml(path)


def load_deck(name: str | os.PathLike[str]) -> Deck:
    """Read a deck file, or a ready deck by its name."""
    if str(name).lower() == "standard":
        return standard_deck()
    try:
        if (path := find_file(name, "decks")).suffix.lower() in SUFFIXES:
            return read_deck_table(path)
        from potion_ai.rules.deck_file import read_deck

        return read_deck(path)
    except InputError as error:
        raise RulesError(str(error)) from None
