import json
import re

import pytest

from potion_ai import read_games
from tournaments.planning.league import read_league
from tournaments.results.plans import read_plan

FIRST = "class Mine:\n    def choose(self, position):\n        return position.legal_moves()[0]\n"
SMART = """
    import tools
    from bots import create_bot
    class Base:
        def choose(self, position):
            return self.inner.choose(position)
    class Better(Base):
        inner = create_bot(tools.KIND)
"""


@pytest.fixture
def week(write, run_potion, tmp_path):
    def play(name, **files):
        for file, code in files.items():
            write(f"league/{name}/{file}.py", code)
        flags = ["--deals=10", "--jobs=1", "--json", "--out", tmp_path / "results" / name]
        status, output, told = run_potion(
            "tournament", tmp_path / "league" / name, "greedy", *flags
        )
        assert status == 0, told
        return {row["name"] for row in json.loads(output)["standings"]}, told

    return play


@pytest.mark.slow
def test_every_bot_of_a_folder_enters_and_all_that_cannot_are_listed(week):
    broken = {"cy": "class (", "di": "import nowhere\n" + FIRST, "ed": "x = 1"}
    names, told = week("w", ada=FIRST, bo=SMART, tools="KIND = 'greedy'", **broken)
    assert names == {"ada", "bo", "greedy"}
    for cause in (
        "cy is left out: SyntaxError",
        "No module named 'nowhere'",
        "ed is left out: it has no",
    ):
        assert cause in told
    assert "tools" not in told


@pytest.mark.slow
def test_the_report_lists_who_was_left_out_without_private_details(week, write, tmp_path):
    write("league/w/SECRET.xlsx", "grades")
    week("w", ada=FIRST, cy="class (", di="raise KeyError('SECRET')\n" + FIRST, ed="x = 1")
    page = (tmp_path / "results" / "w" / "report.html").read_text("utf-8").partition("Left out")[2]
    cells = re.findall("<bdi>(.*?)</bdi></td>", page)
    at = cells.index("(not named)")
    assert (cells[:at] + cells[at + 2 :])[:6] == [
        *("cy", "loading it raised SyntaxError", "di", "loading it raised KeyError", "ed"),
        "it has no class with a method choose(position), and no function Bot",
    ]
    assert "SECRET" not in page
    assert str(tmp_path) not in page


@pytest.mark.posix
@pytest.mark.slow
def test_no_entrant_is_passed_over_in_silence(week, write):
    alice = FIRST.replace("Mine", "Bot") + "class Alice(Bot):\n    version = 'her-own'\n"
    write("league/w/Entrant.java", "class Entrant {}")
    write("league/w/script", "#!/bin/sh\n")
    write("league/w/book.txt", "")
    names, told = week("w", alice=alice + "BOOK = 'book.txt'")
    assert names == {"alice", "greedy"}
    assert "Entrant.java is left out" in told
    assert "run chmod +x script" in told
    assert "book.txt" not in told


def test_the_class_named_after_the_file_enters_and_not_the_starter_class(write, tmp_path):
    starter = FIRST.replace("Mine", "Bot")
    write("alice.py", starter + "class Alice(Bot): pass")
    write("bob.py", starter + "class Improved(Bot): pass")
    assert [bot.text for bot in read_league(tmp_path).bots] == ["alice.py:Alice", "bob.py:Improved"]


@pytest.mark.slow
def test_a_league_carries_on_after_a_resubmission_and_a_withdrawal(week, tmp_path):
    week("w", ada=FIRST, bo=FIRST, cy=FIRST)
    _, told = week("w", ada=FIRST + "# again", cy="broken (")
    assert '"ada" plays as another version: ada.py changed' in told
    assert len(list(read_games(tmp_path / "results"))) == 6 * 20 + 2 * 20


@pytest.mark.slow
def test_a_leagues_seed_is_random_and_the_same_command_still_resumes(write, run_potion, home):
    def seeds():
        return [read_plan(folder)["seed"] for folder in (home / "tournaments").iterdir()]

    first, twin = (write(f"{place}/league/ada.py", FIRST).parent for place in "ab")
    run_potion("tournament", first, "greedy", "--deals=1", "--jobs=1")
    (seed,) = seeds()
    write("a/league/bo.py", FIRST)
    told = run_potion("tournament", first, "greedy", "--deals=2", "--jobs=1")[2]
    assert ("resuming after 2 games" in told, seeds()) == (True, [seed])
    run_potion("tournament", twin, "greedy", "--deals=1", "--jobs=1")
    assert len(set(seeds())) == 2


@pytest.mark.slow
def test_a_tree_of_weeks_is_one_ladder_of_names_and_versions(week, run_potion, tmp_path):
    week("week2", ada=FIRST, bo=FIRST)
    week("week10", ada=FIRST, bo=SMART, tools="KIND = 'greedy'")
    status, output, _ = run_potion(
        "standings", tmp_path / "results", "--anchor=greedy=1000", "--json"
    )
    found = json.loads(output)
    rows = {row["name"]: row for row in found["standings"]}
    assert (status, found["games"], found["deals"], found["warnings"]) == (0, 120, 20, [])
    assert {name: row["games"] for name, row in rows.items()} == {"ada": 80, "bo": 40, "greedy": 80}
    assert rows["greedy"]["elo"] == rows["greedy"]["elo_high"] == 1000
    old, new = found["history"]
    assert [(each["name"], each["since"]) for each in (old, new)] == [
        ("bo", "week2"),
        ("bo", "week10"),
    ]
    assert old["elo_high"] < new["elo"] == rows["bo"]["elo"]
    assert (
        'did you mean "greedy"'
        in run_potion("standings", tmp_path / "results", "--anchor=gredy=0")[2]
    )


@pytest.mark.slow
def test_a_profile_in_a_tree_is_of_one_version(week, run_potion, tmp_path):
    week("week1", bo=FIRST)
    week("week2", bo=SMART, tools="KIND = 'greedy'")

    def profile(path, name):
        flags = "--reviews=0", "--jobs=1", "--json"
        return json.loads(run_potion("profile", tmp_path / path, name, *flags)[1])["figures"]

    assert profile("results", "bo") == profile("results/week2", "bo")
    assert profile("results", "BO (week1)") == profile("results/week1", "bo")
    assert profile("results/week1", "bo") != profile("results/week2", "bo")


@pytest.mark.slow
def test_a_file_is_the_same_bot_wherever_it_lay(write, run_potion, tmp_path):
    for seed in (1, 2):
        spec = f"{write(f'week{seed}/mine.py', FIRST)}:Mine"
        run_potion(
            "tournament",
            spec,
            "greedy",
            "--deals=9",
            "--seed",
            seed,
            "--out",
            tmp_path / f"r/{seed}",
        )
    output = run_potion("standings", tmp_path / "r")[1]
    assert output.startswith("greedy is best: ")
    rows = json.loads(run_potion("standings", tmp_path / "r", "--json")[1])["standings"]
    assert [(row["name"], row["games"]) for row in rows] == [("greedy", 36), ("mine.py:Mine", 36)]
