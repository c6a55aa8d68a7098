"""Thousands of games that make a move each in one compiled call."""

from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numba import types
from numpy.typing import ArrayLike, NDArray

from potion_ai.engine.bits import count
from potion_ai.engine.chance import local_chance, seed_chance
from potion_ai.engine.compiler.jit import Ints, kernel, long_entry
from potion_ai.engine.compiler.structs import Struct, array_of, assign, field
from potion_ai.engine.legal import is_legal
from potion_ai.engine.observation import Flags, mask_actions, observe
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import OVER, State, as_state
from potion_ai.engine.turn import leaders, play, set_up
from potion_ai.env.encoding import Encoding
from potion_ai.errors import IllegalMoveError, InputError, quote
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.rules.cards import check_range
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import checked_seed, derive_seed

FloatRows = Annotated[NDArray[np.float32], types.float32[:, ::1]]
FlagRows = Annotated[NDArray[np.bool_], types.boolean[:, ::1]]

MAX_GAMES = 1 << 20
_ALL_LEGAL = -1


class _Row(Struct):
    state: State = field(State.dtype)
    marble_stream: int = field("i8")
    card_stream: int = field("i8")


if TYPE_CHECKING:
    _Rows = Any
else:
    _Rows = array_of(_Row)


@long_entry
def _step(
    rows: _Rows,
    rules: PackedRules,
    blank: bytes,
    codes: Ints,
    actions: Ints,
    where: Flags,
    observations: FloatRows,
    masks: FlagRows,
    movers: Ints,
    rewards: FloatRows,
    ended: Flags,
) -> int:
    """Return the first row whose action is illegal, before anything changes. No actions: deal."""
    for row in range(len(actions)):
        action = actions[row]
        is_known = 0 <= action < len(codes)
        if where[row] and not (is_known and is_legal(rows[row].state, rules, codes[action])):
            return row
    chance = local_chance()
    for row in range(len(rows)):
        if not where[row]:
            continue
        state = rows[row].state
        seed_chance(chance, rows[row].marble_stream, rows[row].card_stream)
        if len(actions):
            play(state, rules, chance, codes[actions[row]])
        if state.phase == OVER:
            ended[row] = True
            _share_out(leaders(state, rules), rewards, row)
        if state.phase == OVER or not len(actions):
            assign(state, as_state(blank))
            set_up(state, rules, chance)
        rows[row].marble_stream, rows[row].card_stream = chance.marble_stream, chance.card_stream
        movers[row] = state.mover
        observe(state, rules, movers[row], observations[row])
        mask_actions(state, rules, masks[row])
    return _ALL_LEGAL


@kernel
def _share_out(winners: int, rewards: FloatRows, row: int) -> None:
    for seat in range(rewards.shape[1]):
        rewards[row, seat] = (winners >> seat & 1) / count(winners)


class GameBatch:
    """`observations`, `masks` and `movers` have a row for each game, as its mover sees it.

    Each step overwrites those arrays, so copy what you keep.
    """

    def __init__(self, games: int, rules: Rules | None = None, seed: int | None = None) -> None:
        check_range("the number of games", games, 1, MAX_GAMES)
        self.encoding = encoding = Encoding(rules)
        self.rules = encoding.rules
        self.observations = np.empty((games, encoding.size), np.float32)
        self.masks = np.empty((games, len(encoding.moves)), np.bool_)
        self.movers = np.empty(games, np.int64)
        self._codes = np.array([move._code for move in encoding.moves])
        self._rows = np.zeros(games, _Row.dtype)
        streams = np.random.PCG64(derive_seed(checked_seed(seed), "batch")).random_raw((games, 2))
        self._rows["marble_stream"], self._rows["card_stream"] = streams.view(np.int64).T
        self._advance(np.zeros(0, np.int64), np.ones(games, np.bool_))

    def __len__(self) -> int:
        return len(self._rows)

    def step(
        self, actions: ArrayLike, where: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Play an action in each game. Return the rewards by seat, and which games ended.

        A reward is a seat's share of the win. A game that ends starts anew. One illegal action
        refuses the whole step. With `where`, only the games that it flags move.
        """
        given = np.asarray(actions)
        if given.shape != (len(self),) or given.dtype.kind not in "iu":
            raise InputError(
                f"a step takes {len(self):,} whole numbers, one action for each game, not an "
                f"array of shape {given.shape} and type {given.dtype}"
            )
        moving = np.ones(len(self), np.bool_) if where is None else np.array(where)
        if moving.shape != given.shape or moving.dtype != np.bool_:
            raise InputError(f"where takes {len(self):,} booleans, one for each game")
        return self._advance(given.astype(np.int64), moving)

    def position(self, row: int) -> Position:
        if row not in range(len(self)):
            raise InputError(f"rows count from 0 to {len(self) - 1}, not {quote(row)}")
        return Position(self._rows["state"][row].tobytes(), self.rules)

    def move(self, row: int, action: int) -> Move:
        """The move that an action is in a game, if it is legal there."""
        position = self.position(row)
        try:
            return position.with_draw(self.encoding.move(action), np.random.default_rng(0)).bare
        except IllegalMoveError as error:
            raise IllegalMoveError(f"row {row}, action {action}: {error}") from None

    def _advance(
        self, actions: Ints, where: Flags
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        rewards = np.zeros((len(self), self.rules.players), np.float32)
        ended = np.zeros(len(self), np.bool_)
        given = self._rows, self.rules._packed, bytes(State.dtype.itemsize), self._codes, actions
        row = _step(*given, where, self.observations, self.masks, self.movers, rewards, ended)
        if row != _ALL_LEGAL:
            self.move(row, actions[row])  # raises the reason
        return rewards, ended
