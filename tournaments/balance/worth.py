"""How much a gap in rating is worth under some rules."""

import numpy as np

from bots.specs.levels import LEVELS
from potion_ai.rules.house_rules import Rules
from potion_ai.support.progress import Progress, no_progress
from tournaments.balance.sample import Entrant, Sample, first_deals, shares_among_rivals

_DEALS = 1200
_STRONG = "champion:depth=1"


def skill_scale(rules: Rules, jobs: int | None = None, progress: Progress = no_progress) -> float:
    """A strong bot's lead over the weakest level, against its lead in the standard game."""
    if rules == Rules():
        return 1.0
    strong, weak = Entrant.of(_STRONG), Entrant.of(LEVELS[0].spec)
    tables = rules, Rules()
    played = first_deals(
        [(Sample(table, strong, 0, weak), _DEALS) for table in tables], jobs, progress
    )
    leads = []
    for table, deals in zip(tables, played, strict=True):
        seats, shares = table.players, shares_among_rivals(deals, table.players)
        wins = np.clip([shares[seat::seats].mean() for seat in range(seats)], 0.01, 0.99)
        leads.append(np.log(wins / (1 - wins) * (seats - 1)).mean())  # the seats' edges cancel
    return float(np.clip(leads[0] / leads[1], 0, 3))
