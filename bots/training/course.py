"""A whole training run: rounds of self-play and fitting, with a checkpoint after each."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bots.system.cores import usable_cores
from bots.weights import (
    FORMAT,
    Weights,
    load_weights,
    shapes_in,
    weights_digest,
    widened,
    write_arrays,
)
from potion_ai import Rules
from potion_ai.errors import InputError
from potion_ai.extras import missing
from potion_ai.seeding import derive_seed

if TYPE_CHECKING:
    from bots.training.learner import Learner

_FIRST_RATE, _LAST_RATE = 1e-2, 1e-4
_PASSES = 3  # over a round's positions, which take ten times as long to play as to fit
_DEEP_SHARE = 0.1  # the last rounds look two turns ahead: slower, but with better targets


@dataclass(frozen=True)
class Course:
    """What decides the weights that come out."""

    rules: Rules
    rounds: int = 100
    positions: int = 65536  # in each round
    varied: bool = False
    seed: int = 0
    start: Path | None = field(default=None, repr=False)  # weights to go on from

    def fingerprint(self) -> str:
        text = f"{self!r} {self.rules.deck!r}{weights_digest(self.start) if self.start else ''}"
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Round(NamedTuple):
    number: int  # from 1; the first report has no games, and tells where the run starts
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
) -> None:
    """Train, from this course's checkpoint if there is one, and put the network into `out`.

    Networks that `out` holds for other numbers of players stay in it.
    """
    try:
        from bots.training.learner import Learner
    except ImportError:
        raise InputError(missing("train", "training")) from None
    from bots.training.games import play_round

    players = course.rules.players
    if out.exists():
        load_weights(out)  # a file of another kind is refused now, and not overwritten at the end
    out.parent.mkdir(parents=True, exist_ok=True)
    start = load_weights(course.start).layers_for(players) if course.start else None
    learner = Learner(players, derive_seed(course.seed, "start"), start)
    done = _resume(course, checkpoint_for(out), learner)
    if report:
        report(Round(done, 0, 0.0))
    for number in range(done, course.rounds):
        progress = number / course.rounds
        seed = derive_seed(course.seed, number)
        lessons = play_round(
            course.rules,
            Weights({players: learner.layers()}),
            size=course.positions,
            depth=2 if progress >= 1 - _DEEP_SHARE else 1,
            varied=course.varied,
            seed=seed,
            jobs=jobs or usable_cores(),
        )
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - progress) ** 1.5
        error = learner.learn(lessons.inputs, lessons.targets, rate, seed)
        for again in range(1, _PASSES):
            learner.learn(lessons.inputs, lessons.targets, rate, seed + again)
        write_arrays(
            checkpoint_for(out),
            {f"array{index}": array for index, array in enumerate(learner.arrays())}
            | {"format": FORMAT, "course": course.fingerprint(), "rounds": number + 1},
        )
        if report:
            report(Round(number + 1, lessons.games, error))
    others = load_weights(out).layers if out.exists() else {}
    Weights(others | {players: learner.layers()}).save(out)
    checkpoint_for(out).unlink()


def _resume(course: Course, checkpoint: Path, learner: "Learner") -> int:
    """Load the checkpoint, if there is one, and return the rounds that it has behind it."""
    if not checkpoint.exists():
        return 0
    remedy = "delete it, or choose another --out"
    try:
        with np.load(checkpoint, allow_pickle=False) as saved:
            version, is_ours = int(saved["format"]), str(saved["course"]) == course.fingerprint()
            if is_ours and version == FORMAT:
                learner.restore([saved[f"array{i}"] for i in range(len(learner.arrays()))])
                return int(saved["rounds"])
            if is_ours and version < FORMAT:  # the network was smaller: its optimiser starts anew
                old = {name: saved[f"array{i}"] for i, name in enumerate(shapes_in(version))}
                learner.adopt(widened(old, version))
                return int(saved["rounds"])
    except Exception:  # NumPy, zipfile and zlib each have errors of their own for a bad archive
        raise InputError(f"{checkpoint}: not a checkpoint, or damaged; {remedy}") from None
    raise InputError(
        f"{checkpoint}: from a run with other rules or settings; repeat that command, {remedy}"
    )
