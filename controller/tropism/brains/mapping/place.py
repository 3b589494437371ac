"""Where the robot is in a maze, from its motor commands and the echoes of the walls.

Every wall lies on a line of the grid, so an echo says how far the robot is from a line, with no
need of a map. One Kalman filter turns that into a place, a heading and the errors of the wheels.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, floor, inf, pi, sin

from tropism.brains.belief import Belief, assume, blur, inherit, new_belief, observe, spread_of
from tropism.maths import clamp, wrap
from tropism.mazes.maze import STEPS
from tropism.senses import Feeler, Senses

# The quantities in the belief. Places are in metres from the maze's bottom left.
X, Y, HEADING = 0, 1, 2
SCALE = 3  # true speed over reckoned speed
DRIFT = 4  # unasked-for turning, in radians a metre
SPIN = 5  # what turning adds to SCALE, since tyres scrub
SKID = 6  # radians for each metre a second gained, since one wheel lags more than the other
LAG = 7  # seconds by which both lag more than the robot file says

HALF_WALL = 0.006
PLACED = 0.03  # how near the middle of its cell it is put down
SLIDE = 0.0002  # variances for each metre driven
VEER = 0.002
TURN_SLIDE = 0.00003  # and for each radian turned
TURN_VEER = 0.001
SCALE_WANDER = 0.00003
DRIFT_WANDER = 0.0005
SQUARE = 0.33  # radians within which a sonar is sure to hear a wall
STEADY = 0.016  # two echoes from one wall agree to within this
ECHO_SPREAD, FAR_SPREAD = 0.005, 0.03  # a far echo may be from the end of a wall beside the beam
DISTRUST = 0.5
GATE, GATE_SPREADS = 0.03, 3.0
BEYOND = 0.08  # an echo from this far past a line came through a gap
POST_ECHO = 0.075  # a wall is still heard this far past its end
WALL, GAP, SILENCE = 2, -2, -1  # what a ping says of the side of the cell that it points at


@dataclass(slots=True)
class Ear:
    """One sonar's last echo."""

    echo: float = inf
    time: float = 0.0


@dataclass(slots=True)
class Place:
    belief: Belief
    ears: list[Ear]  # for each sensor
    cell: float
    speed: float = 0.0  # as last reckoned
    turn_rate: float = 0.0
    misfits: float = 0.0  # the share of recent near echoes that were from no line of the grid


def new_place(cell: float, x: int, y: int, sensors: int) -> Place:
    belief = new_belief(LAG + 1)
    guesses = ((x + 0.5) * cell, (y + 0.5) * cell, pi / 2, 1.0, 0.0, 0.0, 0.0, 0.0)
    spreads = (PLACED, PLACED, 0.1, 0.1, 0.4, 0.05, 0.1, 0.03)
    for i, (guess, spread) in enumerate(zip(guesses, spreads, strict=True)):
        assume(belief, i, guess, spread)
    return Place(belief, [Ear() for _ in range(sensors)], cell)


def angle_of(way: int) -> float:
    return (1 - way) * pi / 2.0


def way_of(angle: float) -> int:
    return floor(1.5 - angle / (pi / 2.0)) % 4


def carry(place: Place, senses: Senses) -> None:
    """Allow for the move that the wheels were asked to make."""
    belief, value = place.belief, place.belief.value
    travel, turn = senses.speed * senses.dt, senses.turn_rate * senses.dt
    faster, sharper = senses.speed - place.speed, senses.turn_rate - place.turn_rate
    place.speed, place.turn_rate = senses.speed, senses.turn_rate
    turned = turn * (value[SCALE] + value[SPIN]) - sharper * value[LAG]
    turned += travel * value[DRIFT] + faster * value[SKID]
    along = travel * value[SCALE] - faster * value[LAG]
    c, s = cos(value[HEADING] + turned / 2.0), sin(value[HEADING] + turned / 2.0)
    value[HEADING] += turned
    for axis, share, across in ((X, c, -s), (Y, s, c)):
        value[axis] += along * share
        inherit(belief, axis, HEADING, along * across)
        inherit(belief, axis, SCALE, travel * share)
        inherit(belief, axis, LAG, -faster * share)
        blur(belief, axis, SLIDE * abs(travel) + TURN_SLIDE * abs(turn))
    for cause, share in (
        (SCALE, turn),
        (SPIN, turn),
        (LAG, -sharper),
        (DRIFT, travel),
        (SKID, faster),
    ):
        inherit(belief, HEADING, cause, share)
    blur(belief, HEADING, VEER * abs(travel) + TURN_VEER * abs(turn))
    blur(belief, SCALE, SCALE_WANDER * abs(travel))
    blur(belief, DRIFT, DRIFT_WANDER * abs(travel))


def listen(place: Place, senses: Senses, sonar: Feeler, ear: Ear) -> tuple[int, int]:
    """Take in a ping. Returns the way that it went, and what it says of that side of this cell."""
    belief, value, cell = place.belief, place.belief.value, place.cell
    heading = value[HEADING] - senses.turn_rate * sonar.age
    way = way_of(heading + sonar.angle)
    skew = wrap(heading + sonar.angle - angle_of(way))
    closing = senses.speed * value[SCALE] * cos(heading - angle_of(way))
    steady = abs(ear.echo - closing * (sonar.time - ear.time) - sonar.echo) < STEADY
    if sonar.echo < inf:
        ear.echo, ear.time = sonar.echo, sonar.time
    if abs(skew) > SQUARE:
        return way, 0
    axis, sign = (X, STEPS[way][0]) if way % 2 else (Y, STEPS[way][1])
    at = sign * value[axis]
    distance = sonar.echo + sonar.offset * cos(skew) + HALF_WALL - closing * sonar.age
    excess = distance - (cell - at % cell)
    if steady:
        _fit(place, axis, sign, at + distance, distance)
    if abs(value[1 - axis] % cell - cell / 2.0) > cell / 2.0 - POST_ECHO:
        return way, 0
    if excess > BEYOND + GATE_SPREADS * spread_of(belief, axis):
        return way, GAP if sonar.echo < inf else SILENCE
    return way, WALL if steady and distance < 0.8 * cell else 0


def _fit(place: Place, axis: int, sign: int, wall: float, distance: float) -> None:
    """Take a wall to be on the nearest line, unless it might be on another."""
    belief, cell = place.belief, place.cell
    surprise, spread = floor(wall / cell + 0.5) * cell - wall, spread_of(belief, axis)
    fits = abs(surprise) < GATE + GATE_SPREADS * spread
    near = distance < 0.75 * cell
    if near:
        place.misfits += ((not fits) - place.misfits) * 0.1
    if fits and cell - abs(surprise) > GATE_SPREADS * spread:
        noise = (ECHO_SPREAD if near else FAR_SPREAD) + DISTRUST * abs(surprise)
        observe(belief, axis, sign * surprise, noise)
        belief.value[SCALE] = clamp(belief.value[SCALE], 0.5, 1.5)
        belief.value[DRIFT] = clamp(belief.value[DRIFT], -1.5, 1.5)


def shake(place: Place) -> None:
    """After a knock, be ready to find the grid again."""
    belief = place.belief
    assume(belief, X, belief.value[X], place.cell / 6.0)
    assume(belief, Y, belief.value[Y], place.cell / 6.0)
    assume(belief, HEADING, belief.value[HEADING], 0.25)
    place.misfits = 0.0
