"""What the mover's opponents could brew in their next turns, if the tracks stay as they are."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from potion_ai.internal import layout_of
from potion_ai.notation import packing
from potion_ai.position import Position

_MOST_POSITIONS = 2000  # tried for each opponent; only very rich house rules have more
_ENDINGS = ("", "start the final round", "end the game", "end the game and win")


class Threat(NamedTuple):
    seat: int
    now: tuple[int, ...]  # the cards that the seat can already pay for
    after_take: tuple[int, ...]  # the further cards that one take would pay for
    danger: int  # the worst of `_ENDINGS` that the seat's turn could bring

    def describe(self, name: str) -> str:
        groups = ("▲", self.now, "now"), ("△", self.after_take, "after one take")
        words = ([*(f"{sign}{it}" for it in cards), when] for sign, cards, when in groups if cards)
        cards = ", ".join(map(" ".join, words))
        if self.danger:
            return f"{name} could {_ENDINGS[self.danger]}! Can brew {cards}."
        return f"{name} can brew {cards}."


@functools.lru_cache(maxsize=64)
def find_threats(position: Position) -> tuple[Threat, ...]:
    """The threats of the opponents who have a turn to come, the most dangerous last."""
    if position.is_over:
        return ()
    layout, players = layout_of(position), position.rules.players
    is_final = layout.phase == "final" or position.draws_due()[1] >= len(position.deck)
    threats = []
    for step in range(1, layout.last_turns or players):
        seat = (layout.mover + step) % players

        def turn_of(phase: str, seat: int = seat) -> Position:
            # The last turn of a final round would end the game whatever is brewed.
            changed = layout._replace(mover=seat, phase=phase, last_turns=2 * is_final)
            return Position(packing.pack_state(changed, position.rules), position.rules)

        starts = [turn_of("final" if is_final else "brew")]
        if not is_final and any(layout.tracks):
            taking = turn_of("take")
            starts += {p.seats[seat]: p for p in map(taking.after, taking.legal_moves())}.values()
        now = _brewable(starts[:1])
        if cards := _brewable(starts):
            reached = itertools.islice(_after_brews(starts, set()), _MOST_POSITIONS)
            later = tuple(card for card in cards if card not in now)
            threats.append(Threat(seat, now, later, max(map(_danger, reached))))
    return tuple(sorted(threats, key=lambda threat: threat.danger))


def _brewable(positions: Iterable[Position]) -> tuple[int, ...]:
    return tuple(sorted({move.card for at in positions for move in at.legal_moves() if move.card}))


def _after_brews(positions: Iterable[Position], seen: set[Position]) -> Iterator[Position]:
    for position in positions:
        for after in (position.after(move) for move in position.legal_moves() if move.card):
            if after not in seen:
                seen.add(after)
                yield after
                yield from _after_brews([after], seen)


def _danger(after: Position) -> int:
    if after.is_over:
        return 3 if after.mover in after.winners() else 2
    return int(after.phase == "brew" and after.draws_due()[1] >= len(after.deck))
