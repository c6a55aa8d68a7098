"""A position between two turns, as both evaluations see it."""

from bots.evaluation.outlook import Outlook, Race, outlook_key, survey, survey_race
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.marbles import Marbles, explode
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, MAX_TRACKS, TAKE, State
from potion_ai.engine.turn import restless_tracks, score

_OUTLOOKS, _RACES = 4096, 8192


class Scene(Struct):
    """Its lists are in the order of play, from the seat that takes next."""

    first: int = field("i8")
    free: Marbles = field("i8")  # what will explode for that seat, whatever it takes
    scores: list[int] = field("i8", MAX_SEATS)
    outlooks: list[Outlook] = field(Outlook.dtype, MAX_SEATS)
    # Most moves of a search leave most outlooks as they were.
    cached_races: list[Race] = field(Race.dtype, _RACES)
    cached_outlooks: list[Outlook] = field(Outlook.dtype, _OUTLOOKS)


@kernel
def next_taker(state: State, rules: PackedRules) -> int:
    """In any phase but `take`, the mover is about to end its turn."""
    return seat_after(state.mover, state.phase != TAKE, rules.players)


@kernel
def glance(state: State, rules: PackedRules, scene: Scene) -> None:
    """Fill `first` and `free`."""
    scene.first = next_taker(state, rules)
    free, restless = 0, 0 if rules.collision else restless_tracks(state, rules)
    while restless:
        free += explode(state.tracks[lowest(restless) & MAX_TRACKS - 1], -1)[1]
        restless = without_lowest(restless)
    scene.free = free


@kernel
def held_by(state: State, scene: Scene, seat: int) -> Marbles:
    """A seat's cauldron, with what will explode into it before it takes."""
    return state.cauldrons[seat] + (scene.free if seat == scene.first else 0)


@kernel
def race_of(state: State, rules: PackedRules, scene: Scene, seat: int, cauldron: Marbles) -> Race:
    """It holds until the next one is asked for."""
    key = outlook_key(state, seat, cauldron)
    race = scene.cached_races[key >> 8 & _RACES - 1]
    if race.key != key:
        survey_race(state, rules, seat, cauldron, race)
        race.key = key
    return race


@kernel
def look(state: State, rules: PackedRules, scene: Scene) -> None:
    """Fill the whole scene."""
    glance(state, rules, scene)
    for turn in range(rules.players):
        seat = seat_after(scene.first, turn, rules.players)
        cauldron = held_by(state, scene, seat)
        key = outlook_key(state, seat, cauldron)
        outlook = scene.cached_outlooks[key >> 8 & _OUTLOOKS - 1]
        if outlook.race.key != key:
            survey(state, rules, seat, cauldron, outlook)
            outlook.race.key = key
        assign(scene.outlooks[turn], outlook)
        scene.scores[turn] = score(state, rules, seat)
