import csv
import io
import json
import re

import pytest
from pyarrow import parquet

from bots.specs.kinds import KINDS
from potion_ai import read_games
from tournaments import Plan, run_tournament
from tui.cli import app

BOTS = ["odd=greedy", "mcts:sims=20", "novice"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    run_tournament(Plan.of(BOTS, deals=8), folder, jobs=1)
    return folder


@pytest.mark.slow
def test_a_table_has_the_same_rows_in_every_format(run_potion, results, tmp_path):
    games = list(read_games(results))
    for form in ("jsonl", "parquet"):
        assert (
            run_potion("export", results, "--table", "moves", "--out", tmp_path / f"m.{form}")[0]
            == 0
        )
    moves = list(map(json.loads, (tmp_path / "m.jsonl").read_text().splitlines()))
    assert moves == parquet.read_table(tmp_path / "m.parquet").to_pylist()
    assert [row["move"] for row in moves] == [str(move) for game in games for move in game.moves]
    rows = list(csv.DictReader(io.StringIO(run_potion("export", results, "--table", "games")[1])))
    assert [(row["id"], int(row["score_2"])) for row in rows] == [
        (g.id, g.scores[1]) for g in games
    ]
    status, _, said = run_potion("export", results, "--table", "games", "--out", tmp_path / "g.xls")
    assert (status, "ends in .csv, .jsonl, .parquet" in said) == (2, True)


def test_the_report_links_to_replays_of_games_that_are_what_it_says(run_potion, results, tmp_path):
    assert run_potion("standings", results, "--html", tmp_path / "my page.html")[0] == 0
    page, games = (tmp_path / "my page.html").read_text("utf-8"), list(read_games(results))
    links = re.findall(r'href="my%20page-games/(game-(\d+)\.html).*?<bdi>(.*?)</bdi>', page, re.S)
    assert {file for file, _, _ in links} == {
        file.name for file in (tmp_path / "my page-games").iterdir()
    }
    assert all(title in page for title in ("Biggest upset", "Biggest comeback", "Biggest blunder"))
    losses = [
        (games[int(n) - 1], words.split()[0]) for _, n, words in links if " loses to " in words
    ]
    assert sorted(name for _, name in losses) == ["mcts:sims=20", "novice", "odd"]
    assert all(game.players.index(name) not in game.winners for game, name in losses)


def test_analyze_takes_a_player(run_potion, results):
    words = "--player", "NOVICE", "--reviews", 2, "--effort", 0.01, "--json"
    games = json.loads(run_potion("analyze", results, *words)[1])["games"]
    assert ["novice" in game["players"] for game in games] == [True, True]


@pytest.mark.slow
def test_rollouts_settle_a_reviews_costly_decisions(run_potion, results):
    words = "analyze", results, "--game", 3, "--effort", 0.01, "--json"
    plain, rolled = (
        json.loads(run_potion(*words, *more)[1])["moves"]
        for more in ((), ("--rollout", "--games", 8, "--jobs", 1))
    )
    costly = [
        (a["loss"], b["loss"]) for a, b in zip(plain, rolled, strict=True) if a["loss"] > 0.05
    ]
    assert costly
    assert all(before != after for before, after in costly)


@pytest.mark.parametrize("spec", ["mcts:sims=30,leaves=playouts", "expectimax:depth=2", "greedy"])
@pytest.mark.slow
def test_built_in_thoughts_are_recorded_on_request_and_change_no_move(tmp_path, spec):
    for name in ("quiet", "told"):
        run_tournament(
            Plan.of([spec, "random"], deals=3, thoughts=name == "told"), tmp_path / name, jobs=1
        )
    quiet, told = (list(read_games(tmp_path / name)) for name in ("quiet", "told"))
    assert [game.moves for game in quiet] == [game.moves for game in told]
    assert not any(game.said for game in quiet)
    for game in told:
        seat = game.players.index(spec)
        steps = zip(game.positions(), game.moves, game.thoughts, strict=False)
        for position, move, thought in steps:
            assert bool(thought) == (position.mover == seat and len(position.legal_moves()) > 1)
            assert not thought or thought.line[0] == move.bare
        if game.moves[-1].kind == "brew" and game.winners == [seat] == [position.mover]:
            assert game.thoughts[-1].value == 1


def test_the_help_groups_every_command_and_one_lists_the_bots(run_potion):
    said = run_potion("--help")[1]
    assert "Without a command, `potion` opens the app" in said
    for command in app.registered_commands:
        assert f"\n  {command.name or command.callback.__name__.replace('_', '-')} " in said
    listed = json.loads(run_potion("bots", "--json")[1])
    assert {bot["kind"]: list(bot["options"]) for bot in listed["bots"]} == {
        name: list(kind.options) for name, kind in KINDS.items()
    }
