"""Playing one round of self-play on several threads, optionally under varied rules."""

import contextlib
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from bots.evaluation.inputs import inputs_used
from bots.evaluation.weights import Weights
from bots.players.expectimax import Expectimax
from bots.training.selfplay import self_play
from potion_ai import Card, Rules, RulesError
from potion_ai.engine.chance import Chance
from potion_ai.engine.compiler import jit
from potion_ai.engine.state import State
from potion_ai.rules.cards import COLOURS
from potion_ai.rules.house_rules import fair_rules
from potion_ai.support.seeds import derive_seed

_TASK_SIZE = 1024  # positions for one task, under one set of rules
_FAIR_SHARE, _VARIED_SHARE = 0.5, 0.12


class TrainingData(NamedTuple):
    inputs: Any
    targets: Any
    games: int


class _SelfPlayer(Expectimax):
    def play_into(self, rules: Rules, seed: int, inputs: Any, targets: Any) -> int:
        self.use_rules(rules)
        rng = Chance.new(marble_stream=derive_seed(seed, "m"), card_stream=derive_seed(seed, "c"))
        blank = bytes(State.dtype.itemsize)
        return self_play(
            blank, self.search, self._table, rng, self._player["depth"], inputs, targets
        )


def play_round(
    rules: Rules, weights: Weights, *, size: int, depth: int, varied: bool, seed: int, jobs: int
) -> TrainingData:
    """Return `size` positions from self-play with `weights`. `jobs` does not affect them."""
    jit.load(self_play)
    rows, each = inputs_used(rules.players)
    inputs = np.zeros((size, rows + len(COLOURS) * each), np.float32)
    targets = np.zeros((size, rules.players), np.float32)

    fair = fair_rules(rules.players)

    def fill(start: int) -> int:
        own_seed, part = derive_seed(seed, start), slice(start, start + _TASK_SIZE)
        rng = random.Random(own_seed)
        task_rules, choice = rules, rng.random() if varied else 1
        if choice < _VARIED_SHARE:
            task_rules = _variation(rules, rng)
        elif choice < _VARIED_SHARE + _FAIR_SHARE:
            task_rules = fair
        player = _SelfPlayer(own_seed, depth=depth, samples=2, margin=0.06, weights=weights)
        return player.play_into(task_rules, own_seed, inputs[part], targets[part])

    pool = ThreadPoolExecutor(jobs)
    try:
        return TrainingData(inputs, targets, sum(pool.map(fill, range(0, size, _TASK_SIZE))))
    finally:
        pool.shutdown(cancel_futures=True)


def _variation(rules: Rules, rng: random.Random) -> Rules:
    """Random house rules for the same number of players. Each change has its own probability."""
    while True:
        options: Sequence[tuple[float, dict[str, Any]]] = (
            (0.3, {"explosions": "collision"}),
            (0.4, {"deck": [_random_card(rng) for _ in range(rng.randint(28, 40))]}),
            (0.3, {"depth": rng.randint(3, 9), "tracks": rng.randint(3, 6)}),
            (0.25, {"marbles_per_colour": rng.randint(10, 24)}),
            (0.1, {"potions_to_end": rng.randint(2, 5)}),
            (0.1, {"hand_size": rng.randint(2, 6), "market_size": rng.randint(1, 4)}),
            (0.2, {"starting_whites": [rng.randint(0, 2) for _ in range(rules.players)]}),
            (0.1, {"opening": "as-drawn"}),
            (0.05, {"marker_points": rng.randint(1, 2), "hand_penalty": rng.randint(0, 3)}),
        )
        changes = {
            k: v
            for probability, change in options
            if rng.random() < probability
            for k, v in change.items()
        }
        with contextlib.suppress(RulesError):
            return rules.replace(**changes)


def _random_card(rng: random.Random) -> Card:
    colours = rng.sample(range(len(COLOURS)), rng.choice((1, 2, 2, 3, 3, 4, 5)))
    size = rng.randint(max(2, len(colours)), min(13, 7 * len(colours)))
    marbles = colours + rng.choices(colours, k=size - len(colours))
    stars = rng.choice((0, 0, 1, 1, 2, 3))
    points = max(0, round(size * rng.uniform(0.7, 1.2)) - stars)
    return Card(tuple(marbles.count(colour) for colour in range(len(COLOURS))), points, stars)
