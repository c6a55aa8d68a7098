"""What each card of a deck does in self-play."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from potion_ai.rules.cards import LETTERS, Card
from potion_ai.rules.house_rules import Rules
from tournaments.balance.sample import Deals, skill_shares
from tournaments.stats.intervals import Estimate, Floats, estimate_share


@dataclass(frozen=True)
class CardFigures:
    """The statistics of a card, or of all cards of one recipe. A figure without data is None."""

    numbers: tuple[int, ...]
    name: str
    needs: str
    points: int
    stars: int
    seen: int  # how often it was in a hand or the market
    brew_rate: Estimate | None  # of those times, how often it was brewed
    effect: Estimate | None  # what being dealt it adds to a seat's share of wins
    brewer_wins: Estimate | None  # only a correlation, since the leader brews more

    @property
    def label(self) -> str:
        return label(self.numbers, self.name)


def card_figures(rules: Rules, deals: Deals) -> tuple[CardFigures, ...]:
    return tuple(
        _figures(rules, deals, (number,), card.name, _needs(card))
        for number, card in enumerate(rules.deck, 1)
    )


def recipe_figures(
    rules: Rules, deals: Deals, groups: Sequence[tuple[int, ...]] = ()
) -> tuple[CardFigures, ...]:
    """Pool the cards of each recipe, which gives narrower intervals than single cards."""
    return tuple(
        _figures(rules, deals, numbers, common_name(rules, numbers), shape(rules.card(numbers[0])))
        for numbers in (groups or recipes(rules))
    )


def recipes(rules: Rules) -> list[tuple[int, ...]]:
    """Group the card numbers by recipe: the cards that differ only in their colours."""
    alike = defaultdict(list)
    for number, card in enumerate(rules.deck, 1):
        alike[shape(card), card.points, card.stars].append(number)
    return list(map(tuple, alike.values()))


def shape(card: Card) -> str:
    """Spell a card's needs without their colours, such as `3+2`."""
    return "+".join(str(need) for need in sorted(card.needs, reverse=True) if need)


def label(numbers: Sequence[int], name: str) -> str:
    """Name a group of cards, such as `1–5 Tonic` or `7,9 Elixir`."""
    first, last = numbers[0], numbers[-1]
    is_run = 2 < len(numbers) == last - first + 1
    return f"{f'{first}–{last}' if is_run else ','.join(map(str, numbers))} {name}".strip()


def _figures(
    rules: Rules, deals: Deals, numbers: tuple[int, ...], name: str, needs: str
) -> CardFigures:
    def count(sets: NDArray[np.uint64]) -> Floats:
        counts: Floats = np.bitwise_count(sets & np.uint64(sum(1 << n - 1 for n in numbers))) * 1.0
        return counts

    seen, held, brewed = count(deals["seen"]), count(deals["hands"]), count(deals["brewed"])
    shares, par = deals["shares"], 1 / rules.players
    # Hands are random, so any wins above the seat's usual share are the effect of the card.
    fair_shares = skill_shares(deals) - skill_shares(deals).mean(axis=0) + par
    effect = _share((held * fair_shares).sum(axis=1), held.sum(axis=1))
    card = rules.card(numbers[0])
    return CardFigures(
        numbers,
        name,
        needs,
        card.points,
        card.stars,
        int(seen.sum()),
        _share(brewed.sum(axis=1), seen),
        effect and Estimate(effect.value - par, effect.low - par, effect.high - par),
        _share((brewed * shares).sum(axis=1), brewed.sum(axis=1)),
    )


def _share(hits: Floats, trials: Floats) -> Estimate | None:
    return estimate_share(hits, trials) if trials.any() else None


def _needs(card: Card) -> str:
    return " ".join(f"{n}{letter}" for letter, n in zip(LETTERS, card.needs, strict=True) if n)


def common_name(rules: Rules, numbers: Sequence[int]) -> str:
    """Return the words that the names of all these cards share."""
    first, *others = (rules.card(number).name.split() for number in numbers)
    return " ".join(word for word in first if all(word in other for other in others))
