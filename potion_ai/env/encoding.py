"""Positions as observations, and moves as actions, under one set of rules."""

import itertools
import math
import operator

import numpy as np
from numpy.typing import NDArray

from potion_ai.engine import observation
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.observation import Flags, Floats32, mask_actions, observe
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import as_state
from potion_ai.errors import IllegalMoveError, InputError, quote
from potion_ai.internal import engine_rules, engine_state
from potion_ai.moves import Move, move_of
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules, checked_rules


@entry
def _encode(state: bytes, rules: PackedRules, seat: int, out: Floats32, mask: Flags) -> None:
    observe(as_state(state), rules, seat, out)
    mask_actions(as_state(state), rules, mask)


class Encoding:
    """Converts positions to observations, and moves to and from actions.

    `parts` names the slices of an observation, and `moves[action]` is that action's move.
    """

    version = observation.VERSION

    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules = checked_rules(rules)
        board = rules.tracks, rules.depth, len(rules.deck)
        shapes = observation.observation_shapes(rules.players, *board)
        ends = list(itertools.accumulate(map(math.prod, shapes.values())))
        self.parts = dict(zip(shapes, map(slice, [0, *ends], ends), strict=True))
        self.size = ends[-1]
        self.moves = tuple(map(move_of, observation.action_codes(*board)))
        self._actions = {move: action for action, move in enumerate(self.moves)}

    def observation(self, position: Position, seat: int | None = None) -> NDArray[np.float32]:
        """The position as `seat` sees it. The default seat is the mover."""
        return self._encode(position, position.mover if seat is None else seat)[0]

    def mask(self, position: Position) -> NDArray[np.bool_]:
        """Which actions are legal."""
        return self._encode(position, position.mover)[1]

    def move(self, action: int) -> Move:
        try:
            if 0 <= operator.index(action) < len(self.moves):
                return self.moves[action]
        except TypeError:
            pass
        last = len(self.moves) - 1
        raise IllegalMoveError(f"an action is a whole number from 0 to {last}, not {quote(action)}")

    def action(self, move: Move | str) -> int:
        if (bare := Move.parse(move).bare) not in self._actions:
            raise IllegalMoveError(f"{bare} is not a move under {self.rules}")
        return self._actions[bare]

    def _encode(self, position: Position, seat: int) -> tuple[Floats32, Flags]:
        if position.rules is not self.rules and position.rules != self.rules:
            raise InputError(f"the position is played under {position.rules}, not {self.rules}")
        if seat not in range(self.rules.players):
            raise InputError(f"seats count from 0 to {self.rules.players - 1}, not {quote(seat)}")
        out, mask = np.empty(self.size, np.float32), np.empty(len(self.moves), np.bool_)
        _encode(engine_state(position), engine_rules(self.rules), int(seat), out, mask)
        return out, mask
