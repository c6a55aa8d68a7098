"""Facts derived from a position between two turns, which the heuristic and the network share."""

from bots.evaluation.keys import outlook_key
from bots.evaluation.outlook import Outlook, Race, fill_outlook, fill_race
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.marbles import Marbles, explode
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, MAX_TRACKS, TAKE, State
from potion_ai.engine.turn import score, tracks_with_pairs

_OUTLOOKS, _RACES = 4096, 8192


class EvalContext(Struct):
    """The lists are in the order of play, starting with the seat `first`, which takes next."""

    first: int = field("i8")
    free: Marbles = field("i8")  # the marbles that will explode for that seat, whatever it takes
    scores: list[int] = field("i8", MAX_SEATS)
    outlooks: list[Outlook] = field(Outlook.dtype, MAX_SEATS)
    # These are cached because most moves in a search leave most outlooks unchanged.
    cached_races: list[Race] = field(Race.dtype, _RACES)
    cached_outlooks: list[Outlook] = field(Outlook.dtype, _OUTLOOKS)


@kernel
def next_taker(state: State, rules: PackedRules) -> int:
    """The seat that takes next. In any phase but `take`, the mover is about to end its turn."""
    return seat_after(state.mover, state.phase != TAKE, rules.players)


@kernel
def fill_basic(state: State, rules: PackedRules, context: EvalContext) -> None:
    """Fill `first` and `free`."""
    context.first = next_taker(state, rules)
    free, restless = 0, 0 if rules.collision else tracks_with_pairs(state, rules)
    while restless:
        free += explode(state.tracks[lowest(restless) & MAX_TRACKS - 1], -1)[1]
        restless = without_lowest(restless)
    context.free = free


@kernel
def held_by(state: State, context: EvalContext, seat: int) -> Marbles:
    """A seat's cauldron, with what will explode into it before it takes."""
    return state.cauldrons[seat] + (context.free if seat == context.first else 0)


@kernel
def race_of(
    state: State, rules: PackedRules, context: EvalContext, seat: int, cauldron: Marbles
) -> Race:
    """A seat's `Race`, from the cache. The result is valid until the next call."""
    key = outlook_key(state, seat, cauldron)
    race = context.cached_races[key >> 8 & _RACES - 1]
    if race.key != key:
        fill_race(state, rules, seat, cauldron, race)
        race.key = key
    return race


@kernel
def fill_all(state: State, rules: PackedRules, context: EvalContext) -> None:
    """Fill every field of the context."""
    fill_basic(state, rules, context)
    for turn in range(rules.players):
        seat = seat_after(context.first, turn, rules.players)
        cauldron = held_by(state, context, seat)
        key = outlook_key(state, seat, cauldron)
        if context.outlooks[turn].race.key != key:
            outlook = context.cached_outlooks[key >> 8 & _OUTLOOKS - 1]
            if outlook.race.key != key:
                fill_outlook(state, rules, seat, cauldron, outlook)
                outlook.race.key = key
            assign(context.outlooks[turn], outlook)
        context.scores[turn] = score(state, rules, seat)
