import csv
import io
import json
import subprocess
import sys

import pytest

from potion_ai.records import Forfeit

ODD = "=[/x]<b>\x1b[2J"


@pytest.fixture
def folder(save_results, tmp_path):
    crash = {"ending": "forfeit", "forfeit": Forfeit(0, "raised", "KeyError: '<i>'")}
    games = [(0, ["ada", ODD], [0]), (0, [ODD, "ada"], [1], crash), (1, ["ada", ODD], [0])]
    save_results([*games, (1, [ODD, "ada"], [0])])
    return tmp_path


def test_the_table_shows_names_as_text_and_counts_forfeits(run_potion, folder):
    status, out, _ = run_potion("standings", folder)
    first, second = (line.split() for line in out.split("Standings after")[1].splitlines()[3:5])
    assert (status, first[1], second[1]) == (0, "ada", "=[/x]<b>�[2J")
    assert ("75.0%" in first, first[-1], second[-1]) == (True, "0", "1")


def test_nobody_leads_a_tie(run_potion, save_results, tmp_path):
    save_results([(0, ["ada", "bob"], [0]), (0, ["bob", "ada"], [0])])
    assert "ada and bob are level." in run_potion("standings", tmp_path)[1]


def test_json_csv_and_markdown_tell_the_same(run_potion, folder):
    document = json.loads(run_potion("standings", folder, "--json")[1])
    rows = list(csv.DictReader(io.StringIO(run_potion("standings", folder, "--csv")[1])))
    assert [line["name"] for line in document["standings"]] == ["ada", ODD]
    assert rows[1]["name"].startswith("'=")
    for line, row in zip(document["standings"], rows, strict=True):
        for key in ("games", "score", "elo", "elo_low", "elo_high", "forfeits"):
            assert float(row[key]) == pytest.approx(line[key])
    elo = document["standings"][0]["elo"]
    assert f"| 1 | ada | {elo:+.0f} |" in run_potion("standings", folder, "--markdown")[1]


def test_the_report_shows_time_used_and_why_a_bot_forfeited(run_potion, folder):
    assert run_potion("standings", folder, "--html", folder / "a.html")[0] == 0
    page = (folder / "a.html").read_text("utf-8")
    assert "Time used" in page
    assert "Game 2, move" in page
    assert "raised (KeyError)</p>" in page


@pytest.mark.parametrize("words", [["missing"], ["."], [".", "--json", "--csv"]])
def test_bad_input_gets_a_message(run_potion, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    status, out, err = run_potion("standings", *words)
    assert (status, out, err[:8]) == (2, "", "potion: ")


def test_many_bots_with_long_names_keep_their_figures_at_80_columns(
    run_potion, save_results, tmp_path, monkeypatch
):
    names = [f"{'long/' * 12}bot.py:Bot{number}" for number in range(14)]
    save_results([(0, [one, two], [0]) for one in names for two in names if one != two])
    monkeypatch.setenv("COLUMNS", "80")
    out = run_potion("standings", tmp_path)[1]
    assert "…" not in out
    assert max(map(len, out.splitlines())) <= 80
    assert "Against the best 12; the HTML report has all" in " ".join(out.split())


def test_standings_and_report_load_no_slow_library(save_results, tmp_path):
    save_results([(0, "ab", [0]), (0, "ba", [0])])
    code = (
        "import sys, pathlib; from tournaments.stats.standings import read_standings;"
        "from tournaments.reports.tournament import tournament_blocks;"
        "path = pathlib.Path(sys.argv[1]); tournament_blocks(path, read_standings(path));"
        "print({'scipy', 'numba', 'pydantic', 'textual'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True)
    assert done.stdout.strip() == "set()"


def test_a_comeback_from_the_start_is_from_the_deal(run_potion, lost_game, tmp_path):
    assert run_potion("standings", lost_game[0], "--html", tmp_path / "a.html")[0] == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "=1+1 wins, with under 1% winning chances from the deal." in page
