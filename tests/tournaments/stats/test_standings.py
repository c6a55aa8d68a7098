import json
import shutil

import numpy as np
import pytest

from potion_ai import InputError, Rules
from potion_ai.records import Forfeit, GameIndex, RecordWriter, encode_game
from tournaments.stats.standings import compute_standings, read_standings

PLAN = {
    "version": 1,
    "seed": 0,
    "rules": {},
    "deals": None,
    "games_per_deal": 2,
    "bots": [dict.fromkeys(("name", "spec", "settings", "version"), name) for name in "ab"],
}


def lines(standings):
    return {player.name: player for player in standings.players}


def rotations(deal, table):
    return [(deal, table[turn:] + table[:turn]) for turn in range(len(table))]


def test_a_share_of_wins_counts_only_the_games_that_a_bot_sat_in(save_results):
    games = [(0, "ab", [0]), (0, "ba", [0, 1]), (0, "bc", [0]), (0, "cb", [1])]
    standings = compute_standings(save_results(games))
    found = [(p.name, p.games, p.wins, p.score, p.by_seat) for p in standings.players]
    assert found == [
        ("a", 2, 1.5, 0.75, (1, 0.5)),
        ("b", 4, 2.5, 0.625, (0.75, 0.5)),
        ("c", 2, 0, 0, (0, 0)),
    ]
    met = {(m.name, m.opponent): (m.games, m.score) for m in standings.meetings}
    assert met == {
        ("a", "b"): (2, 0.75),
        ("b", "a"): (2, 0.25),
        ("b", "c"): (2, 1),
        ("c", "b"): (2, 0),
    }
    assert [seat.score.value for seat in standings.seats] == [2.5 / 4, 1.5 / 4]


@pytest.mark.parametrize("tables", [["aab", "abb"], ["aabb"], ["aabc", "abbc", "abcc"]])
def test_equal_bots_that_hold_several_seats_get_equal_figures(save_results, tables):
    games = [(*game, [0]) for table in tables for game in rotations(0, table)]
    standings = compute_standings(save_results(games))
    share = 1 / len(standings.players)
    for player in standings.players:
        assert (player.games, player.score, player.par, player.elo) == pytest.approx(
            (len(games), share, share, 0), abs=1e-6
        )
    assert {(met.games, round(met.score, 9)) for met in standings.meetings} == {(len(games), 0.5)}


def test_holding_more_seats_raises_score_and_par_but_not_the_rating(save_results):
    standings = compute_standings(save_results([(*game, [0]) for game in rotations(0, "abbb")]))
    found = [(p.score, p.par, round(p.elo)) for _, p in sorted(lines(standings).items())]
    assert found == [(0.25, 0.25, 0), (0.75, 0.75, 0)]
    assert standings.meetings[0].score == pytest.approx(0.5)


@pytest.mark.parametrize(
    "games",
    [
        [(0, "ab", [0])],
        [(0, "ab", [0]), (0, "ba", [0])],
        [(0, "ab", [0, 1]), (0, "ba", [0, 1])],
        [(None, "aa", [1])],
        [(None, "ab", [0]), (None, "cd", [1]), (None, "abcd", [3])],
        [(deal, table, [table.index("a")]) for deal in range(20) for table in ("ab", "ba")],
    ],
)
def test_tiny_and_perfect_results_give_no_nan_and_no_empty_interval(save_results, games):
    document = compute_standings(save_results(games)).as_dict()
    json.dumps(document, allow_nan=False)
    assert document["games"] == len(games)
    for line in document["standings"] + document["seats"] + document["head_to_head"]:
        assert line["elo_low"] < line["elo"] < line["elo_high"]
    assert all(seat["score_low"] < seat["score_high"] for seat in document["seats"])


def test_a_run_without_games_has_empty_standings_and_any_other_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no games in this folder"):
        read_standings(tmp_path)
    (tmp_path / "tournament.json").write_text(json.dumps(PLAN))
    document = read_standings(tmp_path).as_dict()
    assert (document["games"], document["standings"]) == (0, [])
    assert document["warnings"] == ["Yet to finish a game: a, b."]


