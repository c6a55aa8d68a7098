"""Playing the games of a balance study. Each deal becomes a row of counts, which is cached."""

import functools
import itertools
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.analysis.method import analyzer_version
from bots.play.lineup import FinishedGame
from bots.processes import pool
from bots.specs.parsing import parse_spec
from bots.specs.sources import Source
from potion_ai import Game
from potion_ai.internal import layout_of
from potion_ai.records.rows import MAX_SEATS
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.stored_rules import stored_rules
from potion_ai.support.cache import Cache, Key
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import derive_seed
from tournaments.running.self_play import play_any, version_of
from tournaments.stats.intervals import Floats
from tournaments.stats.luck import without_luck

# What ended a game: the last potion, or what ran out and began the final round.
ENDINGS = ("potions", "deck", "tracks")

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
        ("luck", "<f8", MAX_SEATS),  # zero on average; all zero if an external bot plays
    ]
)
Deals = NDArray[np.void]

_SAMPLES = Cache("balance", max_entries=2000)
_MOST_IN_BATCH = 200  # deals in one job
_BATCHES = 25  # for a sample, so that progress shows and all cores have work
_SAVE_EVERY = 10.0  # seconds


class Entrant(NamedTuple):
    source: Source
    version: str

    @classmethod
    def of(cls, spec: str) -> "Entrant":
        source = parse_spec(spec).source
        return cls(source, version_of(source))


@dataclass(frozen=True)
class Sample:
    """An endless sequence of deals. The same rules, bots and seed always give the same deals.

    If a `rival` fills the other seats, `bot` moves on by one seat from deal to deal.
    """

    rules: Rules
    bot: Entrant
    seed: int
    rival: Entrant | None = None

    @functools.cached_property
    def _key(self) -> Key:
        bots = [(bot.source.settings, bot.version) for bot in (self.bot, self.rival) if bot]
        network = analyzer_version()  # its network measures the luck
        return DEAL.descr, self.seed, bots, network, stored_rules(self.rules), self.rules.deck

    def cached(self) -> Deals:
        """Return the deals played so far."""
        return np.frombuffer(_SAMPLES.load(self._key) or b"", DEAL)


def first_deals(
    wanted: Sequence[tuple[Sample, int]],
    jobs: int | None,
    progress: Progress = no_progress,
    prepare: Callable[[], object] = lambda: None,
) -> list[Deals]:
    """Return the wanted number of deals of each sample. New deals are cached, even on Ctrl-C."""
    found = [[sample.cached()] for sample, _ in wanted]
    batches = [
        (place, range(at, min(at + size, count)))
        for place, (_, count) in enumerate(wanted)
        for size in [max(10, min(count // _BATCHES, _MOST_IN_BATCH))]
        for at in range(len(found[place][0]), count, size)
    ]

    def store() -> None:
        for (sample, _), parts in zip(wanted, found, strict=True):
            if len(parts) > 1:
                parts[:] = [np.concatenate(parts)]
                _SAMPLES.store(sample._key, parts[0].tobytes())

    if batches:
        prepare()
        done = [0, *itertools.accumulate(len(numbers) for _, numbers in batches)]
        play = functools.partial(_play_deals, [sample for sample, _ in wanted])
        played = pool.map_jobs(
            play, batches, jobs, lambda count, _: progress(done[count], done[-1])
        )
        saved = time.monotonic()
        try:
            for (place, _), part in zip(batches, played, strict=True):
                found[place].append(part)
                if time.monotonic() - saved > _SAVE_EVERY:
                    store()
                    saved = time.monotonic()
        finally:
            played.close()
            store()
    return [parts[0][:count] for parts, (_, count) in zip(found, wanted, strict=True)]


def skill_shares(deals: Deals) -> Floats:
    """Return each seat's share of each win minus its luck: the same mean, with less variance."""
    return without_luck(deals["shares"], deals["luck"])


def shares_among_rivals(deals: Deals, players: int) -> Floats:
    """Return the luck-adjusted shares of `bot` in a sample that has a rival."""
    rows = np.arange(len(deals))
    return without_luck(deals["shares"][rows, rows % players], deals["luck"][rows, rows % players])


def count_game(game: FinishedGame) -> np.void:
    """Turn a finished game into a row of counts."""
    row: np.void = np.zeros(1, DEAL)[0]
    end, seats = layout_of(game.end), slice(len(game.scores))
    row["shares"][seats], row["scores"][seats] = game.shares, game.scores
    row["luck"][seats] = game.luck
    *earlier, last = game.moves.split()
    ends = [place for place, move in enumerate(earlier, 1) if move.startswith("end")]
    row["turns"] = len(ends) + 1
    row["explosions"] = sum(seat.markers for seat in end.seats)
    row["last_mover"] = end.mover
    row["hands"][seats] = [_bits(seat.hand) for seat in game.start.seats]
    row["brewed"][seats] = [_bits(seat.brewed) for seat in end.seats]
    row["seen"] = seen = _bits(end.market) | sum(_bits(s.hand + s.brewed) for s in end.seats)
    # Only a turn of the final round opens without a take.
    is_final = [*earlier, last][max(ends, default=0)].startswith(("brew", "end"))
    has_cards = seen.bit_count() < len(game.start.rules.deck)
    row["ending"] = ENDINGS.index("potions" if not is_final else "tracks" if has_cards else "deck")
    return row


def _play_deals(samples: Sequence[Sample], batch: tuple[int, range]) -> Deals:
    sample, numbers = samples[batch[0]], batch[1]
    players, one, other = sample.rules.players, sample.bot, sample.rival or sample.bot
    games = [
        (
            Game(sample.rules, derive_seed(sample.seed, "balance", number)),
            [(one if seat == number % players else other).source for seat in range(players)],
        )
        for number in numbers
    ]
    return np.array(list(map(count_game, play_any(games))), DEAL)


def _bits(cards: Iterable[int]) -> int:
    return sum(1 << card - 1 for card in cards)
