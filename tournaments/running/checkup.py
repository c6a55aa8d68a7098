"""`potion check-bot`: trying a bot on varied positions, under a tournament's limits."""

import contextlib
import dataclasses
import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bots.create import create_bot
from bots.play.lineup import play_moves
from bots.specs.parsing import parse_spec
from potion_ai import Game, Position, Rules
from potion_ai.records import GameRecord, codec
from potion_ai.support.progress import Progress, no_progress
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture
from tournaments.results.ids import GameIds
from tournaments.results.plans import Run
from tournaments.running.local import LocalExecutor
from tournaments.running.match import Match

SECONDS = 30.0  # after which a slow bot is given no further game
_ENOUGH_FAULTS = 3

_POSITION_TESTS: dict[str, Callable[[Position], bool]] = {
    "a brew on offer": lambda position: position.legal_moves()[0].kind == "brew",
    "nothing to brew": lambda position: position.legal_moves()[0].kind == "end",
    "a single marble to take": lambda position: len(position.legal_moves()[0].spots) == 1,
    "the final round": lambda position: position.phase == "final",
    "an empty track": lambda position: "" in position.tracks,
    "white marbles": lambda position: "W" in position.seats[position.mover].cauldron,
}
_RULE_SETS = {
    "two players": Rules(),
    "three players": Rules(players=3),
    "four players": Rules(players=4),
    "explosions=collision": Rules(explosions="collision", opening="as-drawn"),
    "the largest board": Rules(tracks=8, depth=9, marbles_per_colour=40),
    "the smallest board": Rules(tracks=2, depth=2, marbles_per_colour=4),
    "no hand": Rules(hand_size=0),
    "no market": Rules(market_size=0),
}


@dataclass(frozen=True)
class Finding:
    """A game that the bot would have forfeited."""

    situation: str
    position: str
    reason: str
    detail: str


@dataclass
class Checkup:
    bot: str
    version: str
    games: int = 0
    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0  # seconds for one move
    untried: int = 0  # situations that were skipped, because time ran out or after faults
    is_repeatable: bool | None = None  # whether one game, played twice, had the same moves
    faults: list[Finding] = dataclasses.field(default_factory=list)


def check_bot(
    spec: str,
    move_timeout: float | None = None,
    progress: Progress = no_progress,
) -> Checkup:
    """Play the bot against `random`, from each situation to the end of the game."""
    bot = parse_spec(spec)
    trials = list(_situations())
    plan = Plan.of([bot, parse_spec("random").named(f"not {bot.name}")], move_timeout=move_timeout)
    plan = dataclasses.replace(plan, openings=tuple(position for _, position in trials))
    with contextlib.closing(LocalExecutor(plan, 1)) as executor:
        identities = executor.load_bots()
        run = Run(Path(), plan, identities)
        executor.begin(Match(plan, GameIds(run.as_dict())), identities)
        checkup = Checkup(bot.name, run.bots[0].entrant.version, untried=len(trials))
        deadline = time.monotonic() + SECONDS
        for number, (situation, start) in enumerate(trials):
            record = _play(executor, number, start)
            _add_game(checkup, situation, record)
            if number == 0 and not record.forfeit:
                checkup.is_repeatable = _play(executor, number, start).moves == record.moves
            progress(number + 1, len(trials))
            has_hung = record.forfeit and record.forfeit.reason in ("timeout", "memory", "killed")
            if has_hung or len(checkup.faults) >= _ENOUGH_FAULTS or time.monotonic() > deadline:
                break
    return checkup


def _situations() -> Iterator[tuple[str, Position]]:
    """Named positions to try. The bot takes the seat that is to move."""
    yield "the first move", Game(Rules(), 0).position
    for name, matches in _POSITION_TESTS.items():
        yield name, next(position for position in _random_play(Rules()) if matches(position))
    for name, rules in _RULE_SETS.items():
        play = _random_play(rules)
        for seat in (rules.players - 1, 0):
            yield name, next(position for position in play if position.mover == seat)


def _random_play(rules: Rules) -> Iterator[Position]:
    for seed in itertools.count():
        game = Game(rules, seed)
        moves = play_moves(game, [create_bot("random", seed)] * rules.players)
        yield game.position
        yield from (game.position for _ in moves if not game.position.is_over)


def _play(executor: LocalExecutor, deal: int, start: Position) -> GameRecord:
    seats = tuple(int(seat != start.mover) for seat in range(start.rules.players))
    waiting = [Fixture(deal, 0, seats, 0)]
    while not (played := executor.step(lambda count, worker: [waiting.pop()] if waiting else [])):
        pass
    return codec.decode_frame(played[0].record, start.rules)


def _add_game(checkup: Checkup, situation: str, record: GameRecord) -> None:
    *before, last = record.positions()
    moves = zip(before, record.times, strict=True)
    times = [seconds for position, seconds in moves if position.mover == record.start.mover]
    checkup.games += 1
    checkup.untried -= 1
    checkup.moves += len(times)
    checkup.seconds += sum(times)
    checkup.slowest = max([checkup.slowest, *times])
    if record.forfeit:
        _, reason, detail = record.forfeit
        checkup.faults.append(Finding(situation, str(last), reason, detail))
