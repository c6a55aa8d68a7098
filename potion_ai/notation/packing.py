"""Converting between Python values and the bytes of the engine's `State` and `Chance` records."""

import functools
import struct
from collections.abc import Iterable

from potion_ai.engine.chance import Chance
from potion_ai.engine.marbles import LANE, LANE_MASK, ONE_OF_EACH
from potion_ai.engine.packed_rules import card_set, heap
from potion_ai.engine.state import BREW, MAX_DEPTH, MAX_SEATS, MAX_TRACKS, OVER, TAKE, State
from potion_ai.moves import Move, end_with
from potion_ai.notation.positions import Layout, Seat
from potion_ai.rules.cards import LETTERS, WHITE, colour_counts
from potion_ai.rules.house_rules import Rules


def _state_format() -> struct.Struct:
    """The layout of `State` for `struct`, which reads it many times faster than NumPy does."""
    kinds = [State.dtype[name] for name in State.dtype.names or ()]
    codes = {2: "h", 4: "i", 8: "q"}
    parts = (f"{k.itemsize // k.base.itemsize}{codes[k.base.itemsize]}" for k in kinds)
    return struct.Struct("=" + "".join(parts))


def _offset(name: str) -> int:
    assert Chance.dtype.fields is not None
    return Chance.dtype.fields[name][1]


_STATE = _state_format()
_TURN = struct.Struct(f"={State.dtype.itemsize - 8}xii")
_PHASES = {"take": TAKE, "brew": BREW, "over": OVER, "final": OVER}
_PHASE_NAMES = ("take", "brew", "over", *["final"] * MAX_SEATS)
_MARBLE = {letter: 1 << LANE * colour for colour, letter in enumerate(LETTERS)}
_LETTER = {marble: letter for letter, marble in _MARBLE.items()}
_CHANCE_HEAD = struct.Struct("=3q2I")
_MARBLES_AT, _CARDS_AT = _offset("marbles"), _offset("cards")


def pack_state(layout: Layout, rules: Rules) -> bytes:
    def padded(values: Iterable[int], size: int = MAX_SEATS) -> list[int]:
        return [*values, *[0] * size][:size]

    seats = layout.seats
    cauldrons = [_heap(seat.cauldron) for seat in seats]
    showing = _heap("".join(layout.tracks))
    shown = {*layout.market, *(card for seat in seats for card in seat.hand + seat.brewed)}
    return _STATE.pack(
        *padded(map(_track, layout.tracks), MAX_TRACKS),
        *padded(cauldrons),
        *padded(card_set(seat.hand) for seat in seats),
        *padded(card_set(seat.brewed) for seat in seats),
        card_set(layout.market),
        card_set(set(range(1, len(rules.deck) + 1)) - shown),
        rules.marbles_per_colour * ONE_OF_EACH - showing - sum(cauldrons),
        showing,
        *padded(seat.whites for seat in seats),
        *padded(seat.markers for seat in seats),
        layout.mover,
        _PHASES[layout.phase] + layout.last_turns,
    )


def unpack_state(state: bytes, rules: Rules) -> Layout:
    """The inverse of `pack_state`. The indexes below follow the order of the fields of `State`."""
    words = _STATE.unpack(state)
    market = words[20]
    mover, phase = words[-2:]
    seats = tuple(
        Seat(
            letters(words[8 + seat]) + WHITE * words[24 + seat],
            _cards(words[12 + seat]),
            _cards(words[16 + seat]),
            words[28 + seat],
        )
        for seat in range(rules.players)
    )
    tracks = tuple(map(_track_letters, words[: rules.tracks]))
    return Layout(tracks, _cards(market), seats, mover, _PHASE_NAMES[phase], max(0, phase - OVER))


def unpack_supplies(state: bytes) -> tuple[str, tuple[int, ...]]:
    """The bag's marbles and the deck's cards, both sorted."""
    deck, bag = _STATE.unpack(state)[21:23]
    return letters(bag), _cards(deck)


def unpack_turn(state: bytes) -> tuple[int, str]:
    """The mover and the phase alone."""
    mover, phase = _TURN.unpack(state)
    return mover, _PHASE_NAMES[phase]


@functools.lru_cache(maxsize=4096)
def letters(marbles: int) -> str:
    """A heap as letters, in the order of the colours."""
    return "".join(c * (marbles >> LANE * i & LANE_MASK) for i, c in enumerate(LETTERS))


def random_chance(marble_seed: int, card_seed: int) -> bytearray:
    chance = bytearray(Chance.dtype.itemsize)
    _CHANCE_HEAD.pack_into(chance, 0, marble_seed, card_seed, False, 0, 0)
    return chance


def streams_of(chance: bytearray) -> tuple[int, int]:
    """The seeds from which `random_chance` would continue with the same draws."""
    return _CHANCE_HEAD.unpack_from(chance)[:2]


def scripted_chance(move: Move) -> bytearray:
    chance = bytearray(Chance.dtype.itemsize)
    marbles, cards = move.drawn_marbles, move.drawn_cards
    _CHANCE_HEAD.pack_into(chance, 0, 0, 0, True, 0, 0)
    struct.pack_into(f"={len(marbles)}q", chance, _MARBLES_AT, *map(_MARBLE.get, marbles))
    struct.pack_into(f"={len(cards)}q", chance, _CARDS_AT, *(card - 1 for card in cards))
    return chance


def logged_end(chance: bytearray) -> Move:
    """The `end` that drew what `chance` has logged."""
    marbles, cards = _CHANCE_HEAD.unpack_from(chance)[3:]
    return end_with(
        "".join([_LETTER[m] for m in struct.unpack_from(f"={marbles}q", chance, _MARBLES_AT)]),
        tuple([card + 1 for card in struct.unpack_from(f"={cards}q", chance, _CARDS_AT)]),
    )


def _heap(marbles: str) -> int:
    return heap(colour_counts(marbles))


def _track(marbles: str) -> int:
    return sum(_MARBLE[letter] << place for place, letter in enumerate(marbles))


@functools.lru_cache(maxsize=4096)
def _track_letters(track: int) -> str:
    return "".join(_LETTER.get(track >> place & ONE_OF_EACH, "") for place in range(MAX_DEPTH))


@functools.lru_cache(maxsize=4096)
def _cards(cards: int) -> tuple[int, ...]:
    numbers, cards = [], cards & (1 << 64) - 1
    while cards:
        numbers.append((cards & -cards).bit_length())
        cards &= cards - 1
    return tuple(numbers)
