"""Drawing marbles and cards, either at random or from a script that a record or a search gives."""

from potion_ai.engine.bits import advance, count, noise, nth, scaled
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.constants import MAX_CARDS
from potion_ai.engine.marbles import Marbles, cumulative, pick, total
from potion_ai.engine.state import MAX_DEPTH, MAX_TRACKS, State


class Chance(Struct):
    """Two random streams, and the log of one turn's draws.

    Marbles and cards have separate streams, so drawing more marbles never changes the cards. If
    `scripted` is set, draws are read from the log instead of being drawn and written to it.
    """

    marble_stream: int = field("i8")
    card_stream: int = field("i8")
    scripted: int = field("i8")
    marbles_drawn: int = field("u4")
    cards_drawn: int = field("u4")
    marbles: list[Marbles] = field("i8", MAX_TRACKS * MAX_DEPTH)
    cards: list[int] = field("i8", MAX_CARDS)


local_chance = local(Chance)


@kernel
def seed_chance(chance: Chance, marble_seed: int, card_seed: int) -> None:
    chance.marble_stream = marble_seed
    chance.card_stream = card_seed
    chance.scripted = 0


@kernel
def random_bits(chance: Chance) -> int:
    """64 bits from the marble stream, which searches also use for their own choices."""
    chance.marble_stream = advance(chance.marble_stream)
    return noise(chance.marble_stream)


@kernel
def random_below(chance: Chance, limit: int) -> int:
    """A random number from 0 to `limit - 1`, for a limit below 2³¹."""
    return scaled(random_bits(chance), 32, limit)


@kernel
def draw_marbles(state: State, chance: Chance, wanted: int) -> int:
    """Draw `wanted` marbles from the bag, or all that are left, and return them as a track."""
    bag = state.bag
    left, counts, stream = total(bag), cumulative(bag), chance.marble_stream
    track = 0
    logged = chance.marbles_drawn
    drawn = min(wanted, left)
    for place in range(drawn):
        if chance.scripted:
            marble = chance.marbles[logged + place]
        else:
            stream = advance(stream)
            marble, counts = pick(counts, scaled(noise(stream), 32, left - place))
            chance.marbles[logged + place] = marble
        bag -= marble
        track |= marble << place
    chance.marbles_drawn, chance.marble_stream = logged + drawn, stream
    state.showing += state.bag - bag
    state.bag = bag
    return track


@kernel
def draw_card(state: State, chance: Chance) -> int:
    """Draw one card from the deck, and return it as a set of one card."""
    if not chance.scripted:
        chance.card_stream = advance(chance.card_stream)
        rank = scaled(noise(chance.card_stream), 32, count(state.deck))
        chance.cards[chance.cards_drawn] = nth(state.deck, rank)
    card = 1 << chance.cards[chance.cards_drawn]
    chance.cards_drawn += 1
    state.deck ^= card
    return card
