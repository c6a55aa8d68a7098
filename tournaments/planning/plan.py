"""The plan of a tournament: who plays, under what conditions, and for how long.

Plan files need pydantic and openings need Numba, so those modules are imported only when needed.
"""

import datetime
import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bots.external.faults import MEMORY_LIMIT
from bots.specs.parsing import BotSpec, parse_sweep
from bots.specs.sources import BuiltIn, Program, PythonFile
from potion_ai.errors import InputError, errors_at, quote
from potion_ai.rules.house_rules import Rules, checked_rules
from potion_ai.rules.stored_rules import stored_rules
from potion_ai.support.display_text import listed, printable
from potion_ai.support.seeds import derive_seed
from tournaments.planning import times
from tournaments.planning.schedule import MAX_BOTS, count_games
from tournaments.planning.sprt import Sprt

if TYPE_CHECKING:
    from potion_ai import Position
    from tournaments.planning.plan_file import PlanFile

DEFAULT_DEALS = 100
DEFAULT_MOVE_TIMEOUT = 10.0  # for external bots; a built-in bot keeps to its spec's budget
MAX_DEALS = 1_000_000_000
MAX_GAMES_PER_DEAL = 100_000


class League(NamedTuple):
    """A folder whose bots enter a tournament."""

    folder: Path
    names: frozenset[str]
    left_out: tuple[tuple[str, str], ...] = ()  # the name and the cause of each that cannot play


@dataclass(frozen=True)
class Plan:
    """The validated settings of a tournament. Make one with `Plan.of` or `Plan.load`."""

    bots: tuple[BotSpec, ...]
    rules: Rules
    deals: int | None  # None: until the time is up or the SPRT has its verdict
    seed: int
    gauntlet: bool
    openings: tuple["Position", ...]
    move_timeout: float | None
    clock: times.Clock | None
    memory_limit: int  # megabytes
    sprt: Sprt | None
    duration: float | None
    until: datetime.time | None
    thoughts: bool = False  # whether built-in searches record their value and line
    league: League | None = None
    has_random_seed: bool = False  # if so, an existing results folder keeps its own seed

    @classmethod
    def of(
        cls,
        bots: Iterable[str | BotSpec],
        *,
        rules: Rules | None = None,
        deals: int | None = None,
        seed: int = 0,
        gauntlet: bool = False,
        openings: str | os.PathLike[str] | None = None,
        move_timeout: float | None = None,
        clock: str | float | None = None,
        memory_limit: int = MEMORY_LIMIT,
        sprt: str | Sprt | None = None,
        duration: str | float | None = None,
        until: str | datetime.time | None = None,
        thoughts: bool = False,
    ) -> "Plan":
        """Make a plan from bot specs. The keywords are the flags of `potion tournament`."""
        specs, rules = _roster(bots), checked_rules(rules)
        if deals is None and sprt is None and duration is None and until is None:
            deals = DEFAULT_DEALS
        if deals is not None:
            _check("deals", deals, 1, MAX_DEALS)
        if move_timeout is not None:
            _check("the move timeout", move_timeout, 0.001, times.MAX_SECONDS, float)
        _check("the seed", seed, -(2**127), 2**127)
        _check("the memory limit, in megabytes,", memory_limit, 16, 1 << 24)
        if (games := count_games(len(specs), rules.players, gauntlet)) > MAX_GAMES_PER_DEAL:
            raise InputError(
                f"{len(specs)} bots at {rules.players} seats make {games:,} games of each deal, "
                f"and the limit is {MAX_GAMES_PER_DEAL:,}: enter fewer bots"
            )
        starts: tuple[Position, ...] = ()
        if openings is not None:
            from tournaments.planning.suites import load_openings

            starts = load_openings(openings, rules)
        return cls(
            specs,
            rules,
            deals,
            seed,
            gauntlet,
            starts,
            move_timeout,
            None if clock is None else times.parse_clock(clock),
            memory_limit,
            None if sprt is None else _sprt(sprt, len(specs)),
            None if duration is None else times.parse_duration(duration),
            None if until is None else times.parse_time_of_day(until),
            thoughts,
        )

    @classmethod
    def load(cls, name: str | os.PathLike[str], **overrides: Any) -> "Plan":
        """Load a plan from a tournament file, or a built-in tournament by its name."""
        from tournaments.planning.plan_file import read_plan_file

        return cls.from_file(read_plan_file(name), **overrides)

    @classmethod
    def from_file(cls, file: "PlanFile", **overrides: Any) -> "Plan":
        """Make the file's plan with `overrides`. Overriding either time limit replaces both."""
        is_timed = overrides.keys() & {"duration", "until"}
        untimed: dict[str, Any] = {"duration": None, "until": None} if is_timed else {}
        try:
            return cls.of(**file.settings | untimed | overrides)
        except InputError:
            with errors_at(file.path):
                cls.of(**file.settings)
            raise  # the file alone is valid, so an override caused the error

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def games_per_deal(self) -> int:
        return count_games(len(self.bots), self.rules.players, self.gauntlet)

    @property
    def kinds(self) -> set[str] | None:
        """The kinds of built-in bot to compile, or None if a Python bot may use any of them."""
        sources = [bot.source for bot in self.bots if not isinstance(bot.source, Program)]
        kinds = [source.kind for source in sources if isinstance(source, BuiltIn)]
        return set(kinds) if len(kinds) == len(sources) else None

    @property
    def hosts_per_worker(self) -> int:
        """How many external bots a worker keeps running: up to 3 per seat."""
        return 3 * self.rules.players

    @property
    def games(self) -> int | None:
        """The total number of games, or None if the number of deals is unlimited."""
        return self.deals and self.deals * self.games_per_deal


