"""Rebalancing a deck: the recipe that decides most is changed by a step, again and again."""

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
    length: float  # of a game, against one under the rules as given


Measure = Callable[[Sequence[Deck], str], list[Measured]]  # of each deck; the words tell what for

AIM = 0.03  # a point inside the limit, since the search picks what happened to measure well
_SURE = 1.4  # margins of error, beyond which one effect of many is hardly chance
_MOST_STEPS = 24
# Games may get this much longer or shorter; beyond, a tenth more weighs like 3 points of an effect.
_LENGTH_LEEWAY, _LENGTH_WEIGHT = 0.05, 0.3


@dataclasses.dataclass(frozen=True)
class Step:
    """A change to every card of a recipe. Needs change by rank, so no colour is favoured."""

    points: int = 0
    stars: int = 0
    most: int = 0  # marbles of the colour that it needs most
    least: int = 0  # and of the one that it needs least

    def on(self, card: Card) -> Card:
        needs, colours = list(card.needs), len(card.needs)
        # Of colours that it needs equally, the choice must turn with the card's colours.
        order = sorted(range(colours), key=lambda c: [*card.needs[c:], *card.needs[:c]])
        needs[order[-1]] += self.most
        needs[next(colour for colour in order if card.needs[colour])] += self.least
        if list(map(bool, needs)) != list(map(bool, card.needs)):
            raise RulesError("a card keeps its colours")
        return Card(tuple(needs), card.points + self.points, card.stars + self.stars, card.name)


def rebalance_cards(deck: Deck, given: Deck, recipes: Sequence[Recipe], measure: Measure) -> Deck:
    """From `deck` to one with no recipe past the aim, if steps get there, and near to `given`."""
    stuck = set[int]()
    (now,) = measure([deck], "the cards")
    for _ in range(_MOST_STEPS):
        excess = {n: _excess(row) for n, row in enumerate(now.effects) if n not in stuck}
        if not any(excess.values()):
            break
        worst = max(excess, key=excess.__getitem__)
        lean = max((one.value for one in now.effects[worst] if one), key=abs)
        trials = list(_changed(deck, recipes[worst], _steps(deck, recipes[worst], lean)))
        found = measure(trials, f"changes to card {recipes[worst][0]}")
        # Of changes that do about as well, the smallest.
        scores = [
            _unfairness(new) + 0.002 * _distance(given, trial) / len(recipes[worst])
            for trial, new in zip(trials, found, strict=True)
        ]
        best = min(range(len(trials)), key=scores.__getitem__, default=None)
        if best is None or _unfairness(found[best]) >= _unfairness(now):
            stuck.add(worst)
        else:
            deck, now, stuck = trials[best], found[best], set()
    return _trimmed(given, deck, _unfairness(now), recipes, measure)


def _steps(deck: Deck, recipe: Recipe, lean: float) -> list[Step]:
    """Ways to weaken a recipe that helps, or to strengthen one that hurts."""
    card, way = deck[recipe[0] - 1], -1 if lean > 0 else 1
    steps = [Step(points=way), Step(points=2 * way), Step(stars=way), Step(most=-way)]
    steps += [Step(most=-2 * way), Step(least=-2 * way)]
    # A card that is far off shows no gain from one step, so it is also tried at the usual price.
    rate = statistics.median((other.points + other.stars) / sum(other.needs) for other in deck)
    usual = round(rate * sum(card.needs)) - card.stars - card.points
    if abs(usual) > 2:
        steps += [Step(points=usual), Step(points=usual // 2)]
    if abs(lean) > 4 * AIM:
        steps += [Step(most=-4 * way), Step(stars=-card.stars)]
    return steps


def _trimmed(
    given: Deck, deck: Deck, unfairness: float, recipes: Sequence[Recipe], measure: Measure
) -> Deck:
    """Take back what later changes have made needless."""
    steps = [
        Step(**{part: way}) for part in ("points", "stars", "most", "least") for way in (1, -1)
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
    """Each different deck that a step makes, where the cards stay legal."""
    seen = {deck}
    for step in steps:
        with contextlib.suppress(RulesError):
            new = tuple(step.on(card) if n in recipe else card for n, card in enumerate(deck, 1))
            if new not in seen:
                seen.add(new)
                yield new


def _excess(effects: Sequence[Estimate | None]) -> float:
    gaps = (abs(one.value) - max(AIM, _SURE * one.margin) for one in effects if one)
    return sum(gap for gap in gaps if gap > 0)


def _unfairness(measured: Measured) -> float:
    drift = max(abs(measured.length - 1) - _LENGTH_LEEWAY, 0)
    return sum(map(_excess, measured.effects)) + _LENGTH_WEIGHT * drift


def _distance(given: Deck, deck: Deck) -> int:
    """Points, stars and marbles that differ."""
    return sum(
        abs(before - after)
        for old, new in zip(given, deck, strict=True)
        for before, after in zip(
            (*old.needs, old.points, old.stars), (*new.needs, new.points, new.stars), strict=True
        )
    )
