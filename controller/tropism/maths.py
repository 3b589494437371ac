"""Small sums that the whole control step shares."""

from math import pi, sqrt, tau


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def wrap(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return (angle + pi) % tau - pi


def length(x: float, y: float) -> float:
    """Unlike math.hypot, this gives the same bits when compiled."""
    return sqrt(x * x + y * y)
