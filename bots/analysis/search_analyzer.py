"""The implementation of `Analyzer`: expectimax searches with the champion's network."""

import statistics

import numpy as np

from bots.analysis.win_chances import WinChanceEstimator, samples_for
from bots.evaluation.weights import SHIPPED, load_weights
from bots.players.expectimax import Expectimax
from bots.players.searcher import move_keys
from bots.search.context import UNLIMITED
from bots.search.expectimax_root import MAX_DEPTH
from potion_ai.internal import engine_code
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.support.seeds import derive_seed

_SEARCHES = 2  # each samples other draws, and their difference gives the standard error
_WORK = 20_000  # positions that the first search may visit at effort 1
_TYPICAL_ERROR = 0.02  # assumed when only one search finished


def _standard_error(samples: list[float]) -> float:
    return (
        float(np.std(samples, ddof=1) / np.sqrt(len(samples)))
        if len(samples) > 1
        else _TYPICAL_ERROR
    )


class SearchAnalyzer(Expectimax):
    """Ranks moves by its own searches, and asks a `WinChanceEstimator` for position values."""

    def __init__(self, effort: float, seed: int) -> None:
        weights = load_weights(SHIPPED)
        super().__init__(
            seed, work=int(_WORK * effort), samples=samples_for(effort), margin=0.1, weights=weights
        )
        self._estimator = WinChanceEstimator(effort, seed)
        self._seed, self._budget = seed, int(_WORK * effort)
        self._errors: dict[int, float] = {}

    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        # The budget may end a search in the middle of a depth, so the first search only finds the
        # depth that the budget allows.
        player, keys = self._player, move_keys(position)
        player["depth"], player["work"] = MAX_DEPTH, self._budget
        self._search_with(position, 0)
        player["depth"] = max(2, self.depth_reached)
        values: dict[Move, list[float]] = {}
        for number in range(_SEARCHES):
            # Other samples can make the same depth far costlier. Such a search is ignored.
            player["work"] = 4 * self._budget if number else UNLIMITED
            ranked = self._search_with(position, number)
            if number == 0 or not self.search["spent"]:
                for move, value in ranked:
                    values.setdefault(move, []).append(value)
        means = {move: statistics.fmean(samples) for move, samples in values.items()}
        errors = {
            keys[engine_code(move)]: _standard_error(samples) for move, samples in values.items()
        }
        self._errors = {code: errors[key] for code, key in keys.items()}
        return sorted(means.items(), key=lambda pair: -pair[1])

    def chances(self, position: Position) -> list[float]:
        return list(self._estimator.chances(position).tolist())

    def chances_before_draw(self, position: Position) -> list[float]:
        return list(self._estimator.before_draw(position).tolist())

    def quick_chances(self, position: Position) -> list[float]:
        return list(self._estimator.quick([position])[0].tolist())

    def reply(self, position: Position) -> Move:
        return self._estimator.reply(position)

    def stop(self) -> None:
        super().stop()
        self._estimator.stop()

    def _error_of(self, move: Move) -> float:
        return self._errors[engine_code(move)]

    def _search_with(self, position: Position, number: int) -> list[tuple[Move, float]]:
        self.clear_table()
        self.search["seed"] = derive_seed(self._seed, number)
        return super().rank(position, every_move=True)
