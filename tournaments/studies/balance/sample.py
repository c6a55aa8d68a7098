"""The games behind a balance study: a row of counts for each deal, cached for the next look."""

import functools
import itertools
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bots.plugins.sources import BuiltIn
from potion_ai.cache import Cache, Key
from potion_ai.records.rows import MAX_SEATS
from potion_ai.rules import Rules
from potion_ai.seeding import derive_seed
from potion_ai.stored_rules import stored_rules
from tournaments.studies.self_play import built_in, play_all, shares_at

if TYPE_CHECKING:
    from potion_ai import Position

ENDINGS = ("potions", "deck", "tracks")  # the last potion, or what brought on the final round

DEAL = np.dtype(
    [
        ("shares", "<f8", MAX_SEATS),
        ("scores", "<i2", MAX_SEATS),
        ("turns", "<u2"),
        ("explosions", "<u2"),
        ("ending", "u1"),
        ("last_mover", "u1"),
        ("hands", "<u8", MAX_SEATS),  # as dealt; bit 0 is card 1
        ("seen", "<u8"),  # the cards that were ever in a hand or the market
        ("brewed", "<u8", MAX_SEATS),
        ("over_greedy", "<f8"),  # the bot's share of a game in which greedy has the other seats
        ("over_random", "<f8"),  # likewise, greedy's share against random
    ]
)
Deals = NDArray[np.void]

_SAMPLES = Cache("balance", max_entries=200)
_BATCH = 10  # deals in one job
_SAVE_EVERY = 10.0  # seconds


@dataclass(frozen=True)
class Sample:
    """An endless row of deals. The same rules, bot and seed always give the same ones."""

    rules: Rules
    bot: BuiltIn
    seed: int

    @property
    def _key(self) -> Key:
        bot = self.bot.settings, self.bot.version
        return DEAL.descr, self.seed, *bot, stored_rules(self.rules), self.rules.deck

    def cached(self) -> Deals:
        """The deals played so far."""
        return np.frombuffer(_SAMPLES.load(self._key) or b"", DEAL)

    def first(
        self, count: int, jobs: int | None, progress: Callable[[int], None] = lambda done: None
    ) -> Deals:
        """The first `count` deals. Those that the cache lacks go into it, even after a Ctrl-C."""
        parts = [self.cached()]
        if (have := len(parts[0])) >= count:
            return parts[0][:count]
        from bots.processes.pool import map_jobs

        batches = [range(at, min(at + _BATCH, count)) for at in range(have, count, _BATCH)]
        play = functools.partial(_play_deals, self)
        played = map_jobs(
            play, batches, jobs, lambda done, _: progress(min(have + done * _BATCH, count))
        )
        saved = time.monotonic()
        try:
            for part in played:
                parts.append(part)
                if time.monotonic() - saved > _SAVE_EVERY:
                    parts, saved = [self._store(parts)], time.monotonic()
        finally:
            played.close()
            deals = self._store(parts)
        return deals

    def _store(self, parts: list[Deals]) -> Deals:
        deals = np.concatenate(parts)
        _SAMPLES.store(self._key, deals.tobytes())
        return deals


def count_game(positions: list["Position"]) -> np.void:
    """The row of a finished game, from all its positions."""
    row: np.void = np.zeros(1, DEAL)[0]
    start, end, seats = positions[0], positions[-1], slice(positions[0].rules.players)
    final = next((position for position in positions if position.phase == "final"), None)
    row["shares"][seats], row["scores"][seats] = shares_at(end), end.scores()
    row["turns"] = len(list(itertools.groupby(position.mover for position in positions)))
    row["explosions"] = sum(seat.markers for seat in end.seats)
    row["ending"] = ENDINGS.index("potions" if not final else "tracks" if final.deck else "deck")
    row["last_mover"] = end.mover
    row["hands"][seats] = [_bits(seat.hand) for seat in start.seats]
    row["brewed"][seats] = [_bits(seat.brewed) for seat in end.seats]
    row["seen"] = _bits(set(range(1, len(end.rules.deck) + 1)) - set(end.deck))
    return row


def _play_deals(sample: Sample, numbers: range) -> Deals:
    from potion_ai import Game

    rules, greedy, random = sample.rules, built_in("greedy"), built_in("random")
    rows = np.zeros(len(numbers), DEAL)
    games = []
    for number in numbers:
        game, seats = Game(rules, derive_seed(sample.seed, "balance", number)), range(rules.players)
        for one, others in ((sample.bot, sample.bot), (sample.bot, greedy), (greedy, random)):
            games.append((game, [one if seat == number % len(seats) else others for seat in seats]))
    outcomes = play_all(games)
    for place, number in enumerate(numbers):
        rows[place] = count_game(next(outcomes).positions())
        for key in ("over_greedy", "over_random"):
            rows[key][place] = next(outcomes).shares[number % rules.players]
    return rows


def _bits(cards: Iterable[int]) -> int:
    return sum(1 << card - 1 for card in cards)
