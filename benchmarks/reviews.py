"""Game reviews: their speed, how often their verdicts hold, and what they leave unexplained."""

import dataclasses
import functools
import random
import statistics
import uuid
from collections.abc import Callable
from typing import NamedTuple

from benchmarks import labelled_set
from benchmarks.parts import Context, Part, Row, on_all_cores
from benchmarks.records import play_game, write_copies
from benchmarks.timing import show_seconds
from bots import create_bot
from bots.analysis.analyzer import Analyzer
from bots.analysis.game_review import review_moves
from bots.analysis.grades import Grade
from bots.analysis.verdicts import BANDS, SOUND_LOSS
from potion_ai import Game, Position, Rules
from potion_ai.records import GameRecord, save_game
from potion_ai.rules.house_rules import rules_from
from tournaments.stats.intervals import Z95


def review_speed(rules: str, players: int, context: Context) -> Row:
    count, folder, times = context.size(5, smoke=1), context.new_folder(), []
    flags = ["--effort=0.05"] if context.is_smoke else []
    for seed in range(count):
        path = folder / f"{seed}.potion"
        game = labelled_set.human_like_game(rules_from([rules, f"players={players}"]), seed)
        save_game(path, GameRecord.of(game, "abcd"[:players]))  # its new id is not cached
        times.append(context.checkout.seconds("analyze", path, *flags))
    median, slowest = show_seconds(statistics.median(times)), show_seconds(max(times))
    return [
        f"`potion analyze` of one `{rules}` game of {players} players, over {count} games",
        f"median {median}, slowest {slowest}",
    ]


def profile_speed(context: Context) -> Row:
    name = uuid.uuid4().hex  # so that the model is not in the cache
    games = [
        dataclasses.replace(
            play_game(["greedy"] * 2, seed), players=[name, "b"] if seed % 2 else ["b", name]
        )
        for seed in range(context.size(500, smoke=10))
    ]
    count = context.size(10_000, smoke=20)
    few, many = (write_copies(context, games, size) for size in (10, count))
    context.checkout.run("profile", few, name, "--reviews=0")  # compiles the profile's kernels
    seconds = context.checkout.seconds("profile", many, name, "--reviews=0")
    return [f"`potion profile --reviews 0` of {count:,} games", show_seconds(seconds)]


class Graded(NamedTuple):
    """A labelled decision: the played move's loss by each half, and the review's grade."""

    losses: list[float]
    grade: Grade


def grade_decision(halves: labelled_set.Halves) -> Graded:
    position, played = halves[0].position, halves[0].played
    assert played
    review = review_moves(position, [position.with_draw(played, random.Random(0))], _NoLuck())
    return Graded([half.loss_of(played) for half in halves], review.moves[0].grade)


class _NoLuck(Analyzer):
    """Skips the mean over a move's draws, which no grade depends on."""

    def chances_before_draw(self, position: Position) -> list[float]:
        return self.quick_chances(position)


def untuned_part(name: str, context: Context) -> list[labelled_set.Halves]:
    decisions = [it for it in labelled_set.load(name) if it[0].source == labelled_set.TEST]
    return decisions[:4] if context.is_smoke else decisions


@functools.cache
def graded(name: str, context: Context) -> list[Graded]:
    return list(on_all_cores(grade_decision, untuned_part(name, context)))


def share_of(hits: list[bool]) -> str:
    return f"{sum(hits) / len(hits):.1%} ({sum(hits):,} of {len(hits):,})" if hits else "none"


def is_serious(grade: Grade) -> bool:
    return grade.verdict in ("mistake", "blunder")


ERROR, BLUNDER = BANDS["inaccuracy"], BANDS["blunder"]
# For each figure, its label and what it counts. A decision counts only if its halves agree.
FIGURES: dict[str, tuple[str, Callable[[list[Graded]], list[bool]]]] = {
    "found": (
        "Blunders called a mistake or worse",
        lambda every: [is_serious(it.grade) for it in every if min(it.losses) >= BLUNDER],
    ),
    "accused": (
        "Sound moves called an error",
        lambda every: [it.grade.is_error for it in every if max(it.losses) < SOUND_LOSS],
    ),
    "upheld": (
        "Mistakes and blunders that the labels call errors",
        lambda every: [
            min(it.losses) >= ERROR
            for it in every
            if is_serious(it.grade) and not min(it.losses) < ERROR <= max(it.losses)
        ],
    ),
    "unclear": (
        "Decisions called unclear",
        lambda every: [it.grade.verdict == "unclear" for it in every],
    ),
    "causes": (
        "Errors that get a cause",
        lambda every: [it.grade.cause != "other" for it in every if it.grade.is_error],
    ),
}


