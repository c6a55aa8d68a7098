"""A player's decisions as arrays, from which a model is learned and on which it is scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bots.opponents import layout as at
from bots.opponents.policy import Predictor
from bots.players.searcher import move_keys
from potion_ai.internal import engine_code
from potion_ai.records.record import GameRecord

_MOST_ROWS = 250_000  # more moves than this would change no model, and take too much memory


@dataclass(frozen=True)
class Decisions:
    """Unforced decisions of one kind. The rows of a decision's legal moves are consecutive."""

    inputs: Any  # a row for each legal move
    classes: Any  # by row: the first row of a move that reaches the same position
    starts: Any  # by decision: its first row
    played: Any  # by decision: the row of the move played
    games: Any  # by decision: the number of its game

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def sizes(self) -> Any:
        return np.diff(self.starts, append=len(self.inputs))

    def sums(self, by_row: Any) -> Any:
        return np.add.reduceat(by_row, self.starts)

    def where(self, is_kept: Any) -> "Decisions":
        rows = np.repeat(is_kept, self.sizes)
        moved = np.cumsum(rows) - 1
        kept = self.classes[rows], self.starts[is_kept], self.played[is_kept]
        classes, starts, played = (moved[each] for each in kept)
        return Decisions(self.inputs[rows], classes, starts, played, self.games[is_kept])

    def log_probabilities(self, scores: Any) -> Any:
        if not len(self):
            return np.zeros(0)
        scores = scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)
        return scores - np.repeat(np.log(self.sums(np.exp(scores))), self.sizes)

    def merged(self, probabilities: Any) -> Any:
        """Add up the takes that reach the same position, in the row of the first of them."""
        return np.bincount(self.classes, probabilities, len(self.classes))

    def likeliest(self, probabilities: Any) -> tuple[Any, Any]:
        """By decision: the probability of the likeliest move, and whether it was played.

        Takes that reach the same position count as one move.
        """
        merged = self.merged(probabilities)
        decision = np.repeat(np.arange(len(self)), self.sizes)
        best = np.lexsort((-merged, decision))[self.starts]
        return merged[best], best == self.classes[self.played]


def observe(games: Iterable[tuple[GameRecord, Sequence[int]]]) -> tuple[Decisions, Decisions]:
    """Collect the takes and the brews of the given seats in each game."""
    describer, rows = Predictor(0), [0, 0]
    found: tuple[list[Any], list[Any]] = [], []
    for number, (record, seats) in enumerate(games):
        for position, move in zip(record.positions(), record.moves, strict=False):
            if position.mover not in seats or len(set((keys := move_keys(position)).values())) < 2:
                continue
            codes, inputs = describer.describe(position)
            kind, firsts = at.TAKES if move.spots else at.BREWS, dict[int, int]()
            start, rows[kind] = rows[kind], rows[kind] + len(codes)
            classes = [firsts.setdefault(keys[code], row) for row, code in enumerate(codes, start)]
            played = start + codes.index(engine_code(move))
            found[kind].append((inputs.copy(), classes, start, played, number))
        if sum(rows) > _MOST_ROWS:
            break
    takes, brews = map(_stacked, found)
    return takes, brews


def _stacked(decisions: list[Any]) -> Decisions:
    inputs, classes, *rest = zip(*decisions, strict=True) if decisions else [()] * 5
    return Decisions(
        np.concatenate([np.zeros((0, at.INPUTS), np.float32), *inputs]),
        np.array([row for each in classes for row in each], int),
        *(np.array(column, int) for column in rest),
    )
