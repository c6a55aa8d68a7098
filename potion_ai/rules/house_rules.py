"""`Rules`, the limits of each house rule, and reading house rules from flags and files."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.errors import RulesError, errors_at, quote, unknown
from potion_ai.rules.cards import COLOURS, Card, Deck, check_range
from potion_ai.rules.decks import is_deck_file, load_deck, standard_deck
from potion_ai.rules.seat_bonuses import BONUS_LIMITS, Bonus, by_seat, checked_bonus, read_bonus
from potion_ai.support.files.folders import find_file, seeds_folder
from potion_ai.support.files.user_files import normalize_key, read_toml
from potion_ai.support.typed_input import int_or_text, normalize_input

RANGES = {
    "players": (2, 4),
    "tracks": (2, 8),
    "depth": (2, 9),
    "marbles_per_colour": (4, 40),
    "hand_size": (0, 10),
    "market_size": (0, 10),
    "potions_to_end": (1, 10),
    "hand_penalty": (0, 10),
    "marker_points": (0, 10),
}
CHOICES = {"opening": ("calm", "as-drawn"), "explosions": ("sweep", "collision")}
KEYS = (*RANGES, *CHOICES, *BONUS_LIMITS, "deck")


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """The house rules of a game. Whatever is left out is standard.

    `deck` is a deck file, the name of a ready deck, or the cards themselves. Hand and market
    follow the number of players unless they are given.
    """

    players: int
    tracks: int
    depth: int
    marbles_per_colour: int
    hand_size: int
    market_size: int
    potions_to_end: int
    opening: str
    explosions: str
    hand_penalty: int
    marker_points: int
    starting_whites: Bonus
    starting_points: Bonus
    deck: Deck = field(hash=False)

    def __init__(
        self,
        *,
        players: int = 2,
        tracks: int = 5,
        depth: int = 4,
        marbles_per_colour: int = 12,
        hand_size: int | None = None,
        market_size: int | None = None,
        potions_to_end: int = 3,
        opening: str = "calm",
        explosions: str = "sweep",
        hand_penalty: int = 1,
        marker_points: int = 0,
        starting_whites: Iterable[int] | Iterable[Sequence[int]] = (),
        starting_points: Iterable[int] | Iterable[Sequence[int]] = (),
        deck: str | os.PathLike[str] | Iterable[Card] = "standard",
    ) -> None:
        given = {key: value for key, value in locals().items() if key in KEYS}
        given["deck"] = _cards(deck)
        for key, allowed in CHOICES.items():
            given[key] = _choice(key, given[key], allowed)
        check_range("players", players, *RANGES["players"])
        values = given | {
            key: size for key, size in _standard_sizes(players).items() if given[key] is None
        }
        for key, limits in RANGES.items():
            values[key] = check_range(key, values[key], *limits)
        self.__dict__.update(
            values | {key: checked_bonus(key, given[key], players) for key in BONUS_LIMITS}
        )
        self._check_supplies()

    @classmethod
    def from_settings(cls, settings: Mapping[str, object]) -> "Rules":
        """Rules from keys and values as people type them."""
        return cls(**typed_settings(settings, Path()))

    @classmethod
    def load(cls, name: str | os.PathLike[str]) -> "Rules":
        """Read a file of house rules, or a ready one by its name."""
        return rules_from([find_file(name, "rules")])

    def replace(self, **changes: Any) -> "Rules":
        """A copy with `changes`. A standard hand or market adapts to the number of players."""
        return Rules(**self.differences() | changes)

    def card(self, number: int) -> Card:
        """A card by its number, from 1."""
        check_range("a card's number", number, 1, len(self.deck))
        return self.deck[number - 1]

    def differences(self) -> dict[str, Any]:
        """The house rules that are not standard, as keyword arguments for `Rules`."""
        standard = _DEFAULTS | _standard_sizes(self.players) | {"deck": standard_deck()}
        return {key: getattr(self, key) for key in KEYS if getattr(self, key) != standard[key]}

    def __repr__(self) -> str:
        shown = {key: repr(value) for key, value in self.differences().items()}
        if "deck" in shown:
            shown["deck"] = f"<{len(self.deck)} cards>"
        return f"Rules({', '.join(f'{key}={value}' for key, value in shown.items())})"

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Rules, **self.differences()), ()

    @functools.cached_property
    def _packed(self) -> Any:
        """These rules in the engine's form."""
        return _pack(self)

    @functools.cached_property
    def _bytes(self) -> bytes:
        """The same record as bytes, for the calls of `Position` and `Game`."""
        return bytes(self._packed.tobytes())

    def _check_supplies(self) -> None:
        marbles, places = len(COLOURS) * self.marbles_per_colour, self.tracks * self.depth
        if marbles < places:
            raise RulesError(
                f"marbles_per_colour={self.marbles_per_colour} gives {marbles} marbles, too few "
                f"to fill {self.tracks} tracks of depth {self.depth} ({places} places)"
            )
        dealt = self.players * self.hand_size + self.market_size
        if dealt >= len(self.deck):
            raise RulesError(
                f"{self.players} hands of hand_size={self.hand_size} and market_size="
                f"{self.market_size} take {dealt} cards, which leaves none in a deck of "
                f"{len(self.deck)}"
            )


