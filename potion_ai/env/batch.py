"""A batch of games, in which one compiled call plays a move in every game."""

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
from potion_ai.internal import engine_code, engine_rules
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.rules.cards import check_range
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import checked_seed, derive_seed

FloatRows = Annotated[NDArray[np.float32], types.float32[:, ::1]]
FlagRows = Annotated[NDArray[np.bool_], types.boolean[:, ::1]]

MAX_GAMES = 1 << 20
_ALL_LEGAL = -1


class _Slot(Struct):
    """One game of a batch."""

    state: State = field(State.dtype)
    marble_stream: int = field("i8")
    card_stream: int = field("i8")


if TYPE_CHECKING:
    _Slots = Any
else:
    _Slots = array_of(_Slot)


@long_entry
def _step(
    slots: _Slots,
    rules: PackedRules,
    empty_state: bytes,
    codes: Ints,
    actions: Ints,
    where: Flags,
    observations: FloatRows,
    masks: FlagRows,
    movers: Ints,
    rewards: FloatRows,
    ended: Flags,
) -> int:
    """Play an action in each selected game or, if `actions` is empty, deal new games.

    If an action is illegal, change nothing and return its row. Otherwise return `_ALL_LEGAL`.
    """
    for row in range(len(actions)):
        action = actions[row]
        is_known = 0 <= action < len(codes)
        if where[row] and not (is_known and is_legal(slots[row].state, rules, codes[action])):
            return row
    chance = local_chance()
    for row in range(len(slots)):
        if not where[row]:
            continue
        state = slots[row].state
        seed_chance(chance, slots[row].marble_stream, slots[row].card_stream)
        if len(actions):
            play(state, rules, chance, codes[actions[row]])
        if state.phase == OVER:
            ended[row] = True
            _write_rewards(leaders(state, rules), rewards, row)
        if state.phase == OVER or not len(actions):
            assign(state, as_state(empty_state))
            set_up(state, rules, chance)
        slots[row].marble_stream, slots[row].card_stream = chance.marble_stream, chance.card_stream
        movers[row] = state.mover
        observe(state, rules, movers[row], observations[row])
        mask_actions(state, rules, masks[row])
    return _ALL_LEGAL


@kernel
def _write_rewards(winners: int, rewards: FloatRows, row: int) -> None:
    for seat in range(rewards.shape[1]):
        rewards[row, seat] = (winners >> seat & 1) / count(winners)


class GameBatch:
    """Many games that are stepped together.

    `observations`, `masks` and `movers` have a row for each game, as its mover sees it. Each step
    overwrites those arrays, so copy what you want to keep.
    """

    def __init__(self, games: int, rules: Rules | None = None, seed: int | None = None) -> None:
        check_range("the number of games", games, 1, MAX_GAMES)
        self.encoding = encoding = Encoding(rules)
        self.rules = encoding.rules
        self.observations = np.empty((games, encoding.size), np.float32)
        self.masks = np.empty((games, len(encoding.moves)), np.bool_)
        self.movers = np.empty(games, np.int64)
        self._codes = np.array([engine_code(move) for move in encoding.moves])
        self._slots = np.zeros(games, _Slot.dtype)
        streams = np.random.PCG64(derive_seed(checked_seed(seed), "batch")).random_raw((games, 2))
        self._slots["marble_stream"], self._slots["card_stream"] = streams.view(np.int64).T
        self._advance(np.zeros(0, np.int64), np.ones(games, np.bool_))

    def __len__(self) -> int:
        return len(self._slots)

    def step(
        self, actions: ArrayLike, where: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Play an action in each game. Return the rewards by seat, and which games ended.

        A reward is a seat's share of the win. A game that ends is dealt again. If any action is
        illegal, no game moves. `where` selects the games that move; the default is all of them.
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
        return Position(self._slots["state"][row].tobytes(), self.rules)

    def move(self, row: int, action: int) -> Move:
        """The move that an action stands for. Raises if the move is illegal in that row's game."""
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
        rules, empty_state = engine_rules(self.rules), bytes(State.dtype.itemsize)
        inputs = self._slots, rules, empty_state, self._codes, actions, where
        row = _step(*inputs, self.observations, self.masks, self.movers, rewards, ended)
        if row != _ALL_LEGAL:
            self.move(row, actions[row])  # raises an error that gives the reason
        return rewards, ended
