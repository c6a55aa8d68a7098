"""The continuations of two moves side by side: measuring their differences, and wording them."""

import functools
import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bots.analysis.continuations import TRIALS, Continuation, TurnSummary, continuations_of
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted, listed, printable
from potion_ai.wording import count_marbles

Measure = Callable[[Continuation], float]

_ROUNDS = {2: 4, 3: 2, 4: 2}  # by the number of players; at most 9 turns, to bound the time
_MIN_TRIALS_GAP = TRIALS // 2  # how many more trials an event must occur in
_STANDARD_ERRORS = 2.0  # a smaller difference of two means could be chance


class Means(NamedTuple):
    high: float
    low: float


@dataclass(frozen=True)
class Lines:
    """The trials that follow the played move and the better move, for `rounds` rounds."""

    position: Position
    move: Move
    better_move: Move
    played: Sequence[Continuation]
    best: Sequence[Continuation]
    rounds: int

    @classmethod
    def of(
        cls,
        position: Position,
        played: Candidate,
        best: Candidate,
        reply: Callable[[Position], Move],
        rounds: int = 0,
    ) -> "Lines":
        players, reply = position.rules.players, functools.cache(reply)
        rounds = rounds or _ROUNDS[players]
        turns = rounds * players + 1
        first, second = (list(continuations_of(position, c, reply, turns)) for c in (played, best))
        return cls(position, played.move, best.move, first, second, rounds)

    def within(self, rounds: int) -> "Lines":
        """The same trials up to the mover's turn that many rounds later."""
        turns = rounds * self.position.rules.players + 1
        return replace(self.cut(lambda trial: turns), rounds=rounds)

    def cut(self, turns: Callable[[Continuation], int]) -> "Lines":
        """Keep the first `turns` of each trial. A final round that has begun is kept whole."""

        def cut(trial: Continuation) -> Continuation:
            kept = trial.turns[: turns(trial)]
            return trial if kept[-1].after.phase == "final" else Continuation(kept)

        return replace(self, played=list(map(cut, self.played)), best=list(map(cut, self.best)))

    def only_after_played(self, event: Measure, possible: Measure | None = None) -> str:
        """The end of a sentence about an event, if it clearly follows the played move more often.

        `possible` is a wider event, which must be rare after the better move too.
        """
        return _contrast(event, possible or event, self.played, self.best, self.better)

    def only_after_best(self, event: Measure, possible: Measure | None = None) -> str:
        """Like `only_after_played`, with the two moves exchanged."""
        return _contrast(event, possible or event, self.best, self.played, "this move")

    def higher_after_played(self, measure: Measure, by: float) -> Means | None:
        return clear_gap(list(map(measure, self.played)), list(map(measure, self.best)), by)

    def higher_after_best(self, measure: Measure, by: float) -> Means | None:
        return clear_gap(list(map(measure, self.best)), list(map(measure, self.played)), by)

    @property
    def seat(self) -> int:
        return self.position.mover

    @property
    def rivals(self) -> list[int]:
        """The other seats, in the order of play."""
        players = self.position.rules.players
        return [(self.seat + turn) % players for turn in range(1, players)]

    @property
    def better(self) -> str:
        return move_in_words(self.position.rules, self.better_move)

    @property
    def subject(self) -> str:
        """The better move, at the start of a sentence."""
        return self.better[0].upper() + self.better[1:]

    @property
    def span(self) -> str:
        return "a round" if self.rounds == 1 else f"{self.rounds} rounds"

    def name(self, seat: int) -> str:
        return seat_name(self.position, seat)

    def cards(self, cards: Iterable[int]) -> str:
        return listed(card_label(self.position.rules, card) for card in cards)


def seat_name(position: Position, seat: int) -> str:
    """What a seat is called in the reasons for a move from this position."""
    if seat == position.mover:
        return "the player"
    return "the opponent" if position.rules.players == 2 else f"seat {seat + 1}"


def turns_in_words(turns: Sequence[TurnSummary]) -> str:
    """Who does what in some turns, up to the first draw."""
    start, clauses = turns[0].turn.before, []
    for turn in turns:
        take = f"collects {count_marbles(turn.collected)} ({turn.turn.moves[0]})"
        actions = [take] if turn.collected else []
        actions += ["empties a track"] if turn.collected and turn.refill else []
        actions += [f"brews {card_label(start.rules, card)}" for card in turn.brewed]
        clauses.append(f"{seat_name(start, turn.seat)} {listed(actions) or 'ends the turn'}")
        if turn.has_draw:
            break
    return "; then ".join(clauses)


def _contrast(
    event: Measure,
    possible: Measure,
    trials: Sequence[Continuation],
    others: Sequence[Continuation],
    other_move: str,
) -> str:
    times = sum(map(event, trials))
    if times < _MIN_TRIALS_GAP or times - sum(map(possible, others)) < _MIN_TRIALS_GAP:
        return ""
    if not any(trial.is_sampled for trial in (*trials, *others)):
        return f"; {other_move} does not."
    return f" in {times} of {TRIALS} trials, against {sum(map(event, others))} after {other_move}."


def clear_gap(high: Sequence[float], low: Sequence[float], by: float) -> Means | None:
    """The two means, if the first is higher by at least `by` and by more than chance explains."""
    means = Means(statistics.fmean(high), statistics.fmean(low))
    if (gap := means.high - means.low) < by:
        return None
    error = math.sqrt(sum(statistics.pvariance(each) / len(each) for each in (high, low)))
    return means if gap >= _STANDARD_ERRORS * error else None


def figure(mean: float) -> str:
    return f"{round(mean, 1):g}"


def amount(mean: float, noun: str) -> str:
    """`1 marble`, `about 2.5 marbles`."""
    return counted(int(mean), noun) if mean == int(mean) else f"about {mean:.1f} {noun}s"


def card_label(rules: Rules, number: int) -> str:
    """The name of a card for use in a sentence."""
    name = printable(rules.card(number).name)
    return f"{name} (card {number})" if name else f"card {number}"


def move_in_words(rules: Rules, move: Move) -> str:
    """`taking b3c1`, `brewing Ember Tonic (card 1)` or `ending the turn`."""
    if move.card:
        return f"brewing {card_label(rules, move.card)}"
    return f"taking {move}" if move.spots else "ending the turn"
