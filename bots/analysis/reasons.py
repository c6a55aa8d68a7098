"""Explaining why one move is worse than another, by comparing how the game continues.

A cause is a harmful event that usually follows the move played, and rarely follows the better move.
If several causes apply, the first in `_Comparison.reasons` is named. If none applies, the
explanation just gives the better line.
"""

import functools
import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bots.analysis.analyzer import Analyzer
from bots.analysis.continuations import Continuation, continuations_of, marbles_to_end
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted, listed, printable

Cause = Literal[
    "missed_win",
    "losing_end",
    "final_round",
    "race",
    "early_brew",
    "whites",
    "market",
    "missed_brew",
    "refill",
    "explosions",
    "other",
]
CAUSES: dict[Cause, str] = {
    "missed_win": "a missed win",
    "losing_end": "ending the game behind",
    "final_round": "the final round",
    "race": "the race to the last potion",
    "early_brew": "brewing too early",
    "whites": "whites",
    "market": "a market card",
    "missed_brew": "a missed brew",
    "refill": "a refill handed over",
    "explosions": "explosions",
    "other": "later play",
}

_MIN_FREQUENCY_GAP = 0.5  # how much more often a cause must follow the move played
_MIN_RACE_GAIN = 2  # marbles; about one take
_MIN_MARBLE_GAIN = 0.75  # a smaller mean gain from a refill or explosions is not a cause


class Reason(NamedTuple):
    cause: Cause
    text: str


def explain(position: Position, played: Candidate, best: Candidate, analyzer: Analyzer) -> Reason:
    reply = functools.cache(analyzer.reply)
    comparison = _Comparison(
        position,
        best.move,
        continuations_of(position, played, reply),
        continuations_of(position, best, reply),
    )
    return next(comparison.reasons(), None) or _better_line(best)


def card_label(rules: Rules, number: int) -> str:
    """The name of a card for use in a sentence."""
    name = printable(rules.card(number).name)
    return f"{name} (card {number})" if name else f"card {number}"


def _better_line(best: Candidate) -> Reason:
    line = " ".join(map(str, best.line or (best.move,)))
    worth = f"with {best.value:.0%} winning chances"
    return Reason("other", f"No single cause stands out. The better line is {line}, {worth}.")


