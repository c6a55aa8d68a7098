"""One round's worth of self-play, spread over threads, and the variety of rules that it meets."""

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

_SHARE = 1024  # positions for one task, under one set of rules
_FAIR_SHARE, _VARIED_SHARE = 0.2, 0.15


class Lessons(NamedTuple):
    inputs: Any
    targets: Any
    games: int


class _SelfPlayer(Expectimax):
    def play_into(self, rules: Rules, seed: int, inputs: Any, targets: Any) -> int:
        self.adopt(rules)
        dice = Chance.new(marble_stream=derive_seed(seed, "m"), card_stream=derive_seed(seed, "c"))
        blank = bytes(State.dtype.itemsize)
        return self_play(
            blank, self._search, self._table, dice, self._player["depth"], inputs, targets
        )


def play_round(
    rules: Rules, weights: Weights, *, size: int, depth: int, varied: bool, seed: int, jobs: int
) -> Lessons:
    """`size` positions from games that `weights` plays against itself. `jobs` changes none."""
    jit.load(self_play)
    rows, each = inputs_used(rules.players)
    inputs = np.zeros((size, rows + len(COLOURS) * each), np.float32)
    targets = np.zeros((size, rules.players), np.float32)

    fair = fair_rules(rules.players)

    def fill(start: int) -> int:
        own_seed, part = derive_seed(seed, start), slice(start, start + _SHARE)
        dice = random.Random(own_seed)
        table, choice = rules, dice.random() if varied else 1
        if choice < _VARIED_SHARE:
            table = _variation(rules, dice)
        elif choice < _VARIED_SHARE + _FAIR_SHARE:
            table = fair
        player = _SelfPlayer(own_seed, depth=depth, samples=2, margin=0.06, weights=weights)
        return player.play_into(table, own_seed, inputs[part], targets[part])

    pool = ThreadPoolExecutor(jobs)
    try:
        return Lessons(inputs, targets, sum(pool.map(fill, range(0, size, _SHARE))))
    finally:
        pool.shutdown(cancel_futures=True)


def _variation(rules: Rules, dice: random.Random) -> Rules:
    """Other house rules for the same players: each kind of change has odds of its own."""
    while True:
        options: Sequence[tuple[float, dict[str, Any]]] = (
            (0.3, {"explosions": "collision"}),
            (0.4, {"deck": [_random_card(dice) for _ in range(dice.randint(28, 40))]}),
            (0.3, {"depth": dice.randint(3, 9), "tracks": dice.randint(3, 6)}),
            (0.25, {"marbles_per_colour": dice.randint(10, 24)}),
            (0.1, {"potions_to_end": dice.randint(2, 5)}),
            (0.1, {"hand_size": dice.randint(2, 6), "market_size": dice.randint(1, 4)}),
            (0.2, {"starting_whites": [dice.randint(0, 2) for _ in range(rules.players)]}),
            (0.1, {"opening": "as-drawn"}),
            (0.05, {"marker_points": dice.randint(1, 2), "hand_penalty": dice.randint(0, 3)}),
        )
        changes = {
            k: v for odds, change in options if dice.random() < odds for k, v in change.items()
        }
        with contextlib.suppress(RulesError):
            return rules.replace(**changes)


def _random_card(dice: random.Random) -> Card:
    colours = dice.sample(range(len(COLOURS)), dice.choice((1, 2, 2, 3, 3, 4, 5)))
    size = dice.randint(max(2, len(colours)), min(13, 7 * len(colours)))
    marbles = colours + dice.choices(colours, k=size - len(colours))
    stars = dice.choice((0, 0, 1, 1, 2, 3))
    points = max(0, round(size * dice.uniform(0.7, 1.2)) - stars)
    return Card(tuple(marbles.count(colour) for colour in range(len(COLOURS))), points, stars)
