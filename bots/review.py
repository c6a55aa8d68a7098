"""`review_game`: the review of one game, for programs."""

from bots.analysis.commentary import summarize_review
from bots.analysis.game_review import ReviewedMove
from bots.analysis.luck import BySeat
from bots.analysis.method import Method
from bots.analysis.saved_reviews import review_record
from bots.analysis.summary import ReviewedGame, Summary
from bots.kernels import prepare
from potion_ai.errors import InputError, quote
from potion_ai.records.record import GameRecord
from potion_ai.support.seeds import checked_seed


class GameReview(Summary):
    """The review of one game."""

    @property
    def story(self) -> str:
        """What decided the game, in a few sentences."""
        return summarize_review(self.games[0].review, self.games[0].record)

    @property
    def moves(self) -> tuple[ReviewedMove, ...]:
        return self.games[0].review.moves

    @property
    def chances(self) -> tuple[BySeat, ...]:
        """Each seat's winning chances at the start, and after each move."""
        return self.games[0].review.chances


def review_game(
    record: GameRecord, *, effort: float = 1.0, seed: int = 0, jobs: int | None = None
) -> GameReview:
    """Review a game as `potion analyze` does. `jobs` limits the threads, and changes no figure."""
    if not isinstance(record, GameRecord):
        raise InputError(f"review_game takes a GameRecord, not {quote(record)}")
    method = Method(effort, checked_seed(seed))
    prepare()
    return GameReview([ReviewedGame(1, record, review_record(record, method, jobs=jobs))], method)
