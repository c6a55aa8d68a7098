"""Winning chances for all seats at once."""

import math

from potion_ai.engine.bits import count
from potion_ai.engine.compiler.jit import kernel

Values = tuple[float, float, float, float]  # by seat; they add up to 1
ZEROS = (0.0, 0.0, 0.0, 0.0)

# An estimate stays this far from 0 and 1, so that a real win or loss always outranks it.
EPSILON = 1e-4
NO_SEAT = -1e9  # the logit of an empty seat


@kernel
def shares(winners: int) -> Values:
    """Each seat's share of the win, given the winners as a bit mask."""
    share = 1 / count(winners)
    return (
        share * (winners & 1),
        share * (winners >> 1 & 1),
        share * (winners >> 2 & 1),
        share * (winners >> 3 & 1),
    )


@kernel
def add_scaled(values: Values, more: Values, weight: float) -> Values:
    return (
        values[0] + weight * more[0],
        values[1] + weight * more[1],
        values[2] + weight * more[2],
        values[3] + weight * more[3],
    )


@kernel
def bound_for(seat: int, value: float) -> Values:
    """The result of a cutoff: `value` for `seat`, and an upper bound for each other seat."""
    rest = 1 - value
    return (
        value if seat == 0 else rest,
        value if seat == 1 else rest,
        value if seat == 2 else rest,
        value if seat == 3 else rest,
    )


@kernel
def to_chances(weights: Values, players: int) -> Values:
    """Scale weights to chances of at least `EPSILON`. A negative weight counts as zero."""
    positive = (
        max(weights[0], 0.0),
        max(weights[1], 0.0),
        max(weights[2], 0.0),
        max(weights[3], 0.0),
    )
    floor = EPSILON, EPSILON, EPSILON * (players > 2), EPSILON * (players > 3)
    whole = positive[0] + positive[1] + positive[2] + positive[3]
    return add_scaled(floor, positive, (1 - players * EPSILON) / whole)


@kernel
def softmax(logits: Values, players: int) -> Values:
    if players == 2:
        first = 1 / (1 + math.exp(logits[1] - logits[0]))
        return to_chances((first, 1 - first, 0.0, 0.0), players)
    last = logits[3] if players > 3 else NO_SEAT
    top = max(logits[0], logits[1], logits[2], last)
    weights = (
        math.exp(logits[0] - top),
        math.exp(logits[1] - top),
        math.exp(logits[2] - top),
        math.exp(last - top) if players > 3 else 0.0,
    )
    return to_chances(weights, players)


@kernel
def seat_after(seat: int, turns: int, players: int) -> int:
    """The seat that moves `turns` turns later. `turns` must be at most `players`."""
    return seat + turns - (players if seat + turns >= players else 0)


@kernel
def by_seat(values: Values, first: int, players: int) -> Values:
    """Reorder values from the order of play, which starts at seat `first`, to seat order."""
    back = players - first
    return (
        values[seat_after(0, back, players)],
        values[seat_after(1, back, players)],
        values[seat_after(2, back, players)] if players > 2 else 0.0,
        values[seat_after(3, back, players)] if players > 3 else 0.0,
    )
