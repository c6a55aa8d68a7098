"""Inside a worker: plays games, asks the bots for moves, and decides on their faults.

No bot's code runs in this process. So an exception here is not a bot's fault, and stops the run.
"""

import gc
import itertools
import logging
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from bots import kernels
from bots.external import faults
from bots.external.class_server import warm_up
from bots.external.data_files import DataFiles
from bots.external.faults import BotError, ChangedError
from bots.external.fork_server import ForkServer
from bots.external.host import Host
from bots.external.hosting import Hosts
from bots.external.identity import Identity
from bots.external.opened_files import Opened
from bots.play.lineup import FinishedGame, Lineup, Setup, play_moves
from bots.players.searcher import Searcher
from bots.processes.child import Start, WorkerError
from bots.processes.system import native
from bots.processes.watchdog import watchdog
from bots.processes.worker import WorkerLink
from bots.specs.sources import BuiltIn
from potion_ai.errors import IllegalMoveError, InputError
from potion_ai.game import Bot, Game
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.records import Forfeit
from potion_ai.records.entrants import Data
from potion_ai.records.record import Thought
from tournaments.planning.plan import DEFAULT_MOVE_TIMEOUT, Plan
from tournaments.planning.schedule import TRIAL, Fixture
from tournaments.running.clock import TimedBot
from tournaments.running.match import Encoded, Match

MAX_THOUGHT_TEXT = 500  # characters that a record keeps of what a bot prints in one move

# A bot forfeits once this many of its faults that look external fall on one move, or in one game.
_MAX_FAULTS_ON_ONE_MOVE = 3
_MAX_FAULTS_IN_ONE_GAME = 20
# A suspension of the machine can cause these faults. "crash" is among them because on Windows a
# late bot prints its stack while it keeps running, which can crash it.
_SUSPENSION_FAULTS = "timeout", "clock", "crash"
_NO_THOUGHT = Thought()
_LOADING = -1  # the move count of a fault that comes while the bot loads

log = logging.getLogger("potion.worker")
output_log = logging.getLogger("potion.output")


def serve(link: WorkerLink, kinds: Collection[str] | None) -> None:
    """A worker's main loop. It receives the plan, and then the match and batches of fixtures.

    `kinds` are the kinds of the built-in bots, or None if some bot is a class, which may use any.
    """
    is_compiled = kernels.is_prepared(kinds)
    if is_compiled and kinds is None:
        warm_up()
    # The server is forked before "ready" brings the plan, so that no bot can find the seed.
    start = ForkServer() if kinds is None and native.CAN_FORK else None
    link.imports_are_done()
    gc.set_threshold(50_000)  # a batch makes many lists and no cycles
    link.send("ready", is_compiled)
    log.info("ready")
    _, plan = link.receive()
    referee = Referee(plan, start)
    while True:
        kind, content = link.receive()
        if kind == "match":
            referee.begin(*content)
            continue
        try:
            for results in referee.play(list(map(Fixture._make, content))):
                link.send("results", results)
        except InputError as error:
            link.send("error", InputError(str(error)))
        except Exception as error:
            cause = str(error) if isinstance(error, OSError) else traceback.format_exc()
            link.send("error", WorkerError(cause))


class _SeatFault(Exception):
    """A bot's fault, with its seat and the number of moves played so far."""

    def __init__(self, seat: int, moves: int, error: BotError) -> None:
        self.seat, self.moves, self.error = seat, moves, error


