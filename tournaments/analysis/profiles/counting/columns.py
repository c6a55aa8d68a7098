"""The column numbers of the table in which each seat's actions in a game are counted."""

import itertools

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.rules import cards

_numbers = itertools.count()


def _column(width: int = 1) -> int:
    return [next(_numbers) for _ in range(width)][0]  # noqa: RUF015 (it reserves them all)


GAMES = _column()
MOVES = _column()
TAKES = _column()
POTIONS = _column()
POINTS = _column()
HAD_POTION = _column()  # 1 in a game with a potion
FIRST_POTION_TURN = _column()
ENDINGS = _column()  # last potions brewed

EXPLOSIONS = _column()
EXPLOSIONS_OPEN = _column()  # the most explosions that any available take would have caused
EXPLOSIONS_MISSED = _column()
TAKES_ANSWERED = _column()  # takes that the next player followed with a take
EXPLOSIONS_GIVEN = _column()  # explosions in those following takes
BOARDS_LEFT = _column()
EXPLOSIONS_LEFT = _column()  # available to the next player before any refill

MARKET_POTIONS = _column()
MARKET_OPEN = _column()  # 1 in a game in which a market card could be paid for
MARKET_USED = _column()
MARKET_IGNORED = _column()
WHITES_WON = _column()
WHITES_SPENT = _column()

LOSING_ENDS_OPEN = _column()  # turns with an avoidable last potion that would lose
LOSING_ENDS = _column()
WINS_OPEN = _column()  # turns in which a take and up to three brews would have won
WINS_MISSED = _column()

TAKEN = _column(len(cards.COLOURS))
TAKEN_BY_CHANCE = _column(len(cards.COLOURS))  # expected takes, if colours were chosen at random
KEPT = _column(len(cards.COLOURS))  # in the cauldron at the end
KEPT_IN_ALL = _column()
CARD_SEEN = _column(MAX_CARDS)  # in the hand or the market
CARD_BREWED = _column(MAX_CARDS)

# These come from the record, not from the moves.
WON = _column()
DECIDED = _column()  # 1 in a game that has a result
FORFEITS = _column()
FAULTS = _column()  # the forfeits by a timeout, a crash or an illegal move
RESIGNATIONS = _column()
MILLISECONDS = _column()
SAT_IN = _column(4)
WON_IN = _column(4)

WIDTH = _column()
