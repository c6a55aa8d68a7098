"""From a source to something that plays."""

import math
from typing import TYPE_CHECKING

from bots.external.class_host import ClassHost
from bots.external.faults import MEMORY_LIMIT
from bots.external.host import Host
from bots.external.identity import Identity
from bots.external.program_host import ProgramBot, ProgramHost
from bots.processes.child import Start
from bots.specs.sources import Foreign, Program

if TYPE_CHECKING:
    from potion_ai.game import Bot


def host(
    source: Foreign,
    memory_limit: float = MEMORY_LIMIT,
    identity: Identity | None = None,
    start: Start | None = None,
) -> Host:
    """Somebody's bot in a process of its own, which its first `new_game` starts."""
    if isinstance(source, Program):
        return ProgramHost(source, memory_limit, identity)
    return ClassHost(source, memory_limit, identity, start)


def build_here(source: Foreign, seed: int) -> "Bot":
    """A bot for a program of the user's own. A class is built in this very process."""
    if isinstance(source, Program):
        bot = ProgramBot(source, math.inf, None)
        bot.new_game(seed)
        return bot
    from bots.external.classes import load_class

    return load_class(source).build()
