import json

import pytest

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


def test_a_profile_in_a_tree_is_of_one_version(week, run_potion, tmp_path):
    week("week1", bo=FIRST)
    week("week2", bo=SMART, tools="KIND = 'greedy'")

    def profile(path, name):
        flags = "--reviews=0", "--jobs=1", "--json"
        return json.loads(run_potion("profile", tmp_path / path, name, *flags)[1])["figures"]

    assert profile("results", "bo") == profile("results/week2", "bo")
    assert profile("results", "BO (week1)") == profile("results/week1", "bo")
    assert profile("results/week1", "bo") != profile("results/week2", "bo")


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
