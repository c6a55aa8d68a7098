"""Finding the weaknesses that a profile's figures support.

Two checks prevent false claims. Every interval is widened for the number of claims tested
(Bonferroni). A habit must also pass a fixed threshold, because a player may differ from the field
only because the field plays oddly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bots.analysis.summary import ReviewedGame
from potion_ai.rules.cards import COLOURS, Deck
from tournaments.analysis.profiles import error_rates
from tournaments.analysis.profiles.counting import columns as c
from tournaments.analysis.profiles.counts import Example
from tournaments.analysis.profiles.figures import Figure

LEAST_GAMES = 20
MOST_WEAKNESSES = 5

_CLAIMS_TRIED = 7 + 2 * len(COLOURS) + len(error_rates.CATEGORIES)
# Each claim uses one end of an interval, so at most 5% of profiles contain a false claim.
_ALPHA = 2 * 0.05 / _CLAIMS_TRIED

# These thresholds separate bots with a planted habit from bots without it.
_LOSING_ENDS = 0.25
_LOSING_ENDS_A_GAME = 0.005  # anything rarer is too rare to exploit
_MARKET_USED = 0.20
_WINS_MISSED = 0.15
_FORFEITS = 0.02
_HOARD_TAKEN = 1.6  # a multiple of the takes that chance and the deck's needs explain
_HOARD_KEPT = 0.35
_MIN_GAP = 0.1  # the smallest gap that counts, as a fraction of the field's figure


@dataclass(frozen=True)
class Weakness:
    key: str
    title: str
    evidence: str
    examples: Sequence[Example]


@dataclass(frozen=True)
class Evidence:
    """The data on a player. Each of its tests yields the weaknesses of one kind that it finds."""

    name: str
    games: int
    figures: Mapping[str, Figure]
    examples: Mapping[int, Sequence[Example]]
    reviewed: Sequence[ReviewedGame]
    deck: Deck

    def weaknesses(self) -> list[Weakness]:
        if self.games < LEAST_GAMES:
            return []
        found = [*self._habits(), *self._hoards()]
        # What a winning player does differently is style, not weakness.
        score = self.figures.get("score")
        if score and (own := score.own()) and (field := score.field()) and own.value < field.value:
            found += [*self._shortfalls(), *self._errors()]
        return found[:MOST_WEAKNESSES]

    def _habits(self) -> Iterator[Weakness]:
        if self._is_above("losing_ends", _LOSING_ENDS) and (
            self.figures["losing_ends"].sides.own.numerator >= _LOSING_ENDS_A_GAME * self.games
        ):
            yield Weakness(
                "ends_while_behind",
                "Ends the game while behind",
                self._describe(
                    "losing_ends", "Brews a last potion that loses in {} of the chances"
                ),
                self.examples[c.LOSING_ENDS],
            )
        if self._is_below("market_used", _MARKET_USED):
            yield Weakness(
                "ignores_market",
                "Hardly ever brews from the market",
                self._describe("market_used", "Uses it in {} of the games with the means to"),
                self.examples[c.MARKET_IGNORED],
            )
        if self._is_above("faults", _FORFEITS):
            yield Weakness(
                "forfeits",
                "Times out, crashes or makes illegal moves",
                self._describe("faults", "Forfeits {} of the games"),
                self.examples[c.FAULTS],
            )
        if self._is_above("resignations", _FORFEITS):
            yield Weakness(
                "resigns",
                "Resigns often",
                self._describe("resignations", "Resigns {} of the games"),
                self.examples[c.RESIGNATIONS],
            )
        if self._is_above("wins_missed", _WINS_MISSED):
            yield Weakness(
                "misses_wins",
                "Misses wins",
                self._describe("wins_missed", "Misses {} of the chances to win in one turn"),
                self.examples[c.WINS_MISSED],
            )

    def _hoards(self) -> Iterator[Weakness]:
        needed = sum(sum(card.needs) for card in self.deck)
        for number, colour in enumerate(COLOURS):
            demand = len(COLOURS) * sum(card.needs[number] for card in self.deck) / needed
            liking, keeps = f"liking_{colour}", f"keeps_{colour}"
            if self._is_above(liking, _HOARD_TAKEN * max(1, demand)):
                sentence = f"Takes {colour} {{}} times as often as chance would"
                evidence, column = self._describe(liking, sentence), c.TAKEN
            elif self._is_above(keeps, _HOARD_KEPT) and self._exceeds_field(keeps):
                evidence, column = (
                    self._describe(keeps, f"{{}} of the leftovers are {colour}"),
                    c.KEPT,
                )
            else:
                continue
            examples = self.examples[column + number]
            yield Weakness(f"hoards_{colour}", f"Hoards {colour}", evidence, examples)

    def _shortfalls(self) -> Iterator[Weakness]:
        """Test whether the player is clearly worse than the field at explosions."""
        if self._exceeds_field("explosions_left"):
            yield Weakness(
                "leaves_explosions",
                "Leaves explosions open",
                self._describe("explosions_left", "Leaves the next player {} a turn"),
                self.examples[c.EXPLOSIONS_LEFT],
            )
        if self._exceeds_field("explosions_missed"):
            yield Weakness(
                "misses_explosions",
                "Overlooks explosions",
                self._describe("explosions_missed", "Passes up {} of those that are open"),
                self.examples[c.EXPLOSIONS_MISSED],
            )

    def _errors(self) -> Iterator[Weakness]:
        """Test error rates, and report only the category that is furthest behind the field."""
        gaps = {
            category: own.value - field.value
            for category in error_rates.CATEGORIES
            if self._exceeds_field(key := f"errors_{category}")
            and (own := self.figures[key].own())
            and (field := self.figures[key].field())
        }
        if gaps:
            category = max(gaps, key=gaps.__getitem__)
            yield Weakness(
                f"errs_{category}",
                f"Goes wrong {error_rates.CATEGORIES[category]}",
                self._describe(f"errors_{category}", "{} of these decisions are errors"),
                error_rates.worst_errors(
                    self.reviewed, self.name, lambda move: error_rates.is_in(move, category)
                ),
            )

    def _is_above(self, key: str, threshold: float) -> bool:
        own = self.figures[key].own(_ALPHA) if key in self.figures else None
        return own is not None and own.low > threshold

    def _is_below(self, key: str, threshold: float) -> bool:
        own = self.figures[key].own(_ALPHA) if key in self.figures else None
        return own is not None and own.high < threshold

    def _exceeds_field(self, key: str) -> bool:
        field = self.figures[key].field(_ALPHA) if key in self.figures else None
        return field is not None and self._is_above(key, field.high * (1 + _MIN_GAP))

    def _describe(self, key: str, sentence: str) -> str:
        figure = self.figures[key]
        field = figure.field()
        beside = f"; the field {figure.show(field.value)}" if field else ""
        return f"{sentence.format(figure.describe(figure.own()))}{beside}."
