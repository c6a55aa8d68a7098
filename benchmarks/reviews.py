"""Game reviews: their speed, how often their verdicts hold, and what they leave unexplained."""

import dataclasses
import functools
import statistics
from typing import NamedTuple

import numpy as np

from benchmarks import frozen_set
from benchmarks.parts import Context, Part, Row, on_all_cores
from benchmarks.records import play_game, write_copies
from benchmarks.timing import show_seconds
from bots import create_bot
from bots.analysis.analyzer import Method
from bots.analysis.game_review import review_moves
from bots.analysis.grades import BANDS, grade_among
from bots.analysis.luck import par_of
from potion_ai import Game, Rules
from potion_ai.records import save_game
from potion_ai.rules.house_rules import rules_from
from tournaments.reports.formatting import with_margin
from tournaments.stats.intervals import estimate_share

LARGE_GAP = 0.05  # in winning chances


def review_speed(context: Context) -> Row:
    count, folder, times = context.size(5, smoke=1), context.new_folder(), []
    flags = ["--effort=0.05"] if context.is_smoke else []
    for seed in range(count):
        path = folder / f"{seed}.potion"
        save_game(path, play_game(["expectimax:depth=2"] * 2, seed))  # its new id is not cached
        times.append(context.checkout.seconds("analyze", path, *flags))
    median, slowest = show_seconds(statistics.median(times)), show_seconds(max(times))
    return [
        f"`potion analyze` of one game, over {count} games",
        f"median {median}, slowest {slowest}",
    ]


def profile_speed(context: Context) -> Row:
    games = [
        dataclasses.replace(
            play_game(["greedy"] * 2, seed), players=["a", "b"] if seed % 2 else ["b", "a"]
        )
        for seed in range(context.size(500, smoke=10))
    ]
    count = context.size(10_000, smoke=20)
    few, many = (write_copies(context, games, size) for size in (10, count))
    context.checkout.run("profile", few, "a", "--reviews=0")  # compiles the profile's kernels
    seconds = context.checkout.seconds("profile", many, "a", "--reviews=0")
    return [f"`potion profile --reviews 0` of {count:,} games", show_seconds(seconds)]


class Agreement(NamedTuple):
    """How the review of one decision compares with the frozen set's values."""

    blunders: int
    blunders_found: int
    best_is_called_error: bool


def check_verdicts(halves: frozen_set.Halves) -> Agreement:
    decision, analyzer = frozen_set.mean_of(halves), Method().analyzer()
    candidates = analyzer.candidates(decision.position)
    grade = functools.partial(
        grade_among, decision.position, candidates=candidates, analyzer=analyzer
    )
    blunders = [move for move in decision.values if decision.loss_of(move) >= BANDS["blunder"]]
    found = sum(grade(move).verdict in ("mistake", "blunder") for move in blunders)
    return Agreement(len(blunders), found, grade(frozen_set.best_move(decision)).is_error)


@functools.cache
def agreements(context: Context) -> list[Agreement]:
    decisions = frozen_set.load()
    return list(on_all_cores(check_verdicts, decisions[:8] if context.is_smoke else decisions))


def share_cells(hits: list[int], trials: list[int]) -> Row:
    share = estimate_share(np.array(hits, float), np.array(trials, float))
    return [f"{sum(hits):,} of {sum(trials):,}", with_margin(share)]


def blunders_found(context: Context) -> Row:
    results = agreements(context)
    cells = share_cells([r.blunders_found for r in results], [r.blunders for r in results])
    return ["Blunders that the review calls a mistake or a blunder", *cells]


def false_errors(context: Context) -> Row:
    results = agreements(context)
    cells = share_cells([r.best_is_called_error for r in results], [1] * len(results))
    return ["Best moves that the review calls errors", *cells]


def unexplained_changes(rules: Rules, seed: int) -> list[float]:
    """Review one game. Return how far each move changes the chances beyond its loss and luck."""
    game, bots = Game(rules, seed), [create_bot("greedy"), create_bot("mcts:sims=100", seed)]
    while not game.position.is_over:
        game.play(bots[(game.position.mover + seed) % 2].choose(game.position))
    review = review_moves(game.start, game.moves, Method().analyzer(), par=par_of(rules))
    gaps = []
    for move in review.moves:
        change = review.chances[move.number][move.seat] - review.chances[move.number - 1][move.seat]
        luck = move.luck[move.seat] if move.luck else 0
        gaps.append(abs(change + move.grade.loss - luck))
    return gaps


def unexplained(label: str, rule_flags: list[str], context: Context) -> Row:
    seeds = range(5000, 5000 + context.size(60, smoke=1))
    review = functools.partial(unexplained_changes, rules_from(rule_flags))
    games = list(on_all_cores(review, seeds))
    total = statistics.fmean(sum(gaps) for gaps in games)
    large = sum(max(gaps) > LARGE_GAP for gaps in games)
    return [label, f"{100 * total:.1f}", f"{large} of {len(games)}"]


PARTS = [
    Part("reviews", ("Command", "Time"), {"review": review_speed, "profile": profile_speed}),
    Part(
        "verdicts",
        ("Moves of the frozen set", "Count", "Share"),
        {"blunders": blunders_found, "best-moves": false_errors},
        is_default=False,
    ),
    Part(
        "unexplained",
        ("Rules", "Unexplained in a game", "Games with over 5 unexplained at one move"),
        {
            "two": functools.partial(unexplained, "`standard`, two players", []),
            "four": functools.partial(unexplained, "`fair`, four players", ["fair", "players=4"]),
        },
        is_default=False,
    ),
]
