"""A player's profile: figures beside the field, weaknesses, and a person's progress."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from bots.analysis.method import Method
from bots.analysis.reasons import card_label
from bots.analysis.summary import ReviewedGame
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.app_tags import AppTags, local_date
from potion_ai.records.decisions import Decision
from potion_ai.records.record import share_of
from potion_ai.records.rows import deal_numbers
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted, printable
from potion_ai.support.progress import waiting_for
from tournaments.analysis.profiles.counting import columns
from tournaments.analysis.profiles.counts import Counts, count_games
from tournaments.analysis.profiles.error_rates import reviewed_figures
from tournaments.analysis.profiles.figures import Figure, Sides
from tournaments.analysis.profiles.losses import CauseLoss, losses_by_cause, worst_decisions
from tournaments.analysis.profiles.traits import CARDS, DETAIL, TRAITS_BY_GROUP
from tournaments.analysis.profiles.weaknesses import LEAST_GAMES, Evidence, Weakness
from tournaments.analysis.reviews.choosing import (
    aided_games,
    is_imported,
    load_game,
    own_games,
    sample_rows,
)
from tournaments.analysis.reviews.report import board_of, with_expectations
from tournaments.analysis.reviews.reviews import review_rows
from tournaments.analysis.scouting.scouting import Scouting, scout
from tournaments.reports.blocks import Board
from tournaments.stats.intervals import Estimate, estimate_to_json

_FAVOURITE_CARDS = 5
_LONGEST_HISTORY = 1000
_FEWEST_ROUNDS = 4
_MOST_COUNTED = 20_000  # of the player's games, and as many others; more would change no figure


@dataclass(frozen=True)
class PastGame:
    """A game in a person's history."""

    number: int  # 0 for a rated game that was deleted
    record: GameRecord
    seat: int
    accuracy: float | None  # None if the game was not reviewed
    rating: Estimate | None = None  # after this game; `practice.rating.with_ratings` fills it in

    @property
    def date(self) -> str:
        return local_date(AppTags.read(self.record.tags).date)

    @property
    def opponents(self) -> list[str]:
        return [name for seat, name in enumerate(self.record.players) if seat != self.seat]

    @property
    def result(self) -> float | None:
        return share_of(self.record.winners, self.seat)

    def as_dict(self) -> dict[str, Any]:
        return {
            "game": self.number,
            "date": self.date,
            "opponents": self.opponents,
            "result": self.result,
            "accuracy": self.accuracy,
            **estimate_to_json("rating", self.rating),
        }


@dataclass(frozen=True)
class Profile:
    path: Path
    name: str
    rules: Rules  # of the player's last game
    games: int
    reviewed: int
    figures: Sequence[Figure]
    weaknesses: Sequence[Weakness]
    history: Sequence[PastGame]  # the games outside tournaments
    damage: Sequence[str]
    losses: Sequence[CauseLoss] = ()
    worst: Sequence[Decision] = ()
    left_out: int = 0  # games of the bot's other versions, or of others with the same name
    aided: int = 0  # games that are left out as the lesson, or for hints, undo or the tutor
    counted: int = 0  # of `games`; fewer if the figures are from a sample
    scouting: Scouting | None = None  # None if there are too few games for a model
    # By number, the games that were reviewed or that an example is from.
    boards: Mapping[int, Board] = field(default_factory=dict, repr=False)

    @property
    def has_enough_games(self) -> bool:
        return self.games >= LEAST_GAMES

    @property
    def conclusion(self) -> str:
        """The summary that opens the profile."""
        games = counted(self.games, "game")
        if not self.has_enough_games:
            return (
                f"Too few games to name a weakness: {games}, and at least {LEAST_GAMES} are needed."
            )
        score = next((figure for figure in self.figures if figure.key == "score"), None)
        own, field = (score.own(), score.field()) if score else (None, None)
        parts = []
        if own and field and own.high < field.value:
            parts.append(f"This player wins {own.value:.0%}, and the others {field.value:.0%}.")
        if costliest := next((loss for loss in self.losses if loss.is_named), None):
            cost = f"{costliest.own.value:.1%} of winning chances a game"
            is_first = costliest is self.losses[0]
            lead = "The costliest cause" if is_first else "Of the named causes, the costliest"
            parts.append(f"{lead} is {costliest.words}: {cost}.")
        elif parts and not self.reviewed:
            parts.append("Reviews of these games would show where winning chances are lost.")
        elif not parts and not self.weaknesses:
            return f"No weakness stands out in {games}. Stronger opponents may reveal one."
        return " ".join(parts) or f"The weaknesses below show in {games}."

    def groups(self) -> dict[str, list[Figure]]:
        """Group the figures to show by their heading. Only the favourite cards are included."""
        groups: dict[str, list[Figure]] = {}
        for figure in self.figures:
            groups.setdefault(figure.group, []).append(figure)
        cards = [card for card in groups.get(CARDS, ()) if card.sides.own.numerator]
        cards.sort(key=lambda card: -own.low if (own := card.own()) else 0)
        groups |= {CARDS: cards[:_FAVOURITE_CARDS], DETAIL: []}
        return {heading: figures for heading, figures in groups.items() if figures}

    def as_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "games": self.games,
            "reviewed": self.reviewed,
            "enough_games": self.has_enough_games,
            "conclusion": self.conclusion,
            "model": self.scouting and self.scouting.as_dict(),
            "figures": [figure.as_dict() for figure in self.figures],
            "causes": [loss.as_dict() for loss in self.losses],
            "weaknesses": [
                asdict(weakness)
                | {"advice": ""}  # only measured advice is given, and it is under `model`
                | {"examples": [example.as_dict() for example in weakness.examples]}
                for weakness in self.weaknesses
            ],
            "history": [game.as_dict() for game in self.history],
        }


