"""Game review: grades for decisions and luck for draws, from an evaluator that is handed in."""

from potion_ai.review.game_review import PlayerReview, Review, ReviewedMove, review_game
from potion_ai.review.grades import Grade, Verdict, grade_move

__all__ = [
    "Grade",
    "PlayerReview",
    "Review",
    "ReviewedMove",
    "Verdict",
    "grade_move",
    "review_game",
]