_DEFAULTS: dict[str, Any] = dict(Rules.__init__.__kwdefaults__ or {})


def _standard_sizes(players: int) -> dict[str, int]:
    return {"hand_size": players + 2, "market_size": players}


@functools.lru_cache(maxsize=32)
def _pack(rules: Rules) -> Any:
    """Pack rules for the engine. Cached, because packing takes as long as playing a game."""
    from potion_ai.engine.packed_rules import pack_rules  # loads Numba

    return pack_rules(
        [(card.needs, card.points, card.stars) for card in rules.deck],
        calm=rules.opening == "calm",
        collision=rules.explosions == "collision",
        starting_whites=by_seat(rules.starting_whites, rules.players),
        starting_points=by_seat(rules.starting_points, rules.players),
        **{key: getattr(rules, key) for key in RANGES},
    )


def checked_rules(rules: Rules | None) -> Rules:
    """A caller's rules, or the standard ones for None."""
    if rules is not None and not isinstance(rules, Rules):
        raise RulesError(f"rules must be made by Rules(...), not {quote(rules)}")
    return rules or Rules()


def rules_from(flags: Iterable[str | Path] | None, base: Mapping[str, Any] | None = None) -> Rules:
    """Build rules by applying each flag, a `KEY=VALUE` or a file, in order to `base`."""
    given, files = _read_flags(flags)
    try:
        return Rules(**{**(base or {}), **given})
    except RulesError as error:
        raise RulesError(": ".join([*files, str(error)])) from None


def players_in(flags: Iterable[str | Path] | None) -> int | None:
    """The number of players, if one of these flags sets it."""
    players = _read_flags(flags)[0].get("players")
    return None if players is None else check_range("players", players, *RANGES["players"])


def _read_flags(flags: Iterable[str | Path] | None) -> tuple[dict[str, Any], list[str]]:
    """The flags as keyword arguments of `Rules`, and the files that were read."""
    settings: dict[str, Any] = {}
    files = []
    for flag in flags or ():
        key, is_pair, value = ("", "", "") if isinstance(flag, Path) else flag.partition("=")
        if is_pair:
            settings |= typed_settings({key: value.strip()}, Path())
            continue
        path = find_file(flag, "rules")
        if isinstance(flag, str) and not path.suffix and not os.path.isfile(path):  # noqa: PTH113
            raise RulesError(f"a house rule is KEY=VALUE or a file of them, not {quote(flag)}")
        files.append(str(path))
        settings |= read_settings(path)
    return settings, files


def read_settings(path: Path) -> dict[str, Any]:
    """Read a file of house rules, or a deck file, as keyword arguments of `Rules`."""
    if is_deck_file(path):
        return {"deck": path}
    table = read_toml(path)
    with errors_at(path):
        return typed_settings(table, path.parent)


def typed_settings(settings: Mapping[str, object], beside: Path) -> dict[str, Any]:
    """Convert keys and values as people type them to keyword arguments of `Rules`."""
    values: dict[str, Any] = {}
    for name, value in settings.items():
        key = normalize_key(name)
        value = normalize_input(value) if isinstance(value, str) and key != "deck" else value
        if key not in KEYS:
            raise RulesError(unknown("house rule", name, KEYS))
        if isinstance(value, str) and key == "deck":
            value = find_file(value, "decks", beside)
        elif isinstance(value, str) and key in BONUS_LIMITS:
            value = read_bonus(value)
        values[key] = int_or_text(value) if isinstance(value, str) else value
    return values


def _choice(key: str, value: object, allowed: tuple[str, ...]) -> str:
    word = str(value).strip().lower().replace("_", "-")
    if word not in allowed:
        raise RulesError(f"{key} must be {' or '.join(allowed)}, not {quote(value)}")
    return word


def _cards(deck: object) -> Deck:
    if isinstance(deck, str | os.PathLike):
        return load_deck(deck)
    cards = tuple(deck) if isinstance(deck, Iterable) else ()
    if not cards or not all(isinstance(card, Card) for card in cards):
        raise RulesError(f"deck must be a deck file or a list of cards, not {quote(deck)}")
    check_range("the number of cards", len(cards), 1, MAX_CARDS)
    return standard_deck() if cards == standard_deck() else cards


@functools.cache
def fair_rules(players: int) -> Rules:
    """The built-in `fair` rules, even if the current folder has a file of that name."""
    return Rules.load(seeds_folder() / "rules" / "fair.toml").replace(players=players)
