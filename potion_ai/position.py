"""`Position`: an immutable view of the engine's state, which validates its input."""

import random
from typing import TYPE_CHECKING, Any

from potion_ai.engine import calls
from potion_ai.engine.legal import Moves
from potion_ai.errors import IllegalMoveError, InputError
from potion_ai.moves import Move, Spot, move_of
from potion_ai.notation import packing
from potion_ai.notation.illegal_moves import why_illegal, why_no_draw
from potion_ai.notation.positions import Layout, Seat, read_layout, write_layout
from potion_ai.rules.house_rules import Rules, checked_rules

if TYPE_CHECKING:
    import numpy as np

_NO_CHANCE = bytearray()
_MOVES_BYTES = Moves.dtype.itemsize


class Position:
    """Everything that the players see. It never holds the order of the bag or of the deck.

    Get one from `Position.parse`, from a `Game` or from a record. Seats count from 0.
    """

    __slots__ = ("_rules", "_state", "_unpacked")

    def __init__(self, state: bytes, rules: Rules) -> None:
        self._state = state
        self._rules = rules
        self._unpacked: Layout | None = None

    @classmethod
    def parse(cls, text: str, rules: Rules | None = None) -> "Position":
        """Read a position from its one-line notation, which also gives the number of players."""
        layout, rules = read_layout(text, checked_rules(rules))
        return cls(packing.pack_state(layout, rules), rules)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def mover(self) -> int:
        """The seat to move, or once the game is over the seat that moved last."""
        return packing.unpack_turn(self._state)[0]

    @property
    def phase(self) -> str:
        """`take`, `brew`, `final` or `over`."""
        return packing.unpack_turn(self._state)[1]

    @property
    def is_over(self) -> bool:
        return packing.unpack_turn(self._state)[1] == "over"

    @property
    def last_turns(self) -> int:
        """In the final round, the turns that remain, this one included; otherwise 0."""
        return self._unpack().last_turns

    @property
    def tracks(self) -> tuple[str, ...]:
        """Each track's marbles as letters, bottom first."""
        return self._unpack().tracks

    @property
    def market(self) -> tuple[int, ...]:
        return self._unpack().market

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self._unpack().seats

    @property
    def bag(self) -> str:
        """The marbles in the bag, sorted by colour."""
        return packing.unpack_supplies(self._state)[0]

    @property
    def deck(self) -> tuple[int, ...]:
        """The cards in the deck, sorted by number."""
        return packing.unpack_supplies(self._state)[1]

    def legal_moves(self) -> list[Move]:
        """Every legal move; `end` is listed bare."""
        return list(map(move_of, sorted(self._move_codes())))

    def after(self, move: Move | str) -> "Position":
        """The position that a move leads to. An `end` has to name what it draws."""
        move = Move.parse(move)
        if not move.drawn_marbles and not move.drawn_cards:
            return self._play(move, _NO_CHANCE)[0]
        if self.phase not in ("take", "over") and (reason := self._why_no_draw(move)):
            raise IllegalMoveError(f"{move} cannot be played: {reason}")
        return self._play(move, packing.scripted_chance(move))[0]

    def with_draw(
        self, move: Move | str, rng: "random.Random | np.random.Generator | None" = None
    ) -> Move:
        """Check that a move is legal. If it is an `end` that needs a draw, add a random draw."""
        move = Move.parse(move)
        if move.drawn_marbles or move.drawn_cards:
            self.after(move)
            return move
        uniform = (rng or random).random
        seeds = (int(uniform() * 2**53), int(uniform() * 2**53))
        return self._play(move, packing.random_chance(*seeds))[1]

    def draws_due(self) -> tuple[int, int]:
        """How many marbles and how many cards `end` would draw now."""
        return calls.draws_due(self._state, self._rules._bytes)

    def explosions(self, move: Move | str) -> list[tuple[Spot, Spot]]:
        """The pairs that a take would explode, by track, as their spots before the take."""
        move = Move.parse(move)
        if move.kind != "take":
            return []
        self.after(move)
        pairs = []
        for track, marbles in enumerate(self.tracks):
            spots = (Spot(track, place) for place in range(len(marbles)))
            left = [spot for spot in spots if spot not in move.spots]
            trail = calls.explosion_trail(self._state, self._rules._bytes, move._code, track)
            for seam in map(int, f"{trail:x}" if trail else ""):
                pairs.append((left.pop(seam - 1), left.pop(seam - 1)))
        return pairs

    def missing(self, card: int, seat: int | None = None) -> str:
        """The marbles that a seat (by default the mover) lacks for a card, before using whites."""
        seat = self.mover if seat is None else seat
        self._rules.card(card)
        if seat not in range(self._rules.players):
            raise InputError(f"seats count from 0 to {self._rules.players - 1}, not {seat}")
        return packing.letters(calls.missing_for(self._state, self._rules._bytes, seat, card - 1))

    def scores(self) -> list[int]:
        """Each seat's score if the game ended now."""
        return list(
            calls.leaders_and_scores(self._state, self._rules._bytes)[1 : self._rules.players + 1]
        )

    def winners(self) -> list[int]:
        """The seats that share the win; none until the game is over."""
        seats = calls.leaders_and_scores(self._state, self._rules._bytes)[0] if self.is_over else 0
        return [seat for seat in range(self._rules.players) if seats >> seat & 1]

    def __str__(self) -> str:
        return write_layout(self._unpack())

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r}, {self._rules!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._state == other._state and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._state)

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Position.parse, (str(self), self._rules)

    def _move_codes(self) -> memoryview:
        listed = bytearray(_MOVES_BYTES)
        size = calls.legal_moves(self._state, self._rules._bytes, listed)
        return memoryview(listed).cast("i")[2 : 2 + size]  # the first two items hold the count

    def _unpack(self) -> Layout:
        if self._unpacked is None:
            self._unpacked = packing.unpack_state(self._state, self._rules)
        return self._unpacked

    def _why_no_draw(self, move: Move) -> str | None:
        return why_no_draw(move, self.draws_due(), self.bag, self.deck)

    def _play(self, move: Move, chance: bytearray) -> tuple["Position", Move]:
        """The next position, and the move with what it drew from `chance`."""
        state = bytearray(self._state)
        outcome = calls.try_move(state, self._rules._bytes, chance, move._code)
        if outcome == calls.DREW:
            move = packing.logged_end(chance)
        elif outcome == calls.ILLEGAL:
            reason = why_illegal(self._unpack(), move, self.missing)
            raise IllegalMoveError(f"{move} cannot be played: {reason}")
        elif outcome == calls.DRAW_DUE:
            raise IllegalMoveError(f"{move} cannot be played: {self._why_no_draw(move)}")
        return Position(bytes(state), self._rules), move
