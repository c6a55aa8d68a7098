"""What all games of one results folder have in common."""

import hashlib

from potion_ai.rules import Rules
from potion_ai.stored_rules import stored_rules
from tournaments.planning.plan import Plan


def conditions(plan: Plan) -> dict[str, object]:
    """As `tournament.json` holds them. Ids and default folder names follow from them."""
    return {
        "seed": plan.seed,
        "rules": plain_rules(plan.rules),
        "openings": _summary(list(map(str, plan.openings)), "positions") if plan.openings else None,
        "clock": plan.clock and str(plan.clock),
    }


def plain_rules(rules: Rules) -> dict[str, object]:
    cards = [f"{card.needs} {card.points} {card.stars}" for card in rules.deck]
    return stored_rules(rules) | {"deck": _summary(cards, "cards")}


def _summary(lines: list[str], noun: str) -> str:
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return f"{len(lines)} {noun}, {digest[:12]}"
