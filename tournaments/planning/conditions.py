"""What all games of one results folder have in common."""

import hashlib

from bots.specs.parsing import BotSpec
from bots.specs.sources import Program, PythonFile
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.stored_rules import stored_rules
from potion_ai.support.seeds import derive_seed
from tournaments.planning.plan import Plan


def conditions(plan: Plan) -> dict[str, object]:
    """The conditions as `tournament.json` stores them. Ids and default folders depend on them."""
    return {
        "seed": plan.seed,
        "rules": summarize_rules(plan.rules),
        "openings": _summary(list(map(str, plan.openings)), "positions") if plan.openings else None,
        "clock": plan.clock and str(plan.clock),
    }


def origin_of(plan: Plan) -> str:
    """A hash of the command that made the plan. It stays the same when a bot's files change."""
    fixed = conditions(plan) | ({"seed": "random"} if plan.has_random_seed else {})
    bots = [bot for bot in plan.bots if not (plan.league and bot.name in plan.league.names)]
    parts = [*sorted(map(_place_of, bots)), *([str(plan.league.folder)] if plan.league else [])]
    return f"{derive_seed(*map(str, fixed.values()), *parts) % 16**8:08x}"


def _place_of(bot: BotSpec) -> str:
    source = bot.source
    if isinstance(source, PythonFile | Program):
        place = source.path if isinstance(source, PythonFile) else source.folder
        return f"{bot.name} {bot.text} {place}"
    return f"{bot.name} {source.settings}"


def summarize_rules(rules: Rules) -> dict[str, object]:
    cards = [f"{card.needs} {card.points} {card.stars}" for card in rules.deck]
    return stored_rules(rules) | {"deck": _summary(cards, "cards")}


def _summary(lines: list[str], noun: str) -> str:
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return f"{len(lines)} {noun}, {digest[:12]}"
