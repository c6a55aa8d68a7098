"""Self-play in compiled code: positions between turns, each with the chances to learn for it.

The target is a λ-return of the search's own values. Each draw is valued over several samples, and
the luck of the one that was played is taken out, so the targets carry little of the game's noise.
"""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from bots.evaluation.features import describe
from bots.evaluation.inputs import colour_inputs, local_features
from bots.evaluation.scene import look
from bots.evaluation.values import Values, plus, seat_after
from bots.search.context import UNLIMITED, Search, begin, use_sample
from bots.search.draws import play_end
from bots.search.expectimax import HIGHEST, LOWEST, value_of
from bots.search.memory import Memory
from bots.search.player import NO_MOVE
from bots.search.turns import best_turn, is_last_full_turn
from potion_ai.engine.bits import scaled
from potion_ai.engine.chance import Chance, random_bits
from potion_ai.engine.compiler.jit import entry, kernel, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, clone, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import random_brew, random_take
from potion_ai.engine.marbles import COLOURS
from potion_ai.engine.state import OVER, TAKE, State, as_state
from potion_ai.engine.turn import cards_due, marbles_due, play, set_up

Matrix = Annotated[NDArray[np.float32], types.float32[:, ::1]]

_LAMBDA = 0.7
_DRAWS, _GLANCES = 2, 24  # draws that are searched, and draws that are only evaluated
_WANDER = 12  # one turn in so many is played at random, since searches must judge bad turns too
_LONGEST_GAME = 512  # rows; the rest of a longer game is not learnt from


class _Row(Struct):
    first: int = field("i8")  # the seat that the features start from
    follows: int = field("i8")  # the next row shows where this row's best play led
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
    memory: Memory,
    dice: Chance,
    depth: int,
    inputs: Matrix,
    targets: Matrix,
) -> int:
    """Fill zeroed `inputs`, and `targets` in the order of play; return the number of games."""
    begin(search, UNLIMITED, UNLIMITED)
    games = filled = 0
    while filled < len(inputs) and not search.stopped:
        state = clone(as_state(blank))
        set_up(state, search.rules, dice)
        trace = _local_trace()
        trace.size = 0
        search.seed = random_bits(dice)
        room = min(_LONGEST_GAME, len(inputs) - filled)
        while state.phase == TAKE and trace.size < room:
            _play_turn(state, search, memory, dice, depth, trace, inputs[filled:])
        _write_targets(trace, search.rules.players, targets[filled:])
        filled += trace.size
        games += 1
    return games


@routine
def _play_turn(
    state: State,
    search: Search,
    memory: Memory,
    dice: Chance,
    depth: int,
    trace: _Trace,
    inputs: Matrix,
) -> None:
    rules = search.rules
    wanders = scaled(random_bits(dice), 32, _WANDER) == 0
    values = _best(state, search, memory, depth)
    move = random_take(state, search.rules, random_bits(dice)) if wanders else search.best_move
    _note(state, search, trace, inputs, values, not wanders)
    while move != END_MOVE:
        play(state, rules, dice, move)
        if state.phase == OVER:
            trace.rows[trace.size - 1].follows = 0
            return
        best_turn(state, search)
        move = search.best_move
        if wanders and random_bits(dice) & 1:
            move = random_brew(state, rules, dice)
    if is_last_full_turn(state, rules):
        trace.rows[trace.size - 1].follows = 0
    elif marbles_due(state, rules) + cards_due(state, rules) > 0:
        _note(state, search, trace, inputs, _over_draws(state, search, memory, depth), True)
    play(state, rules, dice, END_MOVE)


@routine
def _over_draws(state: State, search: Search, memory: Memory, depth: int) -> Values:
    """The network's mean over many draws, plus what a search adds to it in a few."""
    mean = (0.0, 0.0, 0.0, 0.0)
    for number in range(_GLANCES):
        after = clone(state)
        use_sample(search, state, number)
        glance = play_end(after, search)
        mean = plus(mean, glance, 1 / _GLANCES)
        if number < _DRAWS:
            mean = plus(mean, plus(_best(after, search, memory, depth), glance, -1.0), 1 / _DRAWS)
    return mean


@kernel
def _best(state: State, search: Search, memory: Memory, depth: int) -> Values:
    search.horizon = depth
    return value_of(state, search, memory, NO_MOVE, depth, LOWEST, HIGHEST)


@routine
def _note(
    state: State, search: Search, trace: _Trace, inputs: Matrix, values: Values, follows: bool
) -> None:
    if trace.size == min(_LONGEST_GAME, len(inputs)):
        return
    _write_inputs(state, search, inputs, trace.size)
    row = trace.rows[trace.size]
    row.first, row.follows, row.draws = search.evaluation.scene.first, follows, state.phase != TAKE
    row.values[0], row.values[1], row.values[2], row.values[3] = values
    trace.size += 1


@entry
def inputs_of(position: bytes, search: Search, inputs: Matrix) -> None:
    """Write one position into the first row of zeroed `inputs`, as self-play would."""
    _write_inputs(as_state(position), search, inputs, 0)


@routine
def _write_inputs(state: State, search: Search, inputs: Matrix, row: int) -> None:
    scene, features = search.evaluation.scene, local_features()
    look(state, search.rules, scene)
    describe(state, search.rules, scene, features)
    for index in range(features.size):
        inputs[row, features.rows[index]] += features.amounts[index]
    each = colour_inputs(search.rules.players)
    for index in range(COLOURS * each):  # the colours' inputs come last
        inputs[row, index - COLOURS * each] = features.colours[index // each, index % each]


@routine
def _write_targets(trace: _Trace, players: int, targets: Matrix) -> None:
    later = later_values = (0.0, 0.0, 0.0, 0.0)
    for index in range(trace.size - 1, -1, -1):
        row = trace.rows[index]
        values = target = row.values[0], row.values[1], row.values[2], row.values[3]
        if row.follows and index + 1 < trace.size:
            if row.draws:
                target = plus(values, plus(later, later_values, -1.0), 1.0)
            else:
                target = plus(values, plus(later, values, -1.0), _LAMBDA)
        later, later_values = target, values
        # A target may stray outside 0 to 1: clipping it would bias the mean that is learnt.
        for turn in range(players):
            targets[index, turn] = target[seat_after(row.first, turn, players)]
