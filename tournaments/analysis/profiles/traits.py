"""The figures that describe a style of play. Each is one column of counts divided by another."""

from typing import NamedTuple

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.rules.cards import COLOURS
from tournaments.analysis.profiles.counting import columns as c

DETAIL = "Detail"  # what only the JSON and the weaknesses show
CARDS = "Favourite cards: brewed when in reach"


class Trait(NamedTuple):
    key: str
    group: str
    label: str
    top: int
    bottom: int
    is_share: bool = False


TRAITS = (
    Trait("score", "Results", "Games won", c.WON, c.DECIDED, True),
    Trait("forfeits", "Results", "Games forfeited or resigned", c.FORFEITS, c.GAMES, True),
    *(
        Trait(f"seat_{n + 1}", "Results", f"Won in seat {n + 1}", c.WON_IN + n, c.SAT_IN + n, True)
        for n in range(4)
    ),
    Trait("first_potion", "Tempo", "Turn of the first potion", c.FIRST_POTION_TURN, c.HAD_POTION),
    Trait("turns_per_potion", "Tempo", "Turns for each potion", c.TAKES, c.POTIONS),
    Trait("points_per_potion", "Tempo", "Points for each potion", c.POINTS, c.POTIONS),
    Trait("milliseconds", "Tempo", "Milliseconds for each move", c.MILLISECONDS, c.MOVES),
    Trait("endings", "Endings", "Games that it ends by a potion", c.ENDINGS, c.GAMES, True),
    Trait(
        "losing_ends",
        "Endings",
        "Losing last potions brewed",
        c.LOSING_ENDS,
        c.LOSING_ENDS_OPEN,
        True,
    ),
    Trait("wins_missed", "Endings", "Wins in one turn missed", c.WINS_MISSED, c.WINS_OPEN, True),
    Trait("explosions", "Explosions", "Won for each take", c.EXPLOSIONS, c.TAKES),
    Trait(
        "explosions_missed",
        "Explosions",
        "Open, but not taken",
        c.EXPLOSIONS_MISSED,
        c.EXPLOSIONS_OPEN,
        True,
    ),
    Trait(
        "explosions_left", "Explosions", "Left open for each turn", c.EXPLOSIONS_LEFT, c.BOARDS_LEFT
    ),
    Trait(
        "explosions_given",
        "Explosions",
        "Given away for each turn",
        c.EXPLOSIONS_GIVEN,
        c.TAKES_ANSWERED,
    ),
    Trait("denial", "Denial", "Threatened brews stopped", c.DENIALS, c.THREATS, True),
    Trait(
        "market", "Market and hand", "Potions from the market", c.MARKET_POTIONS, c.POTIONS, True
    ),
    Trait(
        "market_used",
        "Market and hand",
        "Games using an open market",
        c.MARKET_USED,
        c.MARKET_OPEN,
        True,
    ),
    Trait("whites_won", "Whites", "Won in a game", c.WHITES_WON, c.GAMES),
    Trait("whites_spent", "Whites", "Spent in a game", c.WHITES_SPENT, c.GAMES),
    *(
        Trait(f"takes_{colour}", "Colours", f"Takes of {colour}", c.TAKEN + n, c.TAKES, True)
        for n, colour in enumerate(COLOURS)
    ),
    *(
        Trait(
            f"keeps_{colour}", "Colours", f"Left over in {colour}", c.KEPT + n, c.KEPT_IN_ALL, True
        )
        for n, colour in enumerate(COLOURS)
    ),
    *(
        Trait(
            f"liking_{colour}",
            DETAIL,
            f"Takes of {colour} over those by chance",
            c.TAKEN + n,
            c.TAKEN_BY_CHANCE + n,
        )
        for n, colour in enumerate(COLOURS)
    ),
    *(
        Trait(f"card_{n + 1}", CARDS, "", c.CARD_BREWED + n, c.CARD_SEEN + n, True)
        for n in range(MAX_CARDS)
    ),
)
