"""Explore: remember the walls, and go to the next cell on the shortest way that may be open."""

from __future__ import annotations

from dataclasses import dataclass
from math import atan, floor, pi
from typing import Annotated, NamedTuple

from tropism.brains.belief import spread_of
from tropism.brains.mapping.chart import (
    BELIEVED,
    CERTAIN,
    GOAL,
    STRIDES,
    UNVISITED,
    VISITED,
    Chart,
    cell_at,
    is_gap,
    is_wall,
    spot_of,
    vote,
)
from tropism.brains.mapping.flood import DRY, FLOODING, Flood, pour, spread
from tropism.brains.mapping.place import (
    DRIFT,
    HEADING,
    SCALE,
    Place,
    X,
    Y,
    angle_of,
    carry,
    listen,
    shake,
)
from tropism.brains.urge import Urge, toward
from tropism.maths import clamp, wrap
from tropism.mazes.maze import STEPS
from tropism.senses import RANGE, Senses
from tropism.status import AT_GOAL, LOST, NO_LAMP, NO_ROUTE, RUNNING
from tropism.tables import between

AIM_AHEAD, STEEPEST = 0.35, 0.3
FASTEST_TURN = 6.0
TURN_EARLY, TURN_LEAD = 0.015, 0.13  # metres, and seconds, before the middle of a cell
NOSE_IN, BRAKING = 0.03, 0.25
GLANCE_TIME = 0.9
UNPACED, UNPLACED = 0.035, 0.06


class Explore(NamedTuple):
    weight: Annotated[float, between(0, 1000)] = 1.0


@dataclass(slots=True)
class ExploreMemory:
    place: Place
    chart: Chart
    flood: Flood
    next: int  # the cell that it is making for
    for_lamp: bool  # it seeks every cell that it has not been in
    known_only: bool  # it was given a map, and takes no chances while that holds
    way: int = 0  # the way into the next cell
    here: int = -1
    planned: int = -1  # the edition of the chart that the flood is for
    glance_until: float = 0.0
    glances: int = 0
    trouble: float = 0.0
    status: int = RUNNING
    moves: int = 0


def explore(senses: Senses, memory: ExploreMemory, speed: float) -> Urge:
    place, chart, known = memory.place, memory.chart, memory.place.belief.value
    carry(place, senses)
    x, y = floor(known[X] / place.cell), floor(known[Y] / place.cell)
    if not (0 <= x < chart.width and 0 <= y < chart.height):
        memory.status = LOST
        return Urge(0.0, 0.0, 1.0)
    here = spot_of((x, y))
    if here != memory.here:
        memory.here, memory.trouble = here, memory.trouble * 0.9
        memory.moves += 1
        if memory.for_lamp:
            chart.tallies[here] = VISITED
    for i in range(len(senses.sensors)):
        sonar = senses.sensors[i]
        if sonar.kind == RANGE and sonar.fresh:
            way, evidence = listen(place, senses, sonar, place.ears[i])
            if evidence != 0 and vote(chart, here + STRIDES[way], evidence):
                memory.trouble += 1.0
    if place.misfits > 0.6:
        shake(place)
        memory.trouble += 2.0
    if memory.trouble > 8.0:
        memory.status = LOST
    _choose(senses, memory)
    return _steer(senses, memory, speed)


def _choose(senses: Senses, memory: ExploreMemory) -> None:
    chart, flood, stride = memory.chart, memory.flood, STRIDES[memory.way]
    on_course = memory.here == memory.next - 2 * stride and not is_wall(chart, memory.next - stride)
    if memory.here != memory.next and not on_course:
        memory.next, memory.planned = memory.here, -1
    ahead, _ = _offsets(memory)
    if chart.tallies[memory.next] == GOAL and not memory.for_lamp:
        blocked = senses.front < 0.07 or senses.near_left or senses.near_right
        if ahead < memory.place.cell / 2.0 - (0.02 if blocked else 0.1):
            memory.status = AT_GOAL
        return
    if memory.planned != chart.edition:
        pour(flood, memory.next, memory.way)
        memory.planned = chart.edition
    if flood.way == FLOODING:
        spread(flood, chart, memory.known_only)
    if memory.here != memory.next:
        return
    if flood.way == DRY:
        _think_again(memory)
    elif flood.way != FLOODING and senses.time >= memory.glance_until:
        belief = memory.place.belief
        middle = ahead < TURN_EARLY + TURN_LEAD * senses.speed
        doubt = spread_of(belief, X if memory.way % 2 else Y)
        unsure = spread_of(belief, SCALE) > UNPACED and doubt > UNPLACED and memory.glances < 2
        if unsure and middle:
            memory.glance_until, memory.glances = senses.time + GLANCE_TIME, memory.glances + 1
        elif middle or (flood.way == memory.way and not unsure):
            memory.way, memory.planned = flood.way, -1
            memory.next += 2 * STRIDES[memory.way]


def _think_again(memory: ExploreMemory) -> None:
    """With no way on, first try the unknown, then doubt the weaker walls, and then all of them."""
    chart = memory.chart
    if memory.known_only:
        memory.known_only, chart.sought = False, UNVISITED if memory.for_lamp else GOAL
    elif chart.doubt > CERTAIN:
        memory.status = NO_LAMP if memory.for_lamp else NO_ROUTE
    else:
        chart.doubt += CERTAIN if chart.doubt else BELIEVED
    chart.edition += 1


def _offsets(memory: ExploreMemory) -> tuple[float, float]:
    """How far ahead the middle of the next cell is, and how far to the left."""
    x, y = cell_at(memory.next)
    known, cell = memory.place.belief.value, memory.place.cell
    dx, dy = (x + 0.5) * cell - known[X], (y + 0.5) * cell - known[Y]
    c, s = STEPS[memory.way]
    return dx * c + dy * s, dy * c - dx * s


def _steer(senses: Senses, memory: ExploreMemory, speed: float) -> Urge:
    known = memory.place.belief.value
    ahead, aside = _offsets(memory)
    aim = clamp(atan(aside / AIM_AHEAD), -STEEPEST, STEEPEST)
    if senses.time < memory.glance_until:
        aim, speed = pi / 2.0, 0.0
    if memory.here != memory.next and not is_gap(memory.chart, memory.next - STRIDES[memory.way]):
        ahead -= memory.place.cell  # it waits to hear that the way is open
    urge = toward(wrap(angle_of(memory.way) + aim - known[HEADING]), speed)
    forward = min(urge.forward, max(ahead + NOSE_IN, 0.0) / BRAKING)
    turn = clamp(urge.turn, -FASTEST_TURN, FASTEST_TURN) - known[DRIFT] * senses.speed
    return Urge(forward, turn / known[SCALE], 1.0)
