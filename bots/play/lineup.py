"""Playing whole games: any bots move by move, and built-in bots in compiled batches."""

import functools
import itertools
import struct
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bots.play.loop import LETTERS_PER_MOVE, LONGEST_GAME, GameSlot, play_games
from bots.players.compiled import CompiledBot
from bots.search.player import NO_MOVE
from bots.specs.sources import BuiltIn
from potion_ai.engine.compiler import jit
from potion_ai.engine.state import State
from potion_ai.game import Bot, Game
from potion_ai.internal import engine_rules, engine_state, engine_streams
from potion_ai.position import Position
from potion_ai.support.seeds import derive_seed

_MAX_BYTES = 256 << 20  # above this, the cached bots are dropped between games
_MAX_GAMES = 512  # in one batch for the compiled loop
_TIME_SLICE = 30_000_000  # nanoseconds, after which the compiled loop returns its finished games
_MOVE_BUFFER = 512 * 64 + LONGEST_GAME
_SLOT = struct.Struct(
    f"={State.dtype.itemsize}s17q{GameSlot.dtype.itemsize - State.dtype.itemsize - 8 * 17}x"
)


class Setup(NamedTuple):
    """A game to play. `game` is at its start, and is not changed."""

    game: Game
    bots: Sequence[BuiltIn]
    seeds: Sequence[int]


class FinishedGame(NamedTuple):
    start: Position
    moves: str  # with their draws, and spaces between them
    microseconds: list[int]  # for each move
    by_seat: list[int]  # each seat's total microseconds
    scores: list[int]
    winners: int  # a bit for each seat
    slots: "np.ndarray | None" = None  # the compiled loop's batch, if that loop played the game
    place: int = 0  # the game's index in `slots`

    @classmethod
    def of(cls, game: Game, seconds: Sequence[float]) -> "FinishedGame":
        """A game that was played move by move. `seconds` holds the time of each move."""
        words, times = list(map(str, game.moves)), [round(each * 1e6) for each in seconds]
        mover, by_seat = game.start.mover, [0] * game.rules.players
        for word, microseconds in zip(words, times, strict=True):
            by_seat[mover] += microseconds
            if word.startswith("end"):
                mover = (mover + 1) % len(by_seat)
        winners = sum(1 << seat for seat in game.position.winners())
        return cls(game.start, " ".join(words), times, by_seat, game.position.scores(), winners)

    @property
    def shares(self) -> list[float]:
        """Each seat's share of the win."""
        seats = range(len(self.scores))
        return [(self.winners >> seat & 1) / self.winners.bit_count() for seat in seats]

    @property
    def luck(self) -> list[float]:
        """What the draws added to each seat's chances, if the lineup has a luck meter."""
        seats = len(self.scores)
        return (
            [0.0] * seats if self.slots is None else self.slots["luck"][self.place, :seats].tolist()
        )

    @property
    def end(self) -> Position:
        if self.slots is None:
            return functools.reduce(Position.after, self.moves.split(), self.start)
        return Position(self.slots["state"][self.place].tobytes(), self.start.rules)


