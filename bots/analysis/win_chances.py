"""Each seat's winning chances in a position, before and after a draw.

The chances depend on the position alone, and their mean over draws is estimated without bias. So
luck, the difference between the two, averages zero however inaccurate the chances are.
"""

import functools
import itertools
import operator
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bots.evaluation.network_entry import network_entry
from bots.evaluation.static_eval import static_eval
from bots.evaluation.weights import SHIPPED, load_weights
from bots.players.expectimax import Expectimax
from bots.search.context import UNLIMITED, Search, start_budget
from bots.search.draws import count_draws, select_draw
from bots.search.player import RANK
from bots.search.turns import best_turn
from potion_ai.engine.compiler import jit
from potion_ai.engine.compiler.structs import array_of, assign
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.state import MAX_SEATS, TAKE, State, as_state
from potion_ai.engine.turn import play
from potion_ai.errors import InputError
from potion_ai.internal import engine_state
from potion_ai.moves import Move, move_of
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

Floats = NDArray[np.float64]
if TYPE_CHECKING:
    States = Any
else:
    States = array_of(State)

_WORK = 10_000  # positions that one search may visit at effort 1
_REPLY_WORK = 600
# At effort 1, the draws that are valued by the network alone, by the best turn, and by a search.
_DRAWS = 1500, 160, 12

_thread_state = threading.local()


def evaluate(positions: Iterable[Position]) -> Floats:
    """Winning chances, with a row for each position and a column for each seat.

    The champion's network estimates them after the mover's best turn. They are exact once a game
    is over.
    """
    given = [] if isinstance(positions, Position | str) else list(positions)
    if isinstance(positions, Position | str) or not all(isinstance(p, Position) for p in given):
        raise InputError("evaluate takes a list of positions")
    if len(seats := {position.rules.players for position in given}) > 1:
        raise InputError("the positions of one call must have the same number of players")
    if not hasattr(_thread_state, "estimator"):
        _thread_state.estimator = WinChanceEstimator(effort=0.01, seed=0)
    runs = itertools.groupby(given, operator.attrgetter("rules"))
    parts = [_thread_state.estimator.quick(list(run)) for _, run in runs]
    return np.concatenate([np.zeros((0, max(seats, default=0))), *parts])


def samples_for(effort: float) -> int:
    """The samples per draw. They matter more than depth, since a search exploits their noise."""
    return max(4, round(28 * effort**0.3))


class WinChanceEstimator(Expectimax):
    def __init__(self, effort: float, seed: int) -> None:
        weights = load_weights(SHIPPED)
        self._work = int(_WORK * effort)
        work = max(self._work, _REPLY_WORK)
        super().__init__(seed, work=work, samples=samples_for(effort), margin=0.08, weights=weights)
        jit.load(network_entry, _network_chances, _states_after_draws)
        self._seed = seed
        self._draws = [max(2, round(count * effort**0.4)) for count in _DRAWS]

    def quick(self, positions: Sequence[Position]) -> Floats:
        """The network's chances after the best turn. All positions must have the same rules."""
        self.use_rules(rules := positions[0].rules)
        states = np.frombuffer(
            bytearray().join(engine_state(each) for each in positions), State.dtype
        )
        return self._by_network(1, rules, states)

    def chances(self, position: Position) -> Floats:
        """The mover's chances by a search. The others share the rest in the network's ratio."""
        (chances,) = self.quick([position])
        if position.is_over or position.phase == "final":
            return np.asarray(chances)
        own = self._search_best(position, self._work)[1]
        others = np.maximum(chances, 1e-9) * (np.arange(len(chances)) != position.mover)
        others *= (1 - own) / others.sum()
        others[position.mover] = own
        return np.asarray(others)

    def before_draw(self, position: Position) -> Floats:
        """The mean of `chances` over what `end` could draw, by multilevel Monte Carlo.

        The network takes the mean over many draws. Each costlier estimator then adds its mean
        difference from the previous one, over fewer draws.
        """
        position.with_draw("end")  # raises an error if `end` is not legal
        self.use_rules(rules := position.rules)

        def searched(states: States) -> Floats:
            return np.array([self.chances(Position(state.tobytes(), rules)) for state in states])

        estimators: list[Callable[[States], Floats]] = [
            *(functools.partial(self._by_network, turns, rules) for turns in (0, 1)),
            searched,
        ]
        mean = np.zeros(rules.players)
        for level, count in enumerate(self._draws):
            states, weights = np.zeros(count, State.dtype), np.zeros(count)
            self.search["seed"] = derive_seed(self._seed, str(position), level)
            size = _states_after_draws(engine_state(position), self.search, states, weights)
            states, weights = states[:size], weights[:size]
            mean += weights @ (
                estimators[level](states) - (estimators[level - 1](states) if level else 0)
            )
        return mean

    def reply(self, position: Position) -> Move:
        return self._search_best(position, _REPLY_WORK)[0]

    def _search_best(self, position: Position, work: int) -> tuple[Move, float]:
        self.use_rules(position.rules)
        self.clear_table()
        self.search["seed"], self._player["work"] = derive_seed(self._seed, "value"), work
        move = move_of(self.run_task(RANK, position))
        return move, min(max(float(self._player["ranking"]["values"][0]), 0.0), 1.0)

    def _by_network(self, turns: int, rules: Rules, states: States) -> Floats:
        chances = np.empty((len(states), MAX_SEATS))
        _network_chances(states, self.search, turns, chances.ravel())
        return chances[:, : rules.players]


@jit.entry
def _states_after_draws(
    position: bytes, search: Search, states: States, weights: jit.Floats
) -> int:
    """Fill `states` with every result of `end` if they fit, else with samples. Return how many."""
    state, filled = as_state(position), 0
    draws, samples = count_draws(state, search, len(states), len(states))
    for number in range(draws):
        weights[filled] = select_draw(state, search, number, samples)
        if weights[filled] > 0:
            assign(states[filled], state)
            play(states[filled], search.rules, search.chance, END_MOVE)
            filled += 1
    return filled


@jit.long_entry
def _network_chances(states: States, search: Search, turns: int, chances: jit.Floats) -> None:
    """Write four chances per state: as it stands, or if `turns` is 1, after its best turn."""
    for index in range(len(states)):
        start_budget(search, UNLIMITED, UNLIMITED)
        if turns or states[index].phase != TAKE:
            values = best_turn(states[index], search)
        else:
            values = static_eval(states[index], search.rules, search.evaluation)
        for seat in range(MAX_SEATS):
            chances[MAX_SEATS * index + seat] = values[seat]
