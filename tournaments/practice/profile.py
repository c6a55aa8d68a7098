"""A whole profile: the analysis of a player's games, and a person's rating."""

from bots.analysis.method import Method
from bots.kernels import prepare
from potion_ai.records import GameIndex
from potion_ai.records.index import Source
from potion_ai.rules.cards import check_range
from potion_ai.support.seeds import checked_seed
from tournaments.analysis.profiles.profile import Profile, build_profile
from tournaments.planning.defaults import REVIEWED_GAMES
from tournaments.practice.rating import with_ratings


def profile_player(
    path: Source,
    name: str,
    *,
    reviews: int = REVIEWED_GAMES,
    effort: float = 1.0,
    seed: int = 0,
    jobs: int | None = None,
) -> Profile:
    """Profile a player as `potion profile` does, with reviews of at most `reviews` games."""
    index, method = GameIndex.of(path), Method(effort, checked_seed(seed))
    reviews = check_range("reviews", reviews, 0, 1_000_000)
    prepare()
    return with_ratings(build_profile(index, name, method, reviews=reviews, jobs=jobs), jobs)
