"""What a modelled player was expected to do in a game."""

import operator
from collections import defaultdict
from typing import NamedTuple

from bots.opponents.model import PlayerModel
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.records.public import public_name
from potion_ai.records.record import GameRecord


class Expectation(NamedTuple):
    likeliest: Move
    probability: float
    played: float  # the probability of the move that was played

    def __str__(self) -> str:
        if self.played == self.probability:
            return f"The player's model expected this move ({self.played:.0%})."
        return (
            f"The player's model expected {self.likeliest} ({self.probability:.0%}), and gave this "
            f"move {self.played:.0%}."
        )


def likeliest_move(model: PlayerModel, position: Position) -> tuple[Move, float]:
    """The move that the model expects most, and its probability with all equal takes."""
    return _likeliest(_merged(model, position)[0])


def expectations(model: PlayerModel, record: GameRecord) -> dict[int, Expectation]:
    """By number, the player's unforced moves. If no seat has the player's name, all seats count."""
    is_modelled = [public_name(name) == public_name(model.name) for name in record.players]
    found = {}
    for number, (position, move) in enumerate(
        zip(record.positions(), record.moves, strict=False), 1
    ):
        if is_modelled[position.mover] or not any(is_modelled):
            merged, first_equal = _merged(model, position)
            if len(merged) > 1:
                found[number] = Expectation(*_likeliest(merged), merged[first_equal[move.bare]])
    return found


def _likeliest(probabilities: dict[Move, float]) -> tuple[Move, float]:
    return max(probabilities.items(), key=operator.itemgetter(1))


def _merged(model: PlayerModel, position: Position) -> tuple[dict[Move, float], dict[Move, Move]]:
    """Add up the takes that reach one position, under the first of them. Map each move to that."""
    merged, firsts, first_equal = defaultdict[Move, float](float), dict[object, Move](), {}
    for move, probability in model.predict(position).items():
        first_equal[move] = firsts.setdefault(position.after(move) if move.spots else move, move)
        merged[first_equal[move]] += probability
    return merged, first_equal
