"""The figures that describe a style of play. Each is one column of counts divided by another."""

import functools
from typing import NamedTuple

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.rules.cards import COLOURS
from tournaments.analysis.profiles.counting import columns as c

DETAIL = "Detail"  # this group appears only in the JSON and in weaknesses
CARDS = "Favourite cards: brewed when in reach"


class Trait(NamedTuple):
    key: str
    label: str
    numerator: int  # a column
    denominator: int
    is_share: bool = False


_share = functools.partial(Trait, is_share=True)

TRAITS_BY_GROUP = {
    "Results": [
        _share("score", "Games won", c.WON, c.DECIDED),
        _share("forfeits", "Games forfeited or resigned", c.FORFEITS, c.GAMES),
        *(
            _share(f"seat_{n + 1}", f"Won in seat {n + 1}", c.WON_IN + n, c.SAT_IN + n)
            for n in range(4)
        ),
    ],
    "Tempo": [
        Trait("first_potion", "Turn of the first potion", c.FIRST_POTION_TURN, c.HAD_POTION),
        Trait("turns_per_potion", "Turns for each potion", c.TAKES, c.POTIONS),
        Trait("points_per_potion", "Points for each potion", c.POINTS, c.POTIONS),
        Trait("milliseconds", "Milliseconds for each move", c.MILLISECONDS, c.MOVES),
    ],
    "Endings": [
        _share("endings", "Games ended by own potion", c.ENDINGS, c.GAMES),
        _share("losing_ends", "Losing last potions brewed", c.LOSING_ENDS, c.LOSING_ENDS_OPEN),
        _share("wins_missed", "Wins in one turn missed", c.WINS_MISSED, c.WINS_OPEN),
    ],
    "Explosions": [
        Trait("explosions", "Won for each take", c.EXPLOSIONS, c.TAKES),
        _share("explosions_missed", "Open, but not taken", c.EXPLOSIONS_MISSED, c.EXPLOSIONS_OPEN),
        Trait("explosions_left", "Left open for each turn", c.EXPLOSIONS_LEFT, c.BOARDS_LEFT),
        Trait("explosions_given", "Given away for each turn", c.EXPLOSIONS_GIVEN, c.TAKES_ANSWERED),
    ],
    "Market and hand": [
        _share("market", "Potions from the market", c.MARKET_POTIONS, c.POTIONS),
        _share("market_used", "Games using an open market", c.MARKET_USED, c.MARKET_OPEN),
    ],
    "Whites": [
        Trait("whites_won", "Won in a game", c.WHITES_WON, c.GAMES),
        Trait("whites_spent", "Spent in a game", c.WHITES_SPENT, c.GAMES),
    ],
    "Colours": [
        *(
            _share(f"takes_{colour}", f"Takes of {colour}", c.TAKEN + n, c.TAKES)
            for n, colour in enumerate(COLOURS)
        ),
        *(
            _share(f"keeps_{colour}", f"Left over in {colour}", c.KEPT + n, c.KEPT_IN_ALL)
            for n, colour in enumerate(COLOURS)
        ),
    ],
    DETAIL: [
        _share("faults", "Games lost by a timeout, a crash or an illegal move", c.FAULTS, c.GAMES),
        _share("resignations", "Games resigned", c.RESIGNATIONS, c.GAMES),
        *(
            Trait(
                f"liking_{colour}",
                f"Takes of {colour} over those by chance",
                c.TAKEN + n,
                c.TAKEN_BY_CHANCE + n,
            )
            for n, colour in enumerate(COLOURS)
        ),
    ],
    CARDS: [
        _share(f"card_{n + 1}", "", c.CARD_BREWED + n, c.CARD_SEEN + n) for n in range(MAX_CARDS)
    ],
}
TRAITS = [trait for traits in TRAITS_BY_GROUP.values() for trait in traits]
