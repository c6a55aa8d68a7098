"""What the board shows at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

from potion_ai import Position
from potion_ai.moves import Move, Spot
from potion_ai.wording.threats import Threat

# What can be clicked: a marble, a card by its number, or the button that ends the turn.
Target = Spot | int | Literal["end"]


class EditTarget(NamedTuple):
    """What can be clicked while a position is set up, apart from cards."""

    part: Literal["place", "marble", "seat", "market"]
    number: int = 0  # of the track, or of the seat
    item: int = 0  # the place, or the colour in a cauldron


class Mark(Enum):
    """Why a marble is highlighted. The value surrounds its letter, so that no colour is needed."""

    PICKED = "[]"
    PARTNER = "()"
    EXPLODES = "**"
    SUGGESTED = "!!"
    PLAYED = "××"
    BOTH = "×!"
    NEW = "++"
    FADED = "  "


@dataclass(frozen=True)
class BoardView:
    position: Position
    names: Sequence[str]
    tracks: Sequence[str]  # from the position or an animation frame; a space is a gap
    marks: Mapping[Spot, Mark] = field(default_factory=dict)
    cursor: Target | None = None
    suggested: Move | None = None
    last: Sequence[Move] = ()
    viewer: int | None = None  # the seat whose missing marbles the market shows; None: the mover
    played: Move | None = None  # a bad move, shown together with the suggested move
    threats: Sequence[Threat] = ()

    @property
    def market_seat(self) -> int:
        return self.position.mover if self.viewer is None else self.viewer


def targets_of(move: Move) -> tuple[Target, ...]:
    return move.spots or (move.card or "end",)
