"""The network's winning chances for many positions at once."""

import itertools
import operator
import threading
from collections.abc import Iterable, Sequence

import numpy as np

from bots.analysis.valuation import Floats, Valuer
from potion_ai.engine.state import State
from potion_ai.errors import InputError
from potion_ai.internal import engine_state
from potion_ai.position import Position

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
    runs = itertools.groupby(given, operator.attrgetter("rules"))
    parts = [_evaluate_alike(list(run)) for _, run in runs]
    return np.concatenate([np.zeros((0, max(seats, default=0))), *parts])


def _evaluate_alike(positions: Sequence[Position]) -> Floats:
    if not hasattr(_thread_state, "valuer"):
        _thread_state.valuer = Valuer(most_work=0)
    valuer: Valuer = _thread_state.valuer
    states = np.frombuffer(bytearray().join(map(engine_state, positions)), State.dtype)
    return valuer.by_network(positions[0].rules, states, after_best_turn=True)
