"""The winning chances that a player lost in reviewed games, grouped by cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bots.analysis.puzzles import decisions_at
from bots.analysis.reasons import ADVICE, CAUSES
from bots.analysis.summary import ReviewedGame
from potion_ai.records.decisions import Decision
from tournaments.analysis.profiles.counts import Example
from tournaments.analysis.profiles.error_rates import sides_of, worst_errors
from tournaments.analysis.reviews.reviews import errors_of
from tournaments.stats.intervals import Estimate, estimate_to_json

SUITE_SIZE = 30
_SMALL_LOSSES = "slips"


@dataclass(frozen=True)
class CauseLoss:
    """The winning chances lost per game to one cause."""

    cause: str
    own: Estimate
    field: Estimate | None
    examples: Sequence[Example]

    @property
    def words(self) -> str:
        named = (words for cause, words in CAUSES.items() if cause == self.cause)
        return next(named, "losses too small or uncertain to be errors")

    @property
    def is_named(self) -> bool:
        """True for a cause that the player can work on."""
        return bool(self.advice)

    @property
    def is_worse_than_field(self) -> bool:
        return self.field is None or self.own.value > self.field.value

    @property
    def advice(self) -> str:
        """How to fix the cause. It is empty if the cause is unknown, or cost the player nothing."""
        found = (advice for cause, advice in ADVICE.items() if cause == self.cause)
        return next(found, "") if self.own.value else ""

    def as_dict(self) -> dict[str, Any]:
        return {
            "cause": self.cause,
            **estimate_to_json("loss", self.own),
            **estimate_to_json("field", self.field),
            "advice": self.advice,
            "examples": [example.as_dict() for example in self.examples],
        }


def losses_by_cause(games: Sequence[ReviewedGame], name: str) -> list[CauseLoss]:
    """List the losses, the costliest first. Those too small to be errors come last."""
    losses = filter(None, (_loss_of(games, name, cause) for cause in (*CAUSES, _SMALL_LOSSES)))
    return sorted(losses, key=lambda loss: (loss.cause == _SMALL_LOSSES, -loss.own.value))


def worst_decisions(games: Sequence[ReviewedGame], name: str) -> list[Decision]:
    """Return the positions of the player's costliest errors, each only once."""
    found: dict[object, Decision] = {}
    for game, move in errors_of(games, name):
        (decision,) = decisions_at(game.record, [move], f"game {game.number}")
        if len(found) < SUITE_SIZE:
            found.setdefault(decision.position, decision)
    return list(found.values())


def _loss_of(games: Sequence[ReviewedGame], name: str, cause: str) -> CauseLoss | None:
    def percent_lost(game: ReviewedGame, seat: int) -> tuple[float, float]:
        """`Ratio` pads its error by half a unit, so the unit has to be small."""
        grades = (move.grade for move in game.review.moves if move.seat == seat)
        losses = (grade.loss for grade in grades if (grade.cause or _SMALL_LOSSES) == cause)
        return 100 * sum(losses), 1

    def as_chances(mean: Estimate | None) -> Estimate | None:
        return mean and Estimate(mean.value / 100, max(mean.low, 0) / 100, mean.high / 100)

    sides = sides_of(games, name, percent_lost)
    own = as_chances(sides.own.mean())
    if not own or not (sides.own.numerator or sides.field.numerator):
        return None
    examples = worst_errors(games, name, lambda move: move.grade.cause == cause)
    return CauseLoss(cause, own, as_chances(sides.field.mean()), examples)
