import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats import binomtest

from tests.support.simulated_ratings import Case, coverage, simulate
from tournaments.stats.intervals import estimate_mean, estimate_share
from tournaments.stats.ratings import fit_ratings
from tournaments.stats.results import Results, win_shares

ELO = 400 / math.log(10)


def results(games, names="ab"):
    """From (deal, players, winning seat)."""
    players = [[*map(names.index, table), -1, -1][:4] for _, table, _ in games]
    deals, _, winners = zip(*games, strict=True)
    return Results(tuple(names), np.array(players), np.eye(4)[list(winners)], np.array(deals))


def test_a_score_of_three_in_four_is_191_elo():
    games = [(n // 2, "ab" if n % 2 else "ba", (n % 2 == 0) == (n % 8 < 6)) for n in range(4000)]
    ratings = fit_ratings(results([(deal, table, int(seat)) for deal, table, seat in games]))
    assert ratings.gap(0, 1).value == pytest.approx(400 * math.log10(3), abs=0.2)
    assert ratings.of_player(0).value == pytest.approx(-ratings.of_player(1).value)


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.slow
def test_the_fit_agrees_with_a_general_optimiser(seats):
    played = simulate(Case(seats, (0, 80, 150, 300), 1500, "none"), np.random.default_rng(seats))
    players, shares = played.players[:, :seats], played.shares[:, :seats]

    def cost(x):
        return -(shares * log_softmax(x[players] + x[4:], axis=1)).sum() / len(players)

    best = minimize(cost, np.zeros(4 + seats), tol=1e-7).x * ELO
    ratings = fit_ratings(played)
    elos = [ratings.of_player(player).value for player in range(4)]
    advantages = [ratings.of_seat(seats, seat).value for seat in range(seats)]
    assert elos == pytest.approx(best[:4] - best[:4].mean(), abs=1)
    assert advantages == pytest.approx(best[4:] - best[4:].mean(), abs=1)


def test_a_bot_that_mostly_sat_first_gets_no_credit_for_the_seat():
    tables = ["ab"] * 900 + ["ba"] * 100
    ratings = fit_ratings(results([(n, table, int(n % 10 >= 7)) for n, table in enumerate(tables)]))
    assert abs(ratings.gap(0, 1).value) < 2
    assert 2 * ratings.of_seat(2, 0).value == pytest.approx(400 * math.log10(7 / 3), abs=3)


def test_copies_of_a_deals_games_do_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    games = [(n // 2, ["ab", "ba"][n % 2], rng.integers(2)) for n in range(400)]
    once, often = (fit_ratings(results(games * times)).gap(0, 1).margin for times in (1, 9))
    assert often == pytest.approx(once, rel=0.03)
    assert once == pytest.approx(1.96 * ELO * 2 / math.sqrt(400), rel=0.1)


@pytest.mark.parametrize(
    ("case", "most"),
    [
        (Case(2, (0, 60), 100, "seat"), 0.985),
        (Case(3, (0, 100, 200), 60, "bot"), 0.98),
        (Case(4, (0, 60), 60, "seat"), 0.985),
        (Case(2, (0, 550, 650, 750), 10, "none"), 0.99),
        (Case(4, (0, 550, 650, 750), 2, "none"), 1),
    ],
)
@pytest.mark.slow
def test_intervals_cover_the_truth_about_95_times_in_100(case, most):
    assert 0.92 <= coverage(case, runs=200) <= most


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.text("abcd", min_size=2, max_size=4), st.integers(0, 1)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([1, 3000]),
)
@pytest.mark.slow
def test_any_results_give_finite_intervals_with_a_width(games, times):
    ratings = fit_ratings(results(games * times, "abcd"))
    for estimate in [*map(ratings.of_player, range(4)), ratings.of_seat(3, 1), ratings.gap(0, 1)]:
        assert -1e5 < estimate.low < estimate.value < estimate.high < 1e5
    assert np.abs(ratings.strengths).max() < 40


def test_a_clean_sweep_proves_more_with_every_deal():
    def lead(deals):
        return fit_ratings(
            results([(n // 2, ["ab", "ba"][n % 2], n % 2) for n in range(2 * deals)])
        ).gap(0, 1)

    assert lead(1).low < 0 < lead(10).low < lead(1000).low < lead(1000).high < 2500


def test_winners_share_a_win_equally():
    assert win_shares(np.array([0b0001, 0b0110, 0])).tolist() == [
        [1, 0, 0, 0],
        [0, 0.5, 0.5, 0],
        [0] * 4,
    ]


@pytest.mark.parametrize("hits", [0, 7, 250, 500])
def test_a_share_of_independent_trials_has_wilsons_interval(hits):
    share = estimate_share(1.0 * (np.arange(500) < hits), np.ones(500))
    wilson = binomtest(hits, 500).proportion_ci(method="wilson")
    assert (share.value, share.low, share.high) == pytest.approx((hits / 500, *wilson), abs=0.001)


def test_a_mean_has_its_standard_error_and_never_an_interval_without_width():
    assert estimate_mean(np.tile([0.0, 10.0], 200)).margin == pytest.approx(1.96 * 5 / 20, rel=0.01)
    assert estimate_mean(np.full(10, 3.0)).margin > 0
