"""Editing a position. Each edit returns a legal position, or raises an InputError."""

from collections.abc import Iterable

from potion_ai import Position, Rules
from potion_ai.errors import InputError, quote, unknown
from potion_ai.internal import layout_of
from potion_ai.moves import Spot
from potion_ai.notation.positions import Layout, Seat, write_layout
from potion_ai.rules.cards import LETTERS, WHITE
from potion_ai.support.display_text import listed
from potion_ai.support.typed_input import normalize_input


def with_marble(position: Position, spot: Spot, letter: str) -> Position:
    """Set the marble at `spot`, or remove it if `letter` is empty. It slides down into any gap."""
    tracks, (track, place) = list(position.tracks), spot
    tracks[track] = tracks[track][:place] + letter + tracks[track][place + 1 :]
    return _checked(position, layout_of(position)._replace(tracks=tuple(tracks)))


def with_cauldron(position: Position, seat: int, colour: int, change: int) -> Position:
    letter, old = (LETTERS + WHITE)[colour], position.seats[seat]
    held = old.cauldron + letter if change > 0 else old.cauldron.replace(letter, "", 1)
    return with_seat(position, seat, old._replace(cauldron=held))


def with_seat(position: Position, number: int, seat: Seat) -> Position:
    """Replace a seat. Its cards are removed from the market and from the other seats."""
    layout = _without(layout_of(position), {*seat.hand, *seat.brewed})
    seats = (*layout.seats[:number], seat, *layout.seats[number + 1 :])
    return _checked(position, layout._replace(seats=seats))


def with_market(position: Position, cards: tuple[int, ...]) -> Position:
    return _checked(position, _without(layout_of(position), set(cards))._replace(market=cards))


def with_card(position: Position, old: int, new: int | None) -> Position:
    """Swap two cards. If `new` is None or comes from the deck, `old` goes to the deck."""

    def swapped(cards: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(filter(None, (new if c == old else old if c == new else c for c in cards)))

    layout = layout_of(position)
    seats = (s._replace(hand=swapped(s.hand), brewed=swapped(s.brewed)) for s in layout.seats)
    return _checked(position, layout._replace(market=swapped(layout.market), seats=tuple(seats)))


def with_next_mover(position: Position) -> Position:
    mover = (position.mover + 1) % position.rules.players
    return _checked(position, layout_of(position)._replace(mover=mover, phase="take", last_turns=0))


def read_cards(text: str, rules: Rules, among: Iterable[int] | None = None) -> tuple[int, ...]:
    """Parse a comma-separated list of cards, each a number, a name or a unique part of a name."""
    numbers = list(among or range(1, len(rules.deck) + 1))
    names = {number: normalize_input(rules.card(number).name).casefold() for number in numbers}
    found: list[int] = []
    for typed in filter(None, map(str.strip, normalize_input(text).casefold().split(","))):
        if all(word.isdecimal() and len(word) <= 3 for word in typed.split()):
            found += map(int, typed.split())
            continue
        matches = [n for n in names if names[n] == typed and n not in found][:1] or [
            n for n in names if all(word in names[n] for word in typed.split())
        ]
        if len(matches) > 1:
            choices = listed(rules.card(number).name for number in matches[:5])
            raise InputError(f"{quote(typed)} matches several cards: {choices}")
        if not matches:
            raise InputError(unknown("card", typed, [rules.card(n).name for n in numbers]))
        found += matches
    return tuple(found)


def write_cards(cards: Iterable[int], rules: Rules) -> str:
    """List cards for `read_cards`: by name, or by number where a name would be ambiguous."""
    names = [normalize_input(card.name).casefold().strip() for card in rules.deck]

    def word(number: int) -> str:
        name = names[number - 1]
        is_unambiguous = names.count(name) == 1 and "," not in name and name[:1].isalpha()
        return rules.card(number).name if is_unambiguous else str(number)

    return ", ".join(map(word, cards))


def _without(layout: Layout, cards: set[int]) -> Layout:
    def remaining(own: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(card for card in own if card not in cards)

    seats = (
        seat._replace(hand=remaining(seat.hand), brewed=remaining(seat.brewed))
        for seat in layout.seats
    )
    return layout._replace(market=remaining(layout.market), seats=tuple(seats))


def _checked(position: Position, layout: Layout) -> Position:
    return Position.parse(write_layout(layout), position.rules)
