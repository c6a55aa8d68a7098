import math
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from potion_ai import InputError
from tests.support.simulated_sprt import run_tests
from tournaments.planning.sprt import MODELS, Sprt
from tournaments.stats.pairs import match_elo
from tournaments.stats.sprt import SprtTally, log_likelihood_ratio, tally_games

FASTCHESS = tomllib.loads((Path(__file__).parent / "statistics.toml").read_text())

SWEEP, SPLIT, ROUT = [(2, 1, 1), (2, 2, 2)], [(2, 1, 1), (2, 2, 1)], [(2, 1, 2), (2, 2, 1)]


def by_score(counts):
    return {place / (len(counts) - 1): count for place, count in enumerate(counts)}


def close(figure):
    return pytest.approx(figure, rel=0.01, abs=0.01)


@pytest.mark.parametrize("row", FASTCHESS["sprt"])
def test_the_llr_agrees_with_fastchess(row):
    test, games = Sprt(row["elo0"], row["elo1"], model=row["model"]), len(row["counts"]) // 2
    assert log_likelihood_ratio(test, by_score(row["counts"]), (0.5,) * games) == close(row["llr"])


@pytest.mark.parametrize("row", FASTCHESS["elo"])
def test_a_matchs_elo_agrees_with_fastchess(row):
    match = match_elo(row["counts"])
    found = [match.elo, match.error, match.normalized, 100 * match.los]
    assert found == [close(row[key]) for key in ("elo", "error", "normalized", "los")]


@pytest.mark.parametrize("counts", [[], [0] * 5, [0, 0, 9, 0, 0], [0, 0, 0, 0, 9], [0, 0, 0, 1, 9]])
def test_a_match_without_a_finite_interval_has_no_figures(counts):
    assert match_elo(counts) is None


@pytest.mark.parametrize("model", MODELS)
def test_the_llr_at_three_players_agrees_with_a_general_optimiser(model):
    counts, scores = np.array([30, 5, 60, 4, 35, 2, 9]), np.linspace(0, 1, 7)

    def best(elo):
        def excess(p):
            mean, odds = p @ scores, 10 ** (elo / 400)
            if model == "logistic":
                return mean - odds / (odds + 2)
            return mean - 1 / 3 - elo / 347.44 * math.sqrt(3 * (p @ (scores - mean) ** 2))

        rules = [{"type": "eq", "fun": rule} for rule in (excess, lambda p: p.sum() - 1)]
        start, limits = counts / counts.sum(), [(1e-6, 1)] * 7
        return -minimize(lambda p: -counts @ np.log(p), start, bounds=limits, constraints=rules).fun

    assert log_likelihood_ratio(Sprt(0, 40, model=model), by_score(counts), (1 / 3,) * 3) == close(
        best(40) - best(0)
    )


@given(
    st.lists(st.sampled_from([0, 0, 0, 1, 50, 100_000]), min_size=13, max_size=13),
    st.sampled_from([(-200, 0), (0, 200), (0, 0.001), (199, 200)]),
    st.sampled_from(MODELS),
)
def test_the_llr_is_finite_for_any_counts_and_bounds(counts, bounds, model):
    assert math.isfinite(
        log_likelihood_ratio(Sprt(*bounds, model=model), by_score(counts), (1 / 3, 2 / 3) * 3)
    )


@pytest.mark.parametrize(
    ("model", "players"), [("logistic", 2), ("logistic", 4), ("normalized", 3)]
)
@pytest.mark.slow
def test_wrong_verdicts_are_as_rare_as_alpha_and_beta_say(model, players):
    test = Sprt(0, 120, 0.1, 0.1, model)
    errors = [
        sum(result.verdict == wrong for result in run_tests(test, players, truth, runs=100))
        for truth, wrong in ((0, "H1"), (120, "H0"))
    ]
    assert 0 < max(errors) < 15


def test_the_test_stops_at_walds_bound_and_keeps_its_verdict():
    tally = SprtTally(Sprt(0, 50, model="logistic"))
    # Were the candidate no better, half its deals could be sweeps; under H1, 57.1% of them.
    needed = math.ceil(math.log(19) / math.log(2 / (1 + 10 ** (-50 / 400))))
    assert [tally.add_deal(SWEEP) for _ in range(needed)] == [False] * (needed - 1) + [True]
    assert all(tally.add_deal(ROUT) for _ in range(100))
    assert (tally.result().verdict, tally.result().deals) == ("H1", needed)


def test_a_shared_win_is_half_a_point():
    test = Sprt(0, 20)
    tally = SprtTally(test)
    for deal in [SPLIT, SWEEP, [(2, 1, 3), (2, 2, 2)], [(2, 1, 3), (2, 2, 1)]]:
        tally.add_deal(deal)
    assert tally.result().llr == pytest.approx(
        log_likelihood_ratio(test, by_score([0, 1, 1, 1, 1]), (0.5, 0.5))
    )


def test_saved_games_count_up_to_the_first_deal_that_is_not_whole(save_results):
    games = [(deal, table, [table.index("a")]) for deal in range(5) for table in ("ab", "ba")]
    del games[7]
    result = tally_games(Sprt(), save_results(games).rows, 0, 2).result()
    assert result.deals == 3
    assert result.llr == pytest.approx(log_likelihood_ratio(Sprt(), {1.0: 3}, (0.5, 0.5)))


@pytest.mark.parametrize(
    ("text", "test"),
    [
        ("0,5", Sprt(0, 5)),
        ("0,5,logistic", Sprt(0, 5, model="logistic")),
        (" -1.5 , 2 ,Model=Logistic", Sprt(-1.5, 2, model="logistic")),
        ("elo1=20,alpha=0.01,model=normalised", Sprt(0, 20, 0.01)),
    ],
)
def test_settings_are_read_by_place_or_by_name(text, test):
    assert Sprt.parse(text) == test


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5", "should look like"),
        ("5,0", "must be below"),
        ("0,nan", "elo1 must be a number"),
        ("0,1000", "elo1 must be a number"),
        ("0,5,0", "alpha must be"),
        ("0,5,elo0=1", "given twice"),
        ("0,5,modle=logistic", 'did you mean "model"'),
        ("0,5,model=bayes", "unknown model"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Sprt.parse(text)


WORDS = ["0", "5", ",", "=", "-", "e9", ".", "inf", "elo0", "beta", "model", "logistic"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map("".join))
def test_any_text_gives_a_sound_test_or_an_input_error(text):
    try:
        test = Sprt.parse(text)
    except InputError:
        return
    assert test.elo0 < test.elo1
    assert test.bounds[0] < 0 < test.bounds[1]
