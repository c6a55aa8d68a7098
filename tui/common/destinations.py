"""Where a screen can send the user, as in `self.app.open(destinations.Luck(path))`.

Destinations are plain data. `tui/navigation.py` creates the screens.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from potion_ai import Position, Rules
    from potion_ai.records import GameIndex
    from potion_ai.records.decisions import Decision


@dataclass(frozen=True)
class NewGame:
    """The form that asks who plays, and then the game: a new deal, or from `start`.

    `seats` (each "person", a level or any spec) and `rules` (flags) replace the last table's.
    """

    start: "Position | None" = None
    seats: Sequence[str] = ()
    rules: Sequence[str] | None = None


@dataclass(frozen=True)
class Challenge:
    """A match that starts at once, with this bot in every other seat."""

    spec: str
    rules: "Rules"


@dataclass(frozen=True)
class Message:
    """The dialog that takes a friend's message, and then the game in it."""


@dataclass(frozen=True)
class Lesson:
    """The guided game."""


@dataclass(frozen=True)
class UnfinishedGame:
    path: Path
    game_id: str  # may be a finished game, if its match has a game to come


@dataclass(frozen=True)
class Rematch:
    """A rematch of the game on screen, or the next game of its match."""


@dataclass(frozen=True)
class GameList:
    source: "Path | GameIndex"


@dataclass(frozen=True)
class _StoredGame:
    source: "Path | GameIndex"
    game: str | int  # its id, or its row in the index
    move: int = 0


class Replay(_StoredGame):
    """A saved game, to step through and annotate."""


@dataclass(frozen=True)
class Review(_StoredGame):
    """A saved game, with its moves graded."""

    remarks: Mapping[int, str] = field(default_factory=dict)  # by move, such as a model's


@dataclass(frozen=True)
class Puzzles:
    title: str
    puzzles: "Sequence[Decision]"
    on_first_try: "Callable[[Decision, bool], str]" = lambda puzzle, is_solved: ""


@dataclass(frozen=True)
class DailyPuzzle:
    """Today's puzzle."""


@dataclass(frozen=True)
class Practice:
    """The menu of puzzle sets."""


@dataclass(frozen=True)
class AnalysisBoard:
    """A position to edit and to play from. The default is a new deal."""

    start: "Position | None" = None


@dataclass(frozen=True)
class Profile:
    path: Path
    name: str


@dataclass(frozen=True)
class Luck:
    """The luck-adjusted standings of the games at `path`."""

    path: Path


@dataclass(frozen=True)
class Tournaments:
    """The list of known tournaments."""


@dataclass(frozen=True)
class Watch:
    folder: Path


@dataclass(frozen=True)
class Balance:
    """The study of a deck or a house rule."""


_GameStart = NewGame | Challenge | Message | Lesson | UnfinishedGame | Rematch
_Tool = Puzzles | DailyPuzzle | Practice | AnalysisBoard | Profile | Luck | Balance
Page = GameList | Replay | Review | Tournaments | Watch | _Tool  # opens without asking first
Destination = _GameStart | Page
