"""The frozen set: decisions on which bots disagree, with each move's value from rollouts.

The set is stored twice in `frozen/`, with rollouts on different draws in each half. No position of
it is trained on, because training deals its games from other seeds.
"""

import dataclasses
import statistics
from collections.abc import Sequence
from pathlib import Path

from bots.analysis.analyzer import ROLLOUT_BOT, lead_for
from bots.analysis.rollouts import rank_by_rollouts
from potion_ai import Move
from potion_ai.records.decisions import Decision, read_decisions, write_decisions

FILES = [Path(__file__).parent / "frozen" / f"{half}.jsonl" for half in "ab"]
GAMES = 128  # for each move, in each half
LEAD = lead_for(ROLLOUT_BOT)

Halves = Sequence[Decision]  # one decision, as each of the two files values it


def load() -> list[Halves]:
    return list(zip(*map(read_decisions, FILES), strict=True))


def save(decisions: Sequence[Halves]) -> None:
    about = (
        f"Model-labelled: for each move, {LEAD} up to the first draw, and then "
        f"{GAMES} games of {ROLLOUT_BOT} with luck taken out"
    )
    for path, half in zip(FILES, zip(*decisions, strict=True), strict=True):
        write_decisions(path, half, about)


def with_values(halves: Halves, moves: Sequence[Move]) -> Halves:
    """Return both halves with a value for each of the moves, rolling out those that lack one."""
    result = []
    for seed, half in enumerate(halves):
        for move in moves:
            if not _has_value(half, move):
                [candidate] = rank_by_rollouts(
                    half.position, GAMES, ROLLOUT_BOT, seed, among=[move], lead=LEAD, jobs=1
                )
                half = dataclasses.replace(half, values={**half.values, move: candidate.value})
        result.append(half)
    return result


def mean_of(halves: Halves) -> Decision:
    first, second = halves
    values = {move: (value + second.values[move]) / 2 for move, value in first.values.items()}
    return dataclasses.replace(first, values=values)


def best_move(decision: Decision) -> Move:
    return max(decision.values, key=decision.values.__getitem__)


def loss_bounds(halves: Halves, move: Move) -> tuple[float, float]:
    """Return a low and a high estimate of the winning chances that the move loses.

    The loss against the best-measured move is too high, because that move was partly lucky.
    Choosing the best move in one half and measuring it in the other gives a loss that is too low.
    """
    low = statistics.fmean(
        other.value_of(best_move(one)) - other.value_of(move)
        for one, other in (halves, halves[::-1])
    )
    return low, mean_of(halves).loss_of(move)


def _has_value(decision: Decision, move: Move) -> bool:
    after = decision.position.after
    return any(
        move == known or (move.spots and after(move) == after(known)) for known in decision.values
    )