class Lineup:
    """Plays games between built-in bots, which it builds once and resets for each game.

    `luck_meter`, if given, measures the luck of every draw.
    """

    def __init__(self, luck_meter: CompiledBot | None = None) -> None:
        jit.load(play_games)
        self._luck_meter = luck_meter
        self._bots: dict[tuple[int, int], tuple[BuiltIn, CompiledBot]] = {}
        self._size = 0
        self._times = np.empty(_MOVE_BUFFER, np.int64)
        self._text = np.empty(_MOVE_BUFFER * LETTERS_PER_MOVE, np.uint8)

    def bot(self, source: BuiltIn, seat: int) -> CompiledBot:
        """The cached bot for this source and seat. Call its `new_game` before it plays."""
        if (key := (id(source), seat)) not in self._bots:
            self._bots[key] = source, source.build(0)  # keeping the source stops reuse of its id
            self._size += self._bots[key][1].size
        return self._bots[key][1]

    def make_room(self) -> None:
        """Drop the cached bots if they take too much memory. Call this only between games."""
        if self._size > _MAX_BYTES:
            self._bots, self._size = {}, 0

    def play(self, setups: Iterable[Setup]) -> Iterator[list[FinishedGame]]:
        """Yield lists of finished games, in order. All games must have the same rules."""
        waiting: list[Setup] = []
        slots = bytearray()
        self.make_room()
        for setup in setups:
            slot = self._pack_slot(setup)
            if slot:
                waiting.append(setup)
                slots += slot
            if not slot or len(waiting) == _MAX_GAMES or self._size > _MAX_BYTES:
                yield from self._play_compiled(waiting, slots)
                if not slot:
                    yield [self._play_by_move(setup)]
                waiting, slots = [], bytearray()
                self.make_room()
        yield from self._play_compiled(waiting, slots)

    def _pack_slot(self, setup: Setup) -> bytes | None:
        """The game as a `GameSlot`, or None if some bot cannot play in compiled code."""
        start, seats = setup.game.start, [0] * 12
        for seat, (source, seed) in enumerate(zip(setup.bots, setup.seeds, strict=True)):
            bot = self.bot(source, seat)
            if not bot.address:
                return None
            bot.use_rules(start.rules)
            seats[3 * seat : 3 * seat + 3] = bot.address, *bot.seeds_from(seed)
        meter_fields = 0, 0
        if self._luck_meter:
            self._luck_meter.use_rules(start.rules)
            # The label is part of the seed, so renaming it would change seeded results.
            meter_fields = self._luck_meter.address, derive_seed(setup.game.seed, "onlooker")
        streams = engine_streams(setup.game)
        return _SLOT.pack(engine_state(start), *streams, NO_MOVE, *meter_fields, *seats)

    def _play_compiled(self, setups: list[Setup], slots: bytearray) -> Iterator[list[FinishedGame]]:
        games, first = np.frombuffer(slots, GameSlot.dtype), 0
        while first < len(games):
            rules = engine_rules(setups[first].game.rules)
            count = play_games(games[first:], rules, self._text, self._times, _TIME_SLICE)
            done = slice(first, first := first + count)
            yield self._finished_games(setups[done], games[done])

    def _finished_games(self, setups: list[Setup], games: np.ndarray) -> list[FinishedGame]:
        seats, moves, letters = len(setups[0].bots), games["moves_end"], games["text_end"]
        times, text = (
            self._times[: moves[-1]].tolist(),
            self._text[: letters[-1]].tobytes().decode(),
        )
        columns = (
            [setup.game.start for setup in setups],
            [text[first : end - 1] for first, end in itertools.pairwise([0, *letters.tolist()])],
            [times[first:end] for first, end in itertools.pairwise([0, *moves.tolist()])],
            games["microseconds"][:, :seats].tolist(),
            games["scores"][:, :seats].tolist(),
            games["winners"].tolist(),
            [games] * len(setups),
            range(len(setups)),
        )
        return list(map(FinishedGame._make, zip(*columns, strict=True)))

    def _play_by_move(self, setup: Setup) -> FinishedGame:
        game = Game(seed=setup.game.seed, start=setup.game.start)
        bots = [self.bot(source, seat) for seat, source in enumerate(setup.bots)]
        for bot, seed in zip(bots, setup.seeds, strict=True):
            bot.new_game(seed)
        return FinishedGame.of(game, list(play_moves(game, bots)))


def play_moves(game: Game, bots: Sequence[Bot]) -> Iterator[float]:
    """Let a bot in each seat play `game` to its end. After each move, yield the seconds it took.

    If a bot has `last_move_seconds`, that is used, so that a wrapper's checks are not counted.
    A bot's exception passes through, and leaves the game at that bot's move.
    """
    now = time.perf_counter
    while not (position := game.position).is_over:
        bot, start = bots[position.mover], now()
        move = bot.choose(position)
        seconds = getattr(bot, "last_move_seconds", now() - start)
        game.play(move)
        yield seconds
