"""The figures of a profile that need reviews: accuracy, luck and error rates."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bots.analysis.game_review import ReviewedMove
from bots.analysis.grades import Grade, accuracy_parts
from bots.analysis.summary import ReviewedGame
from tournaments.analysis.profiles.counts import MOST_EXAMPLES, Example
from tournaments.analysis.profiles.figures import Figure, Ratio, Sides
from tournaments.analysis.reviews.reviews import errors_of

Count = Callable[[ReviewedGame, int], tuple[float, float]]  # a seat's numerator and denominator

# The stages of a game and the kinds of decision that have an error rate, each with its phrase.
CATEGORIES = {
    "early": "in the first third",
    "middle": "in the middle third",
    "late": "in the last third",
    "take": "in takes",
    "brew": "in what to brew",
}


def reviewed_figures(games: Sequence[ReviewedGame], name: str) -> Iterator[Figure]:
    def figure(key: str, label: str, count: Count) -> Figure:
        return Figure(key, "Reviewed games", label, key != "luck", sides_of(games, name, count))

    def errors(category: str | None, game: ReviewedGame, seat: int) -> tuple[float, float]:
        grades = _grades(game, seat, category)
        return sum(grade.is_error for grade in grades), len(grades)

    yield figure("accuracy", "Accuracy", lambda game, seat: accuracy_parts(_grades(game, seat)))
    yield figure("errors", "Errors in all decisions", partial(errors, None))
    for category, when in CATEGORIES.items():
        yield figure(f"errors_{category}", f"Errors {when}", partial(errors, category))
    yield figure("luck", "Luck, in wins a game", lambda game, n: (game.review.player(n).luck, 1))


def worst_errors(
    games: Sequence[ReviewedGame], name: str, is_wanted: Callable[[ReviewedMove], bool]
) -> list[Example]:
    """Return the player's costliest errors among the moves that `is_wanted` accepts."""
    errors = [
        Example(move.grade.loss, game.number, move.number)
        for game, move in errors_of(games, name)
        if is_wanted(move)
    ]
    return sorted(errors, reverse=True)[:MOST_EXAMPLES]


def is_in(move: ReviewedMove, category: str | None) -> bool:
    return category in (None, move.stage, "take" if move.move.kind == "take" else "brew")


def _grades(game: ReviewedGame, seat: int, category: str | None = None) -> list[Grade]:
    moves = (move for move in game.review.moves if move.seat == seat and is_in(move, category))
    return [move.grade for move in moves if move.grade.verdict != "forced"]


def sides_of(games: Sequence[ReviewedGame], name: str, count: Count) -> Sides:
    """Sum `count` by deal, once for the player's seats and once for all other seats."""

    def side(is_own: bool) -> Ratio:
        deals: dict[object, tuple[float, float]] = {}
        for game in games:
            deal = game.record.deal_id
            for seat, player in enumerate(game.record.players):
                if (player == name) == is_own:
                    (numerator, denominator), so_far = count(game, seat), deals.get(deal, (0, 0))
                    deals[deal] = so_far[0] + numerator, so_far[1] + denominator
        return Ratio.of(deals.values())

    return Sides(side(True), side(False))
