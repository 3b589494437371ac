"""A Kalman filter: a few estimated quantities, and how their errors go together."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt


@dataclass(slots=True)
class Belief:
    value: list[float]
    doubt: list[float]  # the covariance, row by row
    row: list[float]  # room to work in


def new_belief(size: int) -> Belief:
    return Belief([0.0] * size, [0.0] * (size * size), [0.0] * size)


def assume(belief: Belief, i: int, value: float, spread: float) -> None:
    """Start afresh on one quantity."""
    belief.value[i], size = value, len(belief.value)
    for k in range(size):
        belief.doubt[i * size + k] = belief.doubt[k * size + i] = 0.0
    belief.doubt[i * size + i] = spread * spread


def blur(belief: Belief, i: int, variance: float) -> None:
    belief.doubt[i * len(belief.value) + i] += variance


def spread_of(belief: Belief, i: int) -> float:
    return sqrt(belief.doubt[i * len(belief.value) + i])


def inherit(belief: Belief, i: int, j: int, share: float) -> None:
    """Quantity i takes on this share of any error in quantity j."""
    doubt, size = belief.doubt, len(belief.value)
    own, other = i * size, j * size
    variance = doubt[own + i] + share * (2.0 * doubt[own + j] + share * doubt[other + j])
    for k in range(size):
        doubt[own + k] = doubt[k * size + i] = doubt[own + k] + share * doubt[other + k]
    doubt[own + i] = variance


def observe(belief: Belief, i: int, error: float, spread: float) -> None:
    """A measurement found quantity i to be `error` larger. Correct all that goes with it."""
    doubt, row, size = belief.doubt, belief.row, len(belief.value)
    for k in range(size):
        row[k] = doubt[i * size + k]
    total = row[i] + spread * spread
    for j in range(size):
        gain = row[j] / total
        belief.value[j] += gain * error
        for k in range(size):
            doubt[j * size + k] -= gain * row[k]
