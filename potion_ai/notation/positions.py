"""A position as Python values, and its one-line notation."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from potion_ai.errors import NotationError, RulesError, quote
from potion_ai.moves import TRACK_LETTERS
from potion_ai.rules.cards import COLOURS, LETTERS, WHITE
from potion_ai.rules.house_rules import Rules, players_in, rules_from
from potion_ai.support.typed_input import normalize_input

MAX_POSITION_LENGTH = 5000
MAX_WHITES = 999
MAX_MARKERS = 999


class Seat(NamedTuple):
    """One player's marbles and cards.

    `cauldron` has the marbles' letters, sorted as `RBGYPW`.
    """

    cauldron: str
    hand: tuple[int, ...]
    brewed: tuple[int, ...]
    markers: int

    @property
    def whites(self) -> int:
        return self.cauldron.count(WHITE)


class Layout(NamedTuple):
    """All that the notation shows. `last_turns` is the N of `finalN`, and otherwise 0."""

    tracks: tuple[str, ...]
    market: tuple[int, ...]
    seats: tuple[Seat, ...]
    mover: int
    phase: str
    last_turns: int


def write_layout(layout: Layout) -> str:
    seats = (
        f"{seat.cauldron or '-'}:{_cards_text(seat.hand)}:{_cards_text(seat.brewed)}:{seat.markers}"
        for seat in layout.seats
    )
    tracks = "/".join(track or "-" for track in layout.tracks)
    phase = f"{layout.phase}{layout.last_turns or ''}"
    return " ".join((tracks, _cards_text(layout.market), *seats, str(layout.mover + 1), phase))


def count_seats(text: str) -> int:
    """The number of players in a position's line."""
    return len(_words(text)[2:-2])


def rules_for_position(text: str, flags: Sequence[str] | None) -> Rules:
    """The rules that `--rule` flags give for a position's number of players.

    The number of players is set first. Building rules for two and resizing them would lose a
    `hand_size` or a `market_size` that happens to be standard for two.
    """
    seats = count_seats(text)
    if (players := players_in(flags)) not in (None, seats):
        raise NotationError(f"the position has {seats} seats, but the rules say players={players}")
    return rules_from(flags, {"players": seats})


def read_layout(text: str, rules: Rules) -> tuple[Layout, Rules]:
    """Parse and validate a position. Also return the rules, adapted to its number of seats."""
    tracks, market, *seats, mover, phase = _words(text)
    if len(seats) != rules.players:
        try:
            rules = rules.replace(players=len(seats))
        except RulesError as error:
            raise NotationError(f"the position has {len(seats)} seats, but {error}") from None
    layout = Layout(
        _read_tracks(tracks, rules),
        _read_cards(market, "the market", rules),
        tuple(_read_seat(seat, f"seat {n}", rules) for n, seat in enumerate(seats, 1)),
        _read_number(mover, "the mover", 1, rules.players) - 1,
        *_read_phase(phase.lower(), rules),
    )
    _check_counts(layout, rules)
    _check_phase(layout, rules)
    return layout, rules


def _words(text: str) -> list[str]:
    if not isinstance(text, str) or len(text) > MAX_POSITION_LENGTH:
        raise NotationError(f"a position is a text of at most {MAX_POSITION_LENGTH} characters")
    # A line may have been wrapped, or spaced out, after a comma, a slash or a colon.
    words = (
        re.sub(r"([,/:])\s+", r"\1", normalize_input(text).strip().strip("\"'`")).upper().split()
    )
    if not 6 <= len(words) <= 8:
        raise NotationError(
            f"{quote(text)} is not a position: it should read TRACKS MARKET SEAT... MOVER PHASE, "
            "with 2 to 4 seats"
        )
    return words


@functools.lru_cache(maxsize=1024)
def _cards_text(cards: tuple[int, ...]) -> str:
    return ",".join(map(str, cards)) or "-"


def _read_number(word: str, what: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word) or not low <= int(word) <= high:
        raise NotationError(f"{what} must be a number from {low} to {high}, not {quote(word)}")
    return int(word)


def _read_marbles(word: str, where: str, allowed: str) -> str:
    if word == "-":
        return ""
    if not word or word.strip(allowed):
        raise NotationError(f'{where} must be letters of {allowed}, or "-", not {quote(word)}')
    return word


def _read_tracks(word: str, rules: Rules) -> tuple[str, ...]:
    parts = word.split("/")
    if len(parts) != rules.tracks:
        raise NotationError(f"the rules have {rules.tracks} tracks, but {len(parts)} are shown")
    tracks = []
    for letter, part in zip(TRACK_LETTERS, parts, strict=False):
        tracks.append(_read_marbles(part, f"track {letter}", LETTERS))
        if len(part) > rules.depth:
            raise NotationError(
                f"track {letter} is too long: {len(part)} marbles at a depth of {rules.depth}"
            )
    return tuple(tracks)


def _read_cards(word: str, where: str, rules: Rules) -> tuple[int, ...]:
    parts = [] if word == "-" else word.split(",")
    return tuple(sorted(_read_number(p, f"a card in {where}", 1, len(rules.deck)) for p in parts))


def _read_seat(word: str, where: str, rules: Rules) -> Seat:
    parts = word.split(":")
    if len(parts) != 4:
        raise NotationError(f"{where} must read cauldron:hand:brewed:markers, not {quote(word)}")
    cauldron = _read_marbles(parts[0], f"the cauldron of {where}", LETTERS + WHITE)
    if cauldron.count(WHITE) > MAX_WHITES:
        raise NotationError(f"{where} has more than the limit of {MAX_WHITES} whites")
    return Seat(
        "".join(sorted(cauldron, key=(LETTERS + WHITE).index)),
        _read_cards(parts[1], f"the hand of {where}", rules),
        _read_cards(parts[2], f"the potions of {where}", rules),
        _read_number("0" if parts[3] == "-" else parts[3], f"markers of {where}", 0, MAX_MARKERS),
    )


def _read_phase(word: str, rules: Rules) -> tuple[str, int]:
    if word in ("take", "brew", "over"):
        return word, 0
    if word.startswith("final"):
        return "final", _read_number(word[5:], "the N of the phase finalN", 1, rules.players)
    raise NotationError(f"the phase must be take, brew, finalN or over, not {quote(word)}")


def _check_counts(layout: Layout, rules: Rules) -> None:
    marbles = "".join((*layout.tracks, *(seat.cauldron for seat in layout.seats)))
    for letter, colour in zip(LETTERS, COLOURS, strict=True):
        if marbles.count(letter) > rules.marbles_per_colour:
            raise NotationError(
                f"too many {colour} marbles: {marbles.count(letter)} are shown, and the game has "
                f"{rules.marbles_per_colour}"
            )
    held = (card for seat in layout.seats for card in seat.hand + seat.brewed)
    for card, times in Counter((*layout.market, *held)).items():
        if times > 1:
            raise NotationError(f"card {card} is repeated")


def _check_phase(layout: Layout, rules: Rules) -> None:
    if layout.phase == "take" and not any(layout.tracks):
        raise NotationError("the phase take does not fit: every track is empty")
    for number, seat in enumerate(layout.seats):
        potions = f"seat {number + 1} has {len(seat.brewed)} potions"
        if len(seat.brewed) > rules.potions_to_end:
            raise NotationError(f"{potions}, but {rules.potions_to_end} end the game")
        if len(seat.brewed) < rules.potions_to_end:
            continue
        if layout.phase != "over":
            raise NotationError(f"the phase does not fit: {potions}, so the game is over")
        if layout.mover != number:
            raise NotationError(f"the mover does not fit: {potions}, so it moved last")
