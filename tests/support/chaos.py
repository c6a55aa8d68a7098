"""Kill a tournament's runner and workers at random moments, then compare it with a clean run.

The run has no last deal while the killing lasts, so every kill meets a live tournament.
Setting `stop_killing` ends the killing early and goes on to the comparison.
"""

import contextlib
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import psutil

from potion_ai import read_games
from potion_ai.records import GameIndex, codec
from potion_ai.records.frames import scan
from tests.support import EXAMPLES

BOTS = [
    "mcts:sims=50",
    "greedy",
    f"class={EXAMPLES / 'hoarder.py'}:Hoarder",
    f"program=exec:perl '{EXAMPLES / 'collector.pl'}'",
]
RUNNER_SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]
DEPTHS = {"worker": 0, "fork server": 1, "class": 2}

stop_killing = threading.Event()


def start(folder: Path, deals: int, jobs: int) -> subprocess.Popen[bytes]:
    flags = ["tournament", *BOTS, f"--deals={deals}", f"--jobs={jobs}", f"--out={folder}"]
    flags.append("--move-timeout=300")  # a busy machine must not change the games
    command = [sys.executable, "-P", "-c", "from tui.cli import main; main()", *flags]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as from a terminal
    )


def family(runner: subprocess.Popen[bytes], word: str = "") -> list[psutil.Process]:
    """The runner's living descendants whose command line holds `word`."""
    found = []
    for process in psutil.Process(runner.pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if is_alive(process) and word in " ".join(process.cmdline()):
                found.append(process)
    return found


def is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_for_a_game(folder: Path, runner: subprocess.Popen[bytes]) -> None:
    def size() -> int:
        return sum(file.stat().st_size for file in folder.glob("games.potion"))

    before = size()
    while size() <= before:
        if runner.poll() is not None:
            sys.exit(f"the runner ended by itself, with status {runner.returncode}")
        time.sleep(0.005)


def kill_runner(runner: subprocess.Popen[bytes], number: int) -> float:
    """Signal the runner, and return the seconds until it and all that it started were gone."""
    if runner.poll() is not None:
        sys.exit(f"the runner ended by itself, with status {runner.returncode}")
    processes, sent = [psutil.Process(runner.pid), *family(runner)], time.monotonic()
    runner.send_signal(number)
    while any(map(is_alive, processes)):
        if time.monotonic() - sent > 600:
            sys.exit(f"left behind: {[p.cmdline() for p in processes if is_alive(p)]}")
        time.sleep(0.005)
    runner.wait()
    return time.monotonic() - sent


def depth(process: psutil.Process, runner: subprocess.Popen[bytes]) -> int:
    with contextlib.suppress(psutil.Error, ValueError):
        return [parent.pid for parent in process.parents()].index(runner.pid)
    return -1


def is_ready(worker: psutil.Process, folder: Path) -> bool:
    return any(f"[{worker.pid}] ready" in file.read_text() for file in folder.glob("log.txt"))


def kill_one(
    runner: subprocess.Popen[bytes], kind: str, folder: Path, rng: random.Random, *, is_first: bool
) -> str:
    """Kill a process of this kind, if there is one, and say what it was doing.

    The first worker of a burst is one that plays, however slowly the others start.
    """
    # A class's process is forked from a server, and that from a worker, so all three look alike.
    victims = family(runner, "collector.pl" if kind == "program" else "bots.processes.worker")
    victims = [
        victim for victim in victims if kind == "program" or depth(victim, runner) == DEPTHS[kind]
    ]
    if kind == "worker" and is_first:
        victims = [victim for victim in victims if is_ready(victim, folder)]
    with contextlib.suppress(psutil.Error, IndexError):
        (victim := rng.choice(victims)).kill()
        is_starting = kind == "worker" and not is_ready(victim, folder)
        return f"{kind}, while starting" if is_starting else kind
    return ""


def kill_in_bursts(folder: Path, kills: int, rng: random.Random) -> tuple[Counter[str], float]:
    """Return the kills by kind, and the longest that a dead runner's processes lived on.

    Kills come in bursts. Each begins during play, and goes on into the recovery.
    """
    done: Counter[str] = Counter()
    longest, runner = 0.0, start(folder, 10**6, 2)
    try:
        while done.total() < kills and not stop_killing.is_set():
            print(f"{done.total()} kills", end="\r", file=sys.stderr)
            wait_for_a_game(folder, runner)
            burst = rng.sample(
                ["program", "program", "class", "class", "fork server"], rng.randint(2, 4)
            )
            burst += ["worker"] * rng.randint(1, 3) + ["runner"] * rng.choice([0, 0, 1, 2, 3])
            for place, kind in enumerate(burst[: kills - done.total()]):
                time.sleep(rng.uniform(0, 0.1))
                if kind != "runner":
                    doing = kill_one(runner, kind, folder, rng, is_first=burst.index(kind) == place)
                    done.update(filter(None, [doing]))
                    continue
                number = rng.choice(RUNNER_SIGNALS)
                longest = max(longest, kill_runner(runner, number))
                done["runner, while starting" if burst[place - 1] == kind else "runner"] += 1
                runner = start(folder, 10**6, 2)
    finally:
        longest = max(longest, kill_runner(runner, signal.SIGKILL))
    return done, longest


def games_in(folder: Path) -> list[tuple[object, ...]]:
    return [
        (game.id, game.players, str(game.start), list(map(str, game.moves)), game.ending)
        for game in read_games(folder)
    ]


def frames_of_games(folder: Path) -> int:
    """Counted in the file itself, where a doubled game cannot hide behind a reader."""
    with (folder / "games.potion").open("rb") as file:
        return sum(codec.unpack(payload)[0] == codec.GAME for _, payload in scan(file))


def run_with_kills(scratch: Path, kills: int, seed: int = 1) -> dict[str, object]:
    """Play one run with kills and one without, both under `scratch`, and report on them."""
    killed, clean = scratch / "killed", scratch / "clean"
    done, longest = kill_in_bursts(killed, kills, random.Random(seed))
    before = GameIndex(killed).rows if killed.exists() else []
    deals = int(max((row["deal"] for row in before), default=0)) + 1
    statuses = [start(killed, deals, 2).wait(), start(clean, deals, 1).wait()]
    games, expected = games_in(killed), games_in(clean)
    return {
        "kills": dict(sorted(done.items())),
        "games_played_under_fire": len(before),
        "games": len(games),
        "games_in_the_file": frames_of_games(killed),
        "same_as_a_clean_run": games == expected and statuses == [0, 0],
        "forfeits": sum(game[-1] == "forfeit" for game in games),
        "longest_seconds_until_all_processes_were_gone": round(longest, 2),
    }
