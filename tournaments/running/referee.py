"""Inside a worker: seats the bots, runs their clocks and plays the games that it is sent."""

import logging
import math
import random
import time

import numpy as np
import psutil

from bots import kernels
from bots.plugins import faults
from bots.plugins.faults import ChangedError
from bots.plugins.program import START_SECONDS, ProgramBot
from bots.plugins.sources import Loaded
from bots.processes.beacon import ALLOWED, BUILDING, DEAL, LOG, MOVES, NOBODY, SEAT, SLOT
from bots.processes.child import Link
from potion_ai.game import Game
from potion_ai.moves import Move
from potion_ai.players import Bot
from potion_ai.position import Position
from tournaments.planning.plan import DEFAULT_MOVE_TIMEOUT, Plan
from tournaments.planning.schedule import TRIAL, Fixture
from tournaments.running.failure import Failure
from tournaments.running.match import Match, Played

log = logging.getLogger("potion.worker")


def serve(link: Link) -> None:
    """Take a plan, then its bots' versions and batches of fixtures, and report on each fixture."""
    referee = Referee(link, link.receive())
    link.send(("ready", kernels.is_prepared()))
    log.info("ready")
    link.imports_are_done()
    while True:
        kind, content = link.receive()
        if kind == "versions":
            referee.match = Match(referee.plan, content)
            continue
        for fixture in map(Fixture._make, content):
            link.send(referee.run(fixture))
            if referee.is_bloated:
                link.send(("retired", None))
                return


class Referee:
    def __init__(self, link: Link, plan: Plan) -> None:
        self.plan = plan
        self.match: Match | None = None
        self.is_bloated = False  # bots have kept so much memory that a fresh process should follow
        self._link, self._cells = link, link.beacon.cells
        self._is_foreign = [bot.is_foreign for bot in plan.bots]
        self._timeouts = [
            plan.move_timeout or (DEFAULT_MOVE_TIMEOUT if foreign and not plan.clock else math.inf)
            for foreign in self._is_foreign
        ]
        self._loaded: dict[tuple[int, int], Loaded] = {}
        self._kept = 0  # bytes by which bots have grown over all games
        self._is_warm = not any(self._is_foreign) and not (plan.clock or plan.move_timeout)

    def run(self, fixture: Fixture) -> tuple[str, object]:
        """Play a game, or try whether a bot loads. Return the message that tells the parent."""
        self._warm_up()
        cells, started = self._cells, time.monotonic()
        cells[MOVES] = BUILDING
        cells[DEAL], cells[SLOT] = fixture.deal, fixture.slot
        try:
            if fixture.deal == TRIAL:
                self._build(fixture, 0, seed=0)
                loaded = self._load(fixture, 0)
                return "loaded", (loaded.version, loaded.files)
            _, winners, record = self._play(fixture)
            return "played", (winners, record)
        except ChangedError as error:
            return "changed", (fixture.seats[int(cells[SEAT])], str(error))
        except BaseException as error:
            if cells[SEAT] == NOBODY:
                raise
            fault, turn = faults.fault_of(error), self._link.beacon.turn
            self.is_bloated |= fault.reason == "memory"
            self._link.wait_until_read()
            return "failed", Failure.at(self._link.beacon, turn, fault, started)
        finally:
            cells[SEAT] = NOBODY

    def _play(self, fixture: Fixture) -> Played:
        match, cells, clock, now = self.match, self._cells, self.plan.clock, time.perf_counter
        assert match is not None
        game = match.deal(fixture)
        seats = range(len(fixture.seats))
        seeds = [match.seed_for(fixture, seat) for seat in seats]
        bots = [self._build(fixture, seat, seeds[seat]) for seat in seats]
        timeouts = [self._timeouts[bot] for bot in fixture.seats]
        left = [clock.seconds if clock else math.inf for _ in seats]
        increment = clock.increment if clock else 0.0
        times: list[float] = []
        position, place = game.position, LOG
        cells[MOVES] = 0
        while not position.is_over:
            cells[SEAT] = seat = position.mover
            cells[ALLOWED] = allowed = left[seat] if left[seat] < timeouts[seat] else timeouts[seat]
            bot = bots[seat]
            if type(bot) is _Guest:
                move, seconds = bot.move(position, allowed, left[seat], increment)
            else:
                start = now()
                move = bot.choose(position)  # type: ignore[union-attr,assignment]
                seconds = now() - start
            if seconds > allowed:
                raise faults.too_slow(allowed)
            left[seat] += increment - seconds
            game.play(move)
            cells[place], cells[place + 1] = move._code, seconds
            place += 2
            times.append(seconds)
            cells[MOVES] = len(times)
            position = game.position
        cells[SEAT] = NOBODY
        return match.record(fixture, game, times)

    def _build(self, fixture: Fixture, seat: int, seed: int) -> "Bot | _Guest":
        is_foreign = self._is_foreign[fixture.seats[seat]]
        allowed = max(START_SECONDS, self.plan.move_timeout or 0) if is_foreign else math.inf
        self._cells[SEAT], self._cells[ALLOWED] = seat, allowed
        if not is_foreign:
            return self._load(fixture, seat).build(seed)
        _seed_globals(0)
        loaded = self._load(fixture, seat)
        _seed_globals(seed)
        return _Guest(self, self._link, loaded, seed)

    def _load(self, fixture: Fixture, seat: int) -> Loaded:
        """A bot that has two seats is loaded twice, so that each seat has its own program."""
        bot = fixture.seats[seat]
        key = bot, fixture.seats[:seat].count(bot)
        if key not in self._loaded:
            loaded = self.plan.bots[bot].source.load()
            if self.match and loaded.version != (expected := self.match.versions[bot]):
                raise ChangedError(f"its version was {expected} and is now {loaded.version}")
            log.info("loaded %s, version %s", self.plan.bots[bot].name, loaded.version)
            self._loaded[key] = loaded
        return self._loaded[key]

    def count_growth(self, size: int) -> None:
        self._kept += size
        self.is_bloated = self._kept > self.plan.memory_limit << 20

    def _warm_up(self) -> None:
        """Load the engine's calls before any bot's clock runs."""
        if not self._is_warm:
            self._is_warm = True
            position = Game(self.plan.rules, 0).position
            move = position.with_draw(position.legal_moves()[0], random.Random(0))
            position.explosions(move), position.draws_due(), position.scores(), position.missing(1)


