"""Running a player model in compiled code: a probability for each legal move."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bots.evaluation.keys import move_key
from bots.evaluation.weights import SHIPPED, load_weights
from bots.opponents import layout as at
from bots.opponents.features import Description, describe
from bots.players.compiled import CompiledBot
from bots.search.context import UNLIMITED, Search, start_budget
from bots.search.opponent import Opponent
from bots.search.player import CHOOSE, Player
from potion_ai.engine.chance import random_below
from potion_ai.engine.compiler.addresses import record_at
from potion_ai.engine.compiler.jit import entry, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES
from potion_ai.engine.state import TAKE, State
from potion_ai.engine.turn import brewable
from potion_ai.moves import Move, move_of
from potion_ai.position import Position

_DESCRIBE = -1  # a task that only this bot has: fill the inputs, even of a forced move
_RESOLUTION = 1 << 30


class Policy(Struct):
    weights: Any = field("f4", 2, at.INPUTS, at.UNITS)  # by the kind of decision
    outputs: Any = field("f4", 2, at.UNITS)
    calibration: Any = field("f8", 2, len(at.KNOTS))
    plays_likeliest: int = field("i8")
    found: Description = field(Description.dtype)
    probabilities: list[float] = field("f8", MAX_MOVES)


class _Scratch(Struct):
    units: list[float] = field("f4", at.UNITS)
    keys: list[int] = field("i8", MAX_MOVES)
    scores: list[float] = field("f8", MAX_MOVES)


policy_at, _local_scratch = record_at(Policy), local(_Scratch)


@routine
def predict(state: State, search: Search, policy: Policy) -> None:
    """List the legal moves in `policy.found`, and fill their probabilities."""
    found, kind = policy.found, at.TAKES if state.phase == TAKE else at.BREWS
    describe(state, search, found)
    own, size = _local_scratch(), found.listed.size
    for index in range(size):
        for unit in range(at.UNITS):
            own.units[unit] = 0
        for column in range(at.INPUTS):
            amount = found.inputs[index, column]
            if amount != 0:
                for unit in range(at.UNITS):
                    own.units[unit] += amount * policy.weights[kind, column, unit]
        own.scores[index] = own.units[0]
        for unit in range(1, at.UNITS):
            own.scores[index] += max(own.units[unit], 0) * policy.outputs[kind, unit]
        own.keys[index] = move_key(state, search.rules, found.listed.moves[index])
    _softmax(own, policy)
    for index in range(size):
        merged = 0.0  # the probability of this move and of those that reach the same position
        for other in range(size):
            merged += policy.probabilities[other] * (own.keys[other] == own.keys[index])
        knot = 1
        while knot < len(at.KNOTS) - 1 and at.KNOTS[knot] < merged:
            knot += 1
        share = (merged - at.KNOTS[knot - 1]) / (at.KNOTS[knot] - at.KNOTS[knot - 1])
        own.scores[index] += (1 - share) * policy.calibration[kind, knot - 1]
        own.scores[index] += share * policy.calibration[kind, knot]
    _softmax(own, policy)


@routine
def _softmax(own: _Scratch, policy: Policy) -> None:
    size, top, total = policy.found.listed.size, -1e30, 0.0
    for index in range(size):
        top = max(top, own.scores[index])
    for index in range(size):
        policy.probabilities[index] = math.exp(own.scores[index] - top)
        total += policy.probabilities[index]
    for index in range(size):
        policy.probabilities[index] /= total


@entry
def predict_for_search(opponent: Opponent, search: Search) -> int:
    """Fill the opponent's moves and probabilities for its `position`."""
    policy = policy_at(opponent.policy)
    predict(opponent.position, search, policy)
    opponent.listed.size = policy.found.listed.size
    for index in range(opponent.listed.size):
        opponent.listed.moves[index] = policy.found.listed.moves[index]
        opponent.probabilities[index] = policy.probabilities[index]
    return 0


@long_entry
def clone_entry(player: Player) -> int:
    state, search, policy = player.position, player.search, policy_at(player.policy)
    if player.task == CHOOSE and state.phase != TAKE and not brewable(state, search.rules):
        return END_MOVE
    # The turns that it values draw samples, which would disturb its own random stream.
    left = random_below(search.chance, _RESOLUTION) / _RESOLUTION
    stream = search.chance.marble_stream
    start_budget(search, UNLIMITED, UNLIMITED)
    predict(state, search, policy)
    search.chance.marble_stream, chosen = stream, 0
    for index in range(policy.found.listed.size):
        if policy.plays_likeliest:
            chosen = index if policy.probabilities[index] > policy.probabilities[chosen] else chosen
        elif left >= 0:
            chosen, left = index, left - policy.probabilities[index]
    return policy.found.listed.moves[chosen] + 0


def new_policy(parameters: Sequence[Any]) -> Any:
    """An array of one `Policy`, which must outlive every use of its address."""
    policy = np.zeros(1, Policy.dtype)
    policy["weights"], policy["outputs"], policy["calibration"] = parameters
    return policy


class Predictor(CompiledBot):
    """A bot that draws each move from a model's probabilities, or plays the likeliest one."""

    def __init__(
        self, seed: int, parameters: Sequence[Any] = (0, 0, 0), *, likeliest: bool = False
    ) -> None:
        self._policies = new_policy(parameters)
        super().__init__(clone_entry, load_weights(SHIPPED), policy=self._policies.ctypes.data)
        self._policy = self._policies[0]
        self._policy["plays_likeliest"] = likeliest
        self._listed, self._inputs = (
            self._policy["found"]["listed"],
            self._policy["found"]["inputs"],
        )
        self.size += self._policies.nbytes
        self.new_game(seed)

    def predict(self, position: Position) -> dict[Move, float]:
        with self.lock:
            stream = self.search["chance"].copy()
            codes, _ = self.describe(position)
            self.search["chance"] = stream
            found = sorted(zip(codes, self._policy["probabilities"].tolist(), strict=False))
        return {move_of(code): probability for code, probability in found}

    def describe(self, position: Position) -> tuple[list[int], Any]:
        """The codes of the legal moves, and their inputs, which the next call overwrites."""
        self.run_task(_DESCRIBE, position)
        size = self._listed["size"]
        return self._listed["moves"][:size].tolist(), self._inputs[:size]
