"""The result of rebalancing, as a report and as files that `--rule` accepts."""

import json
import re
from pathlib import Path

from potion_ai.rules.cards import COLOURS, Card
from potion_ai.support.files.outputs import Checksum, Objection, check_outputs, write_output
from tournaments.balance.rebalancing.search import RECIPE_LIMIT, SEAT_LIMIT, Rebalancing
from tournaments.balance.report import describe_study, summary_table
from tournaments.reports.blocks import Block, Heading, IntervalPlot, Paragraph, Table
from tournaments.reports.formatting import span_of
from tournaments.reports.page import Report

_RULES, _DECK = Checksum("rules file"), Checksum("deck file")


def rebalancing_report(result: Rebalancing) -> Report:
    gaps = [
        (max(one.seat_gap for one in side), max(one.recipe_gap for one in side))
        for side in zip(*result.pairs, strict=True)
    ]
    (seat_before, recipe_before), (seat, recipe) = gaps
    answer = (
        f"{'Fair' if result.is_fair else 'Not yet fair'} on fresh deals: the furthest seat is "
        f"{seat:.1%} from its share (before: {seat_before:.1%}; fair is up to {SEAT_LIMIT:.0%}), "
        f"and being dealt a recipe is worth up to {recipe:.1%} (before: {recipe_before:.1%}; fair "
        f"is up to {RECIPE_LIMIT:.0%})."
    )
    blocks: list[Block] = [Paragraph(answer, "good" if result.is_fair else "bad")]
    if advice := _advice(result):
        blocks.append(Paragraph(advice))
    changes = list(result.changes())
    blocks.append(Heading("Changes"))
    note = "'3+2 for 5★' is a card that needs 3 and 2 marbles, and gives 5 points and a star."
    table = Table(["", "Before", "After"], changes, (0, 1, 2), note)
    blocks.append(table if changes else Paragraph("None."))
    about = describe_study(result.check)
    blocks += [Heading(f"Check: {about}"), summary_table(result.check)]
    for pair in result.pairs:
        spans = [
            span_of(recipe.label, recipe.effect, series)
            for series, balance in enumerate(pair)
            for recipe in balance.recipes
            if recipe.effect
        ]
        title = f"Effect of being dealt a recipe, at {pair[0].rules.players} players"
        if spans:
            spans.sort(key=lambda span: int(re.split(r"\D", span.label)[0]))
            blocks.append(IntervalPlot(title, spans, 0, "{:+z.0%}", ("before", "after")))
    return Report("Rebalanced rules", blocks, about, names=[result.check.bot])


def files_for(path: Path) -> list[tuple[Path, Objection]]:
    """Return the paths of the rules file and the deck file, in the form of `check_outputs`."""
    return [(path, _RULES.objection), (path.parent / f"{path.stem}-deck.toml", _DECK.objection)]


def write_rules(result: Rebalancing, path: Path, force: bool = False) -> list[Path]:
    check_outputs(*files_for(path), force=force)
    rules_file, deck_file = (file for file, _ in files_for(path))
    rules = result.pairs[0][1].rules
    settings = {key: getattr(rules, key) for key in result.settings if getattr(rules, key) != ()}
    if len(result.sizes) == 1:
        settings = {"players": rules.players} | settings
    written = [rules_file]
    if "deck" in rules.differences():
        cards = "".join(f"  {_card_line(card)},\n" for card in rules.deck)
        _write(deck_file, _DECK, f"cards = [\n{cards}]\n", force)
        settings["deck"], written = deck_file.name, [rules_file, deck_file]
    else:
        del settings["deck"]
    lines = (f"{key} = {_toml(value)}\n" for key, value in settings.items())
    _write(rules_file, _RULES, "".join(lines), force)
    return written


def _advice(result: Rebalancing) -> str:
    margin = max(one.margin for _, after in result.pairs for one in after.seats)
    if margin > SEAT_LIMIT:
        return f"The margin of error is ±{margin:.1%}: use more --deals."
    if not result.could_be_fair:
        return "Rebalance the result again, with more --deals or a stronger --bot."
    return "" if result.is_fair else "Chance could explain what is over a limit: use more --deals."


def _write(path: Path, kind: Checksum, settings: str, force: bool) -> None:
    text = f"# Made by `potion balance --mend`.\n# {kind.blank}\n{settings}"
    write_output(path, kind.fill_in(text), kind.objection, force)


def _card_line(card: Card) -> str:
    needs = ", ".join(f"{colour} = {n}" for colour, n in zip(COLOURS, card.needs, strict=True) if n)
    values = f"points = {card.points}, stars = {card.stars}"
    return f"{{ name = {_toml(card.name)}, needs = {{ {needs} }}, {values} }}"


def _toml(value: object) -> str:
    """Write a value as TOML. JSON spells it the same, except for the DEL character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
