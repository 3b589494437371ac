"""Boards: whatever reads the sensors and powers the motors."""

from __future__ import annotations

from math import isnan
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tropism.errors import Fault
from tropism.maths import clamp

if TYPE_CHECKING:
    from collections.abc import Mapping

    from tropism.robot import Robot


class Reading(NamedTuple):
    """A raw value, and when it was measured on the board's clock."""

    value: float
    time: float


class Frame(NamedTuple):
    """Each sensor's newest reading. A sensor that has never answered is absent."""

    time: float
    readings: Mapping[str, Reading]


class Board(Protocol):
    def read(self) -> Frame | None:
        """Wait for the next tick. None ends the run."""

    def drive(self, left: float, right: float) -> None:
        """Set the signed PWM duties, from -1 to 1."""

    def close(self) -> None:
        """Stop the motors and let go of the hardware."""


def limit_duties(left: float, right: float) -> tuple[float, float]:
    """Both duties are checked before either is set."""
    if isnan(left) or isnan(right):
        raise Fault(f"Duties must be numbers from -1 to 1, not {left} and {right}.")
    return clamp(left, -1.0, 1.0), clamp(right, -1.0, 1.0)


def open_board(robot: Robot) -> Board:
    """The real board that the robot file describes."""
    from tropism.boards.gpio.board import open_gpio

    return open_gpio(robot)
