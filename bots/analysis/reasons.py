"""Why one move is worse than another: the difference between what follows the two.

A cause is something harmful that mostly follows the move played, and mostly not the better one. Of
several, the one nearest to the result is named. Where there is none, the reason is the line.
"""

import functools
import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from bots.analysis.consequences import Sequel, marbles_to_end, sequels_of
from bots.analysis.interface import Evaluator
from potion_ai.moves import Candidate, Move
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted, listed, printable

if TYPE_CHECKING:
    from potion_ai.position import Position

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

_CLEAR = 0.5  # how much more often a cause must follow the move played
_RACE_MARBLES = 2  # a take's worth
_MARBLES = 0.75  # on average: a smaller gain from a refill or explosions explains nothing


class Reason(NamedTuple):
    cause: Cause
    text: str


def explain(
    position: "Position", played: Candidate, best: Candidate, evaluator: Evaluator
) -> Reason:
    reply = functools.cache(evaluator.reply)
    contrast = _Contrast(
        position, best.move, sequels_of(position, played, reply), sequels_of(position, best, reply)
    )
    return next(contrast.reasons(), None) or _line(best)


def card_label(rules: Rules, number: int) -> str:
    """A card as a sentence names it."""
    name = printable(rules.card(number).name)
    return f"{name} (card {number})" if name else f"card {number}"


def _line(best: Candidate) -> Reason:
    line = " ".join(map(str, best.line or (best.move,)))
    worth = f"with {best.value:.0%} winning chances"
    return Reason("other", f"No one cause stands out. The better line is {line}, {worth}.")


