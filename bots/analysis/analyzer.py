"""The evaluator behind hints, reviews and luck."""

import itertools
import operator
import statistics
import threading
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bots.analysis.interface import Evaluator
from bots.analysis.position_values import Valuation, samples_for
from bots.evaluation.weights import SHIPPED, Weights, load_weights, weights_digest
from bots.players.expectimax import Expectimax
from bots.players.searcher import outcomes_of
from bots.search import deepening
from bots.search.context import UNLIMITED
from potion_ai.errors import InputError
from potion_ai.internal import engine_code
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.support.seeds import derive_seed

_REVISION = 2  # goes up whenever the answers change, so that no cached review mixes the two
_SEARCHES = 2  # with different samples of the draws; how far they differ gives the error
_WORK = 20_000  # positions that the first of them may visit at effort 1
_UNMEASURED = 0.02  # the error of a single search, about

_of_thread = threading.local()


def create_evaluator(effort: float = 1.0, seed: int = 0) -> Evaluator:
    """Its work grows with `effort`. Its answer depends only on the position and the seed."""
    if not 0 < effort <= 10_000:
        raise InputError(f"effort must be above 0 and at most 10000, not {effort}")
    return _Evaluator(effort, seed, load_weights(SHIPPED))


def evaluate(positions: Iterable[Position]) -> NDArray[np.float64]:
    """Winning chances, a row for each position and a column for each seat.

    They are the champion's network's after the mover's best turn, and exact once a game is over.
    """
    given = [] if isinstance(positions, Position | str) else list(positions)
    if isinstance(positions, Position | str) or not all(isinstance(p, Position) for p in given):
        raise InputError("evaluate takes a list of positions")
    if len(seats := {position.rules.players for position in given}) > 1:
        raise InputError("the positions of one call must have the same number of players")
    if not hasattr(_of_thread, "evaluator"):
        _of_thread.evaluator = Valuation(0.01, 0, load_weights(SHIPPED))
    runs = itertools.groupby(given, operator.attrgetter("rules"))
    parts = [_of_thread.evaluator.quick(list(run)) for _, run in runs]
    return np.concatenate([np.zeros((0, max(seats, default=0))), *parts])


def evaluator_version() -> str:
    """Changes whenever the evaluator's answers may."""
    return f"{_REVISION}-{weights_digest(SHIPPED)}"


def _standard_error(found: list[float]) -> float:
    return float(np.std(found, ddof=1) / np.sqrt(len(found))) if len(found) > 1 else _UNMEASURED


class _Evaluator(Expectimax):
    def __init__(self, effort: float, seed: int, weights: Weights) -> None:
        super().__init__(
            seed, work=int(_WORK * effort), samples=samples_for(effort), margin=0.1, weights=weights
        )
        self._valuation = Valuation(effort, seed, weights)
        self._seed, self._budget = seed, int(_WORK * effort)
        self._errors: dict[int, float] = {}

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
        errors = {
            outcomes[engine_code(move)]: _standard_error(found) for move, found in values.items()
        }
        self._errors = {code: errors[key] for code, key in outcomes.items()}
        return sorted(means.items(), key=lambda pair: -pair[1])

    def chances(self, position: Position) -> list[float]:
        return list(self._valuation.chances(position).tolist())

    def chances_before_draw(self, position: Position) -> list[float]:
        return list(self._valuation.before_draw(position).tolist())

    def quick_chances(self, position: Position) -> list[float]:
        return list(self._valuation.quick([position])[0].tolist())

    def reply(self, position: Position) -> Move:
        return self._valuation.reply(position)

    def stop(self) -> None:
        super().stop()
        self._valuation.stop()

    def _error_of(self, move: Move) -> float:
        return self._errors[engine_code(move)]

    def _search_with(self, position: Position, number: int) -> list[tuple[Move, float]]:
        self._forget()
        self._search["seed"] = derive_seed(self._seed, number)
        return super().rank(position, every_move=True)
