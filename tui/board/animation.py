"""The frames between one position and the next."""

from collections.abc import Iterator
from typing import NamedTuple

from potion_ai import Position
from potion_ai.moves import Move, Spot
from tui.board.view import Mark


class Frame(NamedTuple):
    tracks: tuple[str, ...]
    marks: dict[Spot, Mark]
    seconds: float


def frames_of(before: Position, move: Move) -> Iterator[Frame]:
    """Animate a take and each of its explosions, or the refills of an `end`. A brew is a pause."""
    if move.spots:
        remaining = [
            [Spot(t, p) for p in range(len(track))] for t, track in enumerate(before.tracks)
        ]
        yield from _remove(before, remaining, move.spots, Mark.PICKED)
        for pair in before.explosions(move):
            yield from _remove(before, remaining, pair, Mark.EXPLODES)
    elif move.card:
        yield Frame(before.tracks, {}, 0.6)
    elif move.drawn_marbles:
        full = before.after(move).tracks
        for depth in range(1, before.rules.depth + 1):
            tracks = tuple(old or new[:depth] for old, new in zip(before.tracks, full, strict=True))
            refilled = (t for t, old in enumerate(before.tracks) if not old)
            marks = {Spot(track, place): Mark.NEW for track in refilled for place in range(depth)}
            yield Frame(tracks, marks, 0.4 / before.rules.depth)
        yield Frame(tracks, marks, 0.2)


def _remove(
    before: Position, remaining: list[list[Spot]], leaving: tuple[Spot, ...], mark: Mark
) -> Iterator[Frame]:
    """Highlight the `leaving` marbles, show their gaps, and remove them from `remaining`."""

    def letters(hidden: tuple[Spot, ...]) -> tuple[str, ...]:
        return tuple(
            "".join(" " if s in hidden else before.tracks[s.track][s.place] for s in track)
            for track in remaining
        )

    highlighted = {Spot(spot.track, remaining[spot.track].index(spot)): mark for spot in leaving}
    dimmed = {
        Spot(t, p): Mark.FADED for t, track in enumerate(remaining) for p in range(len(track))
    }
    yield Frame(letters(()), dimmed | highlighted, 0.35)
    yield Frame(letters(leaving), dimmed | highlighted, 0.2 if mark is Mark.EXPLODES else 0.12)
    for spot in leaving:
        remaining[spot.track].remove(spot)
