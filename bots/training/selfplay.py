"""Self-play in compiled code, which produces the network's inputs and target winning chances.

The target is a λ-return of the search's own values. Each draw is valued over several samples, and
the luck of the draw that was played is removed, so the targets have little noise.
"""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from bots.evaluation.eval_context import fill_all
from bots.evaluation.features import encode_position
from bots.evaluation.inputs import (
    FOR_SEAT,
    ON_BOARD,
    SEAT_ROWS,
    SEATS,
    colour_inputs,
    sparse_inputs,
)
from bots.evaluation.outlook import UNIT
from bots.evaluation.values import ZEROS, Values, add_scaled, seat_after
from bots.search.context import UNLIMITED, Search, start_budget, use_sample
from bots.search.draws import evaluate_draw
from bots.search.expectimax import HIGHEST, LOWEST, value_of
from bots.search.player import NO_MOVE
from bots.search.transpositions import Table
from bots.search.turns import best_turn, is_last_full_turn
from potion_ai.engine.bits import scaled
from potion_ai.engine.chance import Chance, random_bits
from potion_ai.engine.compiler.jit import entry, kernel, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, clone, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import random_brew, random_take
from potion_ai.engine.marbles import COLOURS, lane
from potion_ai.engine.state import OVER, TAKE, State, as_state
from potion_ai.engine.turn import cards_due, marbles_due, play, set_up

Matrix = Annotated[NDArray[np.float32], types.float32[:, ::1]]

_LAMBDA = 0.7
_SEARCHED_DRAWS, _EVALUATED_DRAWS = 1, 12
_EXPLORE_EVERY = 12  # one turn in this many is random, since the network must also value bad turns
_LONGEST_GAME = 512  # rows; the rest of a longer game is not learnt from


class _Row(Struct):
    first: int = field("i8")  # the seat that the features start from
    follows: int = field("i8")  # the next row is the result of this row's best play
    draws: int = field("i8")  # a draw lies between this row and the next
    values: list[float] = field("f8", 4)


class _Trace(Struct):
    size: int = field("i8")
    rows: list[_Row] = field(_Row.dtype, _LONGEST_GAME)


_local_trace = local(_Trace)


@long_entry
def self_play(
    blank: bytes,
    search: Search,
    table: Table,
    rng: Chance,
    depth: int,
    inputs: Matrix,
    targets: Matrix,
) -> int:
    """Fill `inputs`, and `targets` in the order of play; return the number of games."""
    start_budget(search, UNLIMITED, UNLIMITED)
    games = filled = 0
    while filled < len(inputs) and not search.stopped:
        state = clone(as_state(blank))
        set_up(state, search.rules, rng)
        trace = _local_trace()
        trace.size = 0
        search.seed = random_bits(rng)
        room = min(_LONGEST_GAME, len(inputs) - filled)
        while state.phase == TAKE and trace.size < room:
            _play_turn(state, search, table, rng, depth, trace, inputs[filled:])
        _write_targets(trace, search.rules.players, targets[filled:])
        filled += trace.size
        games += 1
    return games


@routine
def _play_turn(
    state: State,
    search: Search,
    table: Table,
    rng: Chance,
    depth: int,
    trace: _Trace,
    inputs: Matrix,
) -> None:
    rules = search.rules
    explores = scaled(random_bits(rng), 32, _EXPLORE_EVERY) == 0
    values = _best(state, search, table, depth)
    move = random_take(state, search.rules, random_bits(rng)) if explores else search.best_move
    _record(state, search, trace, inputs, values, not explores)
    while move != END_MOVE:
        play(state, rules, rng, move)
        if state.phase == OVER:
            trace.rows[trace.size - 1].follows = 0
            return
        best_turn(state, search)
        move = search.best_move
        if explores and random_bits(rng) & 1:
            move = random_brew(state, rules, rng)
    if is_last_full_turn(state, rules):
        trace.rows[trace.size - 1].follows = 0
    elif marbles_due(state, rules) + cards_due(state, rules) > 0:
        _record(state, search, trace, inputs, _mean_over_draws(state, search, table, depth), True)
    play(state, rules, rng, END_MOVE)


@routine
def _mean_over_draws(state: State, search: Search, table: Table, depth: int) -> Values:
    """The network's mean over many draws, plus what a search adds to it in a few."""
    mean = ZEROS
    for number in range(_EVALUATED_DRAWS):
        after = clone(state)
        use_sample(search, state, number)
        static = evaluate_draw(after, search)
        mean = add_scaled(mean, static, 1 / _EVALUATED_DRAWS)
        if number < _SEARCHED_DRAWS:
            mean = add_scaled(
                mean,
                add_scaled(_best(after, search, table, depth), static, -1.0),
                1 / _SEARCHED_DRAWS,
            )
    return mean


@kernel
def _best(state: State, search: Search, table: Table, depth: int) -> Values:
    search.horizon = depth
    return value_of(state, search, table, NO_MOVE, depth, LOWEST, HIGHEST)


@routine
def _record(
    state: State, search: Search, trace: _Trace, inputs: Matrix, values: Values, follows: bool
) -> None:
    if trace.size == min(_LONGEST_GAME, len(inputs)):
        return
    _write_inputs(state, search, inputs, trace.size)
    row = trace.rows[trace.size]
    row.first, row.follows, row.draws = (
        search.evaluation.context.first,
        follows,
        state.phase != TAKE,
    )
    row.values[0], row.values[1], row.values[2], row.values[3] = values
    trace.size += 1


@entry
def inputs_of(position: bytes, search: Search, inputs: Matrix) -> None:
    """Write one position into the first row of `inputs`, as self-play would."""
    _write_inputs(as_state(position), search, inputs, 0)


@routine
def _write_inputs(state: State, search: Search, inputs: Matrix, row: int) -> None:
    context, features = search.evaluation.context, search.evaluation.features
    fill_all(state, search.rules, context)
    encode_position(state, search.rules, context, features)
    rows, each = sparse_inputs(search.rules.players), colour_inputs(search.rules.players)
    for index in range(rows):
        turn, own = divmod(index - SEATS, SEAT_ROWS)
        amount = features.table[index] if turn < 0 else features.seats[turn, own]
        inputs[row, index] = amount * (1 / UNIT)
    for index in range(each):
        turn, own = divmod(index - ON_BOARD, FOR_SEAT)
        lanes = features.board[index] if turn < 0 else features.seat_colours[turn, own]
        for colour in range(COLOURS):  # the colours' inputs come last
            inputs[row, rows + colour * each + index] = lane(lanes, colour) * (1 / UNIT)


@routine
def _write_targets(trace: _Trace, players: int, targets: Matrix) -> None:
    later = later_values = ZEROS
    for index in range(trace.size - 1, -1, -1):
        row = trace.rows[index]
        values = target = row.values[0], row.values[1], row.values[2], row.values[3]
        if row.follows and index + 1 < trace.size:
            if row.draws:
                target = add_scaled(values, add_scaled(later, later_values, -1.0), 1.0)
            else:
                target = add_scaled(values, add_scaled(later, values, -1.0), _LAMBDA)
        later, later_values = target, values
        # A target may stray outside 0 to 1: clipping it would bias the mean that is learnt.
        for turn in range(players):
            targets[index, turn] = target[seat_after(row.first, turn, players)]
