"""Explaining a costly draw: what it gave to whom, and whether the player invited it."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bots.analysis.analyzer import Analyzer
from bots.analysis.continuations import TRIALS, Continuation
from bots.analysis.reasons.lines import (
    Lines,
    Measure,
    amount,
    figure,
    move_in_words,
)
from bots.analysis.reasons.prospects import best_plan, lacking, marbles_to_end, wanted_colours
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.rules.cards import COLOUR_OF_LETTER
from potion_ai.support.display_text import counted
from potion_ai.wording import Turn

COSTLY = 0.10  # in winning chances; a draw that costs no seat this much is not explained
_NEARLY_AS_GOOD = 0.03
_OTHERS = "after other draws"
_MARBLES, _CARDS = 0, 1  # indexes of `Position.draws_due`


class DrawReason(NamedTuple):
    """Two sentences without their subjects, because a review does not know the players' names."""

    seat: int
    effect: str  # what the draw meant for `seat`; empty if no difference was found
    victim: int
    choice: str  # whether `victim` could have avoided the draw
    is_invited: bool

    def text(self, names: Sequence[str]) -> str:
        effect = f"After this draw, {names[self.seat]} {self.effect}."
        unknown = "No single effect of this draw stands out."
        return f"{effect if self.effect else unknown} {names[self.victim]} {self.choice}."


def explain_draw(turn: Turn, luck: Sequence[float], analyzer: Analyzer) -> DrawReason | None:
    """Explain the draw that ends a turn, if it cost some seat a lot."""
    if min(luck) > -COSTLY:
        return None
    *positions, _ = itertools.accumulate(turn.moves, Position.after, initial=turn.before)
    end, drawer = turn.moves[-1], turn.before.mover
    victim = drawer if luck[drawer] <= -COSTLY else luck.index(min(luck))
    # The draw that was made takes the place of the played move, and random draws the better move's.
    lines = Lines.of(positions[-1], Candidate(end, 0), Candidate(end.bare, 0), analyzer.reply, 2)
    effects = _effects(lines, luck.index(max(luck)), victim)
    seat, effect, kind = next(effects, (victim, "", _MARBLES))
    if victim != drawer:
        choice = "did not invite the draw, which ended another player's turn"
        return DrawReason(seat, effect, victim, choice, is_invited=False)
    kind = kind if end.drawn_marbles else _CARDS
    return DrawReason(seat, effect, victim, *_choice(turn, positions, kind, analyzer))


def _effects(lines: Lines, gainer: int, victim: int) -> Iterator[tuple[int, str, int]]:
    """How the draw differs from others: for which seat, in words, and by which part of it."""
    sides = (gainer, 1), (victim, -1)
    for seat, sign in sides:
        yield from ((seat, phrase, _CARDS) for phrase in _new_card(lines, seat, sign))
    for window in lines.within(rounds=1), lines:
        for describe, (seat, sign) in itertools.product((_wins, _marbles, _progress), sides):
            yield from ((seat, phrase, _MARBLES) for phrase in describe(window, seat, sign))


def _differs(lines: Lines, measure: Measure, sign: int, by: float) -> tuple[float, float] | None:
    """The means after this draw and after others, if the first is clearly higher (or lower)."""
    if sign > 0:
        return lines.higher_after_played(measure, by)
    means = lines.higher_after_best(measure, by)
    return means and (means.low, means.high)


def _new_card(lines: Lines, seat: int, sign: int) -> Iterator[str]:
    """The card that came to the market suits the seat better, or worse, than other cards."""

    def nearest(trial: Continuation) -> tuple[int, int]:
        drawn = trial.own.turn.moves[-1].drawn_cards
        return min((lacking(trial.own.after, card, seat), card) for card in drawn)

    if (
        lines.move.drawn_cards
        and _differs(lines, lambda trial: best_plan(trial.own.after, seat).worth, sign, by=0.5)
        and (means := _differs(lines, lambda trial: nearest(trial)[0], -sign, by=1))
    ):
        missing, card = nearest(lines.played[0])
        yield (
            f"lacked {counted(missing, 'marble') if missing else 'nothing'} for the market's new "
            f"{lines.cards([card])}, against {amount(means[1], 'marble')} for other cards"
        )


def _wins(lines: Lines, seat: int, sign: int) -> Iterator[str]:
    if means := _differs(lines, lambda trial: seat in trial.end.winners(), sign, by=0.4):
        times, otherwise = (round(mean * TRIALS) for mean in means)
        yield f"won {times} of {TRIALS} trials within {lines.span}, against {otherwise} {_OTHERS}"


def _marbles(lines: Lines, seat: int, sign: int) -> Iterator[str]:
    if means := _differs(lines, lambda trial: len(trial.collected_by(seat)), sign, by=1.5):
        yield _expected(lines, "to collect", "marble", means)


def _progress(lines: Lines, seat: int, sign: int) -> Iterator[str]:
    """The colours that the seat collects for its cards, and the refills that it gets."""
    wanted = wanted_colours(lines.played if sign > 0 else lines.best, seat)
    for letter in wanted:
        if means := _differs(lines, lambda t: t.collected_by(seat).count(letter), sign, by=1):
            colour = COLOUR_OF_LETTER[letter]
            yield _expected(lines, "to collect", f"needed {colour} marble", means)
    if means := _differs(lines, lambda trial: marbles_to_end(trial.end, seat), -sign, by=0.7):
        yield (
            f"could expect to lack {amount(means[0], 'marble')} for the remaining potions "
            f"{lines.span} later, against {figure(means[1])} {_OTHERS}"
        )
    previous = (seat - 1) % lines.position.rules.players
    if means := _differs(lines, lambda trial: trial.refills_by(previous), sign, by=2):
        yield _expected(lines, "refills of", "marble", means)


def _expected(lines: Lines, what: str, noun: str, means: tuple[float, float]) -> str:
    return (
        f"could expect {what} {amount(means[0], noun)} within {lines.span}, against "
        f"{figure(means[1])} {_OTHERS}"
    )


def _choice(
    turn: Turn, positions: Sequence[Position], kind: int, analyzer: Analyzer
) -> tuple[str, bool]:
    """Whether a nearly as good move would have left the tracks, or the market, without a refill."""

    def avoids(position: Position, first: Move) -> bool:
        for move in analyzer.line_of(position, first, ()):
            if move.kind == "end":
                break
            position = position.after(move)
        return position.is_over or not position.draws_due()[kind]

    for position, move, after in zip(positions, turn.moves, positions[1:], strict=False):
        if not after.draws_due()[kind]:
            continue
        ranked = analyzer.best(position).move, *analyzer.outcomes.first_search(position).moves
        if not (safe := next((m for m in ranked if m != move and avoids(position, m)), None)):
            break
        gain = analyzer.compare(position, move).loss - analyzer.compare(position, safe).loss
        if gain < -_NEARLY_AS_GOOD:
            return f"did not invite the draw: avoiding it would have cost {-gain:.0%}", False
        how = "empties no track" if kind == _MARBLES else "leaves the market as it is"
        worth = "better" if gain > _NEARLY_AS_GOOD else "about as good"
        other = move_in_words(position.rules, safe)
        return f"invited the draw: {other} {how}, and was {worth}", True
    return "could not avoid the draw", False
