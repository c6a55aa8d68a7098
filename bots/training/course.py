"""A whole training run: rounds of self-play and fitting, with a checkpoint after each."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bots.evaluation.weights import (
    FORMAT,
    LAYERS,
    Layers,
    Weights,
    WeightsError,
    load_weights,
    shapes_in,
    weights_digest,
    widened,
    write_arrays,
)
from bots.processes.cores import usable_cores
from bots.training.games import play_round
from potion_ai import Rules
from potion_ai.errors import InputError
from potion_ai.support.extras import missing
from potion_ai.support.files.outputs import check_output
from potion_ai.support.seeds import derive_seed

if TYPE_CHECKING:
    from bots.training.learner import Learner

_FIRST_RATE, _LAST_RATE = 1e-2, 1e-4
_PASSES = 2  # over each round's positions
_DEEP_SHARE = 0.05  # the last rounds look two turns ahead: slower, but with better targets


@dataclass(frozen=True)
class Course:
    """The settings of a training run. Checkpoints hash its `repr`, so keep the names unchanged."""

    rules: Rules
    rounds: int = 100
    positions: int = 65536  # in each round
    varied: bool = False
    seed: int = 0
    start: Path | None = field(default=None, repr=False)  # the weights to continue from

    def fingerprint(self) -> str:
        text = f"{self!r} {self.rules.deck!r}{weights_digest(self.start) if self.start else ''}"
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Round(NamedTuple):
    number: int  # from 1; the first report has no games, and gives the rounds already done
    games: int
    error: float  # root mean square, in winning chances, on the first pass over the targets


def checkpoint_for(out: Path) -> Path:
    return out.with_name(f"{out.name}.checkpoint")


def train(
    course: Course,
    out: Path,
    *,
    jobs: int | None = None,
    report: Callable[[Round], None] | None = None,
    force: bool = False,
) -> None:
    """Train a network and save it in `out`. Resume from the checkpoint if there is one.

    Networks in `out` for other numbers of players are kept. The network for this number is replaced
    only if the training continues from it, or with `force`.
    """
    try:
        from bots.training.learner import Learner  # needs the `train` extra
    except ImportError:
        raise InputError(missing("train", "training")) from None

    players = course.rules.players
    start = load_weights(course.start).layers_for(players) if course.start else None
    learner = Learner(players, derive_seed(course.seed, "start"), start)
    done = _resume(course, checkpoint_for(out), learner)
    replaced = _digest(_networks_in(out).get(players))
    # A resumed run may replace the network that it was allowed to replace when it began.
    allowed = {_digest(start), _replaced_by(checkpoint_for(out), replaced) if done else ""}

    def objection(path: Path) -> str:
        if not (networks := _networks_in(path)):
            return "it is not a file of weights that this release can read"
        if _digest(networks.get(players)) in {"", *allowed, _digest(learner.layers())}:
            return ""
        return f"it holds other trained weights for {players} players (--from continues them)"

    check_output(out, objection, force)
    out.parent.mkdir(parents=True, exist_ok=True)
    if report:
        report(Round(done, 0, 0.0))
    for number in range(done, course.rounds):
        progress = number / course.rounds
        seed = derive_seed(course.seed, number)
        data = play_round(
            course.rules,
            Weights({players: learner.layers()}),
            size=course.positions,
            depth=2 if progress >= 1 - _DEEP_SHARE else 1,
            varied=course.varied,
            seed=seed,
            jobs=jobs or usable_cores(),
        )
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - progress) ** 1.5
        error = learner.learn(data.inputs, data.targets, rate, seed)
        for again in range(1, _PASSES):
            learner.learn(data.inputs, data.targets, rate, seed + again)
        write_arrays(
            checkpoint_for(out),
            {f"array{index}": array for index, array in enumerate(learner.arrays())}
            | {"format": FORMAT, "course": course.fingerprint(), "rounds": number + 1}
            | {"replaces": replaced},
            compress=False,  # these floats would barely shrink
        )
        if report:
            report(Round(number + 1, data.games, error))
    check_output(out, objection, force)  # the file may have changed meanwhile
    Weights(_networks_in(out) | {players: learner.layers()}).save(out)
    checkpoint_for(out).unlink()


def _networks_in(path: Path) -> dict[int, Layers]:
    try:
        return load_weights(path).layers
    except WeightsError:
        return {}


def _digest(layers: Layers | None) -> str:
    if layers is None:
        return ""
    return hashlib.sha256(b"".join(layers[name].tobytes() for name in LAYERS)).hexdigest()


def _replaced_by(checkpoint: Path, default: str) -> str:
    with np.load(checkpoint, allow_pickle=False) as saved:
        return str(saved.get("replaces", default))


def _resume(course: Course, checkpoint: Path, learner: "Learner") -> int:
    """Load the checkpoint, if there is one, and return the number of rounds already done."""
    if not checkpoint.exists():
        return 0
    remedy = "delete it, or choose another --out"
    try:
        with np.load(checkpoint, allow_pickle=False) as saved:
            version, is_same_course = (
                int(saved["format"]),
                str(saved["course"]) == course.fingerprint(),
            )
            if is_same_course and version == FORMAT:
                learner.restore([saved[f"array{i}"] for i in range(len(learner.arrays()))])
                return int(saved["rounds"])
            if (
                is_same_course and version < FORMAT
            ):  # the network was smaller, so the optimiser restarts
                old = {name: saved[f"array{i}"] for i, name in enumerate(shapes_in(version))}
                learner.start_from(widened(old, version))
                return int(saved["rounds"])
    except Exception:  # NumPy, zipfile and zlib each have errors of their own for a bad archive
        raise InputError(f"{checkpoint}: not a checkpoint, or damaged; {remedy}") from None
    raise InputError(
        f"{checkpoint}: from a run with other rules or settings; repeat that command, {remedy}"
    )
