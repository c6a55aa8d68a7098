"""What the board shows at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Literal

from potion_ai.moves import Move, Spot

if TYPE_CHECKING:
    from potion_ai import Position

# What can be pointed at: a marble, a card by its number, or the button that ends the turn.
Target = Spot | int | Literal["end"]


class Mark(Enum):
    """Why a marble stands out. The value goes around its letter, so that no colour is needed."""

    PICKED = "[]"
    PARTNER = "()"
    EXPLODES = "**"
    SUGGESTED = "!!"
    NEW = "++"
    FADED = "  "


@dataclass(frozen=True)
class BoardView:
    position: "Position"
    names: Sequence[str]
    tracks: Sequence[str]  # the position's, or an animation's, in which a space is a gap
    marks: Mapping[Spot, Mark] = field(default_factory=dict)
    cursor: Target | None = None
    suggested: Move | None = None
    last: Sequence[Move] = ()
    viewer: int | None = None  # whose needs the market shows, if not the mover's

    @property
    def market_seat(self) -> int:
        return self.position.mover if self.viewer is None else self.viewer


def targets_of(move: Move) -> tuple[Target, ...]:
    return move.spots or (move.card or "end",)
