"""One ladder for a tree of runs: which version is the latest, and which games count."""

import csv
import io
import json
import shutil
from collections import Counter

import numpy as np
import pytest

from potion_ai import Rules, read_games
from potion_ai.records import RecordWriter, encode_game
from potion_ai.records.entrants import Entrant, header_note
from tournaments import Plan, run_tournament
from tournaments.stats.standings import Anchor, read_standings


def play(folder, *bots, seed=1, deals=20):
    run_tournament(Plan.of(bots, seed=seed, deals=deals), folder, jobs=1, report=False)


@pytest.fixture(scope="module")
def two_weeks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    play(folder / "week1", "mine=random", "greedy", deals=100)
    play(folder / "week2", "mine=expectimax:depth=1", "greedy", seed=2, deals=60)
    return folder


@pytest.fixture
def tree(two_weeks, tmp_path):
    return shutil.copytree(two_weeks, tmp_path / "results")


def games(path, **options):
    return {player.name: player.games for player in read_standings(path, **options).players}


@pytest.mark.posix
@pytest.mark.parametrize("week", ["week1", "week2"])
@pytest.mark.slow
def test_links_and_copies_change_nothing(tree, week):
    def figures():
        standings = read_standings(tree)
        lines = [(p.name, p.version, p.games, round(p.elo, 3)) for p in standings.players]
        return standings.games, lines, [(each.since, each.games) for each in standings.history]

    before = figures()
    (tree / "latest").symlink_to(week)
    (tree / week / "up").symlink_to("..")
    assert figures() == before
    for name in (f"Copy of {week}", f"zz {week} backup"):
        shutil.copytree(tree / week, tree / name, symlinks=True)
    assert figures() == before


@pytest.mark.slow
def test_the_latest_version_is_the_one_that_played_last(tree):
    (tree / "week1").rename(tree / "before")
    (tree / "week2").rename(tree / "after")
    assert games(tree)["mine"] == 120
    play(tree / "before", "mine=random", "greedy", deals=100)  # which plays nothing
    assert games(tree)["mine"] == 120
    play(tree / "before", "mine=random", "greedy", deals=101)
    assert games(tree)["mine"] == 202


@pytest.mark.slow
def test_no_folder_is_left_out_in_silence(tree):
    play(tree, "greedy", "random", deals=5)
    (deep := tree / "a/b/c/d/e/f").mkdir(parents=True)
    (tree / "week1").rename(deep / "week1")
    (tree / "week2" / "tournament.json").unlink()
    assert read_standings(tree).games == len(list(read_games(tree))) == 330
    (tree / "a").rename(tree / ".archive")
    assert "left out, because the folder is hidden" in read_standings(tree).warnings[0]


@pytest.mark.slow
def test_an_anchor_on_a_bot_that_changes_holds_the_scale_still(tree):
    def greedy(path):
        players = read_standings(path, Anchor("mine", 1000)).players
        return next(player.elo for player in players if player.name == "greedy")

    assert greedy(tree) == pytest.approx(greedy(tree / "week1"), abs=10)


def test_the_table_of_games_rebuilds_the_ladder(tree, run_potion):
    rows = list(csv.DictReader(io.StringIO(run_potion("export", tree, "--table", "games")[1])))
    standings, wins = read_standings(tree), Counter()
    for row in rows:
        for seat in "12":
            wins[row[f"player_{seat}"], row[f"version_{seat}"]] += float(row[f"share_{seat}"])
    assert [wins[p.name, p.version] for p in standings.players] == [
        p.wins for p in standings.players
    ]
    latest = {(row["player_1"], row["version_1"]) for row in rows if row["latest_1"] == "1"}
    assert (len(wins), latest) == (3, {(p.name, p.version) for p in standings.players})
    assert len({row["deal_id"] for row in rows}) == standings.deals == 160
    assert Counter(row["run"] for row in rows) == {"week1": 200, "week2": 120}


@pytest.mark.slow
def test_two_runs_of_one_seed_share_their_deals(tmp_path):
    play(tmp_path / "a", "greedy", "random", deals=3)
    play(tmp_path / "b", "greedy", "novice", deals=4)
    assert (
        len({game.deal_id for game in read_games(tmp_path)}) == read_standings(tmp_path).deals == 4
    )


@pytest.mark.slow
def test_a_review_of_a_tree_keeps_the_versions_apart(tree, run_potion):
    output = run_potion("analyze", tree, "--reviews=6", "--effort=0.01", "--jobs=1", "--json")[1]
    names = {player["name"] for player in json.loads(output)["players"]}
    assert names == {"greedy", "mine", "mine (week1)"}


@pytest.mark.slow
def test_a_year_of_weekly_versions_of_thirty_bots_fits(tmp_path, make_record):
    record, generator = make_record(), np.random.default_rng(0)
    for week in range(1, 53):
        bots = [Entrant(f"b{n}", "b.py:B", "B", f"{week}", 100 * week + n) for n in range(30)]
        bots.append(Entrant("greedy", "greedy", "greedy", "1", 1))
        folder = tmp_path / f"week{week}"
        with RecordWriter(folder / "games.potion", Rules(), header_note(bots)) as writer:
            for deal, bot in enumerate(bots[:-1]):
                record.players[:], record.winners[:] = (
                    [bot.name, "greedy"],
                    [int(generator.integers(2))],
                )
                record.tags.update(deal=100 * week + deal, slot=0)
                writer.append(encode_game(record, [bot.mark, 1]))
        plan = {"seed": week, "bots": [bot.stored() for bot in bots]}
        (folder / "tournament.json").write_text(json.dumps(plan))
    standings = read_standings(tmp_path)
    assert (standings.games, len(standings.players), len(standings.history)) == (1560, 31, 1560)
