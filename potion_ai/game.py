"""`Game`, which plays moves and makes the random draws, and `Bot`, the protocol of a player.

Only a `Game` knows what will be drawn. A bot is given a `Position`, which does not.
"""

from typing import Protocol, runtime_checkable

from potion_ai.engine import calls
from potion_ai.engine.state import State
from potion_ai.errors import IllegalMoveError, InputError
from potion_ai.moves import Move
from potion_ai.notation import packing
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules, checked_rules
from potion_ai.support.seeds import checked_seed, derive_seed


@runtime_checkable
class Bot(Protocol):
    """Anything that chooses moves."""

    def choose(self, position: Position) -> Move | str:
        """Return a legal move or its text. Return `end` bare, that is, without a draw."""


class Game:
    """A game in progress. The same rules, seed and moves always give the same draws.

    With `start`, play begins from that position, under its rules.
    """

    def __init__(
        self, rules: Rules | None = None, seed: int | None = None, *, start: Position | None = None
    ) -> None:
        self._seed = checked_seed(seed)
        if start is None:
            rules = checked_rules(rules)
            state = bytearray(State.dtype.itemsize)
            calls.deal(state, rules._bytes, self._chance_for("set-up"))
            start = Position(bytes(state), rules)
        elif rules is not None and rules != start.rules:
            raise InputError(f"the start position is played under {start.rules}, not {rules}")
        self._chance = self._chance_for("play")
        self._positions = [start]
        self._moves: list[Move] = []
        self._streams = [packing.streams_of(self._chance)]  # at the start, and after each draw

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves so far, with their draws."""
        return tuple(self._moves)

    def play(self, move: Move | str) -> Move:
        """Play a move and return it with what it drew. Pass `end` bare: the game makes the draw."""
        if type(move) is not Move:
            move = Move.parse(move)
        position, played = self._positions[-1]._play(move, self._chance)
        if played is not move or move.drawn_marbles or move.drawn_cards:
            self._record_draw(move, played)
        self._positions.append(position)
        self._moves.append(played)
        return played

    def undo(self) -> Move:
        """Take back the last move. Its draws go back on top of the bag and the deck."""
        if not self._moves:
            raise IllegalMoveError("there is no move to undo")
        if self._moves[-1] != self._moves[-1].bare:
            self._streams.pop()
            self._chance = packing.random_chance(*self._streams[-1])
        self._positions.pop()
        return self._moves.pop()

    def _record_draw(self, move: Move, played: Move) -> None:
        """Save the streams' state for `undo`.

        Refuse a move that names a draw the game did not make.
        """
        if played is move or ((move.drawn_marbles or move.drawn_cards) and move != played):
            self._chance = packing.random_chance(*self._streams[-1])
            raise IllegalMoveError(f"{move} cannot be played: the game draws, so play a bare end")
        self._streams.append(packing.streams_of(self._chance))

    def _chance_for(self, stage: str) -> bytearray:
        return packing.random_chance(
            derive_seed(self._seed, stage, "marbles"), derive_seed(self._seed, stage, "cards")
        )