def _roster(entries: Iterable[str | BotSpec]) -> tuple[BotSpec, ...]:
    """Parse the bots and give each a unique name. A repeated spec gets a number."""
    bots: dict[str, BotSpec] = {}
    entered: Counter[str] = Counter()
    for entry in [entries] if isinstance(entries, str) else entries:
        for bot in [entry] if isinstance(entry, BotSpec) else parse_sweep(entry):
            if not bot.is_named:
                entered[bot.name] += 1
                if entered[bot.name] > 1:
                    bot = bot.named(f"{bot.name}#{entered[bot.name]}")
            if (shown := printable(bot.name)) in bots:
                raise InputError(f"two bots are named {quote(bot.name)}: rename one with NAME=SPEC")
            bots[shown] = bot
            if len(bots) > MAX_BOTS:
                raise InputError(f"a tournament has at most {MAX_BOTS} bots")
    if len(bots) < 2:
        raise InputError("a tournament needs two bots or more, such as: greedy mcts:sims=1000")
    return tuple(bots.values())


def describe_twins(bots: Iterable[BotSpec]) -> list[str]:
    """A sentence for each built-in bot that is entered under several names."""
    names: dict[tuple[str, str], list[str]] = {}
    for bot in bots:
        if isinstance(bot.source, BuiltIn):
            names.setdefault((bot.source.settings, bot.source.version), []).append(bot.name)
    return [f"{listed(same)} are the same bot." for same in names.values() if len(same) > 1]


def _check(what: str, value: object, low: float, high: float, kind: type = int) -> None:
    is_number = isinstance(value, int | kind) and not isinstance(value, bool)
    if not is_number or not low <= value <= high:  # type: ignore[operator]
        limits = f" from {low:,} to {high:,}" if low > 0 else " of at most 38 digits"
        number = "a whole number" if kind is int else "a number of seconds"
        raise InputError(f"{what} must be {number}{limits}, not {quote(value)}")


def _sprt(test: str | Sprt, bots: int) -> Sprt:
    if bots != 2:
        raise InputError(f"an SPRT takes two bots, the candidate and then its baseline, not {bots}")
    return test if isinstance(test, Sprt) else Sprt.parse(test)


def conditions(plan: Plan) -> dict[str, object]:
    """What all games of a results folder share, as stored. Ids and default folders depend on it."""
    return {
        "seed": plan.seed,
        "rules": summarize_rules(plan.rules),
        "openings": _summary(list(map(str, plan.openings)), "positions") if plan.openings else None,
        "clock": plan.clock and str(plan.clock),
    }


def origin_of(plan: Plan) -> str:
    """A hash of the command that made the plan. It stays the same when a bot's files change."""
    fixed = conditions(plan) | ({"seed": "random"} if plan.has_random_seed else {})
    bots = [bot for bot in plan.bots if not (plan.league and bot.name in plan.league.names)]
    parts = [*sorted(map(_place_of, bots)), *([str(plan.league.folder)] if plan.league else [])]
    return f"{derive_seed(*map(str, fixed.values()), *parts) % 16**8:08x}"


def _place_of(bot: BotSpec) -> str:
    source = bot.source
    if isinstance(source, PythonFile | Program):
        place = source.path if isinstance(source, PythonFile) else source.folder
        return f"{bot.name} {bot.text} {place}"
    return f"{bot.name} {source.settings}"


def summarize_rules(rules: Rules) -> dict[str, object]:
    cards = [f"{card.needs} {card.points} {card.stars}" for card in rules.deck]
    return stored_rules(rules) | {"deck": _summary(cards, "cards")}


def _summary(lines: list[str], noun: str) -> str:
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return f"{len(lines)} {noun}, {digest[:12]}"
