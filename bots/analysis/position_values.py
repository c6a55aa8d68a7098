"""What a position is worth to every seat, before a draw and after it.

The value is a function of the position alone, and its mean over draws is estimated without bias.
So luck, their difference, averages zero however good or bad the function is.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bots.evaluation.weights import Weights
from bots.players.expectimax import Expectimax
from bots.search import estimates
from bots.search.player import RANK
from potion_ai.engine.compiler import jit
from potion_ai.engine.state import MAX_SEATS, State
from potion_ai.internal import engine_state
from potion_ai.moves import Move, move_of
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

Floats = NDArray[np.float64]
States = NDArray[np.void]

_WORK = 10_000  # positions that a value may visit at effort 1
_REPLY_WORK = 600
_DRAWS = 1500, 160, 12  # at effort 1: that the network sees, that get a turn, that get a search


def samples_for(effort: float) -> int:
    """A search exploits the noise in few samples of a draw, so they count for more than depth."""
    return max(4, round(28 * effort**0.3))


class Valuation(Expectimax):
    def __init__(self, effort: float, seed: int, weights: Weights) -> None:
        self._work = int(_WORK * effort)
        work = max(self._work, _REPLY_WORK)
        super().__init__(seed, work=work, samples=samples_for(effort), margin=0.08, weights=weights)
        jit.load(estimates.chances_in, estimates.after_draws)
        self._seed = seed
        self._draws = [max(2, round(count * effort**0.4)) for count in _DRAWS]

    def quick(self, positions: Sequence[Position]) -> Floats:
        """After the best whole turn, by the network. All positions have the same rules."""
        self.adopt(rules := positions[0].rules)
        states = np.frombuffer(
            bytearray().join(engine_state(each) for each in positions), State.dtype
        )
        return self._by_network(1, rules, states)

    def chances(self, position: Position) -> Floats:
        """The search values the mover; the others share the rest as the network would."""
        (chances,) = self.quick([position])
        if position.is_over or position.phase == "final":
            return np.asarray(chances)
        own = self._best(position, self._work)[1]
        others = np.maximum(chances, 1e-9) * (np.arange(len(chances)) != position.mover)
        others *= (1 - own) / others.sum()
        others[position.mover] = own
        return np.asarray(others)

    def before_draw(self, position: Position) -> Floats:
        """The mean of `chances` over what `end` could draw.

        Most of a draw shows at a glance, so the network takes the mean over many draws, and each
        costlier look adds its mean difference over fewer.
        """
        position.with_draw("end")
        self.adopt(rules := position.rules)

        def searched(states: States) -> Floats:
            return np.array([self.chances(Position(state.tobytes(), rules)) for state in states])

        looks: list[Callable[[States], Floats]] = [
            *(functools.partial(self._by_network, turns, rules) for turns in (0, 1)),
            searched,
        ]
        mean = np.zeros(rules.players)
        for level, count in enumerate(self._draws):
            states, weights = np.zeros(count, State.dtype), np.zeros(count)
            self._search["seed"] = derive_seed(self._seed, str(position), level)
            size = estimates.after_draws(engine_state(position), self._search, states, weights)
            states, weights = states[:size], weights[:size]
            mean += weights @ (looks[level](states) - (looks[level - 1](states) if level else 0))
        return mean

    def reply(self, position: Position) -> Move:
        return self._best(position, _REPLY_WORK)[0]

    def _best(self, position: Position, work: int) -> tuple[Move, float]:
        self.adopt(position.rules)
        self._forget()
        self._search["seed"], self._player["work"] = derive_seed(self._seed, "value"), work
        move = move_of(self._do(RANK, position))
        return move, min(max(float(self._player["ranking"]["values"][0]), 0.0), 1.0)

    def _by_network(self, turns: int, rules: Rules, states: States) -> Floats:
        chances = np.empty((len(states), MAX_SEATS))
        estimates.chances_in(states, self._search, turns, chances.ravel())
        return chances[:, : rules.players]
