"""How rollouts are played unless told otherwise. It imports nothing, for `potion --help`."""

ROLLOUT_BOT = "champion:depth=1"
ROLLOUT_GAMES = 2000
REVIEW_ROLLOUTS = 500  # for each move of a decision in a review


def lead_for(bot: str) -> str | None:
    """Who plays for a rollout's bot up to the first draw. Any other bot plays it all."""
    return "champion:sims=1500" if bot == ROLLOUT_BOT else None
