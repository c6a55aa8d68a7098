"""Inside a worker: holds the game, asks the bots, and rules on their faults.

Only the product's own code runs here. So an exception is no bot's fault, and stops the run.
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
from bots.external.identity import Identity
from bots.external.opened_files import Opened
from bots.play.by_move import play_moves
from bots.play.lineup import Lineup
from bots.players.searcher import Searcher
from bots.processes.child import Start, WorkerError
from bots.processes.system import native
from bots.processes.watchdog import watchdog
from bots.processes.worker import WorkerLink
from bots.specs.sources import BuiltIn
from potion_ai.errors import InputError
from potion_ai.game import Bot, Game
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.records import Forfeit
from potion_ai.records.entrants import Data
from potion_ai.records.record import Thought
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import TRIAL, Fixture
from tournaments.running.match import Encoded, Match
from tournaments.running.seats import Hosts, Timed

DEATHS_ON_ONE_MOVE = 3
DEATHS_IN_ONE_GAME = 20
MAX_THOUGHT_TEXT = 500  # characters of what a bot prints in a move, which its record keeps

# On Windows a bot that is late prints its stack while it runs on, which can crash it.
_OF_A_PAUSE = "timeout", "clock", "crash"
_SILENCE = Thought()
_LOADING = -1  # in place of the number of moves

log = logging.getLogger("potion.worker")
output_log = logging.getLogger("potion.output")


def serve(link: WorkerLink, kinds: Collection[str] | None) -> None:
    """Take a plan, then its match and batches of fixtures, and report on each fixture.

    `kinds` are those of the built-in bots, or None if some bot is a class, which may use any.
    """
    is_prepared = kernels.is_prepared(kinds)
    if is_prepared and kinds is None:
        warm_up()
    start = ForkServer() if kinds is None and native.CAN_FORK else None
    link.imports_are_done()
    gc.set_threshold(50_000)  # a batch makes many lists and no cycles
    link.send("ready", is_prepared)
    log.info("ready")
    referee = Referee(link.receive()[1], start)
    while True:
        kind, content = link.receive()
        if kind == "match":
            referee.begin(*content)
            continue
        try:
            fixtures = list(map(Fixture._make, content))
            for how, alike in itertools.groupby(fixtures, referee.way_to_play):
                if how == "trial":
                    for fixture in alike:
                        link.send("results", [referee.try_bot(fixture)])
                    continue
                for reports in referee.play(list(alike), is_compiled=how == "compiled"):
                    link.send("results", reports)
        except InputError as error:
            link.send("error", InputError(str(error)))
        except Exception as error:
            cause = str(error) if isinstance(error, OSError) else traceback.format_exc()
            link.send("error", WorkerError(cause))


class _Fault(Exception):
    def __init__(self, seat: int, moves: int, error: BotError) -> None:
        self.seat, self.moves, self.error = seat, moves, error


class _Setbacks:
    """Faults of one game whose cause may lie outside the bot."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, int]] = Counter()
        self._started = time.monotonic()

    def excuse(self, fault: _Fault) -> bool:
        """Whether this is one, and such have not come too often to believe that."""
        started, self._started = self._started, time.monotonic()
        if fault.error.reason == "killed":
            # Kills that fall at random meet a bot that is loading more often than any one move.
            on_one_move = DEATHS_IN_ONE_GAME if fault.moves == _LOADING else DEATHS_ON_ONE_MOVE
        elif fault.error.reason in _OF_A_PAUSE and watchdog.was_suspended_since(started):
            on_one_move = DEATHS_ON_ONE_MOVE
        else:
            return False
        self._counts[fault.seat, fault.moves] += 1
        in_all = sum(count for (seat, _), count in self._counts.items() if seat == fault.seat)
        return self._counts[fault.seat, fault.moves] < on_one_move and in_all < DEATHS_IN_ONE_GAME