class _Guest:
    """Somebody else's bot in one game. Its answers are checked and its memory is weighed."""

    def __init__(self, referee: Referee, link: Link, loaded: Loaded, seed: int) -> None:
        self._referee, self._link = referee, link
        self._process = psutil.Process()
        self._grown = 0
        before = self._weigh()
        self._bot = loaded.build(seed)
        if isinstance(self._bot, ProgramBot):
            self._process = psutil.Process(self._bot.pid)
            before = self._weigh()
        self._settle(before)

    def move(
        self, position: Position, allowed: float, left: float, increment: float
    ) -> tuple[Move, float]:
        """The bot's legal move, and the seconds that it took."""
        before, start = self._weigh(), time.perf_counter()
        if hasattr(self._bot, "set_clock"):
            self._bot.set_clock(allowed, None if math.isinf(left) else left, increment)
        reply = self._bot.choose(position)
        seconds = time.perf_counter() - start
        self._settle(before)
        if seconds > allowed:  # first: asking for a hung bot's stack may wake it, with any answer
            raise faults.too_slow(allowed)
        return faults.legal_move(reply, position), seconds

    def _settle(self, before: int) -> None:
        growth = self._weigh() - before
        self._grown += growth
        self._referee.count_growth(growth)
        if self._grown > self._referee.plan.memory_limit << 20:
            raise faults.too_large(self._referee.plan.memory_limit)
        self._link.wait_until_read()

    def _weigh(self) -> int:
        try:
            return self._process.memory_info().rss
        except psutil.Error:
            return 0


def _seed_globals(seed: int) -> None:
    """Make a bot that uses `random` or `numpy.random` play the same games in any worker."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
