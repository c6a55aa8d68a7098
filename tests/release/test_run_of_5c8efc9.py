"""A results folder that release 5c8efc9 wrote with `COMMAND`, beside the files of its bots."""

import os
import shutil
from pathlib import Path

import pytest

from potion_ai import Rules, read_games
from tournaments import Plan
from tournaments.results.folder import default_folder
from tournaments.stats.standings import read_standings

BOTS = [
    "greedy",
    "champion:sims=5",
    "novice",
    "net=net.py:Net",
    "perl=exec:perl collector.pl book.txt",
]
COMMAND = ["tournament", *BOTS, "--seed=7", "--deals=2", "--rule=starting_whites=0/1", "--jobs=1"]
UPGRADED = ["champion:sims=5", "novice"]

pytestmark = pytest.mark.posix


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored/5c8efc9/run", tmp_path / "r"))
    for file in Path().rglob("*"):
        os.utime(file, (10**9, 10**9))


def changed_bots(told):
    return [line.split('"')[1] for line in told.splitlines() if "another version" in line]


def test_it_opens_whole():
    assert read_standings("night").games == len(list(read_games("night"))) == 40


@pytest.mark.slow
def test_it_carries_on_and_only_the_tables_of_the_upgraded_bots_are_played(run_potion):
    status, _, told = run_potion(*COMMAND, "--out", "night")
    assert (status, changed_bots(told), read_standings("night").games) == (0, UPGRADED, 40 + 28)
    assert "resuming after 40 games" in run_potion(*COMMAND, "--out", "night")[2]


@pytest.mark.slow
def test_data_that_was_changed_since_makes_new_versions(run_potion):
    Path("weights.json").write_text('{"skill": 1}')
    Path("book.txt").write_text("another")
    assert changed_bots(run_potion(*COMMAND, "--out", "night")[2]) == [*UPGRADED, "net", "perl"]


def test_it_is_found_again_as_the_default_folder_of_its_command(home):
    folder = shutil.copytree("night", home / "tournaments" / "champion-greedy-net-0123abcd")
    assert default_folder(Plan.of(BOTS, seed=7, rules=Rules(starting_whites=(0, 1)))) == folder
    assert default_folder(Plan.of(BOTS, seed=7)) != folder
