"""Why one move is worse than another, in plain words and from facts of the position."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from potion_ai.cards import COLOURS, LETTERS
from potion_ai.moves import Move
from potion_ai.players import Candidate
from potion_ai.review.consequences import Consequences, look_ahead
from potion_ai.rules import Rules
from potion_ai.text import counted, listed, printable

if TYPE_CHECKING:
    from potion_ai.position import Position

_MOST_SENTENCES = 2


def explain(position: "Position", played: Candidate, best: Candidate) -> str:
    """The weightiest differences between the turn that was chosen and the best one."""
    contrast = _Contrast(
        position, best.move, look_ahead(position, played), look_ahead(position, best)
    )
    if ending := next(contrast.endings(), None):
        return ending
    facts = itertools.chain(
        contrast.threats(), contrast.brews(), contrast.explosions(), contrast.needs()
    )
    return " ".join(itertools.islice(facts, _MOST_SENTENCES)) or contrast.plainly(played, best)


def card_name(rules: Rules, number: int) -> str:
    """A card as a sentence names it."""
    name = printable(rules.card(number).name)
    return f"{name} (card {number})" if name else f"card {number}"


@dataclass(frozen=True)
class _Contrast:
    """Each method yields the sentences of one kind that are true here."""

    position: "Position"
    better: Move
    played: Consequences
    best: Consequences

    def endings(self) -> Iterator[str]:
        seat, played, best = self.position.mover, self.played.reached, self.best.reached
        if self.best.brewed and best.winners() == [seat] and played.winners() != [seat]:
            yield f"{self.better} wins at once, with {self._cards(self.best.brewed)}."
        if played.is_over and played.winners() != [seat]:
            scores = played.scores()
            own = scores.pop(seat)
            how = "in a shared win" if seat in played.winners() else "and loses it"
            yield f"It ends the game {how}, {own} to {max(scores)}."
        if self.played.threats.can_win and not self.best.threats.can_win:
            cards = self.played.threats.winning_cards
            how = f"brew {self._cards(cards)} and win" if cards else "win next turn"
            yield f"It lets {self._rival} {how}; {self.better} may prevent that."

    def threats(self) -> Iterator[str]:
        allowed, anyway = self.played.threats.cards, self.best.threats.cards
        if allowed and self._worth(allowed) > self._worth(anyway):
            card = self._cards([self._best_card(allowed)])
            yield f"It lets {self._rival} brew {card}; {self.better} does not."

    def brews(self) -> Iterator[str]:
        missed = [card for card in self.best.brewed if card not in self.played.brewed]
        extra = [card for card in self.played.brewed if card not in self.best.brewed]
        if missed:
            instead = f" instead of {self._cards(extra)}" if extra else " this turn"
            yield f"{self.better} brews {self._cards(missed)}{instead}."
        elif extra and self.position.phase != "take":
            left = self.position.rules.potions_to_end
            yield f"It spends marbles and one of {counted(left, 'potion')} on {self._cards(extra)}."

    def explosions(self) -> Iterator[str]:
        if self.best.explosions > self.played.explosions:
            yield (
                f"{self.better} sets off {counted(self.best.explosions, 'explosion')}, "
                f"this take {self.played.explosions or 'none'}."
            )
        if self.played.threats.explosions > self.best.threats.explosions:
            yield (
                f"It leaves {self._rival} {counted(self.played.threats.explosions, 'explosion')}; "
                f"{self.better} leaves {self.best.threats.explosions or 'none'}."
            )

    def needs(self) -> Iterator[str]:
        """The best of the cards that are nearest after the best move, if it gains on them."""
        seat, played, best = self.position.mover, self.played.reached, self.best.reached
        if best.is_over or played.is_over or set(self.best.brewed) - set(self.played.brewed):
            return
        open_cards = {*best.seats[seat].hand, *best.market} - set(self.played.brewed)
        short = {card: (_short(best, card), _short(played, card)) for card in sorted(open_cards)}
        gains = [card for card, (near, far) in short.items() if near < far]
        if gains:
            card = min(gains, key=lambda card: short[card][0] - self._worth([card]) / 4)
            near, far = short[card]
            state = f"is {counted(near, 'marble')} short of" if near else "can pay for"
            yield (
                f"After {self.better} the cauldron {state} {self._cards([card])}; "
                f"now it is {far} short."
            )

    def plainly(self, played: Candidate, best: Candidate) -> str:
        """When nothing in the next two turns tells the moves apart."""
        what = ""
        if self.better.kind == "take":
            track, place = self.better.spots[0]
            what = f" takes {COLOURS[LETTERS.index(self.position.tracks[track][place])]} and"
        return (
            f"{self.better}{what} pays off in later turns: {best.value:.0%} winning chances "
            f"against {played.value:.0%}."
        )

    @property
    def _rival(self) -> str:
        return "the opponent" if self.position.rules.players == 2 else "the next player"

    def _cards(self, cards: Iterable[int]) -> str:
        return listed(card_name(self.position.rules, card) for card in cards)

    def _best_card(self, cards: Iterable[int]) -> int:
        return max(sorted(cards), key=lambda card: self._worth([card]))

    def _worth(self, cards: Iterable[int]) -> int:
        deck = map(self.position.rules.card, cards)
        return max((card.points + card.stars for card in deck), default=-1)


def _short(position: "Position", card: int) -> int:
    return max(0, len(position.missing(card)) - position.seats[position.mover].whites)
