"""A recorded game and its annotations."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from potion_ai.errors import IllegalMoveError
from potion_ai.moves import Move
from potion_ai.rules.house_rules import Rules

if TYPE_CHECKING:
    from potion_ai.game import Game
    from potion_ai.position import Position

Ending = Literal["finished", "unfinished", "forfeit", "resigned"]
AnnotationKind = Literal["comment", "mark", "variation"]

ENDINGS: tuple[Ending, ...] = get_args(Ending)
MARKS = ("!", "?", "!!", "??", "!?", "?!")
OPENING = "opening"  # a tag: the number of the suite's position that the game starts from


class Forfeit(NamedTuple):
    """Who lost without finishing, and why. `detail` is a traceback or a program's last output."""

    seat: int
    reason: str
    detail: str = ""


class Thought(NamedTuple):
    """What a bot reported with a move: its winning chances, its expected line and its output."""

    value: float | None = None
    line: tuple[Move, ...] = ()
    text: str = ""


class Place(NamedTuple):
    """A point in a game: after `played` moves of the main line and then the variation `line`."""

    played: int = 0
    line: tuple[Move, ...] = ()

    @property
    def move(self) -> int:
        """The number of the move that leads here, or 0 at the start."""
        return self.played + len(self.line)

    @property
    def parent(self) -> "Place":
        """One move earlier. The start is its own parent."""
        return Place(self.played, self.line[:-1]) if self.line else Place(max(0, self.played - 1))

    def leads_to(self, other: "Place") -> bool:
        """Whether `other` is this place, or comes after it in the same line."""
        if not self.line:
            return self.played <= other.played
        return self.played == other.played and self.line == other.line[: len(self.line)]


@dataclass(frozen=True, slots=True)
class Annotation:
    """A comment or a mark on the move that leads to `place`, or a variation that ends there.

    Among comments on one move, and among variations from one position, the lowest `rank` is first.
    """

    kind: AnnotationKind
    place: Place
    text: str = ""
    rank: int = field(default=0, compare=False)
    id: int = field(default_factory=lambda: secrets.randbits(63), compare=False, repr=False)

    @property
    def move(self) -> int:
        """The number of the move, or 0 for the whole game."""
        return self.place.move

    @property
    def line(self) -> tuple[Move, ...]:
        """The moves of the variation that holds this annotation; empty in the main line."""
        return self.place.line


@dataclass(frozen=True)
class GameRecord:
    """A game as it was played. `times` holds the seconds spent on each move."""

    id: str
    players: list[str]
    start: "Position"
    moves: list[Move]
    times: list[float]
    scores: list[int]
    winners: list[int]
    ending: Ending = "finished"
    forfeit: Forfeit | None = None
    tags: dict[str, Any] = field(default_factory=dict)
    annotations: tuple[Annotation, ...] = ()
    said: Mapping[int, Thought] = field(default_factory=dict, compare=False)  # by move, from 0
    # The index fills in the fields below, which depend on the other games that were read.
    run: str = field(default="", compare=False)
    deal_id: str = field(default="", compare=False)
    versions: Sequence[str] = field(default=(), compare=False)  # by seat; empty text for a person
    ladder_names: Sequence[str] = field(default=(), compare=False)  # by seat, as in the standings

    @classmethod
    def of(
        cls,
        game: "Game",
        players: Iterable[str],
        *,
        times: Iterable[float] | None = None,
        id: str | None = None,
        tags: Mapping[str, Any] | None = None,
        forfeit: Forfeit | None = None,
        resigned: int | None = None,
        said: Mapping[int, Thought] | None = None,
    ) -> "GameRecord":
        """The record of a game so far. `resigned` is the seat that gave up, if one did."""
        names, moves, last = list(players), list(game.moves), game.position
        ending: Ending = "finished" if last.is_over else "unfinished"
        if forfeit is not None:
            ending = "forfeit"
        elif resigned is not None:
            ending, forfeit = "resigned", Forfeit(resigned, "resigned")
        return cls(
            id or secrets.token_hex(8),
            names,
            game.start,
            moves,
            [0.0] * len(moves) if times is None else list(times),
            last.scores(),
            winners_at(last, names, forfeit),
            ending,
            forfeit,
            dict(tags or {}),
            said=dict(said or {}),
        )

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def thoughts(self) -> list[Thought | None]:
        """For each move, what its bot reported, or None."""
        return [self.said.get(move) for move in range(len(self.moves))]

    @property
    def notes(self) -> list[Annotation]:
        """People's comments, in the order of the moves."""
        return [item for item in self.annotations if item.kind == "comment"]

    def with_ladder_names(self) -> "GameRecord":
        """The game with the players named as in the standings, where each version has a name."""
        return replace(self, players=list(self.ladder_names or self.players))

    def estimates_by(self, seat: int) -> dict[int, float]:
        """The chances that a seat's bot gave itself, by the number of moves played before."""
        positions = self.positions() if self.said else []
        return {
            move: thought.value
            for move, thought in self.said.items()
            if thought.value is not None
            and move < len(self.moves)
            and positions[move].mover == seat
        }

    def positions(self) -> list["Position"]:
        """The start, then the position after each move."""
        positions = [self.start]
        try:
            for move in self.moves:
                positions.append(positions[-1].after(move))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"game {self.id}, move {len(positions)}: {error}") from None
        return positions


def in_order(annotations: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Sort annotations by their place in the game."""

    def key(item: Annotation) -> tuple[object, ...]:
        line = [] if item.kind == "variation" else list(map(str, item.line))
        return item.place.played, line, item.kind, item.rank

    return tuple(sorted(annotations, key=key))


def winners_at(last: "Position", players: Sequence[str], forfeit: Forfeit | None) -> list[int]:
    """Who wins a game that stops at `last`. After a forfeit the other players share the win."""
    if forfeit is None:
        return last.winners()
    # A bot may hold several seats, and must not profit from its own forfeit through another seat.
    others = [seat for seat in range(len(players)) if seat != forfeit.seat]
    return [seat for seat in others if players[seat] != players[forfeit.seat]] or others


def share_of(winners: Sequence[int], seat: int) -> float | None:
    """Return a seat's share of the win, or None if the game has no result."""
    return (seat in winners) / len(winners) if winners else None