class Referee:
    def __init__(self, plan: Plan, start: Start | None) -> None:
        self._plan = plan
        self._match: Match
        self._hosts = Hosts(plan, start)
        self._lineup: Lineup
        self._data_files: dict[int, DataFiles] = {}  # by bot
        self._reported: dict[int, Data] = {}
        self._said: dict[int, Thought] = {}  # in the game in play
        is_watched = plan.clock or plan.move_timeout or plan.thoughts
        self._compiled = {
            n for n, bot in enumerate(plan.bots) if not (bot.is_foreign or is_watched)
        }

    def begin(self, match: Match, identities: list[Identity]) -> None:
        self._match, self._hosts.identities = match, identities
        self._lineup = Lineup()
        if len(self._compiled) < len(self._plan.bots):
            warm_up()

    def way_to_play(self, fixture: Fixture) -> str:
        if fixture.deal == TRIAL:
            return "trial"
        return "compiled" if self._compiled.issuperset(fixture.seats) else "by move"

    def try_bot(self, fixture: Fixture) -> Identity | str:
        """Load somebody's bot, or say why that fails."""
        setbacks = _Setbacks()
        while True:
            host = self._seat_hosts(fixture)[0]
            try:
                self._new_game(fixture, 0, host, seed=0)
            except _Fault as fault:
                if not setbacks.excuse(fault):
                    return str(fault.error)
            else:
                assert host.identity is not None
                data = self._data_files[fixture.seats[0]].update(host.take_opened())
                return host.identity._replace(data=data)

    def play(self, fixtures: list[Fixture], *, is_compiled: bool) -> Iterator[Sequence[object]]:
        """Reports in the order of the fixtures, some at a time."""
        if not is_compiled:
            for fixture in fixtures:
                yield [(*self._play_by_move(fixture), self._news_of_data(fixture))]
            return
        self._hosts.seat(())
        due = iter(fixtures)
        for outcomes in self._lineup.play(self._match.setups(fixtures)):
            yield self._match.records(due, outcomes)

    def _play_by_move(self, fixture: Fixture) -> Encoded:
        self._lineup.make_room()
        setbacks = _Setbacks()
        while True:
            game, times = self._match.deal(fixture), list[float]()
            self._said = {}
            try:
                self._play_out(fixture, game, times)
                return self._match.record(fixture, game, times, self._said)
            except _Fault as fault:
                name, error = self._name(fixture, fault.seat), fault.error
                if setbacks.excuse(fault):
                    log.warning("deal %d is played again; %s: %s", fixture.deal, name, error)
                    continue
                log.warning(
                    "%s forfeits a game of deal %d (%s): %s",
                    name,
                    fixture.deal,
                    error.reason,
                    error,
                )
                forfeit = Forfeit(fault.seat, error.reason, error.detail)
                return self._match.record(fixture, game, times, self._said, forfeit)

    def _play_out(self, fixture: Fixture, game: Game, times: list[float]) -> None:
        hosts = self._seat_hosts(fixture)
        bots = [
            self._seat(fixture, seat, hosts.get(seat), times) for seat in range(len(fixture.seats))
        ]
        fault = None
        try:
            before = game.position
            for seconds in play_moves(game, bots):
                if self._plan.thoughts:
                    self._ask_why(fixture, before, game.moves[-1].bare, len(times))
                    before = game.position
                times.append(seconds)
        except BotError as error:
            fault = _Fault(game.position.mover, len(times), error)
        for seat, host in hosts.items():  # a fault off its turn came before any other
            if (ended := host.fault) and not (fault and fault.seat == seat):
                if fault or ended.reason not in ("exit", "killed"):  # once it is done, it may go
                    raise _Fault(seat, len(times), ended)
                log.info("%s ended after its last move: %s", self._name(fixture, seat), ended)
        if fault:
            raise fault

    def _seat_hosts(self, fixture: Fixture) -> dict[int, Host]:
        for bot in set(fixture.seats) - self._data_files.keys():
            if not isinstance(source := self._plan.bots[bot].source, BuiltIn):
                self._data_files[bot] = DataFiles(source)
        return self._hosts.seat(fixture.seats)

    def _news_of_data(self, fixture: Fixture) -> list[tuple[int, Data]]:
        """After a game, the data of each of its bots, unless the runner has heard the same."""
        opened: defaultdict[int, list[Opened]] = defaultdict(list)
        for seat, host in self._hosts.seat(fixture.seats).items():
            opened[fixture.seats[seat]] += host.take_opened()
        found = {bot: self._data_files[bot].update(files) for bot, files in opened.items()}
        news = [(bot, data) for bot, data in found.items() if data != self._reported.get(bot, {})]
        self._reported |= found
        return news

    def _seat(self, fixture: Fixture, seat: int, host: Host | None, times: list[float]) -> Bot:
        plan, seed = self._plan, self._match.seed_for(fixture, seat)
        if host:
            self._new_game(fixture, seat, host, seed)
            return Timed(host, plan, lambda: self._hear(fixture, seat, host, len(times)))
        source = plan.bots[fixture.seats[seat]].source
        assert isinstance(source, BuiltIn)
        bot = self._lineup.bot(source, seat)
        bot.adopt(plan.rules)  # before its clock runs
        bot.new_game(seed)
        return Timed(bot, plan, lambda: None) if plan.clock or plan.move_timeout else bot

    def _new_game(self, fixture: Fixture, seat: int, host: Host, seed: int) -> None:
        try:
            host.new_game(seed)
        except BotError as error:
            raise _Fault(seat, _LOADING, error) from None
        except ChangedError as error:
            raise faults.changed_error(self._name(fixture, seat), str(error)) from None
        finally:
            self._log_output(fixture, seat, host, 0)

    def _ask_why(self, fixture: Fixture, position: Position, move: Move, number: int) -> None:
        source = self._plan.bots[fixture.seats[position.mover]].source
        if isinstance(source, BuiltIn) and len(position.legal_moves()) > 1:
            bot = self._lineup.bot(source, position.mover)
            if isinstance(bot, Searcher):
                thought = bot.thought_of(position, move)
                self._said[number] = Thought(thought.value, thought.line)

    def _hear(self, fixture: Fixture, seat: int, host: Host, move: int) -> None:
        text = self._log_output(fixture, seat, host, move + 1)[:MAX_THOUGHT_TEXT]
        if (thought := Thought(*host.take_thought(), text)) != _SILENCE:
            self._said[move] = thought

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
