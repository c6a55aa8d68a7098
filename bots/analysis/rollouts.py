"""Rollouts: estimating a position's value by letting a built-in bot play it out many times."""

import functools
import itertools
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bots.play.loop import LONGEST_GAME, GameSlot, play_games
from bots.play.luck_meter import create_luck_meter
from bots.players.compiled import CompiledBot
from bots.players.searcher import expected_line, move_keys
from bots.processes.cores import count_jobs
from bots.search.player import NO_MOVE
from bots.specs.parsing import built_in
from bots.specs.sources import BuiltIn
from potion_ai.engine.chance import local_chance, seed_chance
from potion_ai.engine.compiler.jit import Ints, long_entry
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.legal import play_out
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, State, as_state
from potion_ai.engine.turn import leaders, play
from potion_ai.errors import InputError, quote
from potion_ai.internal import engine_code, engine_rules, engine_state
from potion_ai.moves import Candidate, Move, move_of
from potion_ai.position import Position
from potion_ai.rules.cards import check_range
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import checked_seed, derive_seed

Floats = NDArray[np.float64]

MAX_GAMES = 100_000_000
_MIN_ROUND = 128  # games for each move between two comparisons of the moves
_RISK = 0.01  # the accepted probability of dropping the best move early
_CHUNK, _RANDOM_CHUNK = 64, 8192  # games in one task
_SLICE = 50_000_000  # nanoseconds between checks for cancellation
# Each seat's share of the win, indexed by the winners' bit mask.
_SHARES = np.array(
    [[(bits >> s & 1) / max(bits.bit_count(), 1) for s in range(4)] for bits in range(16)]
)


@dataclass(frozen=True)
class Rollout:
    """Each seat's winning chances, with their standard errors."""

    chances: Floats
    errors: Floats
    games: int


def rollout(
    position: Position,
    games: int = 1000,
    bot: str = "greedy",
    seed: int | None = 0,
    *,
    jobs: int | None = None,
) -> Rollout:
    """Play a position out with `bot` in every seat. The result is the same for any `jobs`.

    With the same seed, all positions get the same draws. So the difference between two positions is
    more precise than their standard errors suggest.
    """
    games = check_range("the games of a rollout", games, 2, MAX_GAMES)
    with _RolloutRunner(position, bot, seed, jobs) as runner:
        sums = np.zeros((2, position.rules.players))
        for shares in runner.play([NO_MOVE], range(games)):
            sums += shares.sum(axis=0), np.einsum("gs,gs->s", shares, shares)
    means = sums[0] / games
    errors = np.sqrt(np.maximum(sums[1] / games - means**2, 0) / (games - 1))
    chances = means.clip(0, 1)  # with luck removed, a mean can lie outside 0 to 1
    return Rollout(chances / chances.sum(), errors, games)


