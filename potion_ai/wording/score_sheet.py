"""Splitting a score into its parts. Unlike `descriptions`, this module loads the engine."""

import operator

from potion_ai.notation import packing
from potion_ai.notation.positions import Layout, Seat
from potion_ai.position import Position

_PARTS = {"potions": "brewed", "whites": "cauldron", "hand": "hand", "markers": "markers"}
_EMPTY = Seat("", (), (), 0)


def score_parts(position: Position) -> dict[str, list[int]]:
    """The points from each part of the score, by seat.

    The engine scores a seat that holds only that part, so the scoring rule is not repeated here.
    """

    def scores_with_only(field: str | None) -> list[int]:
        seats = tuple(
            _EMPTY._replace(**{field: getattr(seat, field)} if field else {})
            for seat in position.seats
        )
        layout = Layout(position.tracks, (), seats, 0, "over", 0)
        return Position(packing.pack_state(layout, position.rules), position.rules).scores()

    start = scores_with_only(None)
    parts = {
        part: list(map(operator.sub, scores_with_only(field), start))
        for part, field in _PARTS.items()
    }
    return parts | {"start": start}
