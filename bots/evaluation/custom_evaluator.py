"""The compiled half of `create_bot(evaluator=)`: it passes observations to the user's function.

It batches the observations and caches the answers. `bots/players/custom_evaluator_bot.py` is the
Python half.
"""

from typing import Any

import numpy as np

from bots.evaluation.eval_context import next_taker
from bots.evaluation.keys import state_key
from bots.evaluation.static_eval import COLLECT, FLUSH, CustomHook
from bots.evaluation.values import by_seat, to_chances
from potion_ai.engine.compiler.addresses import array_at, call_at, record_at
from potion_ai.engine.compiler.jit import entry, routine
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.observation import observe
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, TAKE

BATCH = 256
_CACHE_SIZE = 1 << 13


class _CachedValues(Struct):
    key: int = field("i8")
    values: list[float] = field("f8", MAX_SEATS)


class Workspace(Struct):
    """A batch. The user's function reads `asked` observations, and fills as many `values`."""

    function: int = field("i8")  # the address of a function that takes this record
    observations: int = field("i8")  # the address of a float32 array with `width` columns
    width: int = field("i8")
    count: int = field("i8")  # observations collected so far
    asked: int = field("i8")
    values: Any = field("f8", BATCH, MAX_SEATS)  # in the order of play
    keys: list[int] = field("i8", BATCH)
    movers: list[int] = field("i8", BATCH)
    rules: PackedRules = field(PackedRules.dtype)
    cached: list[_CachedValues] = field(_CachedValues.dtype, _CACHE_SIZE)


_workspace_at = record_at(Workspace)
floats_at = array_at(np.dtype(np.float32))


@entry
def serve_hook(hook: CustomHook) -> int:
    space = _workspace_at(hook.workspace)
    if hook.task == FLUSH:
        _flush(space)
        return 0
    # The evaluator always sees a seat that is about to take, before any refill.
    state = hook.position
    state.mover = next_taker(state, space.rules)
    state.phase = TAKE
    key = state_key(state, space.rules)
    cached = space.cached[key >> 8 & _CACHE_SIZE - 1]
    if cached.key != key:
        row = space.count
        out = floats_at(space.observations + 4 * row * space.width, space.width)
        observe(state, space.rules, state.mover, out)
        space.keys[row], space.movers[row], space.count = key, state.mover, row + 1
        if hook.task != COLLECT or space.count == BATCH:
            _flush(space)
    for seat in range(MAX_SEATS):
        hook.values[seat] = cached.values[seat]
    return 0


@routine
def _flush(space: Workspace) -> None:
    rows, players = space.count, space.rules.players
    space.asked, space.count = rows, 0
    if rows:
        call_at(space.function, space)
    for row in range(rows):
        given = space.values[row]
        values = to_chances((given[0], given[1], given[2], given[3]), players)
        cached = space.cached[space.keys[row] >> 8 & _CACHE_SIZE - 1]
        cached.key = space.keys[row]
        cached.values[0], cached.values[1], cached.values[2], cached.values[3] = by_seat(
            values, space.movers[row], players
        )