def rank_by_rollouts(
    position: Position,
    games: int = 1000,
    bot: str = "greedy",
    seed: int | None = 0,
    *,
    among: Iterable[Move] | None = None,
    lead: str | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Candidate]:
    """Rank the legal moves by rollouts with the same draws, best first.

    `among` limits the ranking to these moves and their equivalents. A move that is clearly worse
    than the best gets no more games, and the rollouts stop when one move is left.

    Up to the first draw all games of a move are identical, so a quick bot's error there would never
    average out. If a stronger bot is given as `lead`, it plays that part once.
    """
    games = check_range("the games of a rollout", games, 2, MAX_GAMES)
    equal_moves: dict[int, list[int]] = {}
    for code, key in move_keys(position).items():
        equal_moves.setdefault(key, []).append(code)
    if among is not None:
        wanted = {engine_code(move) for move in among}
        equal_moves = {
            key: codes for key, codes in equal_moves.items() if wanted.intersection(codes)
        }
    values = {codes[0]: np.zeros(0) for codes in equal_moves.values()}
    # Bonferroni correction: each comparison in each round could drop the best move.
    comparisons = math.ceil(games / _MIN_ROUND) * max(len(values) - 1, 1)
    z_limit, playing, done = NormalDist().inv_cdf(1 - _RISK / comparisons), list(values), 0
    with _RolloutRunner(position, bot, seed, jobs) as runner:
        lines = runner.lead_in(playing, lead)
        while playing and done < games and (len(playing) > 1 or not done):
            progress(done, games)
            numbers = range(done, done := min(done + max(_MIN_ROUND, done // 4), games))
            shares = np.concatenate(list(runner.play(playing, numbers)))[:, position.mover]
            for code, new in zip(playing, shares.reshape(len(playing), -1), strict=True):
                values[code] = np.append(values[code], new)
            best = values[max(playing, key=lambda code: values[code].mean())]
            playing = [
                code for code in playing if not _is_clearly_worse(best - values[code], z_limit)
            ]
    found = []
    for codes in equal_moves.values():
        results, line = values[codes[0]], lines[codes[0]]
        value, error = float(np.clip(results.mean(), 0, 1)), _standard_error(results)
        found += [Candidate(move, value, error, (move, *line)) for move in map(move_of, codes)]
    return sorted(found, key=lambda candidate: -candidate.value)


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / math.sqrt(len(values)))


def _is_clearly_worse(gaps: Floats, z_limit: float) -> bool:
    """Test the paired differences. Pad the error by 1/n, so that a small sample drops no move."""
    return bool(gaps.mean() > z_limit * math.hypot(_standard_error(gaps), 1 / len(gaps)))


def _on_one_thread(bot: str) -> BuiltIn:
    source = built_in(bot)
    if source.options.get("threads", 1) != 1:
        raise InputError(f"a rollout takes a built-in bot on one thread, not {quote(bot)}")
    return source


class _RolloutRunner:
    """Threads that play games from one position. A game's number determines its draws."""

    def __init__(self, position: Position, bot: str, seed: int | None, jobs: int | None) -> None:
        if not isinstance(position, Position):
            raise InputError(f"a rollout takes a Position, not {quote(position)}")
        self._position, self._source = position, _on_one_thread(bot)
        self._seed = derive_seed(checked_seed(seed), "rollout")
        self._jobs = count_jobs(jobs)
        self._pool = ThreadPoolExecutor(self._jobs)
        self._thread_state = threading.local()
        self._bots: list[CompiledBot] = []
        # By first move: the position where `lead` stopped, and the move to play there.
        self._starts: dict[int, tuple[Position, int]] = {}
        self._is_closed = False

    def __enter__(self) -> "_RolloutRunner":
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        for bot in self._bots[:]:
            bot.stop()
        self._pool.shutdown(cancel_futures=True)

    def lead_in(self, first_moves: Sequence[int], lead: str | None) -> dict[int, list[Move]]:
        """Let `lead` play on from each move up to the first draw, and return what it played."""
        source = _on_one_thread(lead) if lead else None

        def line_after(code: int) -> list[Move]:
            if source is None:
                return []
            self._bots.append(bot := source.build(self._seed))
            line = expected_line(self._position, move_of(code), bot.choose, LONGEST_GAME)
            self._bots.remove(bot)
            position = functools.reduce(Position.after, line[:-1], self._position)
            self._starts[code] = position, engine_code(line[-1])
            return list(line[1:])

        return dict(zip(first_moves, self._pool.map(line_after, first_moves), strict=True))

    def play(self, first_moves: Sequence[int], numbers: range) -> Iterator[Floats]:
        """Yield each seat's win share minus its luck: a row per game, grouped by first move."""
        size = _RANDOM_CHUNK if self._source.kind == "random" else _CHUNK
        tasks = (
            (move, numbers[at : at + size])
            for move in first_moves
            for at in range(0, len(numbers), size)
        )
        while some := list(itertools.islice(tasks, 64 * self._jobs)):
            yield from self._pool.map(lambda task: self._play(*task), some)

    def _play(self, first_move: int, numbers: range) -> Floats:
        position, first_move = self._starts.get(first_move, (self._position, first_move))
        players = position.rules.players
        # these games are so quick that measuring luck would not pay
        if self._source.kind == "random":
            winners = np.empty(len(numbers), np.int64)
            streams = self._random_words(numbers, 2).ravel()
            _random_winners(
                engine_state(position), engine_rules(position.rules), first_move, streams, winners
            )
            return _SHARES[:, :players].take(winners, axis=0)
        *bots, luck_meter = self._players()
        # Each seat uses two of its three words. Another layout would change all seeded results.
        words = self._random_words(numbers, 3 + 3 * MAX_SEATS)
        slots = np.zeros(len(numbers), GameSlot.dtype)
        slots["state"] = np.frombuffer(engine_state(position), State.dtype)
        slots["marble_stream"], slots["card_stream"], slots["luck_seed"] = words.T[:3]
        slots["first_move"], slots["luck_meter"] = first_move, luck_meter.address
        slots["seats"][:, :players, 0] = [bot.address for bot in bots]
        slots["seats"][:, :, 1:] = words[:, 3:].reshape(-1, MAX_SEATS, 3)[:, :, 1:] & 2**63 - 1
        done = 0
        while done < len(slots) and not self._is_closed:
            logs = np.zeros(0, np.uint8), np.zeros(0, np.int64)
            done += play_games(slots[done:], engine_rules(position.rules), *logs, _SLICE)
        shares: Floats = (_SHARES[slots["winners"]] - slots["luck"])[:, :players]
        return shares

    def _random_words(self, numbers: range, each: int) -> NDArray[np.int64]:
        generator = np.random.PCG64(self._seed).advance(numbers.start * each)
        return generator.random_raw((len(numbers), each)).view(np.int64)

    def _players(self) -> list[CompiledBot]:
        """This thread's bots by seat, and its luck meter."""
        if not hasattr(self._thread_state, "bots"):
            bots = [*(self._source.build(0) for _ in self._position.seats), create_luck_meter()]
            for bot in bots:
                bot.use_rules(self._position.rules)
            self._thread_state.bots = bots
            self._bots += bots
        return list(self._thread_state.bots)


@long_entry
def _random_winners(
    position: bytes, rules: PackedRules, first_move: int, streams: Ints, winners: Ints
) -> None:
    """Play a random game for each pair of streams, starting with `first_move` if there is one."""
    chance = local_chance()
    for game in range(len(winners)):
        state = clone(as_state(position))
        seed_chance(chance, streams[2 * game], streams[2 * game + 1])
        if first_move >= 0:
            play(state, rules, chance, first_move)
        play_out(state, rules, chance)
        winners[game] = leaders(state, rules)
