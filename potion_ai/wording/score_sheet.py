"""Where a score comes from."""

import operator

from potion_ai.notation import packing
from potion_ai.notation.positions import Layout, Seat
from potion_ai.position import Position

_PARTS = {"potions": "brewed", "whites": "cauldron", "hand": "hand", "markers": "markers"}
_EMPTY = Seat("", (), (), 0)


def score_parts(position: Position) -> dict[str, list[int]]:
    """Each part's points by seat: what the engine scores for a seat that has nothing else."""

    def alone(field: str | None) -> list[int]:
        seats = tuple(
            _EMPTY._replace(**{field: getattr(it, field)} if field else {}) for it in position.seats
        )
        layout = Layout(position.tracks, (), seats, 0, "over", 0)
        return Position(packing.pack_state(layout, position.rules), position.rules).scores()

    start = alone(None)
    parts = {part: list(map(operator.sub, alone(field), start)) for part, field in _PARTS.items()}
    return parts | {"start": start}