@dataclass(frozen=True)
class _Comparison:
    """Compares the continuations of two moves. Its methods yield the reasons that apply."""

    position: Position
    better: Move
    played: list[Continuation]
    best: list[Continuation]

    def reasons(self) -> Iterator[Reason]:
        """All reasons that apply, starting with those that affect the result most directly."""
        yield from self._endings()
        if self.position.phase == "final":  # the only decision left is what to brew
            yield from (reason for reason in self._own_brews() if reason.cause != "early_brew")
            return
        yield from self._final_round()
        yield from self._own_brews()
        yield from self._race(within=self.position.rules.players)
        yield from self._marbles()
        yield from self._market()
        yield from self._race(within=len(self.played[0].turns) + len(self.best[0].turns))
        yield from self._later_refill()
        yield from self._distance()

    def _endings(self) -> Iterator[Reason]:
        seat, played, best = self.position.mover, self.played[0].own, self.best[0].own
        is_chosen = played.brewed and self.position.phase != "final"
        if played.after.is_over and is_chosen and played.after.winners() != [seat]:
            scores = played.after.scores()
            own = scores.pop(seat)
            how = "in a shared win" if seat in played.after.winners() else "and loses it"
            yield Reason("losing_end", f"It ends the game {how}, {own} to {max(scores)}.")
        if best.brewed and best.after.winners() == [seat] and played.after.winners() != [seat]:
            cards = self._cards(best.brewed)
            yield Reason("missed_win", f"{self.better} wins at once, with {cards}.")

    def _final_round(self) -> Iterator[Reason]:
        seat = self.position.mover
        for by in self._seats:
            if frequency := self._more_after_played(
                lambda trial: trial.final_round_by == by and not _wins(trial, seat)
            ):
                end = next(trial.end for trial in self.played if trial.final_round_by == by)
                what = "the tracks" if end.deck else "the deck"
                who = "It empties" if by == seat else f"It lets {self._name(by)} empty"
                yield Reason(
                    "final_round",
                    f"{who} {what}, and the final round comes too soon{frequency}; "
                    f"{self.better} avoids that.",
                )
        if frequency := self._more_after_best(
            lambda trial: trial.final_round_by is not None and _wins(trial, seat)
        ):
            yield Reason(
                "final_round", f"{self.better} starts a final round that it wins{frequency}."
            )

    def _own_brews(self) -> Iterator[Reason]:
        played, best, market = self.played[0].own, self.best[0].own, self.position.market
        missed = [card for card in best.brewed if card not in played.brewed]
        extra = [card for card in played.brewed if card not in best.brewed]
        if (spent := played.whites_spent - best.whites_spent) > 0 and played.brewed:
            kept = "it. A white" if spent == 1 else "them. Each white"
            yield Reason(
                "whites",
                f"It spends {counted(spent, 'white')} on {self._cards(extra or played.brewed)}; "
                f"{self.better} keeps {kept} scores a point or pays for any colour.",
            )
        if extra and not missed:
            potions = counted(self.position.rules.potions_to_end, "potion")
            yield Reason(
                "early_brew",
                f"It brews too early: {self._cards(extra)} takes marbles and one of only "
                f"{potions}. {self.better} waits.",
            )
        if missed:
            instead = f" instead of {self._cards(extra)}" if extra else " this turn"
            is_market = not set(missed).isdisjoint(market)
            where = " from the market" if set(missed).issubset(market) else ""
            text = f"{self.better} brews {self._cards(missed)}{where}{instead}."
            yield Reason("market" if is_market else "missed_brew", text)

    def _race(self, within: int) -> Iterator[Reason]:
        """Reasons about who brews the last potion first, in the next `within` turns."""
        seat, last = self.position.mover, self._last_ordinal

        def finishes(continuation: Continuation, by: int) -> bool:
            is_soon = len(continuation.turns) <= within + 1
            return (
                continuation.finisher == by
                and is_soon
                and _wins(continuation, seat) == (by == seat)
            )

        # If a refill was handed over, the refill is the cause and the lost race only its effect.
        if any(reason.cause == "refill" for reason in self._marbles()):
            return
        for rival in self._seats[1:]:
            if frequency := self._more_after_played(functools.partial(finishes, by=rival)):
                cards = {trial.turns[-1].brewed for trial in self.played if finishes(trial, rival)}
                how = f", with {self._cards(cards.pop())}" if len(cards) == 1 else ""
                yield Reason(
                    "race",
                    f"It loses the race to the {last} potion: {self._name(rival)} gets there "
                    f"first{how}{frequency}. {self.better} stays in the race.",
                )
        if frequency := self._more_after_best(functools.partial(finishes, by=seat)):
            yield Reason("race", f"{self.better} wins the race to the {last} potion{frequency}.")

    def _marbles(self) -> Iterator[Reason]:
        played, best, rival = self.played[0].own, self.best[0].own, self._name(self._seats[1])
        given, otherwise = (
            statistics.fmean(trial.reply.marbles if trial.reply else 0 for trial in continuations)
            for continuations in (self.played, self.best)
        )
        gift, missed = given - otherwise, best.marbles - played.marbles
        if played.refill > best.refill and gift >= max(_MIN_MARBLE_GAIN, missed):
            yield Reason(
                "refill",
                f"It empties a track, and hands {rival} the refill: {given:.1f} marbles on "
                f"average, against {otherwise:.1f} after {self.better}.",
            )
        if best.explosions > played.explosions and missed >= gift:
            yield Reason(
                "explosions",
                f"{self.better} sets off {counted(best.explosions, 'explosion')}; this take "
                f"sets off {played.explosions or 'none'}.",
            )
        if not played.refill and gift >= _MIN_MARBLE_GAIN and (reply := self.played[0].reply):
            fewer = "none" if otherwise <= 2 else "fewer"
            left = counted(reply.explosions, "explosion")
            if reply.explosions:
                yield Reason(
                    "explosions", f"It leaves {rival} {left}; {self.better} leaves {fewer}."
                )

    def _market(self) -> Iterator[Reason]:
        seat, deck = self.position.mover, self.position.rules.deck
        for card in sorted(self.position.market, key=lambda card: -deck[card - 1].points):
            name = self._cards([card])
            for rival in self._seats[1:]:
                if frequency := self._more_after_played(
                    lambda trial: trial.brewer_of(card) == rival
                ):
                    yield Reason(
                        "market",
                        f"It lets {self._name(rival)} brew {name} from the market{frequency}; "
                        f"{self.better} does not.",
                    )
            if frequency := self._more_after_best(lambda trial: trial.brewer_of(card) == seat):
                yield Reason("market", f"{self.better} gets {name} from the market{frequency}.")

    def _later_refill(self) -> Iterator[Reason]:
        seat = self.position.mover

        def handed_over(continuation: Continuation) -> float:
            return sum(
                turn.refill * (1 if turn.seat == seat else -1) for turn in continuation.turns[:-1]
            )

        def lead(continuation: Continuation) -> float:
            return sum(
                turn.marbles * (1 if turn.seat == seat else -1) for turn in continuation.turns
            )

        if (
            len(self._seats) == 2
            and self._mean_gain(handed_over) <= -2
            and (gain := self._mean_gain(lead)) >= 2
        ):
            yield Reason(
                "refill",
                f"It gives the opponent the next refills: over two rounds, {self.better} gains "
                f"{gain:.0f} marbles on the opponent.",
            )

    def _distance(self) -> Iterator[Reason]:
        if any(continuation.end.is_over for continuation in (*self.played, *self.best)):
            return
        seat, rivals = self._seats[0], self._seats[1:]

        def behind(continuation: Continuation) -> float:
            nearest = min(marbles_to_end(continuation.end, rival) for rival in rivals)
            return marbles_to_end(continuation.end, seat) - nearest

        if self._mean_gain(behind) <= -_MIN_RACE_GAIN:
            now, better = (
                _describe_lead(statistics.fmean(map(behind, trial)))
                for trial in (self.played, self.best)
            )
            yield Reason(
                "race",
                f"Two rounds on, it is {now} in the race to the {self._last_ordinal} potion; "
                f"{self.better} is {better}.",
            )

    def _mean_gain(self, measure: Callable[[Continuation], float]) -> float:
        """The mean of `measure` after the better move, minus its mean after the move played."""
        return statistics.fmean(map(measure, self.best)) - statistics.fmean(
            map(measure, self.played)
        )

    @property
    def _last_ordinal(self) -> str:
        return "third" if self.position.rules.potions_to_end == 3 else "last"

    def _more_after_played(self, event: Callable[[Continuation], bool]) -> "_Frequency | None":
        return _more_often(event, self.played, self.best)

    def _more_after_best(self, event: Callable[[Continuation], bool]) -> "_Frequency | None":
        return _more_often(event, self.best, self.played)

    @property
    def _seats(self) -> list[int]:
        """The seats in the order of play, starting with the mover."""
        players = self.position.rules.players
        return [(self.position.mover + turn) % players for turn in range(players)]

    def _name(self, seat: int) -> str:
        if self.position.rules.players == 2:
            return "the opponent"
        return "the next player" if seat == self._seats[1] else f"seat {seat + 1}"

    def _cards(self, cards: Iterable[int]) -> str:
        return listed(card_label(self.position.rules, card) for card in cards)


@dataclass(frozen=True)
class _Frequency:
    """After how many trial draws an event happened. Its text is empty if it always did."""

    times: int
    tried: int

    def __str__(self) -> str:
        return f" ({self.times} of {self.tried} trial draws)" if self.times < self.tried else ""


def _more_often(
    event: Callable[[Continuation], bool],
    continuations: list[Continuation],
    others: list[Continuation],
) -> _Frequency | None:
    times = sum(map(event, continuations))
    gap = times / len(continuations) - statistics.fmean(map(event, others))
    return _Frequency(times, len(continuations)) if gap >= _MIN_FREQUENCY_GAP else None


def _describe_lead(behind: float) -> str:
    marbles = counted(abs(round(behind)), "marble")
    return "level" if not round(behind) else f"{marbles} {'behind' if behind > 0 else 'ahead'}"


def _wins(continuation: Continuation, seat: int) -> bool:
    return seat in continuation.end.winners()
