"""Explore: remember the walls, and go to the next cell on the shortest way that may be open."""

from __future__ import annotations

from dataclasses import dataclass
from math import atan, floor, inf, pi, tau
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
    is_border,
    is_gap,
    is_wall,
    spot_of,
    vote,
)
from tropism.brains.mapping.flood import DRY, FLOODING, Flood, pour, spread
from tropism.brains.mapping.hearing import SILENCE, Ear, is_stray, listen
from tropism.brains.mapping.place import (
    DRIFT,
    HEADING,
    SCALE,
    Place,
    X,
    Y,
    angle_of,
    axis_of,
    carry,
    shake,
    to_line,
    way_of,
)
from tropism.brains.urge import Urge, toward
from tropism.maths import clamp, wrap
from tropism.mazes.maze import STEPS
from tropism.senses import RANGE, SWITCH, Senses
from tropism.status import AT_GOAL, LOST, NO_LAMP, NO_ROUTE, RUNNING
from tropism.tables import between

AIM_AHEAD, STEEPEST = (
    0.35,
    0.3,
)  # it steers for the middle of the lane, but keeps the walls in earshot
FASTEST_TURN = 6.0
TURN_EARLY, TURN_LEAD = 0.015, 0.13  # metres, and seconds, before the middle of a cell
NOSE_IN, BRAKING = 0.03, 0.25
WELL_INSIDE, JUST_INSIDE = 0.1, 0.02  # the goal; the second is for when a lamp stands there
AT_HAND = 0.07
THINKING_TIME = 1.5  # long enough to hear its walls again, or to arrive at a lamp in this cell
# It starts with a look round. Then, until it knows its own speed, it goes gently, and glances
# sideways so that a side sonar can measure how far it has come.
LOOK_RATE, FIRST_LOOK = 2.8, pi / 2.0 + tau - 0.3
GREEN, GENTLY = 0.05, 0.25
UNPACED, UNPLACED, GLANCES, GLANCE_TIME = 0.02, 0.04, 2, 0.9
# Misfits make it look round: echoes off the grid, a wall gone silent, a switch tripped by nothing.
GONE_SILENT, TRIPPED, MOST_MISFITS = 0.35, 0.15, 0.6
# Trouble makes it give up. It fades with each cell. A look round or a vanished wall is 1,
# and a wall in a known gap or a gap in the outer wall is more.
BLOCKED, BREACH, FADE, MOST_TROUBLE = 2.0, 3.0, 0.9, 9.0
MOST_DOUBT = 0.6  # of a cell


class Explore(NamedTuple):
    weight: Annotated[float, between(0, 1000)] = 1.0


@dataclass(slots=True)
class ExploreMemory:
    place: Place
    ears: list[Ear]  # for each sensor
    chart: Chart
    flood: Flood
    here: int  # cells, as places in the chart
    next: int
    for_lamp: bool  # it goes on until the arrival drive ends the run
    known_only: bool  # it was given a map, and takes no chances while that holds
    way: int = 0  # the way into the next cell
    planned: int = -1  # the edition of the chart that the flood is for
    look_until: float = FIRST_LOOK  # a heading
    glance_until: float = 0.0
    glances: int = 0
    lamp: int = -1  # the cell in which it found one
    think_at: float = 0.0
    trouble: float = 0.0
    status: int = RUNNING


def explore(senses: Senses, memory: ExploreMemory, speed: float) -> Urge:
    carry(memory.place, senses)
    if not _keep_track(senses, memory):
        memory.status = LOST
    elif memory.place.belief.value[HEADING] < memory.look_until:
        return Urge(0.0, LOOK_RATE, 1.0)
    if memory.look_until > -inf:
        memory.look_until, memory.place.misfits = -inf, 0.0
    _choose(senses, memory)
    return _steer(senses, memory, speed)


def lose_bearings(memory: ExploreMemory) -> None:
    """Look round, to find the grid again."""
    shake(memory.place)
    memory.look_until = memory.place.belief.value[HEADING] + tau
    memory.trouble += 1.0


def note_lamp(memory: ExploreMemory, ahead: float) -> None:
    """The lamp is this far ahead, which may be in the next cell."""
    way = way_of(memory.place.belief.value[HEADING])
    memory.lamp, side = memory.here, memory.here + STRIDES[way]
    if ahead > to_line(memory.place, way) and not is_border(memory.chart, side):
        memory.lamp = side + STRIDES[way]
        vote(memory.chart, side, -2 * CERTAIN)


