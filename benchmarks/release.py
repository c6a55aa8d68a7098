"""This checkout against another installed release, side by side."""

import functools
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.parts import Context, Part, Row
from benchmarks.records import copies, play_game
from benchmarks.start_up import ONE_DEAL, quick_tournament, tournament_seconds, with_empty_cache
from benchmarks.timing import Installation, show_rate, show_seconds, side_by_side, summarize
from potion_ai.records import save_game
from potion_ai.text_format.transfer import export_text

# This bot hardly thinks, so that the cost of running an external bot shows in full.
LIGHT_BOT = """\
class Bot:
    def choose(self, position):
        return position.legal_moves()[0]
"""
PLAYOUTS = """\
import time
from bots import rollout
from potion_ai import Game
starts = [Game(seed=seed).position for seed in range({deals})]
rollout(starts[0], 10, "random", jobs=1)  # loads the kernels
begin = time.perf_counter()
games = sum(rollout(start, 10_000, "random", jobs=1).games for start in starts)
print(games / (time.perf_counter() - begin))
"""
IMPORT_LIMIT = 12  # the import of many games is stopped at this multiple of one game's time


def compare(
    context: Context, measure: Callable[[Installation], float], show: Callable[[float], str]
) -> Row:
    """Return two cells: the release's result, and this checkout's as a multiple of it."""
    pairs = side_by_side(
        lambda: measure(context.checkout), lambda: measure(context.release), context.rounds
    )
    return summarize(pairs, show)[1:]


@functools.cache
def warm_up(context: Context) -> None:
    """Seat each kind of bot once, so that no timed command waits for the compiler."""
    bots = "mcts:sims=1", "expectimax:depth=1", "champion:sims=1", "greedy"
    for installation in (context.checkout, context.release):
        tournament_seconds(context, installation, *bots, "--deals=1")


def compare_tournament(context: Context, *arguments: object) -> Row:
    warm_up(context)
    return compare(context, lambda one: tournament_seconds(context, one, *arguments), show_seconds)


def champion(context: Context) -> Row:
    warm_up(context)
    package = Path(context.release.run_python("import bots; print(bots.__path__[0])").strip())
    spec, deals = f"champion:sims=100,weights={package / 'champion.npz'}", context.size(30, smoke=1)
    arguments = f"a={spec}", f"b={spec}", f"--deals={deals}", "--jobs=1"
    cells = compare(
        context, lambda one: 2 * deals / tournament_seconds(context, one, *arguments), show_rate
    )
    return ["Games a second of `champion:sims=100`, with the release's weights, one core", *cells]


def training_rate(context: Context, installation: Installation) -> float:
    """Return positions a second in the second round. The first also loads JAX and compiles."""
    positions = context.size(24_576, smoke=512)
    flags = "--rounds=2", f"--positions={positions}", "--from=champion"
    out = context.new_folder() / "weights.npz"
    with installation.start(
        "train", *flags, f"--out={out}", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        lines = [(time.perf_counter(), line) for line in process.stderr or ()]
    round_ends = [moment for moment, line in lines if re.match(r"round \d+/", line, re.IGNORECASE)]
    if process.returncode or len(round_ends) != 2:
        output = "".join(line for _, line in lines)
        raise RuntimeError(f"`potion train` did not report two rounds:\n{output}")
    return positions / (round_ends[1] - round_ends[0])


def self_play(context: Context) -> Row:
    label = "Self-play positions a second in `potion train`"
    find_jax = "import importlib.util as util; print(util.find_spec('jax') or '', end='')"
    if not all(one.run_python(find_jax) for one in (context.checkout, context.release)):
        return [label, "not measured: both installations need the `train` extra", "–"]
    return [label, *compare(context, functools.partial(training_rate, context), show_rate)]


def python_bots(context: Context) -> Row:
    count, deals, folder = context.size(20, smoke=2), context.size(6, smoke=1), context.new_folder()
    files = [folder / f"bot{number}.py" for number in range(count)]
    for file in files:
        file.write_text(f"# {file.stem}\n{LIGHT_BOT}")
    cells = compare_tournament(context, *(f"{file}:Bot" for file in files), f"--deals={deals}")
    return [f"Time of {count * (count - 1) * deals:,} games of {count} light Python bots", *cells]


def import_games(context: Context) -> Row:
    """Compare importing many games with importing one, both in this checkout."""
    saved, new = context.size(2000, smoke=20), context.size(1000, smoke=10)
    label = f"Time to import {new:,} games beside {saved:,} saved ones, against one game"
    games = [play_game(["greedy", "random"], seed) for seed in range(context.size(100, smoke=2))]
    home, texts = context.new_folder(), context.new_folder()
    for game in copies(games, saved):
        save_game(home / f"{game.id}.potion", game)
    for name, count in (("first", 1), ("one", 1), ("many", new)):
        text = "\n".join(map(export_text, copies(games, count)))
        (texts / name).write_text(text, encoding="utf-8")

    pairs = []
    for _ in range(context.rounds):
        out = f"--out={shutil.copytree(home, context.new_folder() / 'games')}"
        context.checkout.run("import", texts / "first", out)  # stores the folder's index
        one = context.checkout.seconds("import", texts / "one", out)
        try:
            many = context.checkout.seconds(
                "import", texts / "many", out, timeout=IMPORT_LIMIT * one
            )
        except subprocess.TimeoutExpired:
            return [label, show_seconds(one), f"over {IMPORT_LIMIT}×"]
        pairs.append((many, one))
    return [label, *summarize(pairs, show_seconds)[1:]]


def one_deal(context: Context) -> Row:
    return ["Time of a tournament of one deal", *compare_tournament(context, *ONE_DEAL)]


def quick(context: Context) -> Row:
    cells = compare_tournament(context, *quick_tournament(context))
    return ["Time of `potion tournament quick`", *cells]


def playouts(context: Context) -> Row:
    program = PLAYOUTS.format(deals=context.size(100, smoke=1))
    cells = compare(context, lambda one: float(one.run_python(program)), show_rate)
    return ["Random playouts a second in `rollout`, one core", *cells]


@functools.cache
def first_commands(context: Context, installation: Installation, _round: int) -> dict[str, float]:
    """Time a newcomer's tournament, and then a review. The two rows share each round's result."""
    newcomer, out = with_empty_cache(context, installation), context.new_folder()
    tournament = newcomer.seconds("tournament", *quick_tournament(context), "--out", out)
    review = newcomer.seconds("analyze", out, "--game=1")
    return {"tournament": tournament, "review": tournament + review}


def cold_start(label: str, last_command: str, context: Context) -> Row:
    rounds = {one: iter(range(context.rounds)) for one in (context.checkout, context.release)}

    def measure(installation: Installation) -> float:
        return first_commands(context, installation, next(rounds[installation]))[last_command]

    return [label, *compare(context, measure, show_seconds)]


COLUMNS = ("Work", "Baseline", "Ratio (range)")
PARTS = [
    Part(
        "release",
        COLUMNS,
        {
            "champion": champion,
            "self-play": self_play,
            "python-bots": python_bots,
            "import": import_games,
            "one-deal": one_deal,
            "quick": quick,
            "playouts": playouts,
        },
        needs_release=True,
    ),
    Part(
        "release-cold",
        COLUMNS,
        {
            "quick": functools.partial(
                cold_start, "Time of `potion tournament quick`, with its report", "tournament"
            ),
            "review": functools.partial(cold_start, "The same, then a first review", "review"),
        },
        is_default=False,
        needs_release=True,
    ),
]
