"""Rebalancing a rule set for one or more table sizes: the cards, the seats, and a final check.

Every trial is a cached sample, and every choice follows from the samples. So a search that is run
again repeats its earlier steps without playing.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from potion_ai.errors import InputError
from potion_ai.rules.cards import Card, Deck
from potion_ai.rules.descriptions import bonus_of
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.seat_bonuses import by_seat
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import derive_seed
from tournaments.balance.cards import common_name, label, recipe_figures, recipes, shape
from tournaments.balance.rebalancing.cards import Measured, rebalance_cards
from tournaments.balance.rebalancing.seats import Bonuses, rebalance_seats
from tournaments.balance.sample import Deals, Entrant, Sample, first_deals, skill_shares
from tournaments.balance.study import Balance, Study, check_size, study_balance
from tournaments.stats.intervals import Floats

SEAT_LIMIT, RECIPE_LIMIT = 0.02, 0.04  # what counts as fair
_REFINING = 2  # later passes play this many times the deals, to undo lucky measurements

Stage = Callable[[str], AbstractContextManager[Progress]]


@dataclass(frozen=True)
class Rebalancing:
    settings: dict[str, Any]  # arguments of `Rules`, except `players`
    sizes: tuple[int, ...]
    check: Study  # before and after, for each size in turn

    @property
    def pairs(self) -> list[tuple[Balance, Balance]]:
        return list(zip(self.check.rule_sets[::2], self.check.rule_sets[1::2], strict=True))

    @property
    def is_fair(self) -> bool:
        return all(
            after.seat_gap <= SEAT_LIMIT and after.recipe_gap <= RECIPE_LIMIT
            for _, after in self.pairs
        )

    @property
    def could_be_fair(self) -> bool:
        """Whether the interval of every seat and every recipe overlaps the fair range."""
        return all(
            abs(one.value - even) - one.margin <= limit
            for _, after in self.pairs
            for figures, even, limit in (
                (after.seats, 1 / after.rules.players, SEAT_LIMIT),
                ([recipe.effect for recipe in after.recipes], 0, RECIPE_LIMIT),
            )
            for one in figures
            if one
        )

    def changes(self) -> Iterator[list[str]]:
        """Yield what each change applies to, and its value before and after."""
        for before, after in self.pairs:
            for seat in range(before.rules.players):
                old, new = (bonus_of(one.rules, seat) or "nothing" for one in (before, after))
                if old != new:
                    yield [f"Seat {seat + 1} of {before.rules.players}", old, new]
        given, rebalanced = (balance.rules for balance in self.pairs[0])
        for numbers in recipes(given):
            if given.card(numbers[0]) != rebalanced.card(numbers[0]):
                cards = (rules.card(numbers[0]) for rules in (given, rebalanced))
                yield [label(numbers, common_name(given, numbers)), *map(_price, cards)]

    def as_dict(self) -> dict[str, Any]:
        changes = [{"what": what, "before": old, "after": new} for what, old, new in self.changes()]
        return {"fair": self.is_fair, "changes": changes} | self.check.as_dict()


def _price(card: Card) -> str:
    return f"{shape(card)} for {card.points}{'★' * card.stars}"


def rebalance(
    tables: Sequence[Rules],
    *,
    bot: str,
    judge: str,
    deals: int,
    seed: int = 0,
    jobs: int | None = None,
    stage: Stage = lambda _: nullcontext(no_progress),
) -> Rebalancing:
    """Search with `bot`, refine the result with `judge`, and check it on fresh deals."""
    check_size(len(tables), deals)
    given, sizes = _shared_settings(tables), tuple(sorted({rules.players for rules in tables}))
    quick, strong = Entrant.of(bot), Entrant.of(judge)
    first = Rules(**given, players=sizes[0])
    groups, steps = recipes(first), itertools.count(1)

    def play(trials: Sequence[Rules], entrant: Entrant, what: str, times: int = 1) -> list[Deals]:
        with stage(f"Step {next(steps)}: trying {what}") as progress:
            wanted = [(Sample(rules, entrant, seed), times * deals) for rules in trials]
            return first_deals(wanted, jobs, progress)

    def rules_with(bonuses: Bonuses, deck: Deck) -> Rules:
        own = {"starting_whites": bonuses.whites, "starting_points": bonuses.points, "deck": deck}
        settings: dict[str, Any] = given | own
        return Rules(**settings, players=len(bonuses.whites))

    def seats_for(
        start: Sequence[Bonuses], deck: Deck, entrant: Entrant, times: int = 1
    ) -> list[Bonuses]:
        def measure(trials: Sequence[Bonuses]) -> list[Floats]:
            rule_sets = [rules_with(bonuses, deck) for bonuses in trials]
            played = play(rule_sets, entrant, "the seats' bonuses", times)
            pairs = zip(rule_sets, played, strict=True)
            return [skill_shares(own).mean(axis=0)[: rules.players] for rules, own in pairs]

        return rebalance_seats(start, measure)

    def cards_for(
        start: Deck, bonuses: Sequence[Bonuses], entrant: Entrant, times: int = 1
    ) -> Deck:
        def measure(decks: Sequence[Deck], what: str) -> list[Measured]:
            trials = [rules_with(one, deck) for deck in decks for one in bonuses]
            played, found = play(trials, entrant, what, times), []
            for at in range(0, len(trials), len(sizes)):
                tables = list(zip(trials, played, strict=True))[at : at + len(sizes)]
                by_size = (
                    [r.effect for r in recipe_figures(rules, own, groups)] for rules, own in tables
                )
                length = sum(own["turns"].mean() for _, own in tables) / turns
                found.append(Measured(list(map(list, zip(*by_size, strict=True))), length))
            return found

        usual = play([rules_with(one, first.deck) for one in as_given], entrant, "the given rules")
        turns = sum(own["turns"].mean() for own in usual)
        return rebalance_cards(start, first.deck, groups, measure)

    as_given = [
        Bonuses(by_seat(first.starting_whites, size), by_seat(first.starting_points, size))
        for size in sizes
    ]
    bonuses = seats_for(as_given, first.deck, quick)  # even seats make the cards' effects clearer
    deck = cards_for(first.deck, bonuses, quick)
    bonuses = seats_for(bonuses, deck, quick, _REFINING)
    if strong != quick:
        deck = cards_for(deck, bonuses, strong, _REFINING)
        bonuses = seats_for(bonuses, deck, strong, _REFINING)

    whites, points = zip(*bonuses, strict=True) if len(sizes) > 1 else bonuses[0]
    rebalanced = given | {"starting_whites": whites, "starting_points": points, "deck": deck}
    named = [
        (f"{size} players, {when}", Rules(**settings, players=size))
        for size in sizes
        for when, settings in (("before", given), ("after", rebalanced))
    ]
    with stage("Checking on fresh deals") as progress:
        # The seed depends on the result, so that rebalancing again is checked on new deals.
        fresh = derive_seed(seed, "check", repr((bonuses, deck)))
        check = study_balance(
            named, bot=judge, deals=deals, seed=fresh, jobs=jobs, progress=progress
        )
    return Rebalancing(rebalanced, sizes, check)


def _shared_settings(tables: Sequence[Rules]) -> dict[str, Any]:
    """Return the settings that all tables share. Only the number of players may differ."""
    settings = {key: value for rules in tables for key, value in rules.differences().items()}
    settings.pop("players", None)
    if any(Rules(**settings, players=rules.players) != rules for rules in tables):
        raise InputError(
            "--mend takes one rule set, for one number of players or for several: "
            "--rule players=2,3,4"
        )
    return settings
