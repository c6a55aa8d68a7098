"""What is left to play: the schedule, less what the folder holds, up to where the run stops."""

import math
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tournaments.planning.plan import MAX_DEALS, MAX_GAMES_PER_DEAL, Plan
from tournaments.planning.schedule import Fixture, Schedule

if TYPE_CHECKING:
    from potion_ai.records.rows import Rows
    from tournaments.planning.sprt import Sprt
    from tournaments.stats.sprt import Outcome

_FEWEST_AT_ONCE, _MOST_AT_ONCE = 8, 64


class Agenda:
    """Hands out the missing games in the order of the schedule, and counts them back in."""

    def __init__(self, plan: Plan, schedule: Schedule, saved: "Rows") -> None:
        self._schedule = schedule
        self._end = plan.deals or MAX_DEALS
        self._ready: deque[Fixture] = deque()
        self._lanes = {0: self._ready}  # by worker, where each plays tables that follow each other
        self.playing = 0
        self.has_begun = False
        self._untouched = 0  # deals at the end of `_ready` of which no game has been handed out
        self.games_in_time = math.inf  # that can surely be played before the run's deadline
        hosted = [number for number, bot in enumerate(plan.bots) if bot.is_foreign]
        self._hosted = {bot: place for place, bot in enumerate(hosted)}
        self._staying = plan.hosts_per_worker - 2 * (plan.rules.players - 1)
        self._goes_by_table = len(hosted) > plan.hosts_per_worker
        self._test = _Test(plan.sprt, len(schedule.slots)) if plan.sprt else None

        deals, slots = saved["deal"], saved["slot"]
        counts = (deals >= 0) & (deals < self._end) & np.isin(slots, schedule.slots)
        keys = (deals[counts].astype(np.int64) << 32) + slots[counts]
        self._saved, firsts = np.unique(keys, return_index=True)
        self._saved_winners = saved["winners"][counts][firsts]
        self.done = len(self._saved)
        self._next = 0 if self._test else self._whole_deals()

    @property
    def is_finished(self) -> bool:
        return not self.playing and not self._fill()

    @property
    def has_verdict(self) -> bool:
        return self._test is not None and self._test.is_decided

    @property
    def test_so_far(self) -> str:
        return str(self._test or "")

    def take(self, count: int, worker: int = 0) -> list[Fixture]:
        """Up to `count` games to play. Under an SPRT there may be more once others finish."""
        taken: list[Fixture] = []
        while len(taken) < count and self._fill():
            lane = self._lane_of(worker) if self._goes_by_table else self._ready
            taken += [lane.popleft() for _ in range(min(count - len(taken), len(lane)))]
            self._untouched, self.has_begun = 0, True
        self.playing += len(taken)
        return taken

    def finish(self, fixture: Fixture, winners: int) -> None:
        """Count a game that is safely in the folder. `winners` has a bit for each seat."""
        self.playing -= 1
        self.done += 1
        if self._test:
            self._test.add(fixture, winners)

    def stop_after_this_deal(self) -> None:
        if self._untouched:
            self._ready.clear()
        self._end = self._next = self._next - self._untouched
        self._untouched = 0

    def _fill(self) -> bool:
        while not self._ready and not any(self._lanes.values()):
            if self._next >= self._end or (self._test and self._next >= self._test.horizon):
                return False
            self._untouched = self._deals_at_once()
            deals = range(self._next, self._next + self._untouched)
            fixtures = [fixture for deal in deals for fixture in self._missing(deal)]
            self._ready += sorted(fixtures, key=self._table) if self._goes_by_table else fixtures
            self._next = deals.stop
        return True

    def _lane_of(self, worker: int) -> deque[Fixture]:
        """A worker that has run out takes over the far half of the longest lane."""
        lane = self._lanes.setdefault(worker, deque())
        if not lane:
            longest = max(self._lanes.values(), key=len)
            lane.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        return lane

    def _missing(self, deal: int) -> Iterator[Fixture]:
        saved = self._saved_of(deal)
        for fixture in self._schedule.deal(deal):
            if fixture.slot not in saved:
                yield fixture
            elif self._test:
                self._test.add(fixture, saved[fixture.slot])

    def _deals_at_once(self) -> int:
        """With more bots than a worker keeps loaded, a table plays several deals running."""
        if not self._goes_by_table:
            return 1
        fitting = min(self.games_in_time, MAX_GAMES_PER_DEAL) // len(self._schedule.slots)
        wanted = min(max(_FEWEST_AT_ONCE, self._next), _MOST_AT_ONCE)
        return max(1, min(wanted, int(fitting), self._end - self._next))

    def _table(self, fixture: Fixture) -> tuple[int, ...]:
        """An order in which a few bots stay loaded while the others pass by."""
        first, *others = sorted(self._hosted.get(bot, -1) for bot in fixture.seats)
        return first // self._staying, *others, first

    def _saved_of(self, deal: int) -> dict[int, int]:
        """The winners of the deal's games that the folder had at the start, by slot."""
        if not len(self._saved) or deal << 32 > self._saved[-1]:
            return {}
        span = slice(*np.searchsorted(self._saved, [deal << 32, (deal + 1) << 32]))
        slots = (self._saved[span] & 0xFFFFFFFF).tolist()
        return dict(zip(slots, self._saved_winners[span].tolist(), strict=True))

    def _whole_deals(self) -> int:
        """How many deals from the first on are complete."""
        size = len(self._schedule.slots)
        last_games = self._saved[size - 1 :: size] >> 32
        return int(np.count_nonzero(last_games == np.arange(len(last_games))))


class _Test:
    """An SPRT that sees whole deals in order, however the workers finish them."""

    def __init__(self, sprt: "Sprt", games_per_deal: int) -> None:
        from tournaments.stats.sprt import SprtTally

        self._sprt, self._tally = sprt, SprtTally(sprt)
        self._size = games_per_deal
        self._open: dict[int, list[Outcome]] = {}
        self._judged = 0
        self.is_decided = False

    def __str__(self) -> str:
        llr, (lower, upper) = self._tally.result().llr, self._sprt.bounds
        return f"LLR {llr:.2f} ({lower:.2f}, {upper:.2f}) {self._sprt.model}"

    @property
    def horizon(self) -> int:
        """The first deal that must wait.

        Workers need some deals ahead of the test. That lead follows from the deals judged alone,
        and is played out after the verdict, so any number of workers leaves the same games.
        """
        return self._judged + 8 + self._judged // 16

    def add(self, fixture: Fixture, winners: int) -> None:
        candidate = sum(1 << seat for seat, bot in enumerate(fixture.seats) if bot == 0)
        self._open.setdefault(fixture.deal, []).append((len(fixture.seats), candidate, winners))
        while not self.is_decided and len(self._open.get(self._judged, ())) == self._size:
            self.is_decided = self._tally.add_deal(self._open.pop(self._judged))
            self._judged += 1
