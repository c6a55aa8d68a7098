"""Every draw that an `end` could make, with its probability."""

from potion_ai.engine.bits import count, nth
from potion_ai.engine.chance import Chance
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.marbles import COLOURS, LANE, Marbles, lane, one, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State
from potion_ai.engine.turn import cards_due, marbles_due

MANY = 1 << 30


@kernel
def colours_in(marbles: Marbles) -> Marbles:
    """One marble of each colour that a heap has."""
    present = 0
    for colour in range(COLOURS):
        present |= one(colour) if lane(marbles, colour) else 0
    return present


@routine
def count_outcomes(state: State, rules: PackedRules) -> int:
    """The number of draws that `script_outcome` can enumerate here, capped at `MANY`."""
    outcomes = 1
    for _ in range(marbles_due(state, rules)):
        outcomes = min(MANY, outcomes * count(colours_in(state.bag)))
    for drawn in range(cards_due(state, rules)):
        outcomes = min(MANY, outcomes * (count(state.deck) - drawn))
    return outcomes


@routine
def script_outcome(state: State, rules: PackedRules, chance: Chance, number: int) -> float:
    """Write the draw with this number into `chance`, and return its probability, which may be 0."""
    chance.scripted = 1
    probability = 1.0
    bag, colours = state.bag, colours_in(state.bag)
    for drawn in range(marbles_due(state, rules)):
        colour = nth(colours, number % count(colours)) // LANE
        number //= count(colours)
        if lane(bag, colour) == 0:
            return 0.0
        probability *= lane(bag, colour) / total(bag)
        chance.marbles[drawn] = one(colour)
        bag -= one(colour)
    deck = state.deck
    for drawn in range(cards_due(state, rules)):
        chance.cards[drawn] = nth(deck, number % count(deck))
        number //= count(deck)
        probability /= count(deck)
        deck ^= 1 << chance.cards[drawn]
    return probability
