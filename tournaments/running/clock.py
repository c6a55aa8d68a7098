"""A bot's clock in a tournament game."""

import math
import time
from collections.abc import Callable

from bots.external import faults
from bots.external.faults import BotError
from bots.external.host import Host
from bots.players.compiled import CompiledBot
from bots.processes.watchdog import watchdog
from potion_ai.moves import Move
from potion_ai.position import Position
from tournaments.planning.plan import DEFAULT_MOVE_TIMEOUT, Plan


class TimedBot:
    """Holds a bot to the plan's time limits for one game. Calls `on_move` after every `choose`."""

    def __init__(self, bot: Host | CompiledBot, plan: Plan, on_move: Callable[[], object]) -> None:
        self._bot, self._on_move = bot, on_move
        self._host = bot if isinstance(bot, Host) else None
        default_timeout = DEFAULT_MOVE_TIMEOUT if self._host and not plan.clock else math.inf
        self._timeout = plan.move_timeout or default_timeout
        self._left = plan.clock.seconds if plan.clock else math.inf
        self._increment = plan.clock.increment if plan.clock else 0.0
        self._deadline = math.inf
        self.last_move_seconds = 0.0
        if self._host:
            self._host.plays_whole_turns = not plan.clock
        else:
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
                raise self._host.with_output(late) if self._host else late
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
        """Called by the watchdog: stop a built-in bot's search once its time is up."""
        if time.perf_counter() > self._deadline:
            self._bot.stop()
