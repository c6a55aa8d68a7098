"""Who sits where in each game of a deal."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MAX_BOTS = 64
TRIAL = -1  # a fixture with this deal number only loads its one bot, and plays no game


class Fixture(NamedTuple):
    """One game of the schedule."""

    deal: int
    slot: int  # its number within the deal; the numbers increase, but may have gaps
    seats: tuple[int, ...]  # each seat's bot, by its place in the plan
    repeat: int  # earlier games of the deal with this seating, as when A B A B is rotated twice


class Schedule:
    """The games of each deal. Every table (a group of bots) plays every deal from every seat.

    `roster` lists the names in the order in which they first entered the results folder. A game's
    slot depends only on its bots' positions in the roster, so adding a bot changes no slot. The
    order around a table depends only on the names, so every roster gives the same games.
    """

    def __init__(
        self, names: Sequence[str], roster: Sequence[str], seats: int, gauntlet: bool
    ) -> None:
        self.names, self._seats = names, seats
        self._places = [roster.index(name) for name in names]
        tables = (table for table in _tables(len(names), seats) if not gauntlet or 0 in table)
        self._tables = sorted((self._rank(table), table) for table in tables)
        self._orders = [(0, *rest) for rest in itertools.permutations(range(1, seats))]
        self._seatings: dict[int, list[tuple[int, tuple[int, ...], int]]] = {}
        self._slots_by_seating: dict[int, dict[tuple[tuple[int, ...], int], int]] = {}
        self.slots = [slot for _, slot, _, _ in self.deal(0)]

    def deal(self, number: int) -> list[Fixture]:
        """Return a deal's games, by slot. Successive deals cycle through the seating orders."""
        turn = number % len(self._orders)
        if turn not in self._seatings:
            self._seatings[turn] = list(self._seat(self._orders[turn]))
        return [Fixture(number, *seating) for seating in self._seatings[turn]]

    def slot_of(self, deal: int, seats: tuple[int, ...], repeat: int) -> int:
        """Return the slot of this game, or -1 if the deal has no such game."""
        turn = deal % len(self._orders)
        if turn not in self._slots_by_seating:
            self._slots_by_seating[turn] = {game[2:]: game.slot for game in self.deal(turn)}
        return self._slots_by_seating[turn].get((seats, repeat), -1)

    def _seat(self, order: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...], int]]:
        for rank, table in self._tables:
            by_name = sorted(table, key=self.names.__getitem__)
            ring = [by_name[place] for place in order]
            first = ring.index(min(table, key=self._places.__getitem__))
            seen: Counter[tuple[int, ...]] = Counter()
            for rotation in range(self._seats):
                start = (first + rotation) % self._seats
                seats = tuple(ring[start:] + ring[:start])
                yield rank * self._seats + rotation, seats, seen[seats]
                seen[seats] += 1

    def _rank(self, table: tuple[int, ...]) -> int:
        """Number a table in the combinatorial number system, so adding bots keeps its number."""
        places = sorted(self._places[bot] for bot in table)
        return sum(math.comb(place + k, k + 1) for k, place in enumerate(places))


def count_games(bots: int, seats: int, gauntlet: bool) -> int:
    """Return the number of games in one deal."""
    if bots < seats:
        return seats * math.comb(bots, seats % bots)
    return seats * (math.comb(bots - 1, seats - 1) if gauntlet else math.comb(bots, seats))


def _tables(bots: int, seats: int) -> Iterator[tuple[int, ...]]:
    """Yield each group of bots that plays together. With too few bots, some take several seats."""
    rounds, spare = divmod(seats, bots)
    everyone = tuple(range(bots)) * rounds
    return (everyone + others for others in itertools.combinations(range(bots), spare))