def verdict_figure(key: str, context: Context) -> Row:
    label, count = FIGURES[key]
    return [label, *(share_of(count(graded(name, context))) for name in labelled_set.TABLES)]


def halves_agree(name: str, label: str, context: Context) -> Row:
    """Score each half as if it were a review, against the other half."""
    losses = [
        [half.loss_of(half.played) for half in halves if half.played]
        for halves in untuned_part(name, context)
    ]
    pairs = [*losses, *(pair[::-1] for pair in losses)]
    found = [own >= BANDS["mistake"] for own, other in pairs if other >= BLUNDER]
    accused = [own >= ERROR for own, other in pairs if other < SOUND_LOSS]
    upheld = [other >= ERROR for own, other in pairs if own >= BANDS["mistake"]]
    return [label, *map(share_of, (found, accused, upheld))]


class Account(NamedTuple):
    unexplained: float  # the changes in the mover's chances that no loss or luck accounts for
    kingmaking: float  # the chances that moved between the other seats at no cost to the mover
    luck: list[float]  # of each draw, for its mover


def account_of(rules: Rules, seed: int) -> Account:
    game, bots = Game(rules, seed), [create_bot("greedy"), create_bot("mcts:sims=100", seed)]
    while not game.position.is_over:
        game.play(bots[(game.position.mover + seed) % 2].choose(game.position))
    review, unexplained = review_moves(game.start, game.moves, Analyzer()), 0.0
    for move in review.moves:
        change = review.chances[move.number][move.seat] - review.chances[move.number - 1][move.seat]
        unexplained += abs(change + move.grade.loss - (move.luck[move.seat] if move.luck else 0))
    shifted = sum(sum(map(abs, move.effect)) / 2 for move in review.moves if move.is_kingmaking)
    return Account(
        unexplained, shifted, [move.luck[move.seat] for move in review.moves if move.luck]
    )


def accounts(rules: str, players: int, games: int, context: Context) -> Row:
    review = functools.partial(account_of, rules_from([rules, f"players={players}"]))
    found = list(on_all_cores(review, range(5000, 5000 + context.size(games, smoke=1))))
    return [
        f"`{rules}`",
        str(players),
        str(len(found)),
        mean_and_margin([each.unexplained for each in found]),
        mean_and_margin([each.kingmaking for each in found]) if players > 2 else "",
        mean_and_margin([luck for each in found for luck in each.luck]),
    ]


def mean_and_margin(values: list[float]) -> str:
    margin = Z95 * statistics.pstdev(values) / len(values) ** 0.5
    return f"{100 * statistics.fmean(values):.1f} ± {100 * margin:.1f}"


PARTS = [
    Part(
        "reviews",
        ("Command", "Time"),
        {
            "two": functools.partial(review_speed, "standard", 2),
            "four": functools.partial(review_speed, "fair", 4),
            "profile": profile_speed,
        },
    ),
    Part(
        "verdicts",
        ("", "Two players", "Three and four", "Tiny rules, exact"),
        {key: functools.partial(verdict_figure, key) for key in FIGURES},
        is_default=False,
    ),
    Part(
        "halves",
        ("Players", "Blunders found", "Sound moves accused", "Mistakes upheld"),
        {
            "two": functools.partial(halves_agree, "two", "Two"),
            "more": functools.partial(halves_agree, "more", "Three and four"),
        },
        is_default=False,
    ),
    Part(
        "unexplained",
        ("Rules", "Players", "Games", "Unexplained", "Kingmaking", "Luck of a draw"),
        {
            f"{rules}-{players}": functools.partial(accounts, rules, players, games)
            for rules, players, games in (
                ("standard", 2, 30),
                ("fair", 2, 15),
                ("standard", 3, 8),
                ("fair", 4, 8),
            )
        },
        is_default=False,
    ),
]
