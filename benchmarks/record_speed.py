"""Bytes a game, the time to index and to list many games, and the replay under a held key.

python benchmarks/record_speed.py [GAMES...]

The games are 500 real ones, over and over under new ids. The list is timed in the real command, on
a terminal of 80×24, from its start until the games are on screen. Needs Linux or macOS, for `pty`.
"""

import contextlib
import dataclasses
import os
import pty
import secrets
import select
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bots import create_bot
from bots.kernels import prepare
from potion_ai import Game, GameRecord, Rules
from potion_ai.records import GameIndex, RecordWriter, encode_game

POTION = [sys.executable, "-c", "from tui.cli import main; main()"]
RIGHT, KEYS_A_SECOND = b"\x1b[C", 30


def real_game(seed, specs):
    game, times = Game(Rules(players=len(specs)), seed), []
    bots = [create_bot(spec, seed=seed) for spec in specs]
    while not game.position.is_over:
        began = time.perf_counter()
        move = bots[game.position.mover].choose(game.position)
        times.append(time.perf_counter() - began)
        game.play(move)
    return GameRecord.of(game, specs, times=times, tags={"deal": 1000 + seed, "slot": 0})


def write_games(path, real, count):
    """As a pool finishes them: a little out of order."""
    with RecordWriter(path, Rules()) as writer:
        for number in range(0, count, 100):
            batch = (
                dataclasses.replace(
                    real[n % len(real)],
                    id=secrets.token_hex(8),
                    tags={"deal": n // 2, "slot": n % 2},
                )
                for n in reversed(range(number, number + 100))
            )
            writer.append(*map(encode_game, batch))


@contextlib.contextmanager
def terminal(*arguments):
    ours, theirs = pty.openpty()
    size = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm-256color"}
    app = subprocess.Popen(
        [*POTION, *map(str, arguments)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | size,
    )
    try:
        yield ours, app.pid
    finally:
        app.kill()
        app.wait()
        os.close(ours)
        os.close(theirs)


def watch(screen, seconds, text=None):
    """Read the terminal for so long, or until `text` shows."""
    seen, deadline = b"", time.perf_counter() + seconds
    while (left := deadline - time.perf_counter()) > 0:
        if select.select([screen], [], [], left)[0]:
            seen = seen[-200:] + os.read(screen, 1 << 16)
            if text and text.encode() in seen:
                return
    assert text is None, f"{text!r} never showed"


def open_list(path):
    """Seconds until the games show, and the resident megabytes once the engine is loaded too."""
    began = time.perf_counter()
    with terminal("replay", path) as (screen, pid):
        watch(screen, 60, "★")
        seconds = time.perf_counter() - began
        watch(screen, 1.5)
        return seconds, int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def time_index(path):
    began = time.perf_counter()
    GameIndex(path)
    return (time.perf_counter() - began,)


def first_and_second(path, measure):
    """The medians of three first looks and three second ones. A new name has no stored index."""
    looks = []
    for _ in range(3):
        (twin := path.with_stem(secrets.token_hex(4))).hardlink_to(path)
        looks.append((measure(twin), measure(twin)))
    return [sorted(results)[1] for results in zip(*looks, strict=True)]


def lag_of_a_held_key(path, real):
    """Seconds from the last key to the last move on screen, with the best moves shown."""
    number, game = max(enumerate(real[:100], 1), key=lambda pair: len(pair[1].moves))
    with terminal("replay", path, "--game", number) as (screen, _):
        watch(screen, 60, "Start")
        os.write(screen, b"i")
        watch(screen, 1.5)
        for _ in game.moves:
            watch(screen, 1 / KEYS_A_SECOND)
            os.write(screen, RIGHT)
        began = time.perf_counter()
        watch(screen, 60, f"Move {len(game.moves)} of")
        return time.perf_counter() - began


def main(counts):
    prepare()
    for specs in (["greedy", "random"], ["mcts:sims=200", "expectimax:depth=2"], ["greedy"] * 4):
        sizes = [len(encode_game(real_game(seed, specs))) for seed in range(100)]
        print(f"{statistics.fmean(sizes):.0f} bytes a game: {' vs '.join(specs)}")
    real = [real_game(seed, ["greedy", "random"]) for seed in range(500)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["POTION_HOME"] = scratch
        for count in counts:
            write_games(path := Path(scratch, f"{count}.potion"), real, count)
            building, loading = first_and_second(path, time_index)
            first, second = first_and_second(path, open_list)
            print(
                f"{count:,} games: index built in {building[0]:.2f} s, "
                f"loaded in {loading[0]:.2f} s; "
                f"list in {first[0]:.2f} s at first, then {second[0]:.2f} s; {second[1]:.0f} MB"
            )
        print(f"a held key: {1000 * lag_of_a_held_key(path, real):.0f} ms behind at the end")


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [1000, 100_000])
