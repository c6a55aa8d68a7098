"""The Python half of `create_bot(evaluator=)`: a built-in search with the user's evaluator."""

import copy
import ctypes
import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import is_jitted, overload

from bots.evaluation.custom_evaluator import BATCH, Workspace, floats_at, serve_hook
from bots.evaluation.weights import SHIPPED
from bots.players.searcher import Searcher
from potion_ai.engine.compiler.addresses import address_of
from potion_ai.env.encoding import Encoding
from potion_ai.errors import InputError
from potion_ai.internal import engine_rules
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position

Answer = TypeVar("Answer")
# Numba's calling convention: pointers to the result, the exception and the one argument.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_EXPECTED = "the mover's winning chances from 0 to 1, or those of each seat in the order of play"


class CustomEvaluatorBot:
    """Wraps a searching bot, so that `function` values its positions."""

    def __init__(self, bot: Searcher, function: Callable[[Any], Any]) -> None:
        if not callable(function):
            raise InputError("an evaluator is a function of the observation")
        if bot.weights and bot.weights.path != SHIPPED:
            raise InputError("an evaluator replaces the network: give it or weights, not both")
        self._bot, self._function = bot, function
        self._space = Workspace.new()
        self._observations = np.zeros((0, 0), np.float32)
        self._encoding: Encoding | None = None
        self._error: BaseException | None = None
        self._is_stopped = False
        if is_jitted(function):
            self._space["function"] = address_of(_compiled(function))
        else:
            self._callback = _Callback(self._evaluate_batch)
            self._space["function"] = ctypes.cast(self._callback, ctypes.c_void_p).value
        hook = bot.search["evaluation"]["hook"]
        hook["entry"], hook["works_in_batches"] = address_of(serve_hook), not is_jitted(function)
        hook["workspace"] = self._space.__array_interface__["data"][0]  # type: ignore[attr-defined]

    def __reduce__(self) -> tuple[Any, ...]:
        return CustomEvaluatorBot, (copy.copy(self._bot), self._function)

    def choose(self, position: Position) -> Move:
        with self._bot.lock:
            return self._run(self._bot.choose, position)

    def candidates(self, position: Position) -> list[Candidate]:
        with self._bot.lock:
            return self._run(self._bot.candidates, position)

    def stop(self) -> None:
        self._is_stopped = True
        self._bot.stop()

    def _run(self, method: Callable[[Position], Answer], position: Position) -> Answer:
        if self._encoding is None or self._encoding.rules != position.rules:
            self._encoding = Encoding(position.rules)
            self._observations = np.zeros((BATCH, self._encoding.size), np.float32)
            space = self._space
            space["observations"] = self._observations.ctypes.data
            space["width"] = self._encoding.size
            space["rules"], space["cached"]["key"] = engine_rules(position.rules), 0
        try:
            answer = method(position)
            if self._error:
                raise self._error
        except BaseException:
            self._error, self._space["cached"]["key"] = None, 0
            self._bot.search["stopped"] = self._is_stopped
            self._bot.clear_table()
            raise
        return answer

    def _evaluate_batch(self, *_: object) -> int:
        """The search's callback. It cannot raise, so it stores an error and stops the search."""
        space = self._space
        rows, players = int(space["asked"]), int(space["rules"]["players"])
        values = space["values"][:rows, :players]
        values[:] = 1
        try:
            if not self._error:
                values[:] = _by_seat(
                    self._function(self._observations[:rows].copy()), rows, players
                )
        except BaseException as error:
            self._error, self._bot.search["stopped"] = error, 1
        return 0


def _by_seat(answer: Any, rows: int, players: int) -> Any:
    if hasattr(answer, "detach"):  # a PyTorch tensor, perhaps with gradients or on a GPU
        answer = answer.detach().cpu()
    values = np.asarray(answer, np.float64)
    if values.shape in ((rows,), (rows, 1)):
        own = values.reshape(rows, 1)
        values = np.hstack([own, *[(1 - own) / (players - 1)] * (players - 1)])
    elif values.shape != (rows, players):
        raise InputError(
            f"given {rows} observations, the evaluator returned the shape {values.shape}; "
            f"for each it should give {_EXPECTED}"
        )
    if not ((values >= 0).all() and (values <= 1).all() and values.any(axis=1).all()):
        raise InputError(
            f"the evaluator returned {np.asarray(answer).ravel()[:4]}…, not {_EXPECTED}"
        )
    return values


def _store(answer: Any, values: Any, players: int) -> None:
    """In compiled code: write one answer, a number or one for each seat, into a row."""


@overload(_store)  # type: ignore[untyped-decorator, unused-ignore]
def _store_by_type(answer, values, players):  # type: ignore[no-untyped-def]
    def one(answer, values, players):  # type: ignore[no-untyped-def]
        for seat in range(players):
            values[seat] = (1 - answer) / (players - 1) if seat else answer

    def each(answer, values, players):  # type: ignore[no-untyped-def]
        for seat in range(players):
            values[seat] = answer[seat] if len(answer) == players else -1

    return one if isinstance(answer, numba.types.Number) else each


@functools.cache  # never evict: a bot holds only the compiled function's address
def _compiled(function: Any) -> Any:
    message = f"the evaluator should return {_EXPECTED}"

    def answer(space: Workspace) -> int:
        values, players = space.values[0], space.rules.players
        _store(function(floats_at(space.observations, space.width)), values, players)
        whole = 0.0
        for seat in range(players):
            whole += values[seat] if 0 <= values[seat] <= 1 else np.nan
        if not whole > 0:
            raise InputError(message)
        return 0

    try:
        return numba.njit(numba.int64(Workspace.numba_type))(answer)
    except numba.NumbaError as error:
        raise InputError(
            f"Numba cannot compile the evaluator for one observation: {error}"
        ) from None
