"""A Kalman filter: a few estimated quantities, and how their errors go together."""

from __future__ import annotations

from dataclasses import dataclass

SIZE = 6


@dataclass(slots=True)
class Belief:
    value: list[float]
    doubt: list[float]  # the covariance, row by row
    row: list[float]  # room to work in


def new_belief() -> Belief:
    return Belief([0.0] * SIZE, [0.0] * (SIZE * SIZE), [0.0] * SIZE)


def assume(belief: Belief, i: int, value: float, spread: float) -> None:
    """Start afresh on one quantity."""
    belief.value[i] = value
    for k in range(SIZE):
        belief.doubt[i * SIZE + k] = belief.doubt[k * SIZE + i] = 0.0
    belief.doubt[i * SIZE + i] = spread * spread


def blur(belief: Belief, i: int, variance: float) -> None:
    belief.doubt[i * SIZE + i] += variance


def inherit(belief: Belief, i: int, j: int, share: float) -> None:
    """Quantity i takes on this share of any error in quantity j."""
    doubt = belief.doubt
    for k in range(SIZE):
        doubt[i * SIZE + k] += share * doubt[j * SIZE + k]
    for k in range(SIZE):
        doubt[k * SIZE + i] += share * doubt[k * SIZE + j]


def observe(belief: Belief, i: int, error: float, spread: float) -> None:
    """A measurement found quantity i to be `error` larger. Correct all that goes with it."""
    doubt, row = belief.doubt, belief.row
    for k in range(SIZE):
        row[k] = doubt[i * SIZE + k]
    total = row[i] + spread * spread
    for j in range(SIZE):
        gain = row[j] / total
        belief.value[j] += gain * error
        for k in range(SIZE):
            doubt[j * SIZE + k] -= gain * row[k]
