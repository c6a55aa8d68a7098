"""The games left to play: those of the schedule that the results folder lacks."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from potion_ai.records.rows import Rows
from tournaments.planning.plan import MAX_DEALS, MAX_GAMES_PER_DEAL, Plan
from tournaments.planning.schedule import Fixture, Schedule
from tournaments.planning.sprt import Sprt
from tournaments.stats.sprt import Outcome, SprtTally

_MIN_DEALS_AT_ONCE, _MAX_DEALS_AT_ONCE = 8, 64


class Agenda:
    """Hands out the missing games in the order of the schedule, and counts the finished ones."""

    def __init__(self, plan: Plan, schedule: Schedule, saved: Rows) -> None:
        self._schedule = schedule
        self._end_deal = plan.deals or MAX_DEALS
        self._ready: deque[Fixture] = deque()
        self._queues = {0: self._ready}  # by worker; used only when grouping by table
        self.playing = 0  # games that are handed out and not yet saved
        self.has_begun = False
        self._unstarted_deals = 0  # deals in `_ready` of which no game has been handed out
        self.games_in_time = math.inf  # games that can surely be played before the deadline
        external = [number for number, bot in enumerate(plan.bots) if bot.is_external]
        self._external = {bot: place for place, bot in enumerate(external)}
        self._resident_bots = plan.hosts_per_worker - 2 * (plan.rules.players - 1)
        # If a worker may not keep all external bots loaded, it plays one table's games in a row.
        self._groups_by_table = len(external) > plan.hosts_per_worker
        self._sprt = _RunningSprt(plan.sprt, len(schedule.slots)) if plan.sprt else None

        deals, slots = saved["deal"], saved["slot"]
        is_planned = (deals >= 0) & (deals < self._end_deal) & np.isin(slots, schedule.slots)
        keys = (deals[is_planned].astype(np.int64) << 32) + slots[is_planned]
        self._saved, firsts = np.unique(keys, return_index=True)
        self._saved_winners = saved["winners"][is_planned][firsts]
        self.done = len(self._saved)
        self._next_deal = 0 if self._sprt else self._complete_deals()

    @property
    def is_finished(self) -> bool:
        return not self.playing and not self._fill()

    @property
    def has_verdict(self) -> bool:
        return self._sprt is not None and self._sprt.is_decided

    @property
    def test_so_far(self) -> str:
        return str(self._sprt or "")

    def take(self, count: int, worker: int = 0) -> list[Fixture]:
        """Up to `count` games to play. Under an SPRT there may be more once others finish."""
        taken: list[Fixture] = []
        while len(taken) < count and self._fill():
            queue = self._queue_of(worker) if self._groups_by_table else self._ready
            taken += [queue.popleft() for _ in range(min(count - len(taken), len(queue)))]
            self._unstarted_deals, self.has_begun = 0, True
        self.playing += len(taken)
        return taken

    def finish(self, fixture: Fixture, winners: int) -> None:
        """Count a game that is safely in the folder. `winners` has a bit for each seat."""
        self.playing -= 1
        self.done += 1
        if self._sprt:
            self._sprt.add(fixture, winners)

    def stop_after_this_deal(self) -> None:
        if self._unstarted_deals:
            self._ready.clear()
        self._end_deal = self._next_deal = self._next_deal - self._unstarted_deals
        self._unstarted_deals = 0

    def _fill(self) -> bool:
        """Queue the next deals if no game is queued. Return False if there is none to play now."""
        while not self._ready and not any(self._queues.values()):
            if self._next_deal >= self._end_deal or (
                self._sprt and self._next_deal >= self._sprt.horizon
            ):
                return False
            self._unstarted_deals = self._deals_at_once()
            deals = range(self._next_deal, self._next_deal + self._unstarted_deals)
            fixtures = [fixture for deal in deals for fixture in self._missing(deal)]
            self._ready += (
                sorted(fixtures, key=self._table_order) if self._groups_by_table else fixtures
            )
            self._next_deal = deals.stop
        return True

    def _queue_of(self, worker: int) -> deque[Fixture]:
        """A worker's queue. An empty one takes over the second half of the longest queue."""
        queue = self._queues.setdefault(worker, deque())
        if not queue:
            longest = max(self._queues.values(), key=len)
            queue.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        return queue

    def _missing(self, deal: int) -> Iterator[Fixture]:
        saved = self._saved_of(deal)
        for fixture in self._schedule.deal(deal):
            if fixture.slot not in saved:
                yield fixture
            elif self._sprt:
                self._sprt.add(fixture, saved[fixture.slot])

    def _deals_at_once(self) -> int:
        """How many deals to queue. Grouping by table takes several, so bots are reloaded less."""
        if not self._groups_by_table:
            return 1
        fitting = min(self.games_in_time, MAX_GAMES_PER_DEAL) // len(self._schedule.slots)
        wanted = min(max(_MIN_DEALS_AT_ONCE, self._next_deal), _MAX_DEALS_AT_ONCE)
        return max(1, min(wanted, int(fitting), self._end_deal - self._next_deal))

    def _table_order(self, fixture: Fixture) -> tuple[int, ...]:
        """A sort key that keeps a few bots loaded while they meet each of the others in turn."""
        first, *others = sorted(self._external.get(bot, -1) for bot in fixture.seats)
        return first // self._resident_bots, *others, first

    def _saved_of(self, deal: int) -> dict[int, int]:
        """The winners of the deal's games that the folder had at the start, by slot."""
        if not len(self._saved) or deal << 32 > self._saved[-1]:
            return {}
        span = slice(*np.searchsorted(self._saved, [deal << 32, (deal + 1) << 32]))
        slots = (self._saved[span] & 0xFFFFFFFF).tolist()
        return dict(zip(slots, self._saved_winners[span].tolist(), strict=True))

    def _complete_deals(self) -> int:
        """How many deals from the first on are complete."""
        size = len(self._schedule.slots)
        last_games = self._saved[size - 1 :: size] >> 32
        return int(np.count_nonzero(last_games == np.arange(len(last_games))))


class _RunningSprt:
    """An SPRT that is fed complete deals in order, in whatever order the games finish."""

    def __init__(self, sprt: Sprt, games_per_deal: int) -> None:
        self._sprt, self._tally = sprt, SprtTally(sprt)
        self._size = games_per_deal
        self._open: dict[int, list[Outcome]] = {}
        self._tallied = 0
        self.is_decided = False

    def __str__(self) -> str:
        llr, (lower, upper) = self._tally.result().llr, self._sprt.bounds
        return f"LLR {llr:.2f} ({lower:.2f}, {upper:.2f}) {self._sprt.model}"

    @property
    def horizon(self) -> int:
        """The first deal that may not be handed out yet.

        Workers run some deals ahead of the test. This lead depends only on the deals tallied, and
        is played out after the verdict, so any number of workers gives the same games.
        """
        return self._tallied + 8 + self._tallied // 16

    def add(self, fixture: Fixture, winners: int) -> None:
        candidate = sum(1 << seat for seat, bot in enumerate(fixture.seats) if bot == 0)
        self._open.setdefault(fixture.deal, []).append((len(fixture.seats), candidate, winners))
        while not self.is_decided and len(self._open.get(self._tallied, ())) == self._size:
            self.is_decided = self._tally.add_deal(self._open.pop(self._tallied))
            self._tallied += 1
