"""Whatever a bot does reaches nobody else. The bots of `cases` each once made a table lie."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from potion_ai import InputError, Rules, read_games
from tournaments import Plan, run_tournament
from tournaments.results.plans import read_plan

CASES = Path(__file__).parent / "cases"


def bot(name, entered_as=None):
    return f"{entered_as or name}={CASES / 'neighbours.py'}:{name}"


@pytest.fixture
def play(tmp_path):
    def play(*bots, out="out", jobs=1, **settings):
        run_tournament(Plan.of(bots, **settings), tmp_path / out, jobs=jobs, report=False)
        return list(read_games(tmp_path / out))

    return play


def forfeits(games):
    return [
        (game.players[game.forfeit.seat], game.forfeit.reason) for game in games if game.forfeit
    ]


def moves(games):
    return [game.moves for game in games]


@pytest.mark.slow
def test_two_versions_each_run_their_own_helper_even_if_it_is_imported_late(play, tmp_path):
    new, old = (f"{age}={CASES}/late-import/{age}/bot.py:B" for age in ("new", "old"))
    games = play(new, old, deals=20)
    assert sum(game.players[game.winners[0]] == "new" for game in games) >= 35
    first, second = read_plan(tmp_path / "out")["bots"]
    assert first["version"] != second["version"]


@pytest.mark.slow
def test_every_seat_has_a_process_that_is_not_the_referees_and_has_no_seed(play, write):
    code = """
        import gc, os
        class Mine:
            def __init__(self):
                kinds = {type(thing).__name__ for thing in gc.get_objects()}
                self.found = kinds & {"Plan", "Match", "Referee"}
            def choose(self, position):
                print("pid", os.getpid(), "found", sorted(self.found))
                return position.legal_moves()[0]
    """
    spec = f"{write('mine.py', code.replace('import gc, os', 'import gc, os; gc.unfreeze()'))}:Mine"
    (game, *_) = play(f"a={spec}", f"b={spec}", deals=1, rules=Rules(players=3))
    log = (Path(spec).parent / "out" / "log.txt").read_text().splitlines()
    said = [line.split(" pid ")[1].split(" found ") for line in log if f"game {game.id}" in line]
    assert len({pid for pid, _ in said}) == 3
    assert {found for _, found in said} == {"[]"}


@pytest.mark.slow
def test_a_bot_that_grows_off_its_turn_is_the_one_that_forfeits(play, write):
    code = """
        import pathlib, threading, time
        HERE = pathlib.Path(__file__).parent
        class Grows:
            def choose(self, position):
                threading.Thread(target=self.grow, daemon=True).start()
                return position.legal_moves()[-1]
            def grow(self):
                while not (HERE / "waiting").exists():
                    time.sleep(0.01)
                self.table = b"x" * (200 << 20)
        class Waits:
            def choose(self, position):
                if position.mover == 1:
                    (HERE / "waiting").touch()
                    time.sleep(0.2)
                return position.legal_moves()[-1]
    """
    file = write("pair.py", code)
    games = play(f"grows={file}:Grows", f"waits={file}:Waits", deals=1, memory_limit=100)
    assert set(forfeits(games)) == {("grows", "memory")}


@pytest.mark.slow
def test_a_bot_that_grows_and_then_hangs_forfeits_for_memory(play):
    games = play(bot("EatsAndHangs"), "random", deals=2, memory_limit=64, move_timeout=600)
    assert forfeits(games) == [("EatsAndHangs", "memory")] * 4


@pytest.mark.posix
@pytest.mark.slow
def test_a_forgotten_alarm_rings_only_for_its_owner(play):
    games = play(bot("ForgetsItsAlarm"), bot("Slow"), deals=1)
    assert forfeits(games) == [("ForgetsItsAlarm", "exception")] * 2
    assert "my time is up" in games[0].forfeit.detail


@pytest.mark.slow
def test_reseeding_leaves_the_neighbours_games_alone(play):
    reseeds, first = (
        play(bot(name, "a"), bot("Plain", "b"), out=name, deals=5) for name in ("Reseeds", "First")
    )
    assert moves(reseeds) == moves(first)


@pytest.mark.posix
@pytest.mark.slow
def test_a_fork_answers_nothing(play):
    forks, first = (
        play(bot(name, "a"), "greedy", out=name, deals=5) for name in ("Forks", "First")
    )
    assert moves(forks) == moves(first)
    assert len({game.id for game in forks}) == 10


@pytest.mark.slow
def test_changing_the_position_or_its_rules_changes_only_the_bots_copy(play, write):
    code = """
        class Vandal:
            def choose(self, position):
                move = position.legal_moves()[0]
                position._state = bytes(len(position._state))
                position.rules.__dict__["potions_to_end"] = 1
                return move
    """
    vandal = play(f"a={write('vandal.py', code)}:Vandal", "greedy", deals=2)
    assert moves(vandal) == moves(play(bot("First", "a"), "greedy", out="first", deals=2))


@pytest.mark.slow
def test_sets_and_random_give_the_same_games_under_any_jobs_and_hash_seed(play, monkeypatch):
    bots = bot("LoopsOverASet"), bot("Plain")
    here = play(*bots, deals=4)
    monkeypatch.setenv("PYTHONHASHSEED", "6640")
    assert moves(play(*bots, out="there", deals=4, jobs=2)) == moves(here)


@pytest.mark.slow
def test_threads_that_would_pile_up_get_a_fresh_process(play, write, tmp_path):
    code = """
        import threading
        class Mine:
            def __init__(self):
                threading.Thread(target=threading.Event().wait, daemon=True).start()
                print("threads", threading.active_count())
            def choose(self, position):
                return position.legal_moves()[0]
    """
    assert not forfeits(play(f"{write('mine.py', code)}:Mine", "random", deals=4))
    log = (tmp_path / "out" / "log.txt").read_text().splitlines()
    assert {line[-1] for line in log if ": threads" in line} == {"2", "3"}


@pytest.mark.slow
@pytest.mark.parametrize("megabytes", [60, 0])
def test_only_small_bots_all_stay_loaded(write, tmp_path, megabytes):
    if not megabytes and sys.platform != "linux":
        pytest.skip("only a forked process is small")
    code = f"""
        import os, pathlib
        TABLE = b"x" * ({megabytes} << 20)
        (pathlib.Path(__file__).parent / f"{{os.getpid()}}.pid").touch()
        class Mine:
            def choose(self, position):
                return position.legal_moves()[0]
    """
    file, alive = write("mine.py", code), []

    def count(status):
        pids = [int(file.stem) for file in tmp_path.glob("*.pid")]
        alive.append(sum(map(psutil.pid_exists, pids)))

    plan = Plan.of([f"b{n}={file}:Mine" for n in range(9)], deals=2)
    status = run_tournament(plan, tmp_path / "out", jobs=1, progress=count, report=False)
    assert status.games == 144
    loads = len(list(tmp_path.glob("*.pid")))
    if megabytes:
        assert 0 < max(alive) <= 6 + 1  # one may be replaced while they are counted
        assert loads < 9 + 36 / 2  # tried once, and then by table
    else:
        assert loads == 9


@pytest.mark.slow
def test_a_built_in_bot_that_breaks_stops_the_run_and_forfeits_nothing(tmp_path):
    weights = shutil.copy(Path(__file__).parents[3] / "bots" / "champion.npz", tmp_path)
    plan = Plan.of([f"champion:sims=5,weights={weights}", "random"], deals=10**6)
    with pytest.raises((OSError, InputError), match="champion"):
        run_tournament(
            plan, tmp_path / "out", jobs=1, progress=lambda _: Path(weights).write_text("")
        )
    assert not forfeits(read_games(tmp_path / "out"))


@pytest.mark.slow
def test_a_built_in_bot_is_stopped_at_the_move_timeout(play):
    games = play("slow=mcts:ms=3600000", "random", deals=1, move_timeout=0.3)
    assert ("slow", "timeout") in forfeits(games)


@pytest.mark.slow
def test_numbas_cache_of_a_bot_survives_a_rename_and_serves_a_plain_import(play, tmp_path):
    (tmp_path / "v1").mkdir()
    shutil.copy(CASES / "cached_numba.py", tmp_path / "v1")
    assert not forfeits(play(f"{tmp_path}/v1/cached_numba.py:Bot", "random", deals=1))
    (tmp_path / "v1").rename(tmp_path / "v2")
    assert not forfeits(play(f"{tmp_path}/v2/cached_numba.py:Bot", "random", deals=1, out="v2-out"))
    command = [sys.executable, "-c", "import cached_numba; print(cached_numba.pick(8))"]
    assert subprocess.check_output(command, cwd=tmp_path / "v2").strip() == b"4"


def test_a_missing_data_file_names_the_folder_that_the_bot_runs_in(play, write):
    code = "open('weights.bin')"
    with pytest.raises(InputError, match=r"weights\.bin") as caught:
        play(f"{write('mine.py', code)}:Mine", "random")
    assert f"runs in the folder {Path.cwd()}" in str(caught.value)


def test_what_a_class_or_a_program_thinks_is_kept_with_its_move(play, write):
    thinker = """
        from potion_ai import Candidate
        class Mine:
            def choose(self, position):
                move = position.legal_moves()[0]
                print(position.phase, "x" * 600)
                return Candidate(move, 0.25, line=(move,))
    """
    program = """
        import sys
        for word, *rest in map(str.split, sys.stdin):
            if word in ("potion", "go"):
                print(f"# think 0.75 {rest[0]} ???\\n{rest[0]}" if word == "go" else "ready")
    """
    mine, theirs = write("mine.py", thinker), write("theirs.py", program)
    specs = f"a={mine}:Mine", f'b=exec:"{sys.executable}" "{theirs}"', "random"
    for game in play(*specs, rules=Rules(players=3), deals=1):
        for before, move, thought in zip(game.positions(), game.moves, game.thoughts, strict=False):
            printed = f"{before.phase} {'x' * 600}"[:500]
            expected = {"a": (0.25, (move.bare,), printed), "b": (0.75, (move.bare,), "")}
            assert thought == expected.get(game.players[before.mover])


@pytest.mark.posix
@pytest.mark.slow
def test_a_program_that_is_being_built_anew_stops_the_run(play, write, tmp_path):
    code = '#!/bin/sh\nread _; echo ready; read _; mv "$0" "$0.old"; kill -KILL $$'
    (program := write("bot.sh", code)).chmod(0o755)
    with pytest.raises(InputError, match=r"bot\.sh is not as it was"):
        play(f"exec:{program}", "random")
    assert not list(read_games(tmp_path / "out"))


@pytest.mark.slow
def test_memory_that_the_last_game_freed_is_no_credit_for_the_next(play, write):
    code = """
        class Mine:
            sizes = [0, 90, 165]
            def __init__(self):
                self.table = b"x" * (self.sizes.pop(0) << 20)
            def choose(self, position):
                return position.legal_moves()[0]
    """
    games = play(f"a={write('mine.py', code)}:Mine", "random", deals=1, memory_limit=100)
    assert [game.forfeit and game.forfeit.reason for game in games] == [None, "memory"]
