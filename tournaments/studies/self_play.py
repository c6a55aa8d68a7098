"""Quick games between built-in bots, for studies that keep figures and no records."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from bots.plugins.sources import BuiltIn
from bots.spec import parse_spec
from potion_ai.errors import InputError, quote
from potion_ai.seeding import derive_seed
from tournaments.stats.results import share_of

if TYPE_CHECKING:
    from bots.play.lineup import FinishedGame
    from potion_ai import Game, Position


def built_in(spec: str) -> BuiltIn:
    """Read the spec of a bot for self-play. Only a tournament has a referee for other bots."""
    bot = parse_spec(spec).source
    if not isinstance(bot, BuiltIn):
        raise InputError(
            f"self-play takes a built-in bot, such as mcts:sims=200, not {quote(spec)}; "
            "your own bot plays in `potion tournament`"
        )
    return bot


def play_all(games: Iterable[tuple["Game", Sequence[BuiltIn]]]) -> Iterator["FinishedGame"]:
    """Play each game with its bots, whose seeds follow from the game's. All have the same rules."""
    from bots.play.lineup import Lineup, Setup

    setups = (
        Setup(game, bots, [derive_seed(game.seed, "bot", seat) for seat in range(len(bots))])
        for game, bots in games
    )
    return itertools.chain.from_iterable(Lineup().play(setups))


def shares_at(end: "Position") -> list[float]:
    """Each seat's share of the win."""
    winners = end.winners()
    return [share_of(winners, seat) for seat in range(end.rules.players)]
