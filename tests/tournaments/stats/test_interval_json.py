import math
from dataclasses import dataclass

import pytest

from tournaments.stats.intervals import Estimate, figures_to_json
from tournaments.stats.pairs import match_elo


@dataclass
class Line:
    rate: Estimate | None
    note: str | None = None


@pytest.mark.parametrize(
    ("estimate", "numbers"),
    [
        (Estimate(2, 1, 4), (2, 1, 4)),
        (Estimate(2, -math.inf, math.inf), (2, None, None)),
        (None, (None, None, None)),
    ],
)
def test_an_interval_always_has_its_three_keys(estimate, numbers):
    keys = "rate", "rate_low", "rate_high"
    assert figures_to_json(Line(estimate)) == dict(zip(keys, numbers, strict=True)) | {"note": None}


def test_a_match_gives_the_ends_of_its_interval():
    # 50 wins and 50 losses: a score of 0.5 ± 0.098, and 400 log10(0.598 / 0.402) = 69.
    match = figures_to_json(match_elo([50, 0, 50]))
    ends = match["elo_low"], match["elo"], match["elo_high"]
    assert ends == pytest.approx((-69, 0, 69), abs=0.05)
