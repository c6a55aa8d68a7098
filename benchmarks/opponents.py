"""Models of players: how well they predict, how strong their clones are, and what they gain."""

import functools
import time
import uuid
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.parts import Context, Part, Row, built_in_bot
from benchmarks.strength import elo_margin, play
from benchmarks.timing import ROOT, show_seconds
from bots import create_bot, load_model
from bots.analysis.analyzer import is_same
from bots.analysis.grades import is_forced
from bots.opponents.learning import layers_of, probabilities, score_of
from bots.opponents.observations import Decisions, observe
from potion_ai import Game, Rules
from potion_ai.records import GameRecord, RecordWriter, encode_game
from tournaments import learn_player
from tournaments.stats.intervals import Z95

STYLES = {
    name.lower(): f"{ROOT}/benchmarks/styles.py:{name}"
    for name in ("Rainbow", "Leveller", "Copycat", "Moody")
}
PLAYERS = {
    "greedy": "greedy",
    "novice": "novice",
    "mcts": "mcts:sims=100",
    "hoarder": f"{ROOT}/examples/hoarder.py:Hoarder",
    **STYLES,
}
RIVALS = "greedy", "novice:care=0.4", "champion:depth=1"
LEARNED, TESTED, GUESSED, IN_A_SET = 500, 1000, 150, 20  # games
FEWEST_IN_A_BIN = 300  # moves
PLAIN = "champion:ms=5"


def games_of(name: str, seeds: range, alias: str = "") -> list[GameRecord]:
    """The player's games from both seats, against rivals of three strengths."""
    bot, rivals = create_bot(PLAYERS[name], seeds[0]), [create_bot(spec, 1) for spec in RIVALS]
    records = []
    for seed in seeds:
        game, order = Game(seed=seed), 1 - 2 * (seed % 2)
        bots = [bot, rivals[seed % len(rivals)]][::order]
        while not game.position.is_over:
            game.play(bots[game.position.mover].choose(game.position))
        records.append(GameRecord.of(game, [alias or name, "rival"][::order]))
    return records


def saved_games(name: str, count: int, context: Context, alias: str = "") -> Path:
    with RecordWriter(path := context.new_folder() / "games.potion", Rules()) as writer:
        games = games_of(name, range(context.size(count, smoke=10)), alias)
        writer.append(*map(encode_game, games))
    return path


@functools.cache
def model_file(name: str, context: Context) -> Path:
    path = (context.scratch if context.is_smoke else context.matches) / f"{name}.model"
    return (
        path
        if path.exists()
        else learn_player(saved_games(name, LEARNED, context), name).save(path)
    )


@functools.cache
def unseen(name: str, context: Context) -> tuple[list[GameRecord], tuple[Decisions, Decisions]]:
    games = games_of(name, range(10**6, 10**6 + context.size(TESTED, smoke=IN_A_SET)))
    return games, observe((game, [game.players.index(name)]) for game in games)


def worst_calibration(observed: tuple[Decisions, Decisions], layers: Any) -> float:
    """The largest gap between the probability of moves and how often they are played."""
    given, played = [], []
    for decisions, own in zip(observed, layers, strict=True):
        rows = np.arange(len(decisions.classes))
        is_first = decisions.classes == rows
        given.append(decisions.merged(probabilities(decisions, own))[is_first])
        played.append(np.isin(rows, decisions.classes[decisions.played])[is_first])
    chance, was_played = np.concatenate(given), np.concatenate(played)
    bins = np.rint(10 * chance).astype(int)
    counts, gaps = np.bincount(bins), np.bincount(bins, was_played - chance)
    return float(max(abs(gaps / np.maximum(counts, 1))[counts >= FEWEST_IN_A_BIN], default=0))


def prediction(name: str, context: Context) -> Row:
    (games, observed), file = unseen(name, context), model_file(name, context)
    models = {other: layers_of(load_model(model_file(other, context))) for other in PLAYERS}
    champion = built_in_bot("champion:sims=200", 0)
    guesses = [
        is_same(position, move.bare, champion.choose(position))
        for game in games[:GUESSED]
        for position, move in zip(game.positions(), game.moves, strict=False)
        if game.players[position.mover] == name and not is_forced(position)
    ]
    first = [each.where(each.games < GUESSED) for each in observed]
    sets = [
        [each.where(each.games // IN_A_SET == number) for each in observed]
        for number in range(len(games) // IN_A_SET)
    ]
    named = [max(models, key=lambda it: score_of(some, models[it]).likelihood) for some in sets]
    bots = f"clone=clone:model={file}", f"player={PLAYERS[name]}"
    deals = f"--deals={context.size(1000, smoke=1)}"
    clone = play(context, f"clone-{name}", [*bots, deals], "player")["clone"]
    return [
        f"`{PLAYERS[name].rpartition('.py:')[2]}`",
        f"{score_of(first, models[name]).named:.1%}",
        f"{np.mean(guesses):.1%}",
        f"{100 * worst_calibration(observed, models[name]):.1f}",
        f"{named.count(name)} of {len(sets)}",
        f"{clone['elo']:+.0f} {elo_margin(clone)}",
    ]


def learning_speed(context: Context) -> Row:
    name = uuid.uuid4().hex  # so that the model is not in the cache
    path, start = saved_games("mcts", 1000, context, name), time.perf_counter()
    learn_player(path, name)
    return ["`learn_player` on 1,000 games", show_seconds(time.perf_counter() - start)]


def score_against(context: Context, name: str, bot: str, opponent: str, deals: int) -> str:
    arguments = f"bot={bot}", f"opponent={opponent}", f"--deals={context.size(deals, smoke=1)}"
    row = play(context, name, arguments, "opponent")["bot"]
    margin = Z95 * (row["score"] * (1 - row["score"]) / row["games"]) ** 0.5
    return f"{row['score']:.1%} ± {100 * margin:.1f}"


def best_response(name: str, deals: int, context: Context) -> Row:
    prepared = f"{PLAIN},against={model_file(name, context)}"
    return [
        f"`{PLAYERS[name].rpartition('.py:')[2]}`",
        f"{deals:,}",
        score_against(context, f"plain-{name}", PLAIN, PLAYERS[name], deals),
        score_against(context, f"prepared-{name}", prepared, PLAYERS[name], deals),
    ]


def wrong_model(context: Context) -> Row:
    prepared = f"{PLAIN},against={model_file('greedy', context)}"
    score = score_against(context, "wrong-model", prepared, PLAIN, 3000)
    return [f"`{PLAIN}`, with the model of `greedy`", "3,000", "", score]


PARTS = [
    Part("learning", ("Work", "Time"), {"learning": learning_speed}),
    Part(
        "models",
        ("Player", "Named", "By the champion", "Calibration", "Recognized", "The clone's Elo"),
        {name: functools.partial(prediction, name) for name in PLAYERS},
        is_default=False,
    ),
    Part(
        "best-response",
        ("Opponent", "Deals", "Plain", "Prepared"),
        {
            "greedy": functools.partial(best_response, "greedy", 3000),
            **{name: functools.partial(best_response, name, 1000) for name in STYLES},
            "wrong-model": wrong_model,
        },
        is_default=False,
    ),
]
