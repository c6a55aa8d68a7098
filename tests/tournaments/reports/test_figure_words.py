from tournaments.reports.formatting import with_margin
from tournaments.stats.intervals import Estimate


def test_an_interval_never_takes_a_share_past_its_ends():
    assert with_margin(Estimate(0.5, 0.4, 0.6)) == "50.0% ± 10.0%"
    assert with_margin(Estimate(1.0, 0.825, 1.0)) == "100.0% (82.5% to 100.0%)"
    assert with_margin(Estimate(0.05, 0.01, 0.25)) == "5.0% (1.0% to 25.0%)"