def build_profile(
    index: GameIndex, name: str, method: Method | None, *, reviews: int, jobs: int | None = None
) -> Profile:
    """Count the games, review at most `reviews` of the player's, and model the player.

    Without a method, each game gets its deepest review.
    """
    name, is_own = own_games(index, name)
    rules = index.rules_of(int(np.flatnonzero(is_own)[-1]))
    bot = index.players[index.names.index(name)].bot
    versions = [number for number, player in enumerate(index.players) if player.bot == bot]
    is_other = np.isin(index.rows["players"], versions).any(axis=1) & ~is_own
    is_counted = _sample_of_deals(index, is_own) | _sample_of_deals(index, ~is_own & ~is_other)
    is_aided = aided_games(index, is_counted)
    is_counted &= ~is_aided
    with waiting_for("Counting") as progress:
        counts = count_games(index, name, rules.deck, is_counted, jobs=jobs, progress=progress)
    damage = [*index.damage, *counts.damage]
    rows = sample_rows(index, reviews, is_own & is_counted)
    with waiting_for("Reviewing") as progress:
        reviewed = review_rows(index, rows, method, jobs=jobs, progress=progress, damage=[])
    # A game that was abandoned after a few turns is too short to measure accuracy.
    reviewed = [game for game in reviewed if _is_long_enough(game.record)]
    every_figure = [*_counted_figures(counts, rules), *reviewed_figures(reviewed, name)]
    figures = {figure.key: figure for figure in every_figure if figure.sides.own.denominator}
    games = int((is_own & ~is_aided).sum())
    weaknesses = Evidence(name, games, figures, counts.examples, reviewed, rules.deck).weaknesses()
    scouting = scout(index, name, is_own, reviewed, method or Method(), jobs)
    shown = {example.game for weakness in weaknesses for example in weakness.examples}
    boards = {number: Board(load_game(index, number - 1), number=number) for number in shown}
    boards |= {game.number: board_of(game, name) for game in reviewed}
    if scouting:
        boards = {n: with_expectations(board, scouting.model) for n, board in boards.items()}
    return Profile(
        index.path,
        name,
        rules,
        games,
        len(reviewed),
        list(figures.values()),
        weaknesses,
        _history(index, name, is_own, reviewed),
        damage,
        losses_by_cause(reviewed, name),
        worst_decisions(reviewed, name),
        int(is_other.sum()),
        int((is_own & is_aided).sum()),
        int((is_own & is_counted).sum()),
        scouting,
        boards,
    )


def _sample_of_deals(index: GameIndex, among: Any) -> Any:
    """Thin a mask out to whole deals with about `_MOST_COUNTED` games, if it has more."""
    if (games := int(among.sum())) <= _MOST_COUNTED:
        return among
    scrambled = deal_numbers(index.rows).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return among & (scrambled < 2.0**64 * _MOST_COUNTED / games)


def _is_long_enough(record: GameRecord) -> bool:
    turns = sum(move.kind == "end" for move in record.moves)
    return record.ending == "finished" or turns >= _FEWEST_ROUNDS * len(record.players)


def _counted_figures(counts: Counts, rules: Rules) -> Iterator[Figure]:
    for group, traits in TRAITS_BY_GROUP.items():
        for trait in traits:
            sides, label = counts.traits.get(trait.key, Sides()), trait.label
            if group == CARDS and sides.own.denominator:
                label = card_label(rules, trait.numerator - columns.CARD_BREWED + 1)
            yield Figure(trait.key, group, label, trait.is_share, sides)
    for opponent, sides in sorted(counts.against.items()):
        label = f"Won against {printable(opponent)}"
        yield Figure(f"against_{opponent}", "Results", label, True, sides)


def _history(
    index: GameIndex, name: str, is_own: Any, reviewed: Sequence[ReviewedGame]
) -> list[PastGame]:
    """List the player's games outside tournaments, in order of date."""
    is_personal = is_own & (index.rows["deal"] < 0) & ~is_imported(index)
    reviews, games = {game.number: game.review for game in reviewed}, []
    for row in np.flatnonzero(is_personal)[-_LONGEST_HISTORY:].tolist():
        for stored in index.games([row], lambda fault: None):
            record, review = stored.with_ladder_names(), reviews.get(row + 1)
            seat = record.players.index(name)
            accuracy = review.player(seat).accuracy if review else None
            games.append(PastGame(row + 1, record, seat, accuracy))
    return sorted(games, key=lambda game: AppTags.read(game.record.tags).date)
