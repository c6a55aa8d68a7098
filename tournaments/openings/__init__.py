"""Making an opening suite in which no seat starts ahead, and the text of its file."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from bots.processes import pool
from bots.specs.parsing import built_in
from bots.specs.sources import BuiltIn
from potion_ai import Game, Position, Rules
from potion_ai.errors import InputError
from potion_ai.records.public import public_name
from potion_ai.support.files.outputs import Checksum
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import derive_seed
from tournaments.planning.defaults import OPENINGS_BOT, OPENINGS_GAMES
from tournaments.planning.suites import MAX_OPENINGS, format_openings
from tournaments.reports.formatting import with_margin
from tournaments.running.self_play import play_all
from tournaments.stats.intervals import Estimate, Floats, estimate_share

_HALVINGS = 3
_WITHOUT_CHECKSUM = re.compile(
    r"# potion openings 1\n# ([\d,]+) even openings .*\n# Wins by .*\n# From .*\n((?:[^#\n]+\n)+)"
)


@dataclass(frozen=True)
class Suite:
    """The chosen openings, and how balanced they were in games played after the choice."""

    openings: tuple[Position, ...]
    seats: tuple[Estimate, ...]  # each seat's share of wins from these openings
    seats_as_dealt: tuple[Estimate, ...]  # the same from all dealt openings, before the choice


def make_suite(
    rules: Rules,
    count: int,
    *,
    bot: str = OPENINGS_BOT,
    games: int = OPENINGS_GAMES,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Suite:
    """Deal eight times `count` openings and keep the most balanced, by successive halving.

    Each opening is played `games` times with different draws. The more balanced half is played
    twice as often in the next stage, so most games go to the openings that are hardest to rank.
    """
    if not 1 <= count <= MAX_OPENINGS:
        raise InputError(f"a suite has 1 to {MAX_OPENINGS:,} positions")
    spec = built_in(bot)
    dealt = range(count << _HALVINGS)
    starts = [Game(rules, derive_seed(seed, "opening", number)).start for number in dealt]
    total = games * (_HALVINGS * len(starts) + 2 * count)

    def play(stage: int, chosen: list[int], each: int) -> Floats:
        def report(done: int, _: int) -> None:
            progress(stage * games * len(starts) + done * each, total)

        trials = [(starts[number], derive_seed(seed, stage, number)) for number in chosen]
        return np.array(
            list(pool.map_jobs(functools.partial(_wins, spec, each), trials, jobs, report))
        )

    left, wins = list(dealt), np.zeros((len(starts), rules.players))
    for stage in range(_HALVINGS):
        wins[left] += play(stage, left, games << stage)
        if stage == 0:
            as_dealt = _seat_shares(wins)
        left = sorted(sorted(left, key=lambda number: wins[number].var())[: len(left) // 2])
    check = _seat_shares(play(_HALVINGS, left, 2 * games))
    return Suite(tuple(starts[number] for number in left), check, as_dealt)


def _wins(bot: BuiltIn, games: int, trial: tuple[Position, int]) -> Floats:
    start, seed = trial
    table = [bot] * start.rules.players
    played = play_all((Game(seed=derive_seed(seed, n), start=start), table) for n in range(games))
    wins: Floats = np.sum([outcome.shares for outcome in played], axis=0)
    return wins


def _seat_shares(wins: Floats) -> tuple[Estimate, ...]:
    return tuple(estimate_share(column, wins.sum(axis=1)) for column in wins.T)


def _is_unedited(text: str) -> bool:
    """Whether a suite without a checksum is unedited, judging by its layout and its count."""
    found = _WITHOUT_CHECKSUM.fullmatch(text)
    return found is not None and found[1] == f"{len(found[2].splitlines()):,}"


OPENINGS = Checksum("opening suite", _is_unedited)


def describe_suite(suite: Suite, rules: Rules, bot: str, games: int, seed: int) -> str:
    """How the suite was made, and how even its openings are."""
    return (
        f"{len(suite.openings):,} even openings for {rules}: "
        f"--bot {public_name(bot)} --games {games} --seed {seed}\n"
        f"Wins by seat, as dealt: {', '.join(map(with_margin, suite.seats_as_dealt))}\n"
        f"From these, in fresh games: {', '.join(map(with_margin, suite.seats))}"
    )


def format_suite(suite: Suite, description: str) -> str:
    return OPENINGS.fill_in(format_openings(suite.openings, f"{OPENINGS.blank}\n{description}"))
