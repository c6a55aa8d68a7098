"""The evaluator behind hints, reviews and luck."""

import statistics

import numpy as np

from bots.players.expectimax import Expectimax
from bots.players.searcher import outcomes_of
from bots.search import deepening, estimates
from bots.search.context import UNLIMITED
from bots.weights import SHIPPED, Weights, load_weights, weights_digest
from potion_ai.engine.compiler import jit
from potion_ai.errors import InputError
from potion_ai.moves import Move
from potion_ai.players import Candidate, Evaluator
from potion_ai.position import Position
from potion_ai.seeding import derive_seed

_REVISION = 1  # goes up whenever the answers change, so that no cached review mixes the two
_SEARCHES = 4  # with different samples of the draws; how far they differ gives the error
_WORK = 12_000  # positions that the first of them may visit at effort 1
_UNMEASURED = 0.02  # the error of a single search, about
_DRAWS = 64


def create_evaluator(effort: float = 1.0, seed: int = 0) -> Evaluator:
    """Its work grows with `effort`. Its answer depends only on the position and the seed."""
    if not 0 < effort <= 10_000:
        raise InputError(f"effort must be above 0 and at most 10000, not {effort}")
    return _Evaluator(effort, seed, load_weights(SHIPPED))


def evaluator_version() -> str:
    """Changes whenever the evaluator's answers may."""
    return f"{_REVISION}-{weights_digest(SHIPPED)}"


def _standard_error(found: list[float]) -> float:
    return float(np.std(found, ddof=1) / np.sqrt(len(found))) if len(found) > 1 else _UNMEASURED


class _Evaluator(Expectimax):
    def __init__(self, effort: float, seed: int, weights: Weights) -> None:
        samples = max(4, round(8 * effort**0.3))
        super().__init__(
            seed, work=int(_WORK * effort), samples=samples, margin=0.1, weights=weights
        )
        jit.load(estimates.chances_after_turn, estimates.mean_over_draws)
        self._seed, self._budget = seed, int(_WORK * effort)
        self._errors: dict[int, float] = {}

    def candidates(self, position: Position) -> list[Candidate]:
        outcomes = outcomes_of(position)
        return [
            Candidate(c.move, c.value, self._errors[outcomes[c.move._code] or c.move._code], c.line)
            for c in super().candidates(position)
        ]

    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        # The budget may cut a pass short, so a first search only finds the depth that it affords.
        player, outcomes = self._player, outcomes_of(position)
        player["depth"], player["work"] = deepening.MAX_DEPTH, self._budget
        self._search_with(position, 0)
        player["depth"] = max(2, self.depth_reached)
        values: dict[Move, list[float]] = {}
        for number in range(_SEARCHES):
            # Other samples can make the same depth far costlier; such a search is left out.
            player["work"] = 4 * self._budget if number else UNLIMITED
            ranked = self._search_with(position, number)
            if number == 0 or not self._search["spent"]:
                for move, value in ranked:
                    values.setdefault(move, []).append(value)
        means = {move: statistics.fmean(found) for move, found in values.items()}
        self._errors = {
            outcomes[move._code] or move._code: _standard_error(found)
            for move, found in values.items()
        }
        return sorted(means.items(), key=lambda pair: -pair[1])

    def chances(self, position: Position) -> list[float]:
        self.adopt(position.rules)
        values = estimates.chances_after_turn(position._state, self._search)
        return list(values[: position.rules.players])

    def chances_before_draw(self, position: Position) -> list[float]:
        position.with_draw("end")
        self.adopt(position.rules)
        self._search["seed"] = derive_seed(self._seed, str(position))
        values = estimates.mean_over_draws(position._state, self._search, _DRAWS)
        return list(values[: position.rules.players])

    def _search_with(self, position: Position, number: int) -> list[tuple[Move, float]]:
        self._forget()
        self._search["seed"] = derive_seed(self._seed, number)
        return super().rank(position, every_move=True)
