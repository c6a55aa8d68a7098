"""Rebalancing a deck by hill climbing: each step changes the recipe with the largest effect."""

import contextlib
import dataclasses
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from potion_ai.errors import RulesError
from potion_ai.rules.cards import Card, Deck
from tournaments.stats.intervals import Estimate

Recipe = tuple[int, ...]  # the numbers of its cards


class Measured(NamedTuple):
    effects: list[list[Estimate | None]]  # of being dealt a recipe: by recipe, then by table size
    length: float  # the mean game length, relative to that under the original rules


# Measures each deck. The string names the step in the progress line.
Measure = Callable[[Sequence[Deck], str], list[Measured]]

TARGET = 0.03  # stricter than the limit of 4%, since the search favours lucky measurements
_SIGNIFICANCE = 1.4  # an effect counts only above this many margins of error
_MOST_STEPS = 24
# The game length may change by 5% for free. Each further 10% costs as much as an effect of 3%.
_LENGTH_TOLERANCE, _LENGTH_WEIGHT = 0.05, 0.3


@dataclasses.dataclass(frozen=True)
class Step:
    """A change to every card of a recipe. It picks colours by need, so it favours no colour."""

    points: int = 0
    stars: int = 0
    most: int = 0  # the change in marbles of the colour that the card needs most
    least: int = 0  # the same for the colour that it needs least

    def apply(self, card: Card) -> Card:
        needs, colours = list(card.needs), len(card.needs)
        # Break ties by the needs that follow, so that cards with rotated colours change alike.
        order = sorted(range(colours), key=lambda c: [*card.needs[c:], *card.needs[:c]])
        needs[order[-1]] += self.most
        needs[next(colour for colour in order if card.needs[colour])] += self.least
        if list(map(bool, needs)) != list(map(bool, card.needs)):
            raise RulesError("a card keeps its colours")
        return Card(tuple(needs), card.points + self.points, card.stars + self.stars, card.name)


def rebalance_cards(deck: Deck, given: Deck, recipes: Sequence[Recipe], measure: Measure) -> Deck:
    """Change `deck` until no recipe's effect exceeds `TARGET`, staying close to `given`."""
    stuck = set[int]()
    (current,) = measure([deck], "the cards")
    for _ in range(_MOST_STEPS):
        excess = {n: _excess(row) for n, row in enumerate(current.effects) if n not in stuck}
        if not any(excess.values()):
            break
        worst = max(excess, key=excess.__getitem__)
        effect = max((one.value for one in current.effects[worst] if one), key=abs)
        trials = list(_changed(deck, recipes[worst], _steps(deck, recipes[worst], effect)))
        found = measure(trials, f"changes to card {recipes[worst][0]}")
        # Among changes that do about equally well, prefer the smallest.
        scores = [
            _unfairness(new) + 0.002 * _distance(given, trial) / len(recipes[worst])
            for trial, new in zip(trials, found, strict=True)
        ]
        best = min(range(len(trials)), key=scores.__getitem__, default=None)
        if best is None or _unfairness(found[best]) >= _unfairness(current):
            stuck.add(worst)
        else:
            deck, current, stuck = trials[best], found[best], set()
    return _trimmed(given, deck, _unfairness(current), recipes, measure)


def _steps(deck: Deck, recipe: Recipe, effect: float) -> list[Step]:
    """List the steps that weaken a recipe with a positive effect, or strengthen a negative one."""
    card, sign = deck[recipe[0] - 1], -1 if effect > 0 else 1
    steps = [Step(points=sign), Step(points=2 * sign), Step(stars=sign), Step(most=-sign)]
    steps += [Step(most=-2 * sign), Step(least=-2 * sign)]
    # One step barely helps a badly priced card, so also try the deck's median points per marble.
    rate = statistics.median((other.points + other.stars) / sum(other.needs) for other in deck)
    usual = round(rate * sum(card.needs)) - card.stars - card.points
    if abs(usual) > 2:
        steps += [Step(points=usual), Step(points=usual // 2)]
    if abs(effect) > 4 * TARGET:
        steps += [Step(most=-4 * sign), Step(stars=-card.stars)]
    return steps


def _trimmed(
    given: Deck, deck: Deck, unfairness: float, recipes: Sequence[Recipe], measure: Measure
) -> Deck:
    """Undo the changes that later changes have made unnecessary."""
    steps = [
        Step(**{part: sign}) for part in ("points", "stars", "most", "least") for sign in (1, -1)
    ]
    for _ in range(_MOST_STEPS):
        smaller = (
            trial
            for recipe in recipes
            for trial in _changed(deck, recipe, steps)
            if _distance(given, trial) < _distance(given, deck)
            and _unfairness(*measure([trial], "a smaller change")) <= unfairness
        )
        if (found := next(smaller, None)) is None:
            break
        deck = found
    return deck


def _changed(deck: Deck, recipe: Recipe, steps: Sequence[Step]) -> Iterator[Deck]:
    """Yield each distinct legal deck that one of the steps produces."""
    seen = {deck}
    for step in steps:
        with contextlib.suppress(RulesError):
            new = tuple(step.apply(card) if n in recipe else card for n, card in enumerate(deck, 1))
            if new not in seen:
                seen.add(new)
                yield new


def _excess(effects: Sequence[Estimate | None]) -> float:
    """Sum how far the effects exceed both `TARGET` and what chance could explain."""
    gaps = (abs(one.value) - max(TARGET, _SIGNIFICANCE * one.margin) for one in effects if one)
    return sum(gap for gap in gaps if gap > 0)


def _unfairness(measured: Measured) -> float:
    drift = max(abs(measured.length - 1) - _LENGTH_TOLERANCE, 0)
    return sum(map(_excess, measured.effects)) + _LENGTH_WEIGHT * drift


def _distance(given: Deck, deck: Deck) -> int:
    """Count the points, stars and marbles by which two decks differ."""
    return sum(
        abs(before - after)
        for old, new in zip(given, deck, strict=True)
        for before, after in zip(
            (*old.needs, old.points, old.stars), (*new.needs, new.points, new.stars), strict=True
        )
    )
