import json
import os
from pathlib import Path

import pytest

from potion_ai import InputError, Rules, read_games
from tournaments import Plan, run_tournament
from tournaments.running.checkup import check_bot

UNRULY = Path(__file__).parent / "unruly_bots.py"

FAULTS = {
    "Raises": ("exception", "KeyError: 'no such potion"),
    "Interrupts": ("exception", "KeyboardInterrupt"),
    "Exits": ("exit", "sys.exit(0)"),
    "Vanishes": ("exit", "exited with status 0"),
    "Crashes": ("crash", "SIGSEGV") if os.name == "posix" else ("exit", "Segmentation fault"),
    "KillsItself": ("killed", "was killed by"),
    "Babbles": ("nonsense", "{'move': 3}"),
    "Cheats": ("illegal move", "end cannot be played"),
    "Eats": ("memory", "more than 64 MB"),
    "Gulps": ("memory", "more than 64 MB"),
    "Floods": ("output flood", "flood\nflood"),
}


def run(folder, names, **settings):
    bots = ["random", *(f"{name}={UNRULY}:{name}" for name in names)]
    plan = Plan.of(bots, deals=1, gauntlet=True, **settings)
    run_tournament(plan, folder, jobs=2, report=False)
    return list(read_games(folder))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unruly"), FAULTS, memory_limit=64, move_timeout=100)


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.slow
def test_a_fault_costs_its_bot_that_game_and_no_other(games, name):
    other, lost = (game for game in games if name in game.players)
    reason, detail = FAULTS[name]
    assert (other.ending, lost.ending) == ("finished", "forfeit")
    assert (lost.forfeit.seat, lost.forfeit.reason, lost.winners) == (0, reason, [1])
    assert detail in lost.forfeit.detail
    assert (f"last words of {name}" in lost.forfeit.detail) == (name != "Floods")
    assert [move.kind for move in lost.moves].count("end") == 2
    assert lost.positions()[-1].mover == 0


@pytest.mark.slow
def test_a_hang_in_python_or_in_native_code_is_a_timeout_that_shows_the_line(tmp_path):
    games = run(tmp_path, ["Loops", "LoopsNatively", "WakesTooLate"], move_timeout=1)
    assert [game.forfeit and game.forfeit.reason for game in games] == [None, "timeout"] * 3
    assert all("in misbehave" in game.forfeit.detail for game in games[1::2])


@pytest.mark.slow
def test_the_clock_runs_down_over_a_game_and_the_bot_is_told(tmp_path):
    for game in run(tmp_path, ["SpendsItsClock"], clock="1+0.05"):
        assert game.players[game.forfeit.seat] == "SpendsItsClock"
        assert game.forfeit.reason == "clock"
        told = [line.split()[1:] for line in game.forfeit.detail.splitlines() if "told" in line]
        assert told[0] == ["1.0", "1.0", "0.05"]
        assert 0 < float(told[1][1]) <= 1 - 0.4 + 0.05
        assert len(told) <= 3


@pytest.mark.slow
def test_at_three_players_the_others_share_the_win(tmp_path):
    games = run(tmp_path, ["Babbles"], rules=Rules(players=3))
    forfeits = [game for game in games if game.forfeit]
    assert [game.players.count("Babbles") for game in forfeits] == [1, 2, 2]
    assert [game.winners for game in forfeits] == [[1, 2], [2], [1]]


def test_a_bot_that_crashes_as_it_loads_is_refused_before_anything_is_written(tmp_path, write):
    bot = write("broken.py", "import os\nprint('loading')\nos.abort()")
    with pytest.raises(InputError, match=r"(?s)cannot be loaded: its process .*loading"):
        run_tournament(Plan.of(["greedy", f"{bot}:Broken"]), tmp_path / "out", jobs=1)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_helper_that_is_edited_during_the_run_stops_it_and_forfeits_nothing(tmp_path, write):
    helper = write("helper.py", "")
    code = f"""
        import os, pathlib, helper
        class Mine:
            def choose(self, position):
                pathlib.Path({str(helper)!r}).write_text("half an edit(")
                os.kill(os.getpid(), 15)
    """
    plan = Plan.of(["greedy", f"{write('mine.py', code)}:Mine"])
    with pytest.raises(InputError, match="has changed during the run"):
        run_tournament(plan, tmp_path / "out", jobs=1)
    assert not list(read_games(tmp_path / "out"))


@pytest.mark.slow
def test_json_stays_clean_beside_a_noisy_bot_in_a_file_named_bots_py(tmp_path, write, potion):
    write("tournaments/__init__.py", "raise SystemExit('not the product')")
    code = """
        import os, random
        from bots import create_bot
        print("on import")
        class Noisy:
            def __init__(self):
                self.inner = create_bot("greedy", seed=random.randrange(99))
            def choose(self, position):
                os.write(1, b"noise")
                return str(self.inner.choose(position)).upper()
    """
    write("bots.py", code)
    flags = ["--deals=2", "--jobs=1", "--out=out", "--json"]
    runner = potion("tournament", "bots.py:Noisy", "random", *flags)
    output, errors = runner.communicate()
    assert runner.returncode == 0, errors
    assert {row["name"] for row in json.loads(output)["standings"]} == {"bots.py:Noisy", "random"}
    assert [game.ending for game in read_games(tmp_path / "out")] == ["finished"] * 4
    assert "noise" in (tmp_path / "out" / "log.txt").read_text()


@pytest.mark.slow
def test_check_bot_finds_a_fault_that_only_a_rare_position_shows(write, potion):
    code = """
        class Mine:
            def choose(self, position):
                move = position.legal_moves()[0]
                if move.kind == "take":
                    first, second = move.spots
                return move
    """
    write("mine.py", code)
    checker = potion("check-bot", "mine.py:Mine")
    output, errors = checker.communicate()
    assert checker.returncode == 2
    assert "a single marble to take" in output
    assert "first, second = move.spots" in output
    assert "Traceback" not in errors


@pytest.mark.parametrize("spec", ["{}/hoarder.py:Hoarder", "exec:perl '{}/collector.pl'"])
@pytest.mark.posix
@pytest.mark.slow
def test_the_examples_pass_the_check(examples, spec):
    checkup = check_bot(spec.format(examples))
    assert (checkup.faults, checkup.is_repeatable) == ([], True)
    assert checkup.moves > checkup.games > 0
