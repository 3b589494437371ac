"""The brain for driving by hand: it does as its two dials say."""

from typing import NamedTuple

from tropism.brains.brain import Brain
from tropism.robot import Robot
from tropism.senses import Senses
from tropism.status import RUNNING

FILE = {"kind": "hand"}
SPEED = 0.3
STEERING = 0.5  # at full lock, each wheel gains or loses this share of the speed


class Hand(NamedTuple):
    speed: float = SPEED
    forward: float = 0.0  # each from -1 to 1
    turn: float = 0.0


def think(senses: Senses, hand: Hand, memory: None) -> tuple[float, float, int]:
    turn = hand.turn * STEERING * hand.speed / (senses.track / 2.0)
    return hand.forward * hand.speed, turn, RUNNING


def hand_brain(robot: Robot) -> Brain:
    """It needs every sensor, since what they say is the point of the recording."""
    needs = frozenset(robot.sensors)
    return Brain("hand", think, needs, Hand(), finish=RUNNING, file=FILE, stop_when_stuck=False)
