"""Learning a player model by maximum likelihood, from the player's recorded moves alone."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize
from threadpoolctl import ThreadpoolController

from bots.opponents import layout as at
from bots.opponents.model import Fit, PlayerModel
from bots.opponents.observations import Decisions
from potion_ai.support.progress import each_with_progress

FEWEST_GAMES = 10

_FOLDS = 5  # one game in this many tests the model, before it too is learned from
_LINEAR_STEPS, _HIDDEN_STEPS, _LAST_STEPS = 80, 120, 25
_FEWEST_TO_CHOOSE = 400  # with fewer decisions, the unseen ones cannot tell fits apart
# The likelihood that a direct weight pays for each unit of its distance from the prior. So a few
# strong habits are cheap, and many weak ones are not.
_SPARSITIES, _SMOOTHING = (2.0, 6.0, 15.0), 0.03
_HIDDEN_DECAY = 6.0
_CALIBRATION_STIFFNESS = 6.0  # the likelihood that a squared step between two knots costs
_THREADS = ThreadpoolController()

# The prior is a player who prefers good moves, likes explosions, and brews when it can.
_PRIOR = np.zeros((2, at.INPUTS))
_PRIOR[:, [at.FORMS * at.HEURISTIC, at.FORMS * at.NETWORK]] = 1.5, 0.7
_PRIOR[at.TAKES, at.FORMS * at.MARBLES] = 0.3
_PRIOR[at.BREWS, at.FORMS * at.IS_END] = -0.5


class Layers(NamedTuple):
    """The weights for one kind of decision."""

    weights: Any
    outputs: Any
    calibration: Any = np.zeros(len(at.KNOTS))


class Score(NamedTuple):
    """How well some weights predict some decisions."""

    likelihood: float  # the mean log probability of the moves played
    named: float  # the share of decisions in which the likeliest move was played


def learn_model(name: str, observed: Sequence[Decisions]) -> PlayerModel:
    """Fit a model to the takes and the brews that `observe` found."""
    numbers = np.unique(np.concatenate([each.games for each in observed]))
    results, layers = [], []
    for kind, every in enumerate(observed):
        folds = (np.searchsorted(numbers, every.games) + 1) % _FOLDS
        learned, unseen = every.where(folds != 0), every.where(folds == 0)
        fitted, sparsity = _choose_fit(learned, unseen, kind)
        scores = _unseen_scores(every, folds, kind, fitted, sparsity)
        of_learned = scores[np.repeat(folds != 0, every.sizes)]
        tested = fitted._replace(calibration=_calibration(learned, of_learned))
        guess = unseen.inputs[:, at.FORMS * at.NETWORK + at.FIRST_MOST]
        confidence, is_named = unseen.likeliest(probabilities(unseen, tested))
        results.append([is_named, unseen.likeliest(guess)[1], confidence])
        final = _fit(every, kind, fitted, _LAST_STEPS, sparsity)
        layers.append(final._replace(calibration=_calibration(every, scores)))
    columns = np.concatenate(results, axis=1)
    named, by_network, confidence = (columns.sum(axis=1) / max(columns.shape[1], 1)).round(4)
    fit = Fit(
        games=len(numbers) // _FOLDS,
        decisions=columns.shape[1],
        named=named,
        by_network=by_network,
        confidence=confidence,
    )
    weights, outputs, calibration = (np.round(it, 3).tolist() for it in zip(*layers, strict=True))
    return PlayerModel(name, len(numbers), fit, calibration, outputs, weights)


def fit_linear(decisions: Decisions, kind: int, sparsity: float = _SPARSITIES[0]) -> Layers:
    """Fit only the direct weights, which is quick and needs few decisions."""
    weights = np.zeros((at.INPUTS, at.UNITS))
    weights[:, 0] = _PRIOR[kind]
    return _fit(decisions, kind, Layers(weights, np.zeros(at.UNITS)), _LINEAR_STEPS, sparsity)


def layers_of(model: PlayerModel) -> list[Layers]:
    return list(map(Layers, *model.parameters))


def score_of(observed: Sequence[Decisions], layers: Sequence[Layers]) -> Score:
    pairs, count = list(zip(observed, layers, strict=True)), max(sum(map(len, observed)), 1)
    named = sum(each.likeliest(probabilities(each, own))[1].sum() for each, own in pairs)
    return Score(sum(log_likelihood(*pair) for pair in pairs) / count, float(named / count))


def probabilities(decisions: Decisions, layers: Layers) -> Any:
    return np.exp(_log_probabilities(decisions, layers))


def log_likelihood(decisions: Decisions, layers: Layers) -> float:
    return float(_log_probabilities(decisions, layers)[decisions.played].sum())


def _scores(decisions: Decisions, layers: Layers) -> Any:
    """Each row's score before calibration."""
    units = decisions.inputs @ np.asarray(layers.weights, np.float32)
    return units[:, 0] + np.maximum(units[:, 1:], 0) @ np.asarray(layers.outputs, np.float32)[1:]


def _log_probabilities(decisions: Decisions, layers: Layers) -> Any:
    scores = _scores(decisions, layers)
    return decisions.log_probabilities(scores + _knots(decisions, scores) @ layers.calibration)


def _knots(decisions: Decisions, scores: Any) -> Any:
    """By row, the share of each knot in the correction of its score."""
    merged = decisions.merged(np.exp(decisions.log_probabilities(scores)))[decisions.classes]
    return np.stack([np.interp(merged, at.KNOTS, one) for one in np.eye(len(at.KNOTS))], axis=1)


