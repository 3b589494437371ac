"""From what the explorer is told to its memory, and from that to a maze which can be saved."""

from __future__ import annotations

from itertools import product
from math import pi
from typing import TYPE_CHECKING, NamedTuple

from tropism.brains.mapping.chart import (
    BELIEVED,
    CERTAIN,
    GOAL,
    ROW,
    UNVISITED,
    Chart,
    cell_at,
    is_border,
    is_gap,
    is_wall,
    spot,
    spot_of,
)
from tropism.brains.mapping.flood import Flood
from tropism.brains.mapping.hearing import Ear
from tropism.brains.mapping.memory import ExploreMemory
from tropism.brains.mapping.place import new_place
from tropism.mazes.maze import MAX_CELLS, Cell, Maze, beyond, edge

if TYPE_CHECKING:
    from collections.abc import Iterable


class Brief(NamedTuple):
    cell: float
    size: tuple[int, int] | None
    start: Cell
    goals: frozenset[Cell]
    for_lamp: bool
    map: Maze | None


def new_memory(brief: Brief, sensors: int) -> ExploreMemory:
    chart = Chart([0] * (ROW * ROW), *brief.size or (MAX_CELLS, MAX_CELLS))
    chart.sought = GOAL if brief.goals else UNVISITED
    for goal in brief.goals:
        chart.tallies[spot_of(goal)] = GOAL
    if maze := brief.map:
        for cell in product(range(maze.width), range(maze.height)):
            # A saved map closes what was never seen, so its walls are only just believed.
            ways = [maze.is_open(cell, way) for way in range(4)]
            for way, is_open in enumerate(ways if any(ways) else ()):
                chart.tallies[spot(edge(cell, way))] = -CERTAIN if is_open else BELIEVED
    place, ears = new_place(brief.cell, *brief.start), [Ear() for _ in range(sensors)]
    start = spot_of(brief.start)
    known_only = bool(brief.map or (brief.for_lamp and brief.goals))
    x, y = min(brief.goals, default=(0, 0))
    square = brief.goals == set(product((x, x + 1), (y, y + 1)))
    room = spot((2 * x + 2, 2 * y + 2)) if square else -1
    given = start, start, brief.for_lamp, known_only, start, room
    return ExploreMemory(place, ears, chart, Flood(), *given)


def as_maze(brief: Brief, memory: ExploreMemory) -> Maze:
    """Only the gaps that it has heard are open, so that every route in it is a known one."""
    chart = memory.chart
    sides = product(product(range(chart.width), range(chart.height)), range(4))
    gaps = {
        side
        for side in sides
        if is_gap(chart, at := spot(edge(*side))) and not is_border(chart, at)
    }
    goals = {cell_at(memory.lamp)} if memory.lamp >= 0 else brief.goals
    xs, ys = zip(brief.start, *goals, *(beyond(*gap) for gap in gaps), strict=True)
    left, bottom = (0, 0) if brief.size or brief.goals else (min(xs), min(ys))
    width, height = brief.size or (max(xs) + 1 - left, max(ys) + 1 - bottom)
    walls = {
        edge((x, y), way)
        for x, y, way in product(range(width), range(height), range(4))
        if ((x + left, y + bottom), way) not in gaps
    }
    start, *ends = ((x - left, y - bottom) for x, y in (brief.start, *goals))
    return Maze(width, height, frozenset(walls), start, frozenset(ends))


def _from_start(brief: Brief, x: float, y: float) -> tuple[float, float]:
    """A place in the maze, as metres ahead of the start and to its left."""
    east, north = (brief.start[0] + 0.5) * brief.cell, (brief.start[1] + 0.5) * brief.cell
    return round(y - north, 3), round(east - x, 3)


def believed_place(brief: Brief, memory: ExploreMemory) -> tuple[float, float, float]:
    x, y, heading = memory.place.belief.value[:3]
    return *_from_start(brief, x, y), heading - pi / 2


def believed_walls(
    brief: Brief, chart: Chart, rows: Iterable[int] = range(ROW)
) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """The ends of each wall in these rows of half cells, from the start."""

    def end(x: int, y: int) -> tuple[float, float]:
        return _from_start(brief, x * brief.cell / 2, y * brief.cell / 2)

    return [
        (end(x - x % 2, y - y % 2), end(x + x % 2, y + y % 2))
        for y in rows
        for x in range(1 - y % 2, 2 * chart.width + 1, 2)
        if is_wall(chart, spot((x, y)))
    ]
