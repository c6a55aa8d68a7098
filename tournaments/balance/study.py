"""The figures of one rule set, or of several side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bots.specs.parsing import parse_spec
from potion_ai.errors import InputError
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.stored_rules import stored_rules
from potion_ai.support.progress import Progress, no_progress
from tournaments.balance.cards import CardFigures, card_figures, recipe_figures
from tournaments.balance.sample import (
    ENDINGS,
    Deals,
    Entrant,
    Sample,
    first_deals,
    shares_among_rivals,
    skill_shares,
)
from tournaments.planning.defaults import BALANCE_BOT, BALANCE_DEALS
from tournaments.stats.intervals import (
    Estimate,
    Floats,
    estimate_mean,
    estimate_share,
    figures_to_json,
)

MIN_DEALS, MAX_DEALS = 10, 1_000_000
MAX_RULE_SETS, MAX_BUDGETS = 24, 8

AT_BUDGET = "over_greedy_at_"  # the start of a key; the number of simulations follows
COUNTS = ("turns", "explosions", "potions", "winning_score", "margin")  # all others are shares


@dataclass(frozen=True)
class Balance:
    """The self-play statistics of one rule set."""

    name: str
    rules: Rules
    figures: dict[str, Estimate]
    turns: dict[int, int]  # the number of games of each length
    cards: tuple[CardFigures, ...]
    recipes: tuple[CardFigures, ...]

    @property
    def seats(self) -> list[Estimate]:
        return [self.figures[f"seat_{seat + 1}"] for seat in range(self.rules.players)]

    @property
    def seat_gap(self) -> float:
        """The largest difference between a seat's share of wins and a fair share."""
        return max(abs(seat.value - 1 / self.rules.players) for seat in self.seats)

    @property
    def recipe_gap(self) -> float:
        """The largest absolute effect of being dealt a recipe."""
        return max((abs(one.effect.value) for one in self.recipes if one.effect), default=0.0)

    def as_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rules": stored_rules(self.rules) | {"cards": len(self.rules.deck)},
            "figures": figures_to_json(self.figures),
            "games_by_turns": {str(turns): games for turns, games in self.turns.items()},
            "cards": figures_to_json(self.cards),
            "recipes": figures_to_json(self.recipes),
        }


@dataclass(frozen=True)
class Study:
    bot: str
    deals: int
    seed: int
    rule_sets: tuple[Balance, ...]
    differences: dict[str, Estimate] = field(default_factory=dict)  # the second minus the first

    def as_dict(self) -> dict[str, Any]:
        return {
            "bot": self.bot,
            "deals": self.deals,
            "seed": self.seed,
            "rule_sets": [balance.as_dict() for balance in self.rule_sets],
            "differences": figures_to_json(self.differences),
        }


def study_balance(
    rule_sets: Sequence[tuple[str, Rules]],
    *,
    bot: str = BALANCE_BOT,
    deals: int = BALANCE_DEALS,
    budgets: Sequence[int] = (),
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
    prepare: Callable[[], object] = lambda: None,
) -> Study:
    """Study named rule sets. `prepare` is called first, if any game must be played.

    For each of the `budgets`, a champion with that many simulations also plays against greedy.
    """
    check_size(len(rule_sets), deals)
    if len(budgets) > MAX_BUDGETS:
        raise InputError(f"a balance study takes up to {MAX_BUDGETS} budgets, not {len(budgets)}")
    if parse_spec(bot).is_external:
        prepare()
    own, greedy = Entrant.of(bot), Entrant.of("greedy")
    matches = {"over_greedy": (own, greedy), "over_random": (greedy, Entrant.of("random"))} | {
        f"{AT_BUDGET}{sims}": (Entrant.of(f"champion:sims={sims}"), greedy)
        for sims in sorted(budgets)
    }
    wanted = [
        (Sample(rules, one, seed, rival), deals)
        for _, rules in rule_sets
        for one, rival in ((own, None), *matches.values())
    ]
    played = iter(first_deals(wanted, jobs, progress, prepare))
    balances, values = [], []
    for name, rules in rule_sets:
        own_deals = next(played)
        skills = {key: shares_among_rivals(next(played), rules.players) for key in matches}
        values.append(values_by_deal(rules, own_deals) | skills)
        balances.append(_balance(name, rules, own_deals, values[-1]))
    differences = {}
    if len(balances) == 2:
        # Both play the same seeds, so the difference is taken deal by deal.
        same_table = balances[0].rules.players == balances[1].rules.players
        keys = (key for key in values[0] if same_table or not key.startswith(("seat_", "over_")))
        differences = {key: estimate_mean(values[1][key] - values[0][key]) for key in keys}
    return Study(parse_spec(bot).text, deals, seed, tuple(balances), differences)


def check_size(rule_sets: int, deals: int) -> None:
    if not 1 <= rule_sets <= MAX_RULE_SETS:
        raise InputError(f"a balance study takes 1 to {MAX_RULE_SETS} rule sets, not {rule_sets}")
    if not MIN_DEALS <= deals <= MAX_DEALS:
        raise InputError(f"a balance study takes {MIN_DEALS} to {MAX_DEALS:,} deals")


def values_by_deal(rules: Rules, deals: Deals) -> dict[str, Floats]:
    """Return each headline figure's value in every deal. The figure is the mean of these."""
    shares = deals["shares"]
    scores = np.sort(deals["scores"][:, : rules.players], axis=1)
    values = {
        **{f"seat_{seat + 1}": skill_shares(deals)[:, seat] for seat in range(rules.players)},
        "turns": deals["turns"],
        "explosions": deals["explosions"],
        "potions": np.bitwise_count(deals["brewed"]).sum(axis=1),
        "winning_score": scores[:, -1],
        "margin": scores[:, -1] - scores[:, -2],
        **{f"ends_by_{ending}": deals["ending"] == place for place, ending in enumerate(ENDINGS)},
        "last_mover_wins": shares[np.arange(len(deals)), deals["last_mover"]],
        "shared_wins": shares.max(axis=1) < 1,
    }
    return {key: column.astype(float) for key, column in values.items()}


def _balance(name: str, rules: Rules, deals: Deals, values: dict[str, Floats]) -> Balance:
    figures = {
        key: estimate_mean(column) if key in COUNTS else estimate_share(column, np.ones(len(deals)))
        for key, column in values.items()
    }
    turns = {
        length: int(games) for length, games in enumerate(np.bincount(deals["turns"])) if games
    }
    return Balance(
        name, rules, figures, turns, card_figures(rules, deals), recipe_figures(rules, deals)
    )
