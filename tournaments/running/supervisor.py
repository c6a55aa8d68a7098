"""Keeps workers supplied with games, replaces those that die, and decides who is to blame."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bots.plugins import faults
from bots.plugins.faults import BotError, ChangedError
from bots.plugins.sources import file_digest
from bots.processes.beacon import BUILDING, NOBODY
from bots.processes.group import WakingClock
from bots.processes.worker import WorkerError, allow_files_for, wait_for
from potion_ai.errors import InputError, quote
from potion_ai.moves import move_of
from potion_ai.records import Forfeit
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import TRIAL, Fixture
from tournaments.running.failure import Failure
from tournaments.running.match import Match, Played
from tournaments.running.station import Station

DEATHS_ON_ONE_MOVE = 3
DEATHS_IN_ONE_GAME = 20

_TICK = 0.05
_GATHER = 0.025  # seconds for which quick games pile up, so that the parent wakes and writes seldom
_BATCH_SECONDS = 0.15
_MAX_BATCH = 512
_MAX_OWN_CRASHES = 5

Take = Callable[[int], list[Fixture]]
Prepare = Callable[[], object]  # does the one-time compile

log = logging.getLogger("potion.supervisor")
log.addHandler(logging.NullHandler())  # without a run's log, nothing goes to standard error


class Supervisor:
    """Plays fixtures on this machine. Call `load_bots` once, and then `step` again and again."""

    def __init__(self, plan: Plan, jobs: int, prepare: Prepare | None = None) -> None:
        self._plan, self._prepare = plan, prepare
        self._match: Match | None = None
        self._versions: dict[int, str] = {}
        self._files: dict[int, dict[Path, bytes]] = {}  # of each user's bot, as it was tried
        self._waiting: deque[Fixture] = deque()  # taken back from a worker that ended
        self._played: list[Played] = []
        self._setbacks: dict[Fixture, Counter[tuple[int, int]]] = {}  # by seat and move
        self._own_crashes = 0
        self._clock = WakingClock()
        self._pace = Pace()
        allow_files_for(jobs)
        self._stations = [Station(plan) for _ in range(jobs)]

    def load_bots(self) -> list[str]:
        """Each bot's version. A user's bot is tried in a worker, and refused if it fails there."""
        for number, bot in enumerate(self._plan.bots):
            if bot.is_foreign:
                self._waiting.append(Fixture(TRIAL, number, (number,), 0))
            else:
                self._versions[number] = bot.source.load().version
        while len(self._versions) < len(self._plan.bots) or not any(
            station.is_ready for station in self._stations
        ):
            self.step(lambda count: [])
        versions = [version for _, version in sorted(self._versions.items())]
        self._match = Match(self._plan, versions)
        for station in self._stations:
            station.worker.channel.send(("versions", versions))
        return versions

    def step(self, take: Take) -> list[Played]:
        """Hand out games from `take`, wait a moment, and return the games that have ended."""
        self._clock.read()  # time spent outside of `step` is no pause in the games handed out now
        for station in self._stations:
            self._supply(station, take)
        if self._pace.batch > 8 and not any(station.has_printed for station in self._stations):
            time.sleep(_GATHER)
        wait_for((station.worker for station in self._stations), _TICK)
        now = self._clock.read()
        for number, station in enumerate(self._stations):
            if not self._attend(station, now):
                self._stations[number] = self._replace(station)
        played, self._played = self._played, []
        self._pace.count(len(played) / len(self._stations), now)
        return played

    def close(self) -> list[Played]:
        """End every worker. Return the games that they had finished but not yet handed in."""
        for station in self._stations:
            station.worker.kill()
        for station in self._stations:
            for kind, content in station.listen():
                if kind == "played":
                    self._hear(station, kind, content)
                elif kind != "log":
                    break
            station.worker.close()
        self._stations.clear()
        played, self._played = self._played, []
        return played

    def _supply(self, station: Station, take: Take) -> None:
        held, batch = len(station.fixtures), self._pace.batch
        if station.is_ready and held <= batch // 2:
            again = [self._waiting.popleft() for _ in range(min(batch - held, len(self._waiting)))]
            if fixtures := again + take(batch - held - len(again)):
                station.assign(fixtures)

    def _attend(self, station: Station, now: float) -> bool:
        """Deal with all that a worker has done. Say whether it lives on."""
        status = station.worker.poll()
        if self._hear_all(station):
            return False
        failure = station.inspect(now) if status is None else station.autopsy(status)
        if failure is None:
            return True
        self._hear_all(station)
        turn = failure.turn
        if turn.seat != NOBODY and station.fixtures and station.fixtures[0][:2] == turn[:2]:
            self._judge(station, failure)
        elif status is not None:
            self._note_death(station, failure.fault)
        return False

    def _hear_all(self, station: Station) -> bool:
        """Take a worker's messages; say whether it has retired."""
        return any([self._hear(station, *message) for message in station.listen()])  # noqa: C419

    def _hear(self, station: Station, kind: str, content: Any) -> bool:
        if kind == "played":
            self._finish(Played(station.complete(), *content))
        elif kind == "failed":
            self._judge(station, content)
        elif kind == "log":
            logging.getLogger(content["name"]).handle(logging.makeLogRecord(content))
        elif kind == "loaded":
            bot = station.complete().slot
            self._versions[bot], files = content
            self._files[bot] = {path: file_digest(path) for path in files}
        elif kind == "ready":
            if not content:
                from bots.kernels import prepare

                (self._prepare or prepare)()
            station.is_ready = True
        elif kind == "changed":
            raise self._changed(*content)
        return kind == "retired"

    def _judge(self, station: Station, failure: Failure) -> None:
        """A game has broken off on a bot's move: play it again, or forfeit it."""
        fault = faults.with_output(failure.fault, station.last_output(failure.turn))
        fixture, seat = station.complete(), failure.turn.seat
        name = self._plan.bots[fixture.seats[seat]].name
        if self._deserves_replay(fixture, failure):
            log.warning("deal %d is played again; %s: %s", fixture.deal, name, failure.fault)
            self._waiting.appendleft(fixture)
            return
        if fixture.deal == TRIAL:
            raise InputError(f"the bot {quote(name, 200)} cannot be loaded: {fault}")
        if failure.turn.moves == BUILDING:  # a file that is being edited must not lose games
            for path, digest in self._files.get(fixture.seats[seat], {}).items():
                if file_digest(path) != digest:
                    raise self._changed(fixture.seats[seat], f"{path} is not as it was")
        assert self._match is not None
        game = self._match.deal(fixture)
        for code, _ in failure.moves:
            game.play(move_of(code))
        reason = "clock" if fault.reason == "timeout" and self._flag_fell(failure) else fault.reason
        times = [seconds for _, seconds in failure.moves]
        log.warning("%s forfeits a game of deal %d (%s): %s", name, fixture.deal, reason, fault)
        self._finish(self._match.record(fixture, game, times, Forfeit(seat, reason, fault.detail)))

    def _deserves_replay(self, fixture: Fixture, failure: Failure) -> bool:
        """Whether the cause may lie outside the bot, and has not come too often to believe that."""
        reason, (_, _, seat, moves) = failure.fault.reason, failure.turn
        is_foreign = self._plan.bots[fixture.seats[seat]].is_foreign
        if reason == "killed":
            # Kills that fall at random meet a bot that is loading more often than any one move.
            on_one_move = (
                DEATHS_ON_ONE_MOVE if is_foreign and moves != BUILDING else DEATHS_IN_ONE_GAME
            )
        elif reason == "timeout" and self._clock.woke_at > failure.started:
            on_one_move = DEATHS_ON_ONE_MOVE
        elif reason in ("crash", "exit") and not is_foreign:
            on_one_move = DEATHS_ON_ONE_MOVE  # most likely a thread that another bot left running
        else:
            return False
        setbacks = self._setbacks.setdefault(fixture, Counter())
        setbacks[seat, moves] += 1
        in_this_game = sum(count for key, count in setbacks.items() if key[0] == seat)
        return setbacks[seat, moves] < on_one_move and in_this_game < DEATHS_IN_ONE_GAME

    def _changed(self, bot: int, how: str) -> ChangedError:
        return ChangedError(
            f"the bot {quote(self._plan.bots[bot].name, 200)} has changed during the run ({how}). "
            "Put it back as it was, and the same command resumes"
        )

    def _flag_fell(self, failure: Failure) -> bool:
        """Whether it was the game's clock that ran out, and not the time for one move."""
        return bool(self._plan.clock) and failure.allowed < (self._plan.move_timeout or 1e18)

    def _finish(self, played: Played) -> None:
        self._played.append(played)
        self._own_crashes = 0
        if self._setbacks:
            self._setbacks.pop(played.fixture, None)

    def _note_death(self, station: Station, fault: BotError) -> None:
        fault = faults.with_output(fault, station.own_output)
        log.warning("worker %d ended between moves: %s", station.worker.process.pid, fault)
        self._own_crashes += fault.reason != "killed"
        if self._own_crashes >= _MAX_OWN_CRASHES:
            raise WorkerError(f"the workers keep failing; the last one: {fault}")

    def _replace(self, station: Station) -> Station:
        fresh = Station(self._plan)
        station.worker.close()
        self._waiting += station.fixtures
        if self._match:
            fresh.worker.channel.send(("versions", self._match.versions))
        return fresh


class Pace:
    """How many games a worker should hold: enough never to wait, too few to end a run late."""

    def __init__(self) -> None:
        self.batch = 1
        self._games = self._since = 0.0

    def count(self, games_per_worker: float, now: float) -> None:
        self._games += games_per_worker
        if self._games >= 2 * self.batch or now - self._since >= _BATCH_SECONDS:
            fitting = int(self._games * _BATCH_SECONDS / max(now - self._since, 1e-6))
            self.batch = max(1, min(fitting, 4 * self.batch, _MAX_BATCH))
            self._games, self._since = 0.0, now
