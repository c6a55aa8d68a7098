"""The size of stored games, and the time to open a list of them."""

import dataclasses
import functools
import secrets
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.parts import Context, Part, Row
from benchmarks.timing import show_seconds
from bots import create_bot
from potion_ai import Game, GameRecord, Rules
from potion_ai.records import RecordWriter, encode_game


def play_game(specs: Sequence[str], seed: int) -> GameRecord:
    """Play one game, and record it with thinking times as a tournament does."""
    game, times = Game(Rules(players=len(specs)), seed), []
    bots = [create_bot(spec, seed=seed) for spec in specs]
    while not game.position.is_over:
        start = time.perf_counter()
        move = bots[game.position.mover].choose(game.position)
        times.append(time.perf_counter() - start)
        game.play(move)
    return GameRecord.of(game, specs, times=times, tags={"deal": 1000 + seed, "slot": 0})


def copies(games: Sequence[GameRecord], count: int) -> Iterator[GameRecord]:
    """Repeat the games under new ids and deal numbers, which is quicker than playing more."""
    for number in range(count):
        tags = {"deal": number // 2, "slot": number % 2}
        yield dataclasses.replace(games[number % len(games)], id=secrets.token_hex(8), tags=tags)


def write_copies(context: Context, games: Sequence[GameRecord], count: int) -> Path:
    path = context.new_folder() / "games.potion"
    with RecordWriter(path, Rules()) as writer:
        writer.append(*map(encode_game, copies(games, count)))
    return path


def game_size(label: str, specs: Sequence[str], context: Context) -> Row:
    games = (play_game(specs, seed) for seed in range(context.size(100, smoke=2)))
    size = statistics.fmean(len(encode_game(game)) for game in games)
    return [f"The size of a game of {label}", f"{size:.0f} bytes"]


def open_list(context: Context) -> Row:
    games = [play_game(["greedy", "random"], seed) for seed in range(context.size(500, smoke=5))]
    count = context.size(100_000, smoke=100)
    path, first, second = write_copies(context, games, count), [], []
    for number in range(context.rounds):
        link = path.with_stem(f"link{number}")  # a new name has no stored index
        link.hardlink_to(path)
        first.append(context.checkout.seconds_until_shown("★", "replay", link))
        context.checkout.run("export", link, "--game=1")  # stores the index
        second.append(context.checkout.seconds_until_shown("★", "replay", link))
    times = " and ".join(show_seconds(statistics.median(each)) for each in (first, second))
    return [f"Opening a list of {count:,} games, without and with a stored index", times]


PARTS = [
    Part(
        "records",
        ("Figure", "Result"),
        {
            "size-2": functools.partial(
                game_size,
                "`mcts:sims=200` against `expectimax:depth=2`",
                ["mcts:sims=200", "expectimax:depth=2"],
            ),
            "size-4": functools.partial(game_size, "four `greedy` bots", ["greedy"] * 4),
            "list": open_list,
        },
    )
]