@dataclass(frozen=True)
class _Contrast:
    """Each method yields the reasons of one kind that are true here."""

    position: "Position"
    better: Move
    played: list[Sequel]
    best: list[Sequel]

    def reasons(self) -> Iterator[Reason]:
        yield from self._endings()
        if self.position.phase == "final":  # nothing is left but what to brew
            yield from (it for it in self._own_brews() if it.cause != "early_brew")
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
            if often := self._harms(lambda it: it.final_round_by == by and not _wins(it, seat)):
                end = next(it.end for it in self.played if it.final_round_by == by)
                what = "the tracks" if end.deck else "the deck"
                who = "It empties" if by == seat else f"It lets {self._name(by)} empty"
                yield Reason(
                    "final_round",
                    f"{who} {what}, and the final round comes too soon{often}; "
                    f"{self.better} avoids that.",
                )
        if often := self._helps(lambda it: it.final_round_by is not None and _wins(it, seat)):
            yield Reason(
                "final_round", f"{self.better} brings on a final round that it wins{often}."
            )

    def _own_brews(self) -> Iterator[Reason]:
        played, best, market = self.played[0].own, self.best[0].own, self.position.market
        missed = [card for card in best.brewed if card not in played.brewed]
        extra = [card for card in played.brewed if card not in best.brewed]
        if (spent := played.whites_spent - best.whites_spent) > 0 and played.brewed:
            kept = "it, for a point" if spent == 1 else "them, for a point each"
            yield Reason(
                "whites",
                f"It spends {counted(spent, 'white')} on {self._cards(extra or played.brewed)}; "
                f"{self.better} keeps {kept} or for any colour.",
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
            where = " from the market" * set(missed).issubset(market)
            text = f"{self.better} brews {self._cards(missed)}{where}{instead}."
            yield Reason("market" if is_market else "missed_brew", text)

    def _race(self, within: int) -> Iterator[Reason]:
        """Who gets to the last potion, in at most so many turns from this one."""
        seat, last = self.position.mover, self._last

        def finishes(sequel: Sequel, by: int) -> bool:
            is_soon = len(sequel.turns) <= within + 1
            return sequel.finisher == by and is_soon and _wins(sequel, seat) == (by == seat)

        # A refill that is handed over decides the race, and is the cause of that.
        if any(reason.cause == "refill" for reason in self._marbles()):
            return
        for rival in self._seats[1:]:
            if often := self._harms(functools.partial(finishes, by=rival)):
                cards = {it.turns[-1].brewed for it in self.played if finishes(it, rival)}
                how = f", with {self._cards(cards.pop())}" if len(cards) == 1 else ""
                yield Reason(
                    "race",
                    f"It loses the race to the {last} potion: {self._name(rival)} gets there "
                    f"first{how}{often}. {self.better} stays in it.",
                )
        if often := self._helps(functools.partial(finishes, by=seat)):
            yield Reason("race", f"{self.better} wins the race to the {last} potion{often}.")

    def _marbles(self) -> Iterator[Reason]:
        played, best, rival = self.played[0].own, self.best[0].own, self._name(self._seats[1])
        given, otherwise = (
            statistics.fmean(it.reply.marbles if it.reply else 0 for it in sequels)
            for sequels in (self.played, self.best)
        )
        gift, missed = given - otherwise, best.marbles - played.marbles
        if played.refill > best.refill and gift >= max(_MARBLES, missed):
            yield Reason(
                "refill",
                f"It empties a track, and hands {rival} the refill: {given:.1f} marbles on "
                f"average, against {otherwise:.1f} after {self.better}.",
            )
        if best.explosions > played.explosions and missed >= gift:
            yield Reason(
                "explosions",
                f"{self.better} sets off {counted(best.explosions, 'explosion')}, this take "
                f"{played.explosions or 'none'}.",
            )
        if not played.refill and gift >= _MARBLES and (reply := self.played[0].reply):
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
                if often := self._harms(lambda it: it.brewer_of(card) == rival):
                    yield Reason(
                        "market",
                        f"It lets {self._name(rival)} brew {name} from the market{often}; "
                        f"{self.better} does not.",
                    )
            if often := self._helps(lambda it: it.brewer_of(card) == seat):
                yield Reason("market", f"{self.better} gets {name} from the market{often}.")

    def _later_refill(self) -> Iterator[Reason]:
        seat = self.position.mover

        def handed_over(sequel: Sequel) -> float:
            return sum(turn.refill * (1 if turn.seat == seat else -1) for turn in sequel.turns[:-1])

        def lead(sequel: Sequel) -> float:
            return sum(turn.marbles * (1 if turn.seat == seat else -1) for turn in sequel.turns)

        if (
            len(self._seats) == 2
            and self._gap(handed_over) <= -2
            and (gain := self._gap(lead)) >= 2
        ):
            yield Reason(
                "refill",
                f"It gives the opponent the next refills: over two rounds, {self.better} gains "
                f"{gain:.0f} marbles on it.",
            )

    def _distance(self) -> Iterator[Reason]:
        if any(sequel.end.is_over for sequel in (*self.played, *self.best)):
            return
        seat, rivals = self._seats[0], self._seats[1:]

        def behind(sequel: Sequel) -> float:
            nearest = min(marbles_to_end(sequel.end, rival) for rival in rivals)
            return marbles_to_end(sequel.end, seat) - nearest

        if self._gap(behind) <= -_RACE_MARBLES:
            now, better = (
                _standing(statistics.fmean(map(behind, it))) for it in (self.played, self.best)
            )
            yield Reason(
                "race",
                f"Two rounds on, it is {now} in the race to the {self._last} potion; "
                f"{self.better} is {better}.",
            )

    def _gap(self, measure: Callable[[Sequel], float]) -> float:
        """The better move's mean, less that of the move played."""
        return statistics.fmean(map(measure, self.best)) - statistics.fmean(
            map(measure, self.played)
        )

    @property
    def _last(self) -> str:
        return "third" if self.position.rules.potions_to_end == 3 else "last"

    def _harms(self, event: Callable[[Sequel], bool]) -> "_Often | None":
        return _more_often(event, self.played, self.best)

    def _helps(self, event: Callable[[Sequel], bool]) -> "_Often | None":
        return _more_often(event, self.best, self.played)

    @property
    def _seats(self) -> list[int]:
        """In the order of play, from the mover."""
        players = self.position.rules.players
        return [(self.position.mover + turn) % players for turn in range(players)]

    def _name(self, seat: int) -> str:
        if self.position.rules.players == 2:
            return "the opponent"
        return "the next player" if seat == self._seats[1] else f"seat {seat + 1}"

    def _cards(self, cards: Iterable[int]) -> str:
        return listed(card_label(self.position.rules, card) for card in cards)


@dataclass(frozen=True)
class _Often:
    """In a sentence: nothing if it always happens, or else after how many of the draws."""

    times: int
    tried: int

    def __str__(self) -> str:
        return f" ({self.times} of {self.tried} trial draws)" * (self.times < self.tried)


def _more_often(
    event: Callable[[Sequel], bool], sequels: list[Sequel], others: list[Sequel]
) -> _Often | None:
    times = sum(map(event, sequels))
    gap = times / len(sequels) - statistics.fmean(map(event, others))
    return _Often(times, len(sequels)) if gap >= _CLEAR else None


def _standing(behind: float) -> str:
    marbles = counted(abs(round(behind)), "marble")
    return "level" if not round(behind) else f"{marbles} {'behind' if behind > 0 else 'ahead'}"


def _wins(sequel: Sequel, seat: int) -> bool:
    return seat in sequel.end.winners()
