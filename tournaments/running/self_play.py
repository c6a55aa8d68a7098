"""Quick games for studies that keep figures and no records."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from bots.external.faults import BotError
from bots.specs.sources import BuiltIn, Foreign, Source
from potion_ai.errors import InputError
from potion_ai.records.entrants import Entrant
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed
from tournaments.planning.plan import DEFAULT_MOVE_TIMEOUT

if TYPE_CHECKING:
    from bots.external.host import Host
    from bots.play.lineup import FinishedGame
    from potion_ai import Game


def version_of(source: Source) -> str:
    """An external bot has to be loaded to tell, and plays a game to show the data that it reads."""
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
    """Play each game with its bots, whose seeds follow from the game's. All have the same rules."""
    from bots.play.lineup import Lineup, Setup
    from bots.play.luck import onlooker

    setups = (Setup(game, bots, _seeds(game)) for game, bots in games)
    return itertools.chain.from_iterable(Lineup(onlooker() if with_luck else None).play(setups))


def play_any(games: Sequence[tuple["Game", Sequence[Source]]]) -> Iterator["FinishedGame"]:
    """The same for any bots, with luck where all are built in. There is no forfeit to absorb a
    bot's fault, so it stops the study."""
    from bots.play.lineup import Lineup, finish

    if all(isinstance(bot, BuiltIn) for _, bots in games for bot in bots):
        yield from play_all(cast(list[tuple["Game", list[BuiltIn]]], games), with_luck=True)
        return
    lineup, hosts = Lineup(), dict[tuple[int, int], "Host"]()
    with contextlib.ExitStack() as stack:
        for game, sources in games:
            for seat, source in enumerate(sources):
                if not isinstance(source, BuiltIn) and (id(source), seat) not in hosts:
                    hosts[id(source), seat] = stack.enter_context(hosted(source))
            bots = [
                lineup.bot(source, seat) if isinstance(source, BuiltIn) else hosts[id(source), seat]
                for seat, source in enumerate(sources)
            ]
            for bot, seed in zip(bots, _seeds(game), strict=True):
                bot.new_game(seed)
            yield finish(game, bots)


@contextlib.contextmanager
def hosted(source: Foreign, move_seconds: float | None = None) -> Iterator["Host"]:
    from bots.external import hosting

    host = hosting.host(source)
    host.move_seconds = move_seconds or DEFAULT_MOVE_TIMEOUT
    try:
        yield host
    except BotError as fault:
        raise InputError(f"the bot failed: {fault}") from None
    finally:
        host.stop()


def _seeds(game: "Game") -> list[int]:
    return [derive_seed(game.seed, "bot", seat) for seat in range(game.rules.players)]
