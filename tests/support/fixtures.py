"""The fixtures that every test may use. `tests/conftest.py` loads them as a plugin.

They import the product when they run, so that a test loads only the packages that it needs.
"""

import dataclasses
import os
import random
import shutil
import sys

import pytest

from potion_ai.support.files.folders import cache_folder

# The first player wins at once by a1b1 and brew1. After anything else, the second one does.
DECISIVE = "RBG/RGB/BYP/GPY/YPB 26,27 R:1,22:29,30:0 RRGG:2,6:21,28:0 1 take"


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """The one-time compile comes first, so that it counts against no test's time limit."""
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
        game, rng = Game(rules or Rules(), seed), random.Random(seed)
        while not game.position.is_over and len(game.moves) != stop_after:
            game.play(rng.choice(game.position.legal_moves()))
        players = players or ["Ada", "Bo", "Cy", "Di"][: game.rules.players]
        times = [rng.randrange(3000) / 1e6 for _ in game.moves]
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
        game, rng = Game(rules, seed), random.Random(seed)
        yield game.position
        while not game.position.is_over:
            game.play(rng.choice(game.position.legal_moves()))
            yield game.position

    return positions


@pytest.fixture
def lost_game(tmp_path):
    """The path and the record of a game that a person threw away at move 1."""
    from potion_ai import Game, Position
    from potion_ai.records import GameRecord, save_game

    game = Game(start=Position.parse(DECISIVE), seed=0)
    for move in ("c2d3", "end", "a1b1", "brew6"):
        game.play(move)
    tags = {"people": [0], "specs": ["person", "greedy"], "date": "2030-01-02T03:04:05"}
    record = GameRecord.of(game, ["[/x]<b>\x1b[2J", "=1+1"], tags=tags)
    save_game(tmp_path / "game.potion", record)
    return tmp_path / "game.potion", record


@pytest.fixture
def start_app(monkeypatch):
    """`start_app(first_screen, size=(80, 24), **settings)` runs the app; see `app.py`."""
    from tests.support.app import run_app, wait_for_messages

    # After each key the pilot sleeps until the process is idle, which a thinking bot never is.
    monkeypatch.setattr("textual.app.wait_for_idle", wait_for_messages)
    monkeypatch.setattr("textual.app.constants.TEXTUAL_ANIMATIONS", "none")
    return run_app
