"""Seating external bots. Tournaments, studies and the app all get their hosts from `Hosts`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bots.external.class_host import ClassHost
from bots.external.classes import load_class
from bots.external.faults import MEMORY_LIMIT
from bots.external.host import LOAD_SECONDS, Host
from bots.external.identity import Identity
from bots.external.program_host import ProgramBot, ProgramHost
from bots.processes.child import Start
from bots.specs.sources import BuiltIn, ExternalSource, Program, Source

if TYPE_CHECKING:
    from potion_ai.game import Bot

_MAX_SMALL_HOSTS = 24
_MAX_SMALL_BYTES = 256 << 20  # for all hosts together


class Hosts:
    """The hosts of the external bots among `sources`, kept from one game to the next.

    Up to `keep` hosts always stay loaded. More stay only while all of them together are small, so
    that memory does not grow with the number of bots.
    """

    def __init__(
        self,
        sources: Sequence[Source],
        move_seconds: float,
        memory_limit: float = MEMORY_LIMIT,
        keep: float = math.inf,
        start: Start | None = None,
    ) -> None:
        self.identities: Sequence[Identity] = ()  # if set, each bot must match its own when loaded
        self._sources, self._move_seconds, self._memory_limit = sources, move_seconds, memory_limit
        self._keep, self._start = keep, start
        self._hosts: dict[tuple[int, int], Host] = {}  # the least recently used first
        self._seated: set[Host] = set()

    def seat(self, table: Sequence[int]) -> dict[int, Host]:
        """Return the hosts by seat, and pause all others. `table` holds indexes into `sources`.

        A bot with two seats gets two hosts. A built-in bot gets none.
        """
        seated, before = {}, self._seated
        for seat, bot in enumerate(table):
            if not isinstance(source := self._sources[bot], BuiltIn):
                key = bot, table[:seat].count(bot)
                if (host := self._hosts.pop(key, None)) is None:
                    identity = self.identities[bot] if self.identities else None
                    host = create_host(source, self._memory_limit, identity, self._start)
                    host.move_seconds = self._move_seconds
                    host.load_seconds = max(LOAD_SECONDS, self._move_seconds)
                self._hosts[key] = seated[seat] = host
        self._seated = set(seated.values())
        for host in before - self._seated:
            host.pause()
        if self._seated != before:
            while len(self._hosts) > max(self._keep, len(seated)) and not self._are_small():
                self._hosts.pop(next(iter(self._hosts))).stop()
        return seated

    def close(self) -> None:
        """End all the bots' processes. A later `seat` creates new hosts."""
        while self._hosts:
            self._hosts.popitem()[1].stop()

    def _are_small(self) -> bool:
        sizes = (host.private_bytes() for host in self._hosts.values())
        return len(self._hosts) <= _MAX_SMALL_HOSTS and sum(sizes) <= _MAX_SMALL_BYTES


def create_host(
    source: ExternalSource,
    memory_limit: float = MEMORY_LIMIT,
    identity: Identity | None = None,
    start: Start | None = None,
) -> Host:
    """A host for an external bot. Its first `new_game` starts the bot's process."""
    if isinstance(source, Program):
        return ProgramHost(source, memory_limit, identity)
    return ClassHost(source, memory_limit, identity, start)


def build_here(source: ExternalSource, seed: int) -> "Bot":
    """An external bot for `create_bot`, without limits. A class is built in this process."""
    if isinstance(source, Program):
        bot = ProgramBot(source, math.inf, None)
        bot.new_game(seed)
        return bot
    return load_class(source).build()
