"""Fitting the network to self-play, with JAX and Optax."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bots.evaluation.inputs import inputs_used
from bots.evaluation.network import SHAPES
from bots.evaluation.weights import LAYERS, Layers
from potion_ai.engine.marbles import COLOURS

_BATCH = 2048
_OPTIMISER = optax.contrib.muon(1.0, weight_decay=0.01)  # `_step` scales it by the rate
# The standard deviation of each layer's initial weights.
_INITIAL_STD = {
    "weights0": 0.2,
    "bias0": 0.2,
    "pooling": 0.05,
    "weights1": 0.1,
    "weights2": 0.12,
    "weights3": 0.05,
    "context": 0.03,
}
# For each layer, the layer that reads its output. A unit is idle if nothing reads it.
_READ_BY = {
    "weights0": "pooling",
    "context": "pooling",
    "weights1": "weights2",
    "pooling": "weights2",
    "weights2": "weights3",
}


class Learner:
    """A network for one table size, with its optimiser's state."""

    def __init__(self, players: int, seed: int, start: Layers | None = None) -> None:
        self._players, self._seed = players, seed
        self.start_from(start)

    def start_from(self, start: Layers | None) -> None:
        """Start from these weights. Idle units get random inputs, and their outputs stay unread."""
        rng, players = np.random.default_rng(self._seed), self._players
        rows, each = inputs_used(players)
        used = {"weights0": np.s_[:each], "weights1": np.s_[:rows], "context": np.s_[:rows]}
        used |= {"weights3": np.s_[:, :players], "bias3": np.s_[:players]}  # type: ignore[dict-item]
        self._parameters = []
        for name in LAYERS:
            layer = rng.normal(0, _INITIAL_STD.get(name, 0), SHAPES[name])
            if start:
                is_idle = name in _READ_BY and ~start[_READ_BY[name]].any(axis=1)
                layer = np.where(is_idle, layer, start[name])
            self._parameters.append(layer[used.get(name, ...)].astype(np.float32))
        self._state = _OPTIMISER.init(self._parameters)

    def learn(self, inputs: Any, targets: Any, rate: float, seed: int) -> float:
        """One pass over the positions, in random order; returns the root mean square error."""
        order, size = np.random.default_rng(seed).permutation(len(inputs)), min(_BATCH, len(inputs))
        errors = []
        for batch in order[: len(order) - len(order) % size].reshape(-1, size):
            self._parameters, self._state, error = _step(
                self._parameters, self._state, _rows_of(inputs, batch), targets[batch], rate
            )
            errors.append(error)
        return float(np.mean(errors) ** 0.5)

    def layers(self) -> Layers:
        """The weights, padded with zeros to the shapes that inference uses for every table."""
        padded = {}
        for name, learnt in zip(LAYERS, self._parameters, strict=True):
            padded[name] = np.zeros(SHAPES[name], np.float32)
            padded[name][tuple(map(slice, learnt.shape))] = learnt
        return padded

    def arrays(self) -> list[Any]:
        """The parameters and the optimiser's state, as `restore` takes them."""
        return [np.asarray(leaf) for leaf in jax.tree.leaves((self._parameters, self._state))]

    def restore(self, arrays: Sequence[Any]) -> None:
        if [array.shape for array in arrays] != [array.shape for array in self.arrays()]:
            raise ValueError("the arrays are of another network")
        shape = jax.tree.structure((self._parameters, self._state))
        self._parameters, self._state = jax.tree.unflatten(shape, arrays)


def _rows_of(inputs: Any, batch: Any) -> Any:
    """Copy rows to an array that starts on a cache line, so that JAX need not copy them again."""
    size = len(batch) * inputs.shape[1]
    space = np.empty(size + 16, np.float32)
    rows = space[-space.ctypes.data % 64 // 4 :][:size].reshape(len(batch), -1)
    return np.take(inputs, batch, axis=0, out=rows, mode="clip")  # the default mode uses a buffer


def logits_of(parameters: Sequence[Any], inputs: Any) -> Any:
    weights0, bias0, pooling, weights1, bias1, weights2, bias2, weights3, bias3, context = (
        parameters
    )
    rows = len(weights1)
    # One wide product is quicker than two, and a list of colours than an array with a third axis.
    shared, wide = jnp.split(inputs[:, :rows] @ jnp.hstack([context, weights1]), [len(bias0)], 1)
    colours = jnp.split(inputs[:, rows:], COLOURS, axis=1)
    pooled = sum(jax.nn.relu(colour @ weights0 + (shared + bias0)) for colour in colours)
    wide = jax.nn.relu(wide + pooled @ pooling + bias1)
    return jax.nn.relu(wide @ weights2 + bias2) @ weights3 + bias3


def _loss(parameters: Sequence[Any], inputs: Any, targets: Any) -> tuple[Any, Any]:
    logits = logits_of(parameters, inputs)
    error = jnp.mean((jax.nn.softmax(logits) - targets) ** 2)
    return optax.softmax_cross_entropy(logits, targets).mean(), error


@jax.jit
def _step(parameters: Any, state: Any, inputs: Any, targets: Any, rate: Any) -> Any:
    gradients, error = jax.grad(_loss, has_aux=True)(parameters, inputs, targets)
    updates, state = _OPTIMISER.update(gradients, state, parameters)
    return optax.apply_updates(parameters, optax.tree.scale(rate, updates)), state, error
