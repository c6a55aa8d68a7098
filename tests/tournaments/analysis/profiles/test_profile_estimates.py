import math

import numpy as np
import pytest
from scipy import stats

from tournaments.analysis.profiles.figures import Ratio
from tournaments.stats.intervals import estimate_share


def test_a_mean_of_single_values_has_students_interval():
    values = [3, 5, 4, 9, 1, 6]
    estimate = Ratio.of((value, 1) for value in values).mean()
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(expected)


@pytest.mark.parametrize("hits", [0, 1, 7, 20])
def test_a_share_reads_the_same_in_a_profile_and_in_the_standings(hits):
    profile = Ratio.of((n < hits, 1) for n in range(20)).share()
    standings = estimate_share((np.arange(20) < hits).astype(float), np.ones(20))
    assert (profile.low, profile.high) == pytest.approx((standings.low, standings.high))
    wilson = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    assert (profile.low, profile.high) == pytest.approx(wilson, abs=0.02)


def test_intervals_cover_the_truth_when_the_trials_of_a_deal_go_together():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(3000):
        trials = rng.integers(5, 20, 60)
        estimate = Ratio.of(
            zip(rng.binomial(trials, rng.beta(1, 3, 60)), trials, strict=True)
        ).share()
        covered += estimate.low <= 0.25 <= estimate.high
    assert 0.93 <= covered / 3000 <= 0.99


def test_no_occasion_gives_no_estimate_and_one_sample_no_bounds():
    assert Ratio.of([(0, 0)]).share() is None
    assert Ratio.of([]).mean() is None
    assert Ratio.of([(6, 2)]).mean().high == math.inf
