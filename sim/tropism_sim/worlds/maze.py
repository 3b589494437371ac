"""A maze as a grid of cells, its routes, and the world that it makes."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from itertools import groupby, product
from math import pi
from typing import TYPE_CHECKING

from tropism.errors import BadInput, suggest
from tropism_sim.worlds.world import Box, Lamp, Pose, World, wall

if TYPE_CHECKING:
    from collections.abc import Iterator

Cell = tuple[int, int]  # x to the east and y to the north, from the bottom left
Edge = tuple[int, int]  # between two cells, in half cells: (2x + 1, 2y + 1) is a cell's middle

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))  # north, east, south, west
ENDINGS = ("none", "lamp", "exit")
SLOWEST_PACE = 0.06
LONGEST_SECONDS = 20 * 60.0


def edge(cell: Cell, way: int) -> Edge:
    return 2 * cell[0] + 1 + STEPS[way][0], 2 * cell[1] + 1 + STEPS[way][1]


def beyond(cell: Cell, way: int) -> Cell:
    return cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]


def centre(width: int, height: int) -> frozenset[Cell]:
    return frozenset(product({(width - 1) // 2, width // 2}, {(height - 1) // 2, height // 2}))


@dataclass(frozen=True)
class Maze:
    width: int
    height: int
    walls: frozenset[Edge]
    start: Cell
    goals: frozenset[Cell]

    def inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def is_open(self, cell: Cell, way: int) -> bool:
        return edge(cell, way) not in self.walls and self.inside(beyond(cell, way))

    def shortest(self) -> tuple[int, Cell] | None:
        """The fewest moves to a goal cell and which that is, or None where there is no route."""
        moves, queue = {self.start: 0}, deque([self.start])
        while queue:
            cell = queue.popleft()
            if cell in self.goals:
                return moves[cell], cell
            for way in range(4):
                if self.is_open(cell, way) and beyond(cell, way) not in moves:
                    moves[beyond(cell, way)] = moves[cell] + 1
                    queue.append(beyond(cell, way))
        return None

    def right_hand(self) -> tuple[int, Cell] | None:
        """The same for a hand on the right wall, or None where that never arrives."""
        cell, way = self.start, 0
        for moves in range(4 * self.width * self.height + 1):
            if cell in self.goals:
                return moves, cell
            ways = [w % 4 for w in (way + 1, way, way + 3, way + 2) if self.is_open(cell, w % 4)]
            if not ways:
                break
            cell, way = beyond(cell, ways[0]), ways[0]
        return None


def maze_world(maze: Maze, name: str, cell: float, ending: str = "none") -> World:
    """Build a maze. Its ending is a lamp in the goal cell, an exit from that cell, or neither."""
    if ending not in ENDINGS:
        raise BadInput(f"A maze has no ending called {ending}. {suggest(ending, ENDINGS)}")
    if not 0.1 <= cell <= 1.5:
        raise BadInput(f"A maze's cells must be 0.1 to 1.5 metres across, not {cell:g}.")

    def middle(of: Cell) -> tuple[float, float]:
        return (of[0] + 0.5) * cell, (of[1] + 0.5) * cell

    width, height = maze.width * cell, maze.height * cell
    by_hand = maze.right_hand()
    route = by_hand or maze.shortest()
    last = route[1] if route else min(maze.goals)
    if ending == "exit":
        maze = _with_exit(maze, last, name)
    return World(
        name=name,
        start=Pose(*middle(maze.start), pi / 2),
        boxes=tuple(_walls(maze, cell)),
        lamps=(Lamp(*middle(last)),) if ending == "lamp" else (),
        goals=tuple(Box(*middle(goal), cell, cell) for goal in sorted(maze.goals)),
        seconds=30 + by_hand[0] * cell / SLOWEST_PACE if by_hand else LONGEST_SECONDS,
        route=route[0] * cell if route else None,
        maze_floor=Box(width / 2, height / 2, width, height),
        solvable=route is not None,
        by_hand=by_hand is not None,
    )


def _with_exit(maze: Maze, cell: Cell, name: str) -> Maze:
    def outer(cell: Cell) -> list[Edge]:
        return [edge(cell, way) for way in range(4) if not maze.inside(beyond(cell, way))]

    cells = product(range(maze.width), range(maze.height))
    if any(side not in maze.walls for each in cells for side in outer(each)):
        return maze  # it was drawn with one
    if sides := outer(cell):
        return replace(maze, walls=maze.walls - {sides[0]})
    raise BadInput(
        f"{name}: the goal is not by the outer wall, so it can have no exit. Put a G by it."
    )


def _walls(maze: Maze, cell: float) -> Iterator[Box]:
    """Each straight run of wall as one piece, so that its joints do not echo."""
    for y in range(maze.height + 1):
        for low, high in _runs([(2 * x + 1, 2 * y) in maze.walls for x in range(maze.width)]):
            yield wall((low * cell, y * cell), (high * cell, y * cell))
    for x in range(maze.width + 1):
        for low, high in _runs([(2 * x, 2 * y + 1) in maze.walls for y in range(maze.height)]):
            yield wall((x * cell, low * cell), (x * cell, high * cell))


def _runs(line: list[bool]) -> Iterator[tuple[int, int]]:
    low = 0
    for walled, run in groupby(line):
        high = low + len(list(run))
        if walled:
            yield low, high
        low = high
