"""Fitting the network to self-play, with JAX and Optax."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bots.evaluation.features import inputs_used
from bots.evaluation.network import NARROW, PER_COLOUR, WIDE, Network
from bots.weights import LAYERS, Layers

BATCH = 512
_OPTIMISER = optax.chain(optax.scale_by_adam(), optax.add_decayed_weights(0.005))


class Learner:
    """A network for one table size, with its optimiser's state."""

    def __init__(self, players: int, seed: int) -> None:
        dice = np.random.default_rng(seed)
        rows, each = inputs_used(players)
        self._parameters = [
            dice.normal(0, spread, shape).astype(np.float32)
            for shape, spread in (
                ((each, PER_COLOUR), 0.3),
                (PER_COLOUR, 0.2),
                ((PER_COLOUR, WIDE), 0.05),
                ((rows, WIDE), 0.1),
                (WIDE, 0),
                ((WIDE, NARROW), 0.17),
                (NARROW, 0),
                ((NARROW, players), 0.05),
                (players, 0),
            )
        ]
        self._state = _OPTIMISER.init(self._parameters)

    def learn(self, inputs: Any, targets: Any, rate: float, seed: int) -> float:
        """One pass over the positions, in random order; returns the root mean square error."""
        order = np.random.default_rng(seed).permutation(len(inputs))
        batches = order[: len(order) - len(order) % BATCH].reshape(-1, BATCH)
        self._parameters, self._state, error = _pass(
            self._parameters, self._state, inputs, targets, batches, rate
        )
        return float(error**0.5)

    def layers(self) -> Layers:
        """The weights, padded with zeros to the shapes that inference uses for every table."""
        padded = {}
        for name, learnt in zip(LAYERS, self._parameters, strict=True):
            padded[name] = np.zeros(Network.dtype[name].shape, np.float32)
            padded[name][tuple(map(slice, learnt.shape))] = learnt
        return padded

    def arrays(self) -> list[Any]:
        """All that `restore` needs."""
        return [np.asarray(leaf) for leaf in jax.tree.leaves((self._parameters, self._state))]

    def restore(self, arrays: Sequence[Any]) -> None:
        if [array.shape for array in arrays] != [array.shape for array in self.arrays()]:
            raise ValueError("the arrays are of another network")
        shape = jax.tree.structure((self._parameters, self._state))
        self._parameters, self._state = jax.tree.unflatten(shape, arrays)


def logits_of(parameters: Sequence[Any], inputs: Any) -> Any:
    weights0, bias0, pooling, weights1, bias1, weights2, bias2, weights3, bias3 = parameters
    rows = len(weights1)
    colours = jax.nn.relu(inputs[:, rows:].reshape(-1, len(weights0)) @ weights0 + bias0)
    pooled = colours.reshape(len(inputs), -1, len(pooling)).sum(axis=1)
    wide = jax.nn.relu(inputs[:, :rows] @ weights1 + pooled @ pooling + bias1)
    return jax.nn.relu(wide @ weights2 + bias2) @ weights3 + bias3


def _loss(parameters: Sequence[Any], inputs: Any, targets: Any) -> tuple[Any, Any]:
    logits = logits_of(parameters, inputs)
    error = jnp.mean((jax.nn.softmax(logits) - targets) ** 2)
    return optax.softmax_cross_entropy(logits, targets).mean(), error


@jax.jit
def _pass(parameters: Any, state: Any, inputs: Any, targets: Any, batches: Any, rate: Any) -> Any:
    def step(carried: Any, batch: Any) -> Any:
        parameters, state = carried
        slopes, error = jax.grad(_loss, has_aux=True)(parameters, inputs[batch], targets[batch])
        updates, state = _OPTIMISER.update(slopes, state, parameters)
        return (optax.apply_updates(parameters, optax.tree.scale(-rate, updates)), state), error

    (parameters, state), errors = jax.lax.scan(step, (parameters, state), batches)
    return parameters, state, errors.mean()
