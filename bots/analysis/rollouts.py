"""Rollouts: estimating a position's value by letting a built-in bot play it out many times."""

import functools
import itertools
import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bots.play.loop import GameSlot, play_games
from bots.play.luck_meter import create_luck_meter
from bots.players.compiled import CompiledBot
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
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.rules.cards import check_range
from potion_ai.support.seeds import checked_seed, derive_seed

Floats = NDArray[np.float64]

MAX_GAMES = 100_000_000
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
    bot: str | Sequence[str] = "greedy",
    seed: int | None = 0,
    *,
    jobs: int | None = None,
) -> Rollout:
    """Play a position out with `bot` in every seat, or a bot for each. `jobs` changes no result.

    With the same seed, all positions get the same draws. So the difference between two positions is
    more precise than their standard errors suggest.
    """
    games = check_range("the games of a rollout", games, 2, MAX_GAMES)
    with BotRollouts(position, bot, seed, jobs) as runner:
        sums = np.zeros((2, position.rules.players))
        for shares in runner.play(None, range(games)):
            sums += shares.sum(axis=0), np.einsum("gs,gs->s", shares, shares)
    means = sums[0] / games
    errors = np.sqrt(np.maximum(sums[1] / games - means**2, 0) / (games - 1))
    chances = means.clip(0, 1)  # with luck removed, a mean can lie outside 0 to 1
    return Rollout(chances / chances.sum(), errors, games)


def standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / math.sqrt(len(values)))


def _on_one_thread(bot: Any) -> BuiltIn:
    source = built_in(bot)
    if source.options.get("threads", 1) != 1:
        raise InputError(f"a rollout takes a built-in bot on one thread, not {quote(bot)}")
    return source


class BotRollouts:
    """Threads that play games from one position. A game's number determines its draws."""

    def __init__(
        self, position: Position, bot: str | Sequence[str], seed: int | None, jobs: int | None
    ) -> None:
        if not isinstance(position, Position):
            raise InputError(f"a rollout takes a Position, not {quote(position)}")
        specs = list(bot) if isinstance(bot, list | tuple) else [bot] * len(position.seats)
        if len(specs) != len(position.seats):
            raise InputError(f"give one bot, or one for each of the {len(position.seats)} seats")
        self._position, self._sources = position, list(map(_on_one_thread, specs))
        self._is_random = all(source.kind == "random" for source in self._sources)
        self._seed = derive_seed(checked_seed(seed), "rollout")
        self._jobs = count_jobs(jobs)
        self._pool = ThreadPoolExecutor(self._jobs)
        self._thread_state = threading.local()
        self._bots: list[CompiledBot] = []
        self._is_closed = False

    def __enter__(self) -> "BotRollouts":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._pool.shutdown(cancel_futures=True)

    def stop(self) -> None:
        self._is_closed = True
        for bot in self._bots[:]:
            bot.stop()

    def play(self, first_move: Move | None, numbers: range) -> Iterator[Floats]:
        """Yield each seat's win share minus its luck, with a row for each game."""
        size = _RANDOM_CHUNK if self._is_random else _CHUNK
        code = NO_MOVE if first_move is None else engine_code(first_move)
        tasks = (numbers[at : at + size] for at in range(0, len(numbers), size))
        while some := list(itertools.islice(tasks, 64 * self._jobs)):
            yield from self._pool.map(functools.partial(self._play, code), some)

    def _play(self, first_move: int, numbers: range) -> Floats:
        position, players = self._position, self._position.rules.players
        # these games are so quick that measuring luck would not pay
        if self._is_random:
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
            bots = [*(source.build(0) for source in self._sources), create_luck_meter()]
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
