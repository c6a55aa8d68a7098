"""Words for why a move cannot be played. The engine decides; this only explains."""

from collections import Counter
from typing import TYPE_CHECKING

from potion_ai.cards import COLOURS, LETTERS
from potion_ai.moves import Move

if TYPE_CHECKING:
    from potion_ai.position import Position

_COLOUR = dict(zip(LETTERS, COLOURS, strict=True))


def why_illegal(position: "Position", move: Move) -> str:
    if position.is_over:
        return "the game is over"
    if position.phase == "take":
        return _why_no_take(position, move) if move.spots else "marbles must be taken first"
    if move.card is None:
        return "it is time to brew or to end the turn"
    seat = position.seats[position.mover]
    if move.card in position.market and position.phase == "final":
        return "the final round brews from the hand only"
    if move.card not in seat.hand + position.market:
        return f"card {move.card} is neither in the mover's hand nor in the market"
    missing = position.missing(move.card)
    return f"the cauldron lacks {missing}, and holds {seat.whites} of the {len(missing)} whites"


def why_no_draw(position: "Position", move: Move) -> str | None:
    """What is wrong with the draw that an `end` names, if anything."""
    marbles, cards = position.draws_due()
    if (len(move.drawn_marbles), len(move.drawn_cards)) != (marbles, cards):
        return f"this turn draws {marbles} marble(s) and {cards} card(s), as in end:RGBY:12"
    for letter, drawn in Counter(move.drawn_marbles).items():
        if drawn > position.bag.count(letter):
            return f"the bag holds {position.bag.count(letter)} {_COLOUR[letter]}, not {drawn}"
    for card, drawn in Counter(move.drawn_cards).items():
        if drawn > 1 or card not in position.deck:
            return f"card {card} is not in the deck"
    return None


def _why_no_take(position: "Position", move: Move) -> str:
    colours = []
    for spot in move.spots:
        if spot.track >= len(position.tracks) or spot.place >= len(position.tracks[spot.track]):
            return f"there is no marble at {spot}"
        colours.append(_COLOUR[position.tracks[spot.track][spot.place]])
    if len(colours) == 1:
        return "two marbles of one colour must be taken while there are any"
    return f"the marbles are {colours[0]} and {colours[1]}, not of one colour"