def test_forfeits_and_time_are_booked_to_the_bot_in_that_seat(save_results):
    crash = {"ending": "forfeit", "forfeit": Forfeit(1, "crashed")}
    resignation = {"ending": "resigned", "forfeit": Forfeit(0, "resigned")}
    index = save_results([(0, "abc", [0, 2], crash), (0, "cab", [1, 2], resignation)])
    index.rows["seconds"] = [[1, 2, 4, 0], [8, 16, 32, 0]]
    found = {
        p.name: (p.forfeits, p.wins, p.seconds, p.seconds_per_game)
        for p in compute_standings(index).players
    }
    assert found == {"a": (0, 1, 17, 8.5), "b": (1, 0.5, 34, 17), "c": (0, 0.5, 12, 6)}


def test_unfinished_games_and_copies_are_left_out_with_a_warning(save_results, tmp_path):
    save_results([(0, "ab", [0]), (0, "ba", [0]), (1, "ax", [], {"ending": "unfinished"})])
    shutil.copy(tmp_path / "games.potion", tmp_path / "backup.potion")
    standings = compute_standings(GameIndex(tmp_path))
    assert (standings.games, sorted(lines(standings))) == (2, ["a", "b"])
    assert [warning.split()[0] for warning in standings.warnings] == ["Unfinished", "Copies"]


def test_a_match_counts_its_deals_by_the_leaders_points(save_results):
    points = [([0], [1]), ([0], [1]), ([0], [0]), ([0, 1], [1]), ([1], [0])]
    games = [
        (n, table, won)
        for n, pair in enumerate(points)
        for table, won in zip(("ab", "ba"), pair, strict=True)
    ]
    standings = compute_standings(save_results([*games, (5, "ab", [0])]))
    assert standings.pairs == (1, 0, 1, 1, 2)


def test_other_shares_replace_the_results_even_beyond_zero_and_one(save_results):
    index = save_results([(0, "ab", [0]), (0, "ba", [1])])
    standings = compute_standings(index, np.array([[-0.2, 1.2, 0, 0], [1.1, -0.1, 0, 0]]))
    assert [(p.name, p.score) for p in standings.players] == [("b", 1), ("a", 0)]
    assert 0 < standings.players[0].elo < 400


@pytest.mark.parametrize("sprt", [{"elo0": 0, "elo1": 5, "model": "logistic"}, {"elo": 1}, 7])
def test_the_plans_sprt_is_shown_unless_it_is_damaged(save_results, tmp_path, sprt):
    save_results([(0, "ab", [1]), (0, "ba", [0])])
    (tmp_path / "tournament.json").write_text(json.dumps(PLAN | {"sprt": sprt, "candidate": "b"}))
    document = read_standings(tmp_path).as_dict()
    if document["warnings"]:
        assert "model" not in str(sprt)
        assert (document["games"], document["sprt"]) == (2, None)
    else:
        shown = [document["sprt"][key] for key in ("candidate", "model", "deals", "verdict")]
        assert shown == ["b", "logistic", 1, None]
        assert document["sprt"]["llr"] > 0


def test_two_bots_under_one_name_are_never_merged(make_record, tmp_path):
    for number, (spec, version) in enumerate([("x", 1), ("y", 1), ("x", 2), ("x", 1)]):
        about = {"bots": {"new": spec, "old": "greedy"}, "versions": {"new": version, "old": 1}}
        with RecordWriter(tmp_path / f"{number}.potion", Rules(), {"tournament": about}) as writer:
            writer.append(encode_game(make_record(number, players=["new", "old"])))
    games = {player.name: player.games for player in read_standings(tmp_path).players}
    assert games == {"old": 4, "new (0.potion)": 2, "new (1.potion)": 1, "new (2.potion)": 1}


def test_standings_are_the_same_in_however_many_parts_they_are_computed(save_results, monkeypatch):
    tables = ["AB", "BA", "ABC", "BCA", "CAB"]
    index = save_results(
        [(deal, table, [deal * len(table) % 5 % 2]) for deal in range(9) for table in tables]
    )
    whole = compute_standings(index).as_dict()
    monkeypatch.setattr("tournaments.stats.results._PART", 7)
    in_parts = compute_standings(index).as_dict()
    assert (in_parts["games"], in_parts["deals"]) == (45, 18)  # each size of table has its own
    for key in ("standings", "head_to_head", "seats"):
        for one, other in zip(whole[key], in_parts[key], strict=True):
            assert one.pop("by_seat", 0) == pytest.approx(other.pop("by_seat", 0))
            assert one == pytest.approx(other)
