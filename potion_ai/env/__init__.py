"""Environments for reinforcement learning; docs/reference/learning.md describes them."""

from typing import TYPE_CHECKING

from potion_ai.env.batch import GameBatch
from potion_ai.env.encoding import Encoding
from potion_ai.rules.house_rules import Rules, checked_rules
from potion_ai.support.extras import require

if TYPE_CHECKING:
    from potion_ai.env.aec import PotionEnv

__all__ = ["Encoding", "GameBatch", "pettingzoo_env"]


def pettingzoo_env(rules: Rules | None = None, render_mode: str | None = None) -> "PotionEnv":
    """One game as a PettingZoo AEC environment with an action mask. Needs `pettingzoo`."""
    require("pettingzoo", "pettingzoo", "a PettingZoo environment")
    from potion_ai.env.aec import PotionEnv

    return PotionEnv(checked_rules(rules), render_mode)
