"""Explaining why one move is worse than another, by comparing how the game continues.

A cause is a difference between the continuations of the two moves. Every claim is measured on both,
and its sentence gives both sides. If several causes apply, the first in `_reasons` is named.
"""

from collections.abc import Iterator

from bots.analysis.analyzer import Analyzer
from bots.analysis.reasons import cards, endings, marbles
from bots.analysis.reasons.causes import ADVICE, CAUSES, Cause, Reason
from bots.analysis.reasons.lines import Lines, card_label, move_in_words, turns_in_words
from potion_ai.moves import Candidate
from potion_ai.position import Position

__all__ = [
    "ADVICE",
    "CAUSES",
    "Cause",
    "Reason",
    "card_label",
    "explain",
    "move_in_words",
]


def explain(position: Position, played: Candidate, best: Candidate, analyzer: Analyzer) -> Reason:
    """Say why `played` is worse than `best`."""
    return next(_reasons(Lines.of(position, played, best, analyzer.reply)))


def _reasons(lines: Lines) -> Iterator[Reason]:
    """All reasons that apply, starting with those that affect the result most directly."""
    one_round, two_rounds = lines.within(rounds=1), lines.within(rounds=2)
    yield from endings.at_once(lines)
    if lines.position.phase != "final":
        yield from endings.final_round(one_round)
    yield from cards.wasteful_brew(lines)
    yield from cards.missed_brew(lines)
    if lines.position.phase != "final":
        # If a refill was handed over, the refill is the cause and a lost race only its effect.
        yield from marbles.refill(one_round)
        yield from endings.race(one_round)
        yield from marbles.explosions(one_round)
        yield from cards.market(one_round)
        yield from marbles.tempo(two_rounds)
        yield from cards.denial(two_rounds)
        yield from cards.colours(one_round)
        yield from marbles.later_explosions(two_rounds)
        yield from endings.final_round(lines)
        yield from endings.race(two_rounds)
        yield from endings.race(lines)
        yield from cards.later_colours(lines)
        yield from cards.denial(lines)
        yield from cards.denial(one_round)
        yield from cards.market(two_rounds)
        yield from marbles.tempo(lines)
        yield from endings.distance(two_rounds)
        yield from endings.distance(lines)
    yield from endings.margin(lines)
    line = turns_in_words(lines.best[0].turns[:3])
    yield Reason("other", f"No single cause stands out. In the better line, {line}.")
