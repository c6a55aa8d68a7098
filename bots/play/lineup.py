"""Playing many games between built-in bots, which are built once and then only reset."""

import functools
import itertools
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bots.play.by_move import play_moves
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

_MOST_BYTES = 256 << 20  # of bots that are kept, beyond those of one game
_MOST_GAMES = 512  # that are prepared at once
_SLICE = 30_000_000  # nanoseconds, after which finished games are handed over
_LOG = 512 * 64 + LONGEST_GAME
_SLOT = struct.Struct(
    f"={State.dtype.itemsize}s21q{GameSlot.dtype.itemsize - State.dtype.itemsize - 8 * 21}x"
)


class Setup(NamedTuple):
    """A game to play. `game` is at its start, and stays there."""

    game: Game
    bots: Sequence[BuiltIn]
    seeds: Sequence[int]


class FinishedGame(NamedTuple):
    start: Position
    moves: str  # with their draws, and spaces between them
    microseconds: list[int]  # for each move
    by_seat: list[int]  # the same, summed
    scores: list[int]
    winners: int  # a bit for each seat
    slots: "np.ndarray | None" = None  # where the compiled loop left it, and its place there
    place: int = 0

    @property
    def shares(self) -> list[float]:
        """Each seat's share of the win."""
        seats = range(len(self.scores))
        return [(self.winners >> seat & 1) / self.winners.bit_count() for seat in seats]

    @property
    def luck(self) -> list[float]:
        """What the draws added to each seat's chances, if the lineup was asked to watch them."""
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
    def __init__(self, onlooker: CompiledBot | None = None) -> None:
        jit.load(play_games)
        self._onlooker = onlooker
        self._bots: dict[tuple[int, int], tuple[BuiltIn, CompiledBot]] = {}
        self._size = 0
        self._times = np.empty(_LOG, np.int64)
        self._text = np.empty(_LOG * LETTERS_PER_MOVE, np.uint8)

    def bot(self, source: BuiltIn, seat: int) -> CompiledBot:
        """Call `new_game` on it before it plays."""
        if (key := (id(source), seat)) not in self._bots:
            self._bots[key] = source, source.build(0)  # keeping the source keeps its id taken
            self._size += self._bots[key][1].size
        return self._bots[key][1]

    def make_room(self) -> None:
        """Call this only between games."""
        if self._size > _MOST_BYTES:
            self._bots, self._size = {}, 0

    def play(self, setups: Iterable[Setup]) -> Iterator[list[FinishedGame]]:
        """The outcomes in order, some at a time. All games have the same rules."""
        waiting: list[Setup] = []
        slots = bytearray()
        self.make_room()
        for setup in setups:
            slot = self._slot_of(setup)
            if slot:
                waiting.append(setup)
                slots += slot
            if not slot or len(waiting) == _MOST_GAMES or self._size > _MOST_BYTES:
                yield from self._play_compiled(waiting, slots)
                if not slot:
                    yield [self._play_by_move(setup)]
                waiting, slots = [], bytearray()
                self.make_room()
        yield from self._play_compiled(waiting, slots)

    def _slot_of(self, setup: Setup) -> bytes | None:
        """None if some bot cannot play in compiled code."""
        start, seats = setup.game.start, [0] * 16
        for seat, (source, seed) in enumerate(zip(setup.bots, setup.seeds, strict=True)):
            bot = self.bot(source, seat)
            if not bot.address:
                return None
            bot.adopt(start.rules)
            seats[4 * seat : 4 * seat + 4] = bot.address, 0, *bot.seeds_from(seed)
        watch = 0, 0
        if self._onlooker:
            self._onlooker.adopt(start.rules)
            watch = self._onlooker.address, derive_seed(setup.game.seed, "onlooker")
        return _SLOT.pack(engine_state(start), *engine_streams(setup.game), NO_MOVE, *watch, *seats)

    def _play_compiled(self, setups: list[Setup], slots: bytearray) -> Iterator[list[FinishedGame]]:
        games, first = np.frombuffer(slots, GameSlot.dtype), 0
        while first < len(games):
            rules = engine_rules(setups[first].game.rules)
            count = play_games(games[first:], rules, self._text, self._times, _SLICE)
            done = slice(first, first := first + count)
            yield self._outcomes(setups[done], games[done])

    def _outcomes(self, setups: list[Setup], games: np.ndarray) -> list[FinishedGame]:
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
        return finish(game, bots)


def finish(game: Game, bots: Sequence[Bot]) -> FinishedGame:
    """Play a game a move at a time, as any bots can."""
    times, by_seat, mover = [], [0] * len(bots), game.position.mover
    for seconds in play_moves(game, bots):
        times.append(round(seconds * 1e6))
        by_seat[mover] += times[-1]
        mover = game.position.mover
    winners = sum(1 << seat for seat in game.position.winners())
    moves = " ".join(map(str, game.moves))
    return FinishedGame(game.start, moves, times, by_seat, game.position.scores(), winners)
