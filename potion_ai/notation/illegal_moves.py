"""Explaining why a move is illegal. The engine decides whether it is."""

from collections import Counter
from collections.abc import Callable

from potion_ai.moves import Move
from potion_ai.notation.positions import Layout
from potion_ai.rules.cards import COLOUR_OF_LETTER


def why_illegal(layout: Layout, move: Move, missing_for: Callable[[int], str]) -> str:
    """The reason why a move is illegal. `missing_for(card)` gives the marbles the mover lacks."""
    if layout.phase == "over":
        return "the game is over"
    if layout.phase == "take":
        return _why_no_take(layout, move) if move.spots else "marbles must be taken first"
    if move.card is None:
        return "it is time to brew or to end the turn"
    seat = layout.seats[layout.mover]
    if move.card in layout.market and layout.phase == "final":
        return "the final round brews from the hand only"
    if move.card not in seat.hand + layout.market:
        return f"card {move.card} is neither in the mover's hand nor in the market"
    missing = missing_for(move.card)
    return f"the cauldron lacks {missing}, and holds {seat.whites} of the {len(missing)} whites"


def why_no_draw(move: Move, due: tuple[int, int], bag: str, deck: tuple[int, ...]) -> str | None:
    """What is wrong with the draw that an `end` names, if anything."""
    marbles, cards = due
    if (len(move.drawn_marbles), len(move.drawn_cards)) != (marbles, cards):
        return f"this turn draws {marbles} marble(s) and {cards} card(s), as in end:RGBY:12"
    for letter, drawn in Counter(move.drawn_marbles).items():
        if drawn > bag.count(letter):
            return f"the bag holds {bag.count(letter)} {COLOUR_OF_LETTER[letter]}, not {drawn}"
    for card, drawn in Counter(move.drawn_cards).items():
        if drawn > 1 or card not in deck:
            return f"card {card} is not in the deck"
    return None


def _why_no_take(layout: Layout, move: Move) -> str:
    colours = []
    for spot in move.spots:
        if spot.track >= len(layout.tracks) or spot.place >= len(layout.tracks[spot.track]):
            return f"there is no marble at {spot}"
        colours.append(COLOUR_OF_LETTER[layout.tracks[spot.track][spot.place]])
    if len(colours) == 1:
        return "two marbles of one colour must be taken while there are any"
    return f"the marbles are {colours[0]} and {colours[1]}, not of one colour"