class _Retries:
    """Counts the faults of one game that look external: kills, and suspensions of the machine."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, int]] = Counter()
        self._started = time.monotonic()

    def allow(self, fault: _SeatFault) -> bool:
        """True if the fault looks external and retries remain."""
        started, self._started = self._started, time.monotonic()
        limit = _MAX_FAULTS_ON_ONE_MOVE
        if fault.error.reason == "killed":
            if fault.moves == _LOADING:  # loading takes long, so random kills often hit it
                limit = _MAX_FAULTS_IN_ONE_GAME
        elif not (
            fault.error.reason in _SUSPENSION_FAULTS and watchdog.was_suspended_since(started)
        ):
            return False
        self._counts[fault.seat, fault.moves] += 1
        total = sum(count for (seat, _), count in self._counts.items() if seat == fault.seat)
        return self._counts[fault.seat, fault.moves] < limit and total < _MAX_FAULTS_IN_ONE_GAME


class Referee:
    def __init__(self, plan: Plan, start: Start | None) -> None:
        self._plan = plan
        self._match: Match
        self._lineup: Lineup
        sources = [bot.source for bot in plan.bots]
        timeout = plan.move_timeout or DEFAULT_MOVE_TIMEOUT
        self._hosts = Hosts(sources, timeout, plan.memory_limit, plan.hosts_per_worker, start)
        self._built_in = {n: bot for n, bot in enumerate(sources) if isinstance(bot, BuiltIn)}
        self._data_files: dict[int, DataFiles] = {}  # by bot
        self._reported_data: dict[int, Data] = {}  # by bot
        self._thoughts: dict[int, Thought] = {}  # of the current game, by move
        needs_python = plan.clock or plan.move_timeout or plan.thoughts
        self._compiled = set() if needs_python else set(self._built_in)  # can use the compiled loop

    def begin(self, match: Match, identities: list[Identity]) -> None:
        self._match, self._hosts.identities = match, identities
        self._lineup = Lineup()
        if len(self._compiled) < len(self._plan.bots):
            warm_up()

    def play(self, fixtures: list[Fixture]) -> Iterator[Sequence[object]]:
        """Yield lists of results, in the order of the fixtures."""
        for is_compiled, group in itertools.groupby(
            fixtures, lambda fixture: self._compiled.issuperset(fixture.seats)
        ):
            if is_compiled:
                yield from self._play_compiled(list(group))
                continue
            for fixture in group:
                if fixture.deal == TRIAL:
                    yield [self._try_loading(fixture)]
                else:
                    yield [(*self._play_by_move(fixture), self._changed_data(fixture))]

    def _try_loading(self, fixture: Fixture) -> Identity | str:
        """Load an external bot. Return its identity, or the reason why it cannot be loaded."""
        retries = _Retries()
        while True:
            host = self._seat_hosts(fixture)[0]
            try:
                self._new_game(fixture, 0, host, seed=0)
            except _SeatFault as fault:
                if not retries.allow(fault):
                    return str(fault.error)
            else:
                assert host.identity is not None
                data = self._data_files[fixture.seats[0]].update(host.take_opened())
                return host.identity._replace(data=data)

    def _play_compiled(self, fixtures: list[Fixture]) -> Iterator[list[Encoded]]:
        self._hosts.seat(())  # pauses the external bots
        remaining = iter(fixtures)
        for games in self._lineup.play(self._setups(fixtures)):
            yield [self._match.encode(next(remaining), game) for game in games]

    def _setups(self, fixtures: list[Fixture]) -> Iterator[Setup]:
        for _, of_one_deal in itertools.groupby(fixtures, lambda fixture: fixture.deal):
            game = None
            for fixture in of_one_deal:
                game = game or self._match.deal(fixture)
                seeds = [self._match.seed_for(fixture, seat) for seat in range(len(fixture.seats))]
                yield Setup(game, [self._built_in[bot] for bot in fixture.seats], seeds)

    def _play_by_move(self, fixture: Fixture) -> Encoded:
        self._lineup.make_room()
        retries = _Retries()
        while True:
            game, times, forfeit = self._match.deal(fixture), list[float](), None
            self._thoughts = {}
            try:
                self._play_once(fixture, game, times)
            except _SeatFault as fault:
                name, error = self._name(fixture, fault.seat), fault.error
                if retries.allow(fault):
                    log.warning("deal %d is played again; %s: %s", fixture.deal, name, error)
                    continue
                message = "%s forfeits a game of deal %d (%s): %s"
                log.warning(message, name, fixture.deal, error.reason, error)
                forfeit = Forfeit(fault.seat, error.reason, error.detail)
                self._thoughts.pop(len(times), None)  # the move that failed is not in the record
            return self._match.encode(
                fixture, FinishedGame.of(game, times), self._thoughts, forfeit
            )

    def _play_once(self, fixture: Fixture, game: Game, times: list[float]) -> None:
        """Play `game` to its end or to a `_SeatFault`, and append each move's time to `times`."""
        hosts = self._seat_hosts(fixture)
        bots = [
            self._start_bot(fixture, seat, hosts.get(seat), times)
            for seat in range(len(fixture.seats))
        ]
        fault = None
        try:
            before = game.position
            for seconds in play_moves(game, bots):
                if self._plan.thoughts:
                    self._note_search_thought(fixture, before, game.moves[-1].bare, len(times))
                    before = game.position
                times.append(seconds)
        except BotError as error:
            fault = _SeatFault(game.position.mover, len(times), error)
        except IllegalMoveError as error:
            if (mover := game.position.mover) not in hosts:
                raise
            illegal = faults.illegal_move(str(error), game.position)
            fault = _SeatFault(mover, len(times), hosts[mover].with_output(illegal))
        # If a bot failed while it was not its turn, that fault came first and decides the game.
        for seat, host in hosts.items():
            if (error_off_turn := host.fault) and not (fault and fault.seat == seat):
                if fault or error_off_turn.reason not in ("exit", "killed"):
                    raise _SeatFault(seat, len(times), error_off_turn)
                name = self._name(fixture, seat)
                log.info("%s ended after its last move: %s", name, error_off_turn)
        if fault:
            raise fault

    def _seat_hosts(self, fixture: Fixture) -> dict[int, Host]:
        for bot in set(fixture.seats) - self._data_files.keys():
            if not isinstance(source := self._plan.bots[bot].source, BuiltIn):
                self._data_files[bot] = DataFiles(source)
        return self._hosts.seat(fixture.seats)

    def _changed_data(self, fixture: Fixture) -> list[tuple[int, Data]]:
        """The data files' digests of each bot of a game, if they differ from the last report."""
        opened: defaultdict[int, list[Opened]] = defaultdict(list)
        for seat, host in self._hosts.seat(fixture.seats).items():
            opened[fixture.seats[seat]] += host.take_opened()
        found = {bot: self._data_files[bot].update(files) for bot, files in opened.items()}
        before, self._reported_data = self._reported_data, self._reported_data | found
        return [(bot, data) for bot, data in found.items() if data != before.get(bot, {})]

    def _start_bot(self, fixture: Fixture, seat: int, host: Host | None, times: list[float]) -> Bot:
        plan, seed = self._plan, self._match.seed_for(fixture, seat)
        if host:
            self._new_game(fixture, seat, host, seed)
            return TimedBot(host, plan, lambda: self._note_thought(fixture, seat, host, len(times)))
        bot = self._lineup.bot(self._built_in[fixture.seats[seat]], seat)
        bot.use_rules(plan.rules)  # before its clock runs
        bot.new_game(seed)
        return TimedBot(bot, plan, lambda: None) if plan.clock or plan.move_timeout else bot

    def _new_game(self, fixture: Fixture, seat: int, host: Host, seed: int) -> None:
        try:
            host.new_game(seed)
        except BotError as error:
            raise _SeatFault(seat, _LOADING, error) from None
        except ChangedError as error:
            raise faults.changed_error(self._name(fixture, seat), str(error)) from None
        finally:
            self._log_output(fixture, seat, host, 0)

    def _note_search_thought(
        self, fixture: Fixture, position: Position, move: Move, number: int
    ) -> None:
        """Record the value and line of a built-in search, unless its move was forced."""
        source = self._built_in.get(fixture.seats[position.mover])
        if source and len(position.legal_moves()) > 1:
            bot = self._lineup.bot(source, position.mover)
            if isinstance(bot, Searcher):
                thought = bot.report_choice(position, move)
                self._thoughts[number] = Thought(thought.value, thought.line)

    def _note_thought(self, fixture: Fixture, seat: int, host: Host, move: int) -> None:
        """Record the value, line and printed output of an external bot's move."""
        if not host.has_remarks:
            return
        text = self._log_output(fixture, seat, host, move + 1)[:MAX_THOUGHT_TEXT]
        if (thought := Thought(*host.take_thought(), text)) != _NO_THOUGHT:
            self._thoughts[move] = thought

    def _log_output(self, fixture: Fixture, seat: int, host: Host, move: int) -> str:
        text = ""
        if output := host.take_output():
            game = "" if fixture.deal == TRIAL else f", game {self._match.id_of(fixture)}"
            when = f"move {move}" if move else "loading"
            text = faults.shorten(output.decode(errors="replace").rstrip())
            output_log.info("%s%s, %s: %s", self._name(fixture, seat), game, when, text)
        return text

    def _name(self, fixture: Fixture, seat: int) -> str:
        return self._plan.bots[fixture.seats[seat]].name
