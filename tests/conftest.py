import dataclasses
import gc
import os
import random
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from potion_ai.support.files.folders import cache_folder

# Compiled code checks no bounds in use, so the tests turn the checks on, for subprocesses too.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# Containers often set this, and then each of hundreds of subprocesses compiles the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Textual makes so many objects that collecting them would take a fifth of the app's tests.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a process or a timer."""
    return (yield) + 1


def pytest_make_parametrize_id(val):
    """Windows limits the variable that holds a test's id."""
    return f"{len(val)} long" if isinstance(val, str | bytes) and len(val) > 1000 else None


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip("needs Linux or macOS")


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """The one-time compile comes first, so that it runs into no test's patience."""
    from bots.kernels import prepare

    prepare()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty folder in place of the user's settings and saved games."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("POTION_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def fresh_cache(tmp_path_factory, monkeypatch):
    """A cache folder with the compiled kernels, and nothing else."""
    kernels = cache_folder() / "kernels"
    kernels.mkdir(parents=True, exist_ok=True)
    folder = tmp_path_factory.mktemp("cache")
    if os.name == "posix":
        (folder / "kernels").symlink_to(kernels.resolve(), target_is_directory=True)
    else:  # Windows keeps symbolic links for administrators
        shutil.copytree(kernels, folder / "kernels", copy_function=os.link)
    monkeypatch.setenv("POTION_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def make_record():
    """`make_record(seed, rules, players, stop_after, **fields)`: a game of random moves."""
    from potion_ai import Game, GameRecord, Rules

    def make(seed=0, rules=None, players=None, stop_after=None, **fields):
        game, dice = Game(rules or Rules(), seed), random.Random(seed)
        while not game.position.is_over and len(game.moves) != stop_after:
            game.play(dice.choice(game.position.legal_moves()))
        players = players or ["Ada", "Bo", "Cy", "Di"][: game.rules.players]
        times = [dice.randrange(3000) / 1e6 for _ in game.moves]
        return GameRecord.of(game, players, **{"times": times, "id": f"{seed:016x}"} | fields)

    return make


@pytest.fixture
def save_results(tmp_path, make_record):
    """`save_results([(deal, players, winners, fields), ...])` gives their index."""
    from potion_ai import Rules
    from potion_ai.records import GameIndex, RecordWriter, encode_game

    def save(games, file="games.potion"):
        played = {n: make_record(0, Rules(players=n)) for n in {len(game[1]) for game in games}}
        for slot, (deal, players, winners, *fields) in enumerate(games):
            tags = {} if deal is None else {"deal": deal, "slot": slot}
            given = {"players": list(players), "winners": winners, "tags": tags, **dict(*fields)}
            record = dataclasses.replace(played[len(players)], id=f"{slot:016x}", **given)
            with RecordWriter(tmp_path / file, record.rules) as writer:
                writer.append(encode_game(record))
        return GameIndex(tmp_path)

    return save


@pytest.fixture
def run_potion(monkeypatch, capsys):
    """`run_potion(*arguments)` gives the exit status, standard output and standard error."""
    from tui.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["potion", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def in_process(monkeypatch):
    """Do the pool's jobs here, which saves starting workers. The list collects their items."""
    done = []

    def map_jobs(function, items, jobs=None, progress=None):
        for number, item in enumerate(items):
            progress(number, len(items))
            done.append(item)
            yield function(item)

    monkeypatch.setattr("bots.processes.pool.map_jobs", map_jobs)
    return done


@pytest.fixture(scope="session")
def random_game():
    """`random_game(rules, seed)` yields every position of a game of random moves."""
    from potion_ai import Game

    def positions(rules, seed):
        game, dice = Game(rules, seed), random.Random(seed)
        yield game.position
        while not game.position.is_over:
            game.play(dice.choice(game.position.legal_moves()))
            yield game.position

    return positions
