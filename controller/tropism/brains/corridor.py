"""Where the walls are, kept up between pings and round corners from the motor commands.

A wall echoes only while a sonar is nearly square to it, and the wheels are never what they
claim. So one Kalman filter tracks the three walls, and learns the wheels' errors from them.
Everything is worked out for a wall on the right. A left hand is its mirror image.
"""

from __future__ import annotations

from math import cos, sin

from tropism.brains.belief import Belief, assume, blur, inherit, new_belief, observe
from tropism.maths import clamp
from tropism.senses import Feeler, Senses

# The quantities in the belief. Distances are from the robot's centre.
BESIDE = 0  # the wall under the hand
AHEAD = 1
OPPOSITE = 2
SKEW = 3  # the heading against the wall, positive away from it
SCALE = 4  # true speed over reckoned speed
DRIFT = 5  # unasked-for turning, in radians a metre
UNSEEN = 99.0

WALL_ROUGHNESS = 0.0003  # variances for each metre driven
AHEAD_ROUGHNESS = 0.0009
SKEW_ROUGHNESS = 0.008
SCALE_ROUGHNESS = 0.0005
DRIFT_ROUGHNESS = 0.002
TURN_ROUGHNESS = 0.0025  # and for each radian turned
CORNER_SPREAD = 0.03  # corners are square to about this
ECHO_SPREAD = 0.006
DISTRUST = 0.5  # a surprising echo may be from an edge, so it counts for less
SQUARE = 0.53  # the skew within which the front and far sonars hear their own walls
AHEAD_GATE = 0.045  # a larger surprise is another wall
OPPOSITE_GATE = 0.075
WIDEST = 0.8


def new_corridor() -> Belief:
    belief = new_belief(DRIFT + 1)
    assume(belief, SCALE, 1.0, 0.08)
    assume(belief, DRIFT, 0.0, 0.4)
    turn_corner(belief, UNSEEN, 0.0, 0.0)
    return belief


def turn_corner(belief: Belief, beside: float, spread: float, angle: float) -> None:
    """Take a new wall, which lies at `angle` to the last one."""
    assume(belief, BESIDE, beside, spread)
    assume(belief, AHEAD, UNSEEN, 0.0)
    assume(belief, OPPOSITE, UNSEEN, 0.0)
    belief.value[SKEW] -= angle
    blur(belief, SKEW, CORNER_SPREAD * CORNER_SPREAD)


def carry(belief: Belief, travel: float, turn: float) -> float:
    """Allow for a reckoned move. Returns the distance made along the wall."""
    value = belief.value
    value[SKEW] += turn * value[SCALE] + travel * value[DRIFT]
    along = travel * value[SCALE] * cos(value[SKEW])
    across = travel * value[SCALE] * sin(value[SKEW])
    value[BESIDE] += across
    value[OPPOSITE] -= across
    value[AHEAD] -= along
    inherit(belief, SKEW, SCALE, turn)
    inherit(belief, SKEW, DRIFT, travel)
    inherit(belief, BESIDE, SKEW, along)
    inherit(belief, OPPOSITE, SKEW, -along)
    inherit(belief, AHEAD, SCALE, -along)
    blur(belief, BESIDE, WALL_ROUGHNESS * abs(travel))
    blur(belief, OPPOSITE, WALL_ROUGHNESS * abs(travel))
    blur(belief, AHEAD, AHEAD_ROUGHNESS * abs(travel))
    blur(belief, SKEW, SKEW_ROUGHNESS * abs(travel) + TURN_ROUGHNESS * abs(turn))
    blur(belief, SCALE, SCALE_ROUGHNESS * abs(travel))
    blur(belief, DRIFT, DRIFT_ROUGHNESS * abs(travel))
    return along


def heard(belief: Belief, senses: Senses, sonar: Feeler, wall: int) -> float:
    """How far off a wall is now, going by a sonar's newest ping."""
    skew = belief.value[SKEW]
    closing = cos(skew) if wall == AHEAD else sin(skew) if wall == OPPOSITE else -sin(skew)
    return sonar.echo + sonar.offset * cos(skew) - closing * senses.speed * sonar.age


def correct(belief: Belief, wall: int, surprise: float) -> None:
    observe(belief, wall, surprise, ECHO_SPREAD + DISTRUST * abs(surprise))
    belief.value[SCALE] = clamp(belief.value[SCALE], 0.5, 1.5)
    belief.value[DRIFT] = clamp(belief.value[DRIFT], -1.5, 1.5)


def listen_ahead(belief: Belief, senses: Senses, front: Feeler) -> None:
    if front.fresh and abs(belief.value[SKEW]) <= SQUARE:
        distance = heard(belief, senses, front, AHEAD)
        surprise = distance - belief.value[AHEAD]
        if abs(surprise) < AHEAD_GATE:
            correct(belief, AHEAD, surprise)
        elif front.sure or (surprise > 0.0 and front.value == front.echo):
            assume(belief, AHEAD, min(distance, UNSEEN), 0.01)


def listen_opposite(belief: Belief, senses: Senses, far: Feeler) -> None:
    if far.fresh and abs(belief.value[SKEW]) <= SQUARE:
        distance = heard(belief, senses, far, OPPOSITE)
        if abs(distance - belief.value[OPPOSITE]) < OPPOSITE_GATE:
            correct(belief, OPPOSITE, distance - belief.value[OPPOSITE])
        elif distance < WIDEST:
            assume(belief, OPPOSITE, distance, 0.01)
