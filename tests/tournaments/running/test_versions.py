"""A version covers all that decides a bot's play, and a changed bot carries on as a new one."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from potion_ai import InputError, read_games
from tournaments import Plan, run_tournament
from tournaments.results.folder import default_folder
from tournaments.stats.standings import read_standings

SHIPPED = Path(__file__).parents[3] / "bots" / "champion.npz"
PROGRAM = Path(__file__).parent / "cases" / "logging_program.py"
# With a taste of 0 the bot brews whenever it can. With -1 it never brews, and so cannot win.
BOT = """
import importlib, json, os, pathlib, sqlite3
HERE = pathlib.Path(__file__).parent
class Mine:
    def __init__(self, file=None):
        self.file = file
        {start}
    def choose(self, position):
        {move}
        return position.legal_moves()[int(self.taste)]
"""
READ = "self.taste = (HERE / 'data/taste.txt').read_text()"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(*bots, out="out", jobs=1, progress=None, **settings):
    plan = Plan.of([*bots, "random"], **{"deals": 3} | settings)
    return run_tournament(plan, out, jobs=jobs, progress=progress, report=False)


def ladder(path="out"):
    return {player.name: player.games for player in read_standings(path).players}


@pytest.mark.parametrize(
    ("start", "move", "options", "file"),
    [
        (READ, "", "", "bot/data/taste.txt"),
        ("", READ, "", "bot/data/taste.txt"),
        ("self.taste = open(HERE / 'taste', 'r+').read()", "", "", "bot/taste"),
        ("self.taste = open(file).read()", "", ":file=far/taste.txt", "far/taste.txt"),
        ("", "self.taste = open(self.file + '/taste').read()", ":file=far", "far/taste"),
        ("", "self.taste = importlib.import_module('la' + 'te').TASTE", "", "bot/late.py"),
        ("import helper; self.taste = helper.TASTE", "", "", "bot/helper.py"),
    ],
)
@pytest.mark.slow
def test_a_bot_whose_data_has_changed_plays_its_games_again(write, start, move, options, file):
    lead = "TASTE = " if file.endswith(".py") else ""
    write("bot/mine.py", BOT.format(start=start, move=move))
    spec = f"mine=bot/mine.py:Mine{options}"
    write(file, f"{lead}-1")
    play(spec, deals=4)
    write(file, f"{lead}0")
    status = play(spec, deals=4)
    assert (status.played, status.games) == (8, 8)
    assert f"{Path(file).name} changed" in status.changes[0]
    assert play(spec, deals=4).played == 0
    play(spec, deals=4, out="fresh")
    standings, fresh = (read_standings(folder) for folder in ("out", "fresh"))
    (mine,), (fresh_mine,) = (
        [p for p in s.players if p.name == "mine"] for s in (standings, fresh)
    )
    assert (mine.games, mine.wins, mine.version) == (8, fresh_mine.wins, fresh_mine.version)
    assert [version.games for version in standings.history] == [8, 8]
    assert len({game.id for game in read_games("out")}) == 16


@pytest.mark.slow
def test_a_version_that_is_set_on_the_instance_counts(write, monkeypatch):
    write("mine.py", BOT.format(start="self.taste, self.version = 0, os.environ['V']", move=""))
    for version in ("1.0", "2.0"):
        monkeypatch.setenv("V", version)
        assert play("mine=mine.py:Mine").played == 6
    assert [each.version[:4] for each in read_standings("out").history] == ["1.0 ", "2.0 "]


@pytest.mark.slow
def test_a_file_that_was_missing_and_made_the_bot_crash_counts(write):
    write("mine.py", BOT.format(start="", move=READ))
    play("mine=mine.py:Mine")
    write("data/taste.txt", "0")
    assert play("mine=mine.py:Mine").played == 6
    assert [p.forfeits for p in read_standings("out").players] == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "move",
    [
        "self.taste = sorted(HERE.glob('data/*'))[-1].read_text()",
        "new = HERE / 'data/2'; self.taste = new.read_text() if new.exists() else -1",
        "new = HERE / 'data/1'; new.exists() or new.write_text('-1'); self.taste = new.read_text()",
    ],
)
def test_a_file_that_is_added_or_replaced_later_counts(write, move):
    is_default = "write_text" in move
    write("bot/mine.py", BOT.format(start="", move=move))
    write("bot/data/0", "-1")
    play(spec := "mine=bot/mine.py:Mine", out="tree/a")
    write("bot/data/1" if is_default else "bot/data/2", "0")
    play(spec, out="tree/b", seed=1)
    assert [version.games for version in read_standings("tree").history] == [6, 6]
    assert play(spec, out="tree/a").played == 6


@pytest.mark.posix
@pytest.mark.slow
def test_a_link_that_points_at_another_file_counts(write):
    write(
        "bot/mine.py",
        BOT.format(start="", move="self.taste = (HERE / 'now').resolve().read_text()"),
    )
    write("bot/early", "-1"), write("bot/late", "0")
    for target in ("early", "late"):
        Path("bot/now").unlink(missing_ok=True)
        Path("bot/now").symlink_to(target)
        assert play("mine=bot/mine.py:Mine").played == 6


@pytest.mark.slow
def test_a_bot_that_builds_a_cache_stays_one_version(write):
    build = "(HERE / 'cache').write_text((HERE / 'book').read_text())"
    start = f"(HERE / 'cache').exists() or {build}; self.taste = (HERE / 'cache').read_text()"
    write("mine.py", BOT.format(start=start, move=""))
    write("book", "0")
    for seed in (1, 2):
        play("mine=mine.py:Mine", out=f"tree/{seed}", seed=seed)
    assert ladder("tree")["mine"] == 12


@pytest.mark.slow
def test_an_option_that_only_looks_like_a_file_keeps_its_folder(write):
    write("bot/mine.py", BOT.format(start="self.taste = open(file + '.txt').read()", move=""))
    for age, taste in (("early", "-1"), ("late", "0")):
        write(f"{age}/net.txt", taste)
        assert play(f"mine=bot/mine.py:Mine:file={age}/net").played == 6


@pytest.mark.slow
def test_another_bot_does_not_take_over_the_name_of_a_missing_one(write):
    write("mine.py", BOT.format(start="self.taste = open(file).read()", move=""))
    write("early/model", "-1"), write("late/model", "0")
    play("mine.py:Mine:file=early/model")
    with pytest.raises(InputError, match="missing now"):
        play("mine.py:Mine:file=late/model")


@pytest.mark.slow
def test_a_folder_in_a_programs_command_counts_wherever_it_lies(write):
    write("a/model/weights", "one")
    spec = f'mine=exec:"{sys.executable}" "{PROGRAM}" --log debug.log {{}}/model'
    play(spec.format("a"))
    Path("a").rename("b")
    assert play(spec.format("b")).played == 0
    write("b/model/weights", "another")
    assert play(spec.format("b")).played == 6


@pytest.mark.slow
def test_a_bot_that_looks_for_a_new_file_at_every_move_keeps_its_folder_small(write):
    move = "with contextlib.suppress(OSError): open(HERE / str(hash(position)))"
    write("mine.py", "import contextlib" + BOT.format(start="self.taste = 0", move=move))
    play("mine=mine.py:Mine", deals=40)
    assert Path("out/games.potion").stat().st_size < 150_000


@pytest.mark.slow
def test_a_bot_that_wraps_a_built_in_one_changes_with_it(write):
    start = "import bots; bots.create_bot('greedy'); self.taste = 0"
    write("mine.py", BOT.format(start=start, move=""))
    play("mine=mine.py:Mine")
    plan = Path("out/tournament.json")
    plan.write_text(plan.read_text().replace('"built-in greedy": "1"', '"built-in greedy": "0"'))
    assert "Potion AI's bot greedy changed" in play("mine=mine.py:Mine").changes[0]


@pytest.mark.parametrize(
    "move",
    [
        "n = (HERE / 'memory').read_text(); (HERE / 'memory').write_text(n + 'x')",
        "open(t := HERE / str(os.getpid()), 'w').write(str(position)); t.replace(HERE / 'memory')",
        "c = sqlite3.connect(HERE / 'db', timeout=60); c.execute('pragma synchronous=0'); "
        "c.executescript('create table if not exists t(a); insert into t values (1)')",
    ],
)
@pytest.mark.slow
def test_a_file_that_the_bot_writes_does_not_count(write, move):
    write("memory", "")
    write("mine.py", BOT.format(start="self.taste = 0; open(HERE / 'memory').read()", move=move))
    play("mine=mine.py:Mine", jobs=2, out="tree/a")
    assert play("mine=mine.py:Mine", jobs=2, out="tree/a", deals=4).played == 2
    play("mine=mine.py:Mine", out="tree/b", seed=1)
    assert ladder("tree") == {"mine": 14, "random": 14}


@pytest.mark.slow
def test_a_programs_log_does_not_count_and_the_other_files_in_its_command_do(write):
    book = write("book.txt", "one")
    spec = f'mine=exec:"{sys.executable}" "{PROGRAM}" --log debug.log --book=book.txt'
    play(spec, jobs=2)
    assert play(spec, jobs=2, deals=4).played == 2
    book.write_text("another")
    status = play(spec, deals=4)
    assert (status.played, "book.txt changed" in status.changes[0]) == (8, True)


@pytest.mark.parametrize("spec", ["mine.py:Mine", f'exec:"{sys.executable}" "{PROGRAM}" - l {{}}'])
@pytest.mark.slow
def test_data_that_changes_during_a_run_stops_it_and_the_same_command_carries_on(write, spec):
    write("mine.py", BOT.format(start="", move=READ))
    taste, spec = write("data/taste.txt", "-1"), "mine=" + spec.format("data/taste.txt")

    def retrain(status):
        if status.games > 2 and taste.read_text() == "-1":
            write("draft", "0").replace(taste)

    with pytest.raises(InputError, match=r"taste\.txt is not as it was"):
        play(spec, deals=10**6, progress=retrain)
    assert play(spec).played == 6
    assert ladder()["mine"] == 6


@pytest.mark.slow
def test_a_champions_weights_that_change_during_a_run_stop_it(tmp_path):
    weights = shutil.copy(SHIPPED, tmp_path)

    def retrain(status):
        if status.games:
            shutil.copy(Path(__file__).parents[2] / "bots/stored/weights-1.npz", "draft")
            Path("draft").replace(weights)

    with pytest.raises(InputError, match=r"champion\.npz is not as it was"):
        play("champion:sims=2,weights=champion.npz", deals=10**6, progress=retrain)


@pytest.mark.slow
def test_where_the_files_lie_does_not_matter(write):
    write("a/mine.py", BOT.format(start="self.taste = open(file).read()", move=""))
    write("a/taste.txt", "0")
    play("a/mine.py:Mine:file=a/taste.txt", out="tree/one")
    Path("a").rename("b")
    moved = f"b/mine.py:Mine:file={Path('b/taste.txt').absolute()}"
    status = play(moved, out="tree/one", deals=4)
    assert (status.played, status.changes) == (2, ())
    play(moved, out="tree/two", seed=1)
    assert sorted(ladder("tree").values()) == [14, 14]


def test_two_checkpoints_of_one_name_are_two_bots(write):
    write("mine.py", BOT.format(start="self.taste = open(file).read()", move=""))
    for age, taste in (("early", "-1"), ("late", "0")):
        write(f"{age}/model.json", taste)
        play(f"mine.py:Mine:file={age}/model.json", out=f"tree/{age}")
    names = [f"mine.py:Mine:file={age}/model.json" for age in ("early", "late")]
    assert ladder("tree") == dict.fromkeys(names, 6) | {"random": 12}


@pytest.mark.slow
def test_tables_of_unchanged_bots_are_not_played_again_nor_is_a_version_that_comes_back():
    play("mine=mcts:sims=5", "greedy")
    status = play("mine=mcts:sims=6", "greedy")
    assert (status.played, status.games) == (12, 18)
    assert 'it was "mcts:sims=5", and is now "mcts:sims=6"' in status.changes[0]
    assert play("mine=mcts:sims=5", "greedy").played == 0
    standings = read_standings("out")
    (mine,) = (player for player in standings.players if player.name == "mine")
    assert mine.version == standings.history[0].version != standings.history[1].version


@pytest.mark.slow
def test_an_sprt_starts_again_for_a_new_version():
    settings = {"deals": None, "sprt": "0,100"}
    play("mine=greedy", **settings)
    assert read_standings("out").sprt.verdict == "H1"
    for out in ("out", "fresh"):
        play("mine=random", out=out, **settings)
    standings, fresh = read_standings("out"), read_standings("fresh")
    assert (standings.sprt, standings.pairs) == (fresh.sprt, fresh.pairs)
    assert standings.sprt.verdict == "H0"


def test_the_default_folder_stays_the_same_when_the_bot_is_edited(write):
    folders = set()
    for taste in (0, -1):
        write("mine.py", BOT.format(start=f"self.taste = {taste}", move=""))
        folders.add(default_folder(Plan.of(["mine.py:Mine", "random"])))
    write("other/mine.py", BOT.format(start="", move=""))
    os.chdir("other")
    assert len(folders) == 1
    assert default_folder(Plan.of(["mine.py:Mine", "random"])) not in folders