def _unseen_scores(
    decisions: Decisions, folds: Any, kind: int, first: Layers, sparsity: float
) -> Any:
    """Score each fold by a fit to the others. `first` is the fit that left out fold 0.

    Calibration needs these scores, because a fit is too sure of the moves that it learned from.
    """
    scores, rows = _scores(decisions, first), np.repeat(folds, decisions.sizes)
    for fold in each_with_progress("Calibrating the model", range(1, _FOLDS)):
        others = decisions.where(folds != fold)
        fitted = fit_linear(others, kind, sparsity)
        if first.outputs.any():
            fitted = _deepened(others, kind, fitted, sparsity)
        scores[rows == fold] = _scores(decisions.where(folds == fold), fitted)
    return scores


def _calibration(decisions: Decisions, scores: Any) -> Any:
    """Fit the corrections with which moves of each probability are played about that often."""
    knots = _knots(decisions, scores)

    def loss_and_gradient(calibration: Any) -> tuple[float, Any]:
        loss, by_score = _cross_entropy(decisions, scores + knots @ calibration)
        steps = np.diff(calibration)
        by_steps = -2 * _CALIBRATION_STIFFNESS * np.diff(steps, prepend=0, append=0)
        return loss + _CALIBRATION_STIFFNESS * (steps**2).sum(), by_score @ knots + by_steps

    return _minimize(loss_and_gradient, np.zeros(len(at.KNOTS)), _LAST_STEPS)


def _cross_entropy(decisions: Decisions, scores: Any) -> tuple[float, Any]:
    """Minus the log likelihood of the moves played, and its gradient by each row's score."""
    log_probabilities = decisions.log_probabilities(scores)
    by_score = np.exp(log_probabilities)
    by_score[decisions.played] -= 1
    return -log_probabilities[decisions.played].sum(dtype=float), by_score


def _minimize(loss_and_gradient: Callable[[Any], tuple[float, Any]], start: Any, steps: int) -> Any:
    # NumPy and SciPy each have BLAS threads, which would spin while waiting for the other's.
    with _THREADS.limit(limits=1, user_api="blas"):
        return optimize.minimize(
            loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}
        ).x


def _choose_fit(learned: Decisions, unseen: Decisions, kind: int) -> tuple[Layers, float]:
    """Return the fit that predicts unseen decisions best, and its sparsity."""
    if len(learned) < _FEWEST_TO_CHOOSE:
        return fit_linear(learned, kind), _SPARSITIES[0]
    fits = {
        sparsity: fit_linear(learned, kind, sparsity)
        for sparsity in each_with_progress("Learning the model", _SPARSITIES)
    }
    sparsity = max(fits, key=lambda each: log_likelihood(unseen, fits[each]))
    deeper = _deepened(learned, kind, fits[sparsity], sparsity)
    return max(fits[sparsity], deeper, key=lambda each: log_likelihood(unseen, each)), sparsity


def _deepened(decisions: Decisions, kind: int, linear: Layers, sparsity: float) -> Layers:
    """Add the hidden units to a linear fit, and fit again."""
    weights = linear.weights.copy()
    weights[:, 1:] = np.random.default_rng(0).normal(0, 0.15, (at.INPUTS, at.UNITS - 1))
    start = Layers(weights, np.resize([0.2, -0.2], at.UNITS))
    return _fit(decisions, kind, start, _HIDDEN_STEPS, sparsity)


def _fit(decisions: Decisions, kind: int, start: Layers, steps: int, sparsity: float) -> Layers:
    if not len(decisions):
        return start
    units = at.UNITS if start.outputs.any() else 1
    inputs = decisions.inputs

    def split(parameters: Any) -> tuple[Any, Any]:
        return parameters[units:].reshape(at.INPUTS, units), parameters[:units]

    def loss_and_gradient(parameters: Any) -> tuple[float, Any]:
        weights, outputs = split(parameters)
        active = inputs @ weights.astype(np.float32)
        direct, gains = active[:, 0].copy(), np.append(0, outputs[1:]).astype(np.float32)
        np.maximum(active, 0, out=active)
        loss, by_score = _cross_entropy(decisions, direct + active @ gains)
        by_outputs = by_score @ active
        by_unit = (active > 0) * gains
        by_unit[:, 0], by_outputs[0] = 1, 0
        by_unit *= by_score[:, None]
        by_weights = (by_unit.T @ inputs).T.astype(float)
        distance = np.hypot(offset := weights[:, 0] - _PRIOR[kind], _SMOOTHING)
        by_weights[:, 0] += sparsity * offset / distance
        by_weights[:, 1:] += _HIDDEN_DECAY * weights[:, 1:]
        decay = _HIDDEN_DECAY / 2 * ((weights[:, 1:] ** 2).sum() + (outputs**2).sum())
        loss += sparsity * distance.sum() + decay
        return loss, np.append(by_outputs + _HIDDEN_DECAY * outputs, by_weights)

    first = np.append(start.outputs[:units], start.weights[:, :units])
    weights, outputs = split(_minimize(loss_and_gradient, first, steps))
    unused = at.UNITS - units
    return Layers(np.pad(weights, ((0, 0), (0, unused))), np.pad(outputs, (0, unused)))
