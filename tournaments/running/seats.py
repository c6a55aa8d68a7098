"""A worker's bots: the processes that host people's own, and the clock of each seat."""

import math
import time
from collections.abc import Callable, Sequence

from bots.external import faults, hosting
from bots.external.faults import BotError
from bots.external.host import LOAD_SECONDS, Host
from bots.external.identity import Identity
from bots.players.compiled import CompiledBot
from bots.processes.child import Start
from bots.processes.watchdog import watchdog
from bots.specs.sources import BuiltIn
from potion_ai.moves import Move
from potion_ai.position import Position
from tournaments.planning.plan import DEFAULT_MOVE_TIMEOUT, Plan


class Hosts:
    """Keeps the bots that played last, so that memory follows the seats and not the entrants."""

    def __init__(self, plan: Plan, start: Start | None) -> None:
        self.identities: Sequence[Identity] = ()
        self._plan, self._start = plan, start
        self._hosts: dict[tuple[int, int], Host] = {}  # the least recently used first

    def seat(self, bots: Sequence[int]) -> dict[int, Host]:
        """The hosts of a table, by seat. A bot with two seats gets two. All others are paused."""
        seated = {}
        for seat, bot in enumerate(bots):
            if not isinstance(source := self._plan.bots[bot].source, BuiltIn):
                key = bot, bots[:seat].count(bot)
                if (host := self._hosts.pop(key, None)) is None:
                    identity = self.identities[bot] if self.identities else None
                    host = hosting.host(source, self._plan.memory_limit, identity, self._start)
                    host.load_seconds = max(LOAD_SECONDS, self._plan.move_timeout or 0)
                self._hosts[key] = seated[seat] = host
        while len(self._hosts) > max(self._plan.hosts_per_worker, len(seated)):
            self._hosts.pop(next(iter(self._hosts))).stop()
        for host in self._hosts.values():
            if host not in seated.values():
                host.pause()
        return seated


class Timed:
    """A bot under the clock, for one game. `on_move` is called whenever it has had a move."""

    def __init__(self, bot: Host | CompiledBot, plan: Plan, on_move: Callable[[], object]) -> None:
        self._bot, self._on_move = bot, on_move
        self._host = bot if isinstance(bot, Host) else None
        usual = DEFAULT_MOVE_TIMEOUT if self._host and not plan.clock else math.inf
        self._timeout = plan.move_timeout or usual
        self._left = plan.clock.seconds if plan.clock else math.inf
        self._increment = plan.clock.increment if plan.clock else 0.0
        self._deadline = math.inf
        self.last_move_seconds = 0.0
        if not self._host:
            watchdog.watch(self)

    def choose(self, position: Position) -> Move:
        allowed, start = min(self._left, self._timeout), time.perf_counter()
        self._deadline = start + allowed
        try:
            if self._host:
                game = None if self._left == math.inf else self._left
                self._host.set_clock(allowed, game, self._increment)
            move = self._bot.choose(position)
            seconds = self._host.last_move_seconds if self._host else time.perf_counter() - start
            if seconds > allowed:
                late = faults.too_slow(allowed)
                raise self._host.explained(late) if self._host else late
        except BotError as fault:
            if fault.reason == "timeout" and allowed < self._timeout:
                raise BotError("clock", fault.detail) from None
            raise
        finally:
            self._deadline = math.inf
            self._on_move()
        self.last_move_seconds = seconds
        self._left += self._increment - seconds
        return move

    def inspect(self) -> None:
        """Stop a built-in bot's search once it is too late."""
        if time.perf_counter() > self._deadline:
            self._bot.stop()
