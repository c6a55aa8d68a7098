"""A balance study as findings, tables and plots."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist

from potion_ai.rules.house_rules import fair_rules
from potion_ai.rules.stored_rules import rule_pairs
from potion_ai.support.display_text import counted, cut_middle
from tournaments.balance.cards import CardFigures
from tournaments.balance.study import AT_BUDGET, COUNTS, Balance, Study
from tournaments.reports.blocks import BarPlot, Block, Cell, Heading, IntervalPlot, Paragraph, Table
from tournaments.reports.formatting import span_of, with_margin
from tournaments.reports.page import Report
from tournaments.stats.intervals import Z95, Estimate

_RARELY_BREWED = 0.05
# An advantage that is not significant is called absent only if the intervals rule out this much.
_SEAT_TOLERANCE, _CARD_TOLERANCE = 0.05, 0.1
_LABELS = {
    **{f"seat_{seat}": f"Seat {seat} wins" for seat in range(1, 5)},
    "turns": "Turns in a game",
    "explosions": "Explosions in a game",
    "potions": "Potions in a game",
    "winning_score": "Winning score",
    "margin": "Lead over the next",
    "ends_by_potions": "Ends by a last potion",
    "ends_by_deck": "Ends by an empty deck",
    "ends_by_tracks": "Ends by empty tracks",
    "last_mover_wins": "Last to move wins",
    "shared_wins": "Win is shared",
    "over_greedy": "Skill: bot beats greedy",
    "over_random": "Skill: greedy beats random",
}


def describe_study(study: Study) -> str:
    return f"{counted(study.deals, 'deal')} of self-play by {study.bot}"


def balance_report(study: Study) -> Report:
    names = [balance.name for balance in study.rule_sets]
    title = "Balance of " + (" and ".join(names) if len(names) < 3 else f"{len(names)} rule sets")
    return Report(title, balance_blocks(study), describe_study(study), names=[study.bot])


def balance_blocks(study: Study) -> list[Block]:
    """Show the whole study. With more than two rule sets, each gets only a summary row."""
    if len(study.rule_sets) > 2:
        fairest = min(study.rule_sets, key=lambda balance: balance.seat_gap)
        gap = _widest_gap(fairest)
        answer = f"The seats were most equal under {fairest.name}: within {gap:.1%} of fair."
        if gap > _SEAT_TOLERANCE and not _has_unequal_seats(fairest):
            answer = "There are too few deals to tell under which rules the seats are most equal."
        return [Paragraph(answer), summary_table(study), *_budget_blocks(study)]
    blocks: list[Block] = []
    for balance in study.rule_sets:
        blocks += [Heading(f"Findings: {_title(balance)}"), *findings(balance)]
    blocks += [Heading("Seats, length, endings and skill"), _figures_table(study)]
    cards = (block for balance in study.rule_sets for block in _card_blocks(balance))
    return [*blocks, *_plots(study), *_budget_blocks(study), *cards]


def summary_table(study: Study) -> Table:
    rows = [
        [
            balance.name,
            " ".join(f"{seat.value:.1%}" for seat in balance.seats),
            f"{max(seat.margin for seat in balance.seats):.1%}",
            f"{balance.recipe_gap:.1%}",
            f"{balance.figures['turns'].value:.1f}",
            f"{balance.figures['over_greedy'].value:.1%}",
        ]
        for balance in study.rule_sets
    ]
    note = (
        "Recipe: the largest effect, either way, of being dealt one. Skill: the share of wins of "
        f"one {study.bot} among greedy bots."
    )
    return Table(["Rules", "Wins by seat", "±", "Recipe", "Turns", "Skill"], rows, (0, 1), note)


def _budget_blocks(study: Study) -> list[Block]:
    keys = [key for key in study.rule_sets[0].figures if key.startswith(AT_BUDGET)]
    if not keys:
        return []
    budgets, sets = [int(key.removeprefix(AT_BUDGET)) for key in keys], study.rule_sets
    rows = [[one.name, *(with_margin(one.figures[key]) for key in keys)] for one in sets]
    note = "The share of wins of one champion among greedy bots, by its simulations."
    series = [(one.name, [one.figures[key].value for key in keys]) for one in sets]
    return [
        Heading("Strength by thinking budget"),
        Table(["Rules", *(f"{sims:,}" for sims in budgets)], rows, note=note),
        BarPlot("Wins among greedy bots", list(map(str, budgets)), series, "Simulations", "{:.0%}"),
    ]


def _card_blocks(balance: Balance) -> list[Block]:
    blocks: list[Block] = []
    if len(balance.recipes) < len(balance.cards):
        note = "A recipe is all cards that differ only in their colours."
        blocks += [Heading(f"Recipes: {balance.name}"), _cards_table(balance.recipes, note)]
    note = (
        "Brewed: of the times that it was in a hand or the market. Effect: what being dealt it "
        "adds to a seat's share of wins. A * marks an effect that is more than chance, "
        "allowing for the number of rows."
    )
    blocks += [Heading(f"Cards: {balance.name}"), _cards_table(balance.cards, note)]
    if spans := [span_of(card.label, card.effect) for card in balance.cards if card.effect]:
        blocks.append(IntervalPlot("Effect of being dealt the card", spans, 0, "{:+z.0%}"))
    return blocks


def findings(balance: Balance) -> Iterator[Paragraph]:
    """Yield a sentence for each finding that is statistically significant."""
    players = balance.rules.players
    seats = balance.seats
    if _has_unequal_seats(balance):
        best = max(range(players), key=lambda seat: seats[seat].value)
        wins = f"wins {with_margin(seats[best])}, where {1 / players:.0%} is fair"
        yield Paragraph(f"The seats are not equal: seat {best + 1} {wins}.", "bad")
    elif (within := _widest_gap(balance)) > _SEAT_TOLERANCE:
        yield Paragraph(
            "There are too few deals to tell whether the seats are equal: "
            f"a seat could be as much as {within:.1%} from fair."
        )
    else:
        yield Paragraph(f"No seat has a clear advantage; each is within {within:.1%} of fair.")
    recipes = balance.recipes
    clear = [
        (r, r.effect.value) for r in recipes if r.effect and _is_significant(r.effect, len(recipes))
    ]
    for verb, sign in (("Helps", 1), ("Hurts", -1)):
        ranked = sorted(clear, key=lambda pair: -abs(pair[1]))
        if named := [f"{r.label} ({effect:+.1%})" for r, effect in ranked if sign * effect > 0]:
            yield Paragraph(f"{verb} whoever is dealt it: {', '.join(named)}.")
    if not clear and balance.rules.hand_size:
        ends = [abs(end) for r in recipes if r.effect for end in (r.effect.low, r.effect.high)]
        if max(ends, default=1.0) > _CARD_TOLERANCE:
            yield Paragraph("There are too few deals to tell whether a card helps or hurts.")
        else:
            yield Paragraph("No card clearly helps or hurts whoever is dealt it.")
    if dead := [r.label for r in recipes if r.brew_rate and r.brew_rate.high < _RARELY_BREWED]:
        yield Paragraph(f"Hardly ever brewed: {', '.join(dead)}.", "bad")


def _has_unequal_seats(balance: Balance) -> bool:
    players = balance.rules.players
    tests = players if players > 2 else 1
    return any(_is_significant(seat, tests, 1 / players) for seat in balance.seats)


def _widest_gap(balance: Balance) -> float:
    """How far from a fair share the seats' intervals reach."""
    fair = 1 / balance.rules.players
    return max(abs(end - fair) for seat in balance.seats for end in (seat.low, seat.high))


