"""What a mending changed and gained, as a report and as files that `--rule` takes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from potion_ai.cards import COLOURS, Card
from potion_ai.errors import InputError
from potion_ai.files.replacing import replace_text
from potion_ai.rules import Rules
from potion_ai.seat_bonuses import by_seat
from potion_ai.text import counted
from tournaments.reports.blocks import Block, Heading, IntervalPlot, Paragraph, Table
from tournaments.reports.figures import span_of
from tournaments.reports.page import Report
from tournaments.reports.text import check_place
from tournaments.studies.balance.cards import common_name, label, recipes, shape
from tournaments.studies.balance.report import describe_study, summary_table
from tournaments.studies.mending.search import RECIPE_LIMIT, SEAT_LIMIT, Mending

_HEADER = "# Made by `potion balance --mend`.\n"


def mending_report(mending: Mending) -> Report:
    gaps = [
        (max(one.seat_gap for one in side), max(one.recipe_gap for one in side))
        for side in zip(*mending.pairs, strict=True)
    ]
    (seat_before, recipe_before), (seat, recipe) = gaps
    answer = (
        f"{'Fair' if mending.is_fair else 'Not yet fair'} on fresh deals: no seat is more than "
        f"{seat:.1%} from its share (before: {seat_before:.1%}), and being dealt a recipe is worth "
        f"{recipe:.1%} at most (before: {recipe_before:.1%})."
    )
    blocks: list[Block] = [Paragraph(answer, "good" if mending.is_fair else "bad")]
    if not mending.is_fair:
        advice = "Mend the result once more, with more --deals or with a stronger --bot."
        blocks.append(Paragraph(f"Fair is {SEAT_LIMIT:.0%} and {RECIPE_LIMIT:.0%}. {advice}"))
    changes = list(_changes(mending))
    blocks.append(Heading("Changes"))
    blocks.append(
        Table(["", "Before", "After"], changes, (0, 1, 2)) if changes else Paragraph("None.")
    )
    blocks += [Heading(f"Check: {describe_study(mending.check)}"), summary_table(mending.check)]
    for pair in mending.pairs:
        spans = [
            span_of(label(recipe.numbers, recipe.name), recipe.effect, series)
            for series, balance in enumerate(pair)
            for recipe in balance.recipes
            if recipe.effect
        ]
        title = f"Effect of being dealt a recipe, at {pair[0].rules.players} players"
        if spans:
            spans.sort(key=lambda span: span.label)
            blocks.append(IntervalPlot(title, spans, 0, "{:+z.0%}", ("before", "after")))
    return Report("Mended rules", blocks, describe_study(mending.check))


def mending_json(mending: Mending) -> dict[str, Any]:
    changes = [
        dict(zip(("what", "before", "after"), row, strict=True)) for row in _changes(mending)
    ]
    return {"fair": mending.is_fair, "changes": changes} | mending.check.to_json()


def files_for(path: Path) -> tuple[Path, Path]:
    """Where the rules and their deck go. Only an earlier mending's files are ever replaced."""
    check_place(path)
    files = path, path.with_name(f"{path.stem}-deck.toml")
    for file in files:
        if file.exists() and not file.read_bytes().startswith(_HEADER.encode()):
            raise InputError(f"{file}: this file exists, and --mend did not write it")
    return files


def write_rules(mending: Mending, path: Path) -> list[Path]:
    rules_file, deck_file = files_for(path)
    rules = mending.pairs[0][1].rules
    settings = {key: getattr(rules, key) for key in mending.mended if getattr(rules, key) != ()}
    if len(mending.sizes) == 1:
        settings = {"players": rules.players} | settings
    written = [rules_file]
    if "deck" in rules.differences():
        cards = "".join(f"  {_card_line(card)},\n" for card in rules.deck)
        replace_text(deck_file, f"{_HEADER}cards = [\n{cards}]\n")
        settings["deck"], written = deck_file.name, [rules_file, deck_file]
    else:
        del settings["deck"]
    lines = (f"{key} = {_toml(value)}\n" for key, value in settings.items())
    replace_text(rules_file, _HEADER + "".join(lines))
    return written


def _changes(mending: Mending) -> Iterator[list[str]]:
    for before, after in mending.pairs:
        for seat in range(before.rules.players):
            if (old := _bonus(before.rules, seat)) != (new := _bonus(after.rules, seat)):
                yield [f"Seat {seat + 1} of {before.rules.players}", old, new]
    given, mended = (balance.rules for balance in mending.pairs[0])
    for numbers in recipes(given):
        if given.card(numbers[0]) != mended.card(numbers[0]):
            cards = (rules.card(numbers[0]) for rules in (given, mended))
            yield [label(numbers, common_name(given, numbers)), *map(_price, cards)]


def _bonus(rules: Rules, seat: int) -> str:
    gifts = (("white", rules.starting_whites), ("point", rules.starting_points))
    counts = ((by_seat(bonus, rules.players)[seat], what) for what, bonus in gifts)
    return ", ".join(counted(count, what) for count, what in counts if count) or "nothing"


def _price(card: Card) -> str:
    return f"{shape(card)} for {card.points}{'★' * card.stars}"


def _card_line(card: Card) -> str:
    needs = ", ".join(f"{colour} = {n}" for colour, n in zip(COLOURS, card.needs, strict=True) if n)
    values = f"points = {card.points}, stars = {card.stars}"
    return f"{{ name = {_toml(card.name)}, needs = {{ {needs} }}, {values} }}"


def _toml(value: object) -> str:
    """Numbers, lists and strings are written alike in JSON and TOML, but for one control code."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