def _keep_track(senses: Senses, memory: ExploreMemory) -> bool:
    """Returns whether it still knows where it is."""
    place, chart, belief = memory.place, memory.chart, memory.place.belief
    x, y = floor(belief.value[X] / place.cell), floor(belief.value[Y] / place.cell)
    if not (0 <= x < chart.width and 0 <= y < chart.height):
        return False
    if spot_of((x, y)) != memory.here:
        memory.here, memory.trouble = spot_of((x, y)), memory.trouble * FADE
    if memory.for_lamp:
        chart.tallies[memory.here] = VISITED
    for i in range(len(senses.sensors)):
        sensor = senses.sensors[i]
        if sensor.fresh and sensor.kind == RANGE:
            way, evidence = listen(place, chart, senses, sensor, memory.ears[i])
            _note(memory, memory.here + STRIDES[way], evidence)
        elif sensor.fresh and sensor.kind == SWITCH and sensor.value > 0.0:
            place.misfits += TRIPPED * (is_stray(place, sensor) and not _is_arriving(memory))
    if place.misfits > MOST_MISFITS and memory.look_until == -inf:
        lose_bearings(memory)
    doubt = max(spread_of(belief, X), spread_of(belief, Y))
    return memory.trouble < MOST_TROUBLE and doubt < MOST_DOUBT * place.cell


def _note(memory: ExploreMemory, side: int, evidence: int) -> None:
    chart, was_gap = memory.chart, is_gap(memory.chart, side)
    if vote(chart, side, evidence):
        memory.trouble += BLOCKED if was_gap else 1.0
        memory.place.misfits += GONE_SILENT * (evidence == SILENCE)
    if is_border(chart, side) and is_gap(chart, side) and not was_gap:
        memory.trouble += BREACH


def _is_arriving(memory: ExploreMemory) -> bool:
    return memory.chart.tallies[memory.next] == GOAL and not memory.for_lamp


def _choose(senses: Senses, memory: ExploreMemory) -> None:
    chart, flood, stride = memory.chart, memory.flood, STRIDES[memory.way]
    on_course = memory.here == memory.next - 2 * stride and not is_wall(chart, memory.next - stride)
    if memory.here != memory.next and not on_course:
        memory.next, memory.planned = memory.here, -1
    if _is_arriving(memory):
        blocked = senses.front < AT_HAND or senses.near_left or senses.near_right
        inside = memory.place.cell / 2.0 - _offsets(memory)[0]
        if inside > (JUST_INSIDE if blocked else WELL_INSIDE) and memory.status == RUNNING:
            memory.status = AT_GOAL if memory.trouble < MOST_TROUBLE / 2.0 else LOST
        return
    if memory.planned != chart.edition:
        pour(flood, memory.next, memory.way)
        memory.planned = chart.edition
    if flood.way == FLOODING:
        spread(flood, chart, memory.known_only)
    if memory.here == memory.next and flood.way == DRY and senses.time >= memory.think_at:
        memory.think_at = senses.time + THINKING_TIME
        _think_again(memory)
    elif memory.here == memory.next and flood.way not in (FLOODING, DRY):
        _move_on(senses, memory)


def _move_on(senses: Senses, memory: ExploreMemory) -> None:
    belief, way = memory.place.belief, memory.flood.way
    middle = _offsets(memory)[0] < TURN_EARLY + TURN_LEAD * senses.speed
    unsure = spread_of(belief, axis_of(memory.way)[0]) > UNPLACED
    unsure = unsure and spread_of(belief, SCALE) > UNPACED and memory.glances < GLANCES
    if senses.time < memory.glance_until:
        return
    if unsure and middle:
        memory.glance_until, memory.glances = senses.time + GLANCE_TIME, memory.glances + 1
    elif middle or (way == memory.way and not unsure):
        memory.way, memory.next, memory.planned = way, memory.next + 2 * STRIDES[way], -1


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
    if spread_of(memory.place.belief, SCALE) > GREEN or (
        _is_arriving(memory) and ahead < memory.place.cell * 0.8
    ):
        speed = min(speed, GENTLY)
    if senses.time < memory.glance_until:
        aim, speed = pi / 2.0, 0.0
    if memory.here != memory.next and not is_gap(memory.chart, memory.next - STRIDES[memory.way]):
        ahead -= memory.place.cell  # it waits to hear that the way is open
    urge = toward(wrap(angle_of(memory.way) + aim - known[HEADING]), speed)
    forward = min(urge.forward, max(ahead + NOSE_IN, 0.0) / BRAKING)
    turn = clamp(urge.turn, -FASTEST_TURN, FASTEST_TURN) - known[DRIFT] * senses.speed
    return Urge(forward, turn / known[SCALE], 1.0)
