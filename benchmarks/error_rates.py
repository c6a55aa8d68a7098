"""How often the standings' intervals and the SPRT are wrong, in simulated tournaments."""

import functools
import statistics

from benchmarks.parts import Context, Part, Row, on_all_cores
from tests.support.simulated_ratings import Case, coverage
from tests.support.simulated_sprt import run_tests
from tournaments.planning.sprt import Sprt

DEALS = (3, 30, 200)
FIELDS = {  # the number of seats, and each bot's true Elo
    "close": (2, (0, 60)),
    "far": (2, (0, 600)),
    "three": (3, (0, 100, 200)),
    "four": (4, (0, 50, 100, 150, 200)),
}
ELO0, ELO1 = 0, 50


def interval_coverage(seats: int, elos: tuple[int, ...], context: Context) -> Row:
    cases = [Case(seats, elos, deals, "seat") for deals in DEALS]
    shares = on_all_cores(functools.partial(coverage, runs=context.size(500, smoke=5)), cases)
    return [str(seats), ", ".join(map(str, elos)), *(f"{share:.1%}" for share in shares)]


def sprt_errors(test: Sprt, players: int, context: Context) -> Row:
    simulate = functools.partial(run_tests, test, players, runs=context.size(400, smoke=4))
    under_h0, under_h1 = on_all_cores(simulate, (ELO0, ELO1))
    alpha = statistics.fmean(result.verdict == "H1" for result in under_h0)
    beta = statistics.fmean(result.verdict == "H0" for result in under_h1)
    deals = statistics.fmean(result.deals for result in under_h0 + under_h1)
    return [test.model, str(players), f"{alpha:.1%}", f"{beta:.1%}", f"{deals:.0f}"]


PARTS = [
    Part(
        "ratings",
        ("Seats", "True Elo", *(f"{deals} deals" for deals in DEALS)),
        {name: functools.partial(interval_coverage, *field) for name, field in FIELDS.items()},
    ),
    Part(
        "sprt",
        ("Model", "Players", "H1 accepted under H0", "H0 accepted under H1", "Mean deals"),
        {
            f"{test.model}-{players}": functools.partial(sprt_errors, test, players)
            for test in (Sprt(ELO0, ELO1, model="logistic"), Sprt(ELO0, ELO1, model="normalized"))
            for players in (2, 3, 4)
        },
        is_default=False,
    ),
]
