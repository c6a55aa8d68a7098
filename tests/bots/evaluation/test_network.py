"""The integer network, against the float network computed in NumPy."""

import numpy as np
import pytest

from bots.evaluation.inputs import MOST_AMOUNT, Features, inputs_used
from bots.evaluation.network import SHAPES, Network, network_logits, quantize
from bots.evaluation.outlook import UNIT
from bots.evaluation.values import Values
from bots.evaluation.weights import SHIPPED, load_weights
from bots.players.expectimax import Expectimax
from bots.training.selfplay import inputs_of
from potion_ai import Card, Rules
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.marbles import LANE_MASK, ONE_OF_EACH
from potion_ai.rules.house_rules import fair_rules

EXTREME = {
    "tracks": 8,
    "depth": 9,
    "marbles_per_colour": 40,
    "hand_size": 10,
    "market_size": 10,
    "hand_penalty": 10,
    "marker_points": 10,
    "deck": [Card((15, 15, 0, 0, 0), 99, 5), Card((1, 0, 2, 0, 1), 3)] * 32,
}


@entry
def logits_of(network: Network, features: Features, players: int) -> Values:
    return network_logits(network, features, 0, players)


def float_logits(layers, inputs, players):
    rows, each = inputs_used(players)
    sparse, colours = inputs[:rows].astype(float), inputs[rows:].reshape(5, each).astype(float)
    shared = sparse @ layers["context"][:rows] + layers["bias0"]
    pooled = (colours @ layers["weights0"][:each] + shared).clip(0).sum(axis=0)
    wide = sparse @ layers["weights1"][:rows] + pooled @ layers["pooling"] + layers["bias1"]
    narrow = wide.clip(0) @ layers["weights2"] + layers["bias2"]
    return (narrow.clip(0) @ layers["weights3"] + layers["bias3"])[:players]


def chances(logits):
    weights = np.exp(np.subtract(logits, max(logits)))
    return weights / weights.sum()


def encode(bot, position):
    bot.use_rules(position.rules)
    rows, each = inputs_used(position.rules.players)
    inputs = np.zeros((1, rows + 5 * each), np.float32)
    inputs_of(position._state, bot.search, inputs)
    return inputs[0], bot.search["evaluation"]["features"]


@pytest.mark.slow
def test_the_integer_network_agrees_with_the_float_one_whatever_it_saw_before(random_game):
    weights = load_weights(SHIPPED)
    bot, errors = Expectimax(0, depth=1, weights=weights), []
    for players in (4, 3, 2):
        layers, used = weights.layers[players], weights.network(players).copy()
        for rules in Rules(players=players), fair_rules(players), Rules(players=players, **EXTREME):
            for number, position in enumerate(random_game(rules, players)):
                if position.is_over:
                    break
                inputs, features = encode(bot, position)
                logits = logits_of(used, features, players)
                expected = chances(float_logits(layers, inputs, players))
                errors.append(abs(chances(logits[:players]) - expected).max())
                assert abs(inputs).max() <= MOST_AMOUNT / UNIT
                if number % 8 == 0:
                    fresh = Expectimax(0, depth=1, weights=weights)
                    fresh_inputs, features = encode(fresh, position)
                    assert (fresh_inputs == inputs).all()
                    assert logits_of(weights.network(players).copy(), features, players) == logits
    assert max(errors) < 3e-3
    assert np.mean(errors) < 2e-4


@pytest.mark.parametrize("weight", [9999, 1e-3, 0])
@pytest.mark.slow
def test_the_largest_inputs_overflow_no_sum(weight):
    layers = {name: np.full(shape, weight, np.float32) for name, shape in SHAPES.items()}
    lanes, (rows, each) = LANE_MASK * ONE_OF_EACH, inputs_used(4)
    features = Features.new(table=MOST_AMOUNT, seats=MOST_AMOUNT, board=lanes, seat_colours=lanes)
    inputs = np.repeat([MOST_AMOUNT / UNIT, LANE_MASK / UNIT], [rows, 5 * each])
    expected = float_logits(layers, inputs, 4)
    assert logits_of(quantize(layers, 4), features, 4) == pytest.approx(expected, rel=0.005)
