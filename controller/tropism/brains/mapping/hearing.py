"""What a sonar's ping says: where the robot is, which way it faces, and whether a wall is there."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import cos, floor, inf, sin

from tropism.brains.arc import Arc, follow_arc
from tropism.brains.belief import observe, spread_of
from tropism.brains.mapping.chart import GOAL, Chart, holds, spot_of
from tropism.brains.mapping.place import (
    HEADING,
    SCALE,
    SPIN,
    Place,
    X,
    angle_of,
    axis_of,
    snap,
    to_line,
    way_of,
)
from tropism.maths import wrap
from tropism.senses import Feeler, Senses

WALL, GAP, SILENCE = 2, -2, -1  # evidence about the side of the cell that a ping points at

HALF_WALL = 0.006
SQUARE = 0.42  # radians within which a sonar is sure to hear a wall
GIDDY = 0.2  # with this much doubt in its heading, it cannot say which side it hears
NEAR = 0.8  # of a cell
STEADY, STEADY_SHARE = 0.009, 0.2  # how closely a wall's echoes keep step with the wheels
NEAR_STEADY = 0.025
FAR_AGREEING = 3  # a far echo may be from a side wall or its end, so it must prove itself
ECHO_SPREAD, FAR_SPREAD, END_SPREAD = 0.005, 0.03, 0.04
BEYOND = 0.08  # an echo from this far past a line came through a gap
OVERRUN, MOST_OVERRUN = 0.045, 0.075  # how far past its end a wall is still heard
NARROWEST, WIDEST = 0.3, 1.6  # a wall's arc, in radians
ARC_GATE = 0.045  # an arc from further off than the wall should be is a post's
ARC_TIMING = 0.025  # seconds
ON_LINE, STRAY = 0.035, 0.045
ROLLING, SPINNING = 0.05, 1.0


@dataclass(slots=True)
class Ear:
    """What one sonar has heard lately."""

    echo: float = inf  # the last that was not lost, and its time
    time: float = 0.0
    agreeing: int = 0  # how many in a row have come nearer as a wall would
    arc: Arc = field(default_factory=Arc)
    swept_from: float = inf  # the heading at which it began to turn on the spot
    walled: bool = False  # whether it hears a near wall, and for how many pings it has said so
    run: int = 0
    last_run: int = 0
    pinged_at: float = 0.0  # in metres travelled
    changed_at: float = 0.0


def listen(place: Place, chart: Chart, senses: Senses, sonar: Feeler, ear: Ear) -> tuple[int, int]:
    """Take in a ping. Returns the way that it went, and its evidence."""
    _sweep(place, senses, sonar, ear)
    belief, cell = place.belief, place.cell
    heading = belief.value[HEADING] - senses.turn_rate * sonar.age
    way = way_of(heading + sonar.angle)
    skew = wrap(heading + sonar.angle - angle_of(way))
    closing = senses.speed * belief.value[SCALE] * cos(heading - angle_of(way))
    if sonar.echo < inf:
        closed = closing * (sonar.time - ear.time)
        leeway = NEAR_STEADY if sonar.echo < cell / 2.0 else STEADY
        agrees = abs(ear.echo - closed - sonar.echo) < leeway + STEADY_SHARE * abs(closed)
        ear.echo, ear.time, ear.agreeing = sonar.echo, sonar.time, (ear.agreeing + 1) * agrees
    if abs(skew) > SQUARE:
        ear.run = ear.last_run = 0
        return way, 0

    axis, sign = axis_of(way)
    distance = sonar.echo + sonar.offset * cos(skew) + HALF_WALL - closing * sonar.age
    near, through = distance < NEAR * cell, distance - to_line(place, way)
    steady = sonar.echo < inf and ear.agreeing >= (1 if near else FAR_AGREEING)
    line = belief.value[axis] + sign * distance
    if steady and not _is_in_goal(place, chart, axis, line):
        fits = snap(place, axis, line, ECHO_SPREAD if near else FAR_SPREAD, near)
        place.misfits += ((not fits) - place.misfits) * 0.1 * near
    if abs(sonar.aside) > abs(sonar.ahead):
        _pass_ends(place, senses, sonar, ear, 1 - axis, near)

    by_a_post = not MOST_OVERRUN < belief.value[1 - axis] % cell < cell - MOST_OVERRUN
    if by_a_post or spread_of(belief, HEADING) > GIDDY:
        return way, 0
    if through > BEYOND + min(spread_of(belief, axis), cell / 6.0):
        return way, GAP if sonar.echo < inf else SILENCE
    return way, WALL if steady and near else 0


def _is_in_goal(place: Place, chart: Chart, axis: int, line: float) -> bool:
    """A lamp may stand there, and its base is on no line."""
    along, across = floor(line / place.cell), floor(place.belief.value[1 - axis] / place.cell)
    cell = (along, across) if axis == X else (across, along)
    off_lines = ON_LINE < line % place.cell < place.cell - ON_LINE
    return off_lines and holds(chart, cell) and chart.tallies[spot_of(cell)] == GOAL


def _sweep(place: Place, senses: Senses, sonar: Feeler, ear: Ear) -> None:
    """Turning on the spot, the middle of the arc through which a wall is heard is square to it."""
    if abs(senses.speed) > ROLLING or abs(senses.turn_rate) < SPINNING:
        ear.arc.echo = ear.swept_from = inf
        return
    heading, value = senses.heading - senses.turn_rate * sonar.age, place.belief.value
    ear.swept_from = heading if ear.swept_from == inf else ear.swept_from
    middle, width, echo = follow_arc(ear.arc, heading, sonar.echo)
    whole = abs(middle - ear.swept_from) > width / 2.0 + 0.01
    facing = value[HEADING] + sonar.angle - (senses.heading - middle) * (value[SCALE] + value[SPIN])
    misfit = echo + sonar.offset + HALF_WALL - to_line(place, way_of(facing))
    if whole and NARROWEST < width < WIDEST and abs(misfit) < ARC_GATE:
        surprise = wrap(angle_of(way_of(facing)) - facing)
        noise = ARC_TIMING * abs(senses.turn_rate) + 0.2 * abs(surprise)
        observe(place.belief, HEADING, surprise, noise)


def _pass_ends(
    place: Place, senses: Senses, sonar: Feeler, ear: Ear, axis: int, walled: bool
) -> None:
    """Where a wall beside it begins or ends, it is crossing a line."""
    pinged_at, value = senses.travelled - senses.speed * sonar.age, place.belief.value
    if walled != ear.walled:
        ear.walled, ear.last_run, ear.run = walled, ear.run, 0
        ear.changed_at = (pinged_at + ear.pinged_at) / 2.0
    ear.run, ear.pinged_at = ear.run + 1, pinged_at
    if ear.run == 2 and ear.last_run >= 2 and senses.speed > 2.0 * ROLLING:
        past = (senses.travelled - ear.changed_at) * value[SCALE]
        past += -OVERRUN if walled else OVERRUN
        onward = cos(value[HEADING]) if axis == X else sin(value[HEADING])
        snap(place, axis, value[axis] - onward * past, END_SPREAD, False)


def is_stray(place: Place, switch: Feeler) -> bool:
    """Whether a tripped switch is out of reach of every line."""
    facing, reach = place.belief.value[HEADING] + switch.angle, switch.offset + switch.reach
    for way in range(4):
        if reach * cos(facing - angle_of(way)) + STRAY > to_line(place, way):
            return False
    return True