def _is_significant(estimate: Estimate, tests: int, neutral: float = 0.0) -> bool:
    """Whether the estimate differs from `neutral` at 95%, allowing for `tests` (Bonferroni)."""
    margin = abs(estimate.value - (estimate.low if estimate.value > neutral else estimate.high))
    return abs(estimate.value - neutral) > margin * NormalDist().inv_cdf(1 - 0.025 / tests) / Z95


def _figures_table(study: Study) -> Table:
    rows = []
    for key, words in _LABELS.items():
        figures = [balance.figures.get(key) for balance in study.rule_sets]
        unit = "f" if key in COUNTS else "%"
        row = [Cell(words), *(Cell(_shown(figure, f"{{:.1{unit}}}")) for figure in figures)]
        if study.differences:
            change = study.differences.get(key)
            row.append(_marked(change, f"{{:+z.1{unit}}}", len(study.differences)))
        if any(figures):
            rows.append(row)
    note = (
        f"Intervals are at 95%. Skill: the share of wins of one {study.bot} among greedy bots, "
        "and of one greedy among random bots; if only luck counted, they would win a fair share."
    )
    columns = ["", *(cut_middle(balance.name, 16) for balance in study.rule_sets)]
    if study.differences:
        return Table([*columns, "Change"], rows, note=f"{note} A * marks a clear change.")
    return Table(columns, rows, note=note)


def _plots(study: Study) -> Iterator[Block]:
    sets = study.rule_sets
    spans = [
        span_of(f"Seat {seat}", balance.figures[f"seat_{seat}"], series)
        for seat in range(1, 5)
        for series, balance in enumerate(sets)
        if seat <= balance.rules.players
    ]
    fair = {1 / balance.rules.players for balance in sets}
    names = [balance.name for balance in sets]
    yield IntervalPlot(
        "Wins by seat", spans, fair.pop() if len(fair) == 1 else None, "{:.0%}", names
    )
    lengths = range(min(min(b.turns) for b in sets), max(max(b.turns) for b in sets) + 1)
    series = [(b.name, [b.turns.get(turns, 0) / study.deals for turns in lengths]) for b in sets]
    yield BarPlot("Length of games", list(map(str, lengths)), series, "Turns", "{:.0%}")


def _cards_table(cards: Sequence[CardFigures], note: str) -> Table:
    rows: list[list[str | Cell]] = []
    for card in cards:
        value, brewed = f"{card.points}{'★' * card.stars}", _shown(card.brew_rate, "{:.0%}")
        effect = _marked(card.effect, "{:+z.1%}", len(cards))
        rows.append([card.label, card.needs, value, brewed, effect])
    return Table(["Card", "Needs", "Points", "Brewed", "Effect"], rows, (0, 1, 2), note)


def _marked(estimate: Estimate | None, style: str, tests: int) -> Cell:
    """Show an estimate, with a star if it differs significantly from zero."""
    text = _shown(estimate, style)
    is_significant = estimate is not None and _is_significant(estimate, tests)
    return Cell(f"* {text}") if is_significant else Cell(text, "muted")


def _shown(estimate: Estimate | None, style: str) -> str:
    return "" if estimate is None else with_margin(estimate, style)


def _title(balance: Balance) -> str:
    """Return the rule set's name, with the house rules that the name does not mention."""
    rules = balance.rules.differences()
    if balance.rules == fair_rules(balance.rules.players):
        parts = ["fair", *rule_pairs({key: rules[key] for key in rules.keys() & {"players"}})]
    else:
        deck = [f"a deck of {len(rules.pop('deck'))} cards"] if "deck" in rules else []
        parts = [*rule_pairs(rules), *deck]
    unmentioned = [part for part in parts if part not in balance.name]
    return f"{balance.name} ({', '.join(unmentioned)})" if unmentioned else balance.name
