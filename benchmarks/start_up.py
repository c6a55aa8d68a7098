"""How long a user waits for a command or the app to start."""

import dataclasses
import statistics
from collections.abc import Callable

from benchmarks.parts import Context, Part, Row
from benchmarks.timing import Installation, show_seconds

ONE_DEAL = ("mcts:sims=10", "greedy", "--deals=1")


def with_empty_cache(context: Context, installation: Installation) -> Installation:
    """Return the installation as a newcomer has it. A smoke run keeps the compiled kernels."""
    cache = None if context.is_smoke else context.new_folder()
    return dataclasses.replace(installation, home=context.new_folder(), cache=cache)


def quick_tournament(context: Context) -> list[str]:
    return ["quick", "--deals=1"] if context.is_smoke else ["quick"]


def tournament_seconds(context: Context, installation: Installation, *arguments: object) -> float:
    """Time a whole tournament in a new results folder, with its standings and report."""
    return installation.seconds("tournament", *arguments, "--out", context.new_folder())


def median_seconds(context: Context, measure: Callable[[], float]) -> str:
    return show_seconds(statistics.median(measure() for _ in range(context.rounds)))


def help_text(context: Context) -> Row:
    return ["`potion --help`", median_seconds(context, lambda: context.checkout.seconds("--help"))]


def home_screen(context: Context) -> Row:
    seconds = median_seconds(context, lambda: context.checkout.seconds_until_shown("Learn"))
    return ["`potion`, until the home screen shows", seconds]


def play_screen(context: Context) -> Row:
    seconds = median_seconds(
        context, lambda: context.checkout.seconds_until_shown("Take two", "play", "greedy")
    )
    return ["`potion play`, until the board shows", seconds]


def one_deal(context: Context) -> Row:
    seconds = median_seconds(
        context, lambda: tournament_seconds(context, context.checkout, *ONE_DEAL)
    )
    return ["A tournament of one deal, with standings and report", seconds]


def first_run(context: Context) -> Row:
    newcomer = with_empty_cache(context, context.checkout)
    seconds = tournament_seconds(context, newcomer, *quick_tournament(context))
    return ["The first `potion tournament quick`, with its compile", show_seconds(seconds)]


PARTS = [
    Part(
        "start-up",
        ("Command", "Time"),
        {
            "help": help_text,
            "home": home_screen,
            "play": play_screen,
            "one-deal": one_deal,
            "first-run": first_run,
        },
    )
]
