"""Where a player's winning chances go: the losses of its reviewed games, by cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bots.analysis.game_review import ReviewedMove
from bots.analysis.puzzles import decisions_at
from bots.analysis.reasons import CAUSES
from potion_ai.records.decisions import Decision
from tournaments.analysis.profiles.counts import MOST_EXAMPLES, Example
from tournaments.analysis.profiles.error_rates import sides_of
from tournaments.analysis.reviews.reviews import ReviewedGame
from tournaments.stats.intervals import Estimate, plain_estimate

SUITE_SIZE = 30
_SLIPS = "slips"
_ADVICE = {  # for the author
    "missed_win": "Look for a win in this turn before anything else.",
    "losing_end": "Compare the scores before the last potion, and wait while behind.",
    "final_round": "Count the deck and the marbles: who would win if the final round came now?",
    "race": "Count how many takes each seat needs for its last potion, and deny the leader.",
    "early_brew": "A potion uses one of few places: ask whether a better card is in reach.",
    "whites": "A white is a point and any colour: spend it only where that pays.",
    "market": "Weigh the market's cards like those in the hand, and who gets there first.",
    "missed_brew": "Try each take together with the brews that it allows.",
    "refill": "Avoid emptying a track: the next player gets the refill.",
    "explosions": "Count what a take explodes, and what it leaves to explode.",
}


@dataclass(frozen=True)
class Leak:
    """Winning chances lost in a game, for one cause."""

    cause: str
    own: Estimate
    field: Estimate | None
    examples: Sequence[Example]

    @property
    def words(self) -> str:
        named = (words for cause, words in CAUSES.items() if cause == self.cause)
        return next(named, "slips too small or unsure to be errors")

    @property
    def advice(self) -> str:
        """Empty where there is no one cause to mend, or only the field lost by it."""
        return _ADVICE.get(self.cause, "") if self.own.value else ""

    def to_json(self) -> dict[str, Any]:
        return {
            "cause": self.cause,
            **plain_estimate("loss", self.own),
            **plain_estimate("field", self.field),
            "advice": self.advice,
            "examples": [{"game": at.game, "move": at.move} for at in self.examples],
        }


def find_leaks(games: Sequence[ReviewedGame], name: str) -> list[Leak]:
    """The costliest cause first; after all causes, the losses that have none."""
    leaks = filter(None, (_leak(games, name, cause) for cause in (*CAUSES, _SLIPS)))
    return sorted(leaks, key=lambda leak: (not leak.advice, -leak.own.value))


def worst_decisions(games: Sequence[ReviewedGame], name: str) -> list[Decision]:
    errors = sorted(_errors(games, name), key=lambda error: -error[1].grade.loss)
    found: dict[object, Decision] = {}
    for game, move in errors:
        (decision,) = decisions_at(game.record, [move], f"game {game.number}")
        if len(found) < SUITE_SIZE:
            found.setdefault(decision.position, decision)
    return list(found.values())


def _leak(games: Sequence[ReviewedGame], name: str, cause: str) -> Leak | None:
    def lost(game: ReviewedGame, seat: int) -> tuple[float, float]:
        grades = (move.grade for move in game.review.moves if move.seat == seat)
        return 100 * sum(grade.loss for grade in grades if (grade.cause or _SLIPS) == cause), 1

    def as_chances(points: Estimate | None) -> Estimate | None:
        return points and Estimate(points.value / 100, max(points.low, 0) / 100, points.high / 100)

    sides = sides_of(games, name, lost)
    if not (sides.own.top or sides.field.top) or not (own := as_chances(sides.own.mean())):
        return None
    examples = [
        Example(move.grade.loss, game.number, move.number)
        for game, move in _errors(games, name)
        if move.grade.cause == cause
    ]
    return Leak(
        cause, own, as_chances(sides.field.mean()), sorted(examples, reverse=True)[:MOST_EXAMPLES]
    )


def _errors(games: Sequence[ReviewedGame], name: str) -> list[tuple[ReviewedGame, ReviewedMove]]:
    return [
        (game, move)
        for game in games
        for move in game.review.errors()
        if game.record.players[move.seat] == name
    ]
