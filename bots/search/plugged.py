"""Somebody's own evaluator in a compiled search: observations in, winning chances out."""

from typing import Any

import numpy as np

from bots.evaluation.keys import state_key
from bots.evaluation.plug import COLLECT, FLUSH, Plug
from bots.evaluation.scene import next_taker
from bots.evaluation.values import by_seat, to_chances
from potion_ai.engine.compiler.addresses import array_at, call_at, record_at
from potion_ai.engine.compiler.jit import entry, routine
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.observation import observe
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, TAKE

BATCH = 256
_KNOWN = 1 << 13


class _Known(Struct):
    key: int = field("i8")
    values: list[float] = field("f8", MAX_SEATS)


class Workspace(Struct):
    """The function reads `asked` observations, and writes as many rows of `values`."""

    function: int = field("i8")  # its address; it takes this record
    observations: int = field("i8")  # their address
    width: int = field("i8")
    count: int = field("i8")  # of the observations that wait
    asked: int = field("i8")
    values: Any = field("f8", BATCH, MAX_SEATS)  # in the order of play
    keys: list[int] = field("i8", BATCH)
    movers: list[int] = field("i8", BATCH)
    rules: PackedRules = field(PackedRules.dtype)
    known: list[_Known] = field(_Known.dtype, _KNOWN)


_workspace_at = record_at(Workspace)
floats_at = array_at(np.dtype(np.float32))


@entry
def serve_plug(plug: Plug) -> int:
    space = _workspace_at(plug.workspace)
    if plug.task == FLUSH:
        _flush(space)
        return 0
    # The evaluator always sees a seat that is about to take, before any refill.
    state = plug.position
    state.mover = next_taker(state, space.rules)
    state.phase = TAKE
    key = state_key(state, space.rules)
    known = space.known[key >> 8 & _KNOWN - 1]
    if known.key != key:
        row = space.count
        out = floats_at(space.observations + 4 * row * space.width, space.width)
        observe(state, space.rules, state.mover, out)
        space.keys[row], space.movers[row], space.count = key, state.mover, row + 1
        if plug.task != COLLECT or space.count == BATCH:
            _flush(space)
    for seat in range(MAX_SEATS):
        plug.values[seat] = known.values[seat]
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
        known = space.known[space.keys[row] >> 8 & _KNOWN - 1]
        known.key = space.keys[row]
        known.values[0], known.values[1], known.values[2], known.values[3] = by_seat(
            values, space.movers[row], players
        )
