"""Quick games for studies, which keep only statistics and no records.

The engine is imported inside the functions, because it loads Numba.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from bots.external.faults import BotError
from bots.external.hosting import Hosts
from bots.specs.sources import BuiltIn, Source
from potion_ai.errors import InputError
from potion_ai.records.entrants import Entrant
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed
from tournaments.planning.plan import DEFAULT_MOVE_TIMEOUT

if TYPE_CHECKING:
    from bots.play.lineup import FinishedGame
    from potion_ai import Game


def version_of(source: Source) -> str:
    """A bot's version. An external bot plays one game, to show which data files it reads."""
    if isinstance(source, BuiltIn):
        return source.version
    from bots.external.trial_game import identity_after_a_game

    try:
        code, _, _, data = identity_after_a_game(source, Rules())
    except BotError as fault:
        raise InputError(f"the bot failed: {fault}") from None
    return Entrant("", settings=source.settings, code=code, data=data).version


def play_all(
    games: Iterable[tuple["Game", Sequence[BuiltIn]]], *, with_luck: bool = False
) -> Iterator["FinishedGame"]:
    """Play games of one rule set between built-in bots, whose seeds derive from the game's."""
    from bots.play.lineup import Lineup, Setup
    from bots.play.luck_meter import create_luck_meter

    setups = (Setup(game, bots, _seeds(game)) for game, bots in games)
    return itertools.chain.from_iterable(
        Lineup(create_luck_meter() if with_luck else None).play(setups)
    )


def play_any(games: Sequence[tuple["Game", Sequence[Source]]]) -> Iterator["FinishedGame"]:
    """Like `play_all`, for any bots. Luck is measured only if all the bots are built in."""
    from bots.play.lineup import FinishedGame, Lineup, play_moves

    sources = [source for _, table in games for source in table]
    if all(isinstance(source, BuiltIn) for source in sources):
        yield from play_all(cast(list[tuple["Game", list[BuiltIn]]], games), with_luck=True)
        return
    lineup = Lineup()
    with hosted(sources) as hosts:
        for game, table in games:
            seated = hosts.seat([sources.index(source) for source in table])
            bots = [
                lineup.bot(source, seat) if isinstance(source, BuiltIn) else seated[seat]
                for seat, source in enumerate(table)
            ]
            for bot, seed in zip(bots, _seeds(game), strict=True):
                bot.new_game(seed)
            yield FinishedGame.of(game, list(play_moves(game, bots)))


@contextlib.contextmanager
def hosted(sources: Sequence[Source], move_seconds: float | None = None) -> Iterator[Hosts]:
    """Hosts for a study. A study has no forfeits, so a bot's fault stops it with an error."""
    with contextlib.closing(Hosts(sources, move_seconds or DEFAULT_MOVE_TIMEOUT)) as hosts:
        try:
            yield hosts
        except BotError as fault:
            raise InputError(f"the bot failed: {fault}") from None


def _seeds(game: "Game") -> list[int]:
    return [derive_seed(game.seed, "bot", seat) for seat in range(game.rules.players)]
