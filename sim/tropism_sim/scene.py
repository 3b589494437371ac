"""A world's shapes, filed in a uniform grid so that a query costs the same in any size of world."""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate, pairwise
from math import ceil, floor, inf, sqrt
from typing import TYPE_CHECKING, NamedTuple

from tropism.maths import clamp, length

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

CELL = 0.25


class Shape(NamedTuple):
    """A flat face, solid on its left, that runs from (x, y) for `span` along (ux, uy).

    With a radius, it is instead a post at (x, y).
    """

    x: float
    y: float
    ux: float
    uy: float
    span: float
    radius: float
    tall: float


class Scene(NamedTuple):
    """The shapes in cell number n are shapes[starts[n]:starts[n + 1]]."""

    left: float
    bottom: float
    columns: int
    rows: int
    starts: Sequence[int]
    shapes: Sequence[Shape]


def build_scene(
    polygons: Sequence[tuple[Sequence[tuple[float, float]], bool]],
    posts: Sequence[tuple[float, float, float, bool]],
) -> Scene:
    shapes = [Shape(x, y, 1.0, 0.0, 0.0, radius, float(tall)) for x, y, radius, tall in posts]
    for corners, tall in polygons:
        for (x, y), (to_x, to_y) in pairwise([*corners, corners[0]]):
            span = length(to_x - x, to_y - y)
            shapes.append(Shape(x, y, (to_x - x) / span, (to_y - y) / span, span, 0.0, float(tall)))
    cells: defaultdict[tuple[int, int], list[Shape]] = defaultdict(list)
    for shape in shapes:
        for cell in set(_cells_under(shape)):
            cells[cell].append(shape)
    xs, ys = [x for x, _ in cells] or [0], [y for _, y in cells] or [0]
    columns, rows = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
    filed = [cells.get((column, row), ()) for row in rows for column in columns]
    starts = [0, *accumulate(map(len, filed))]
    flat = [shape for cell in filed for shape in cell]
    return Scene(columns[0] * CELL, rows[0] * CELL, len(columns), len(rows), starts, flat)


def _cells_under(shape: Shape) -> Iterator[tuple[int, int]]:
    pieces = max(ceil(shape.span / CELL), 1)
    reach_x = abs(shape.ux) * shape.span / pieces / 2 + shape.radius + 1e-6
    reach_y = abs(shape.uy) * shape.span / pieces / 2 + shape.radius + 1e-6
    for piece in range(pieces):
        along = shape.span * (piece + 0.5) / pieces
        x, y = shape.x + shape.ux * along, shape.y + shape.uy * along
        for column in range(floor((x - reach_x) / CELL), floor((x + reach_x) / CELL) + 1):
            for row in range(floor((y - reach_y) / CELL), floor((y + reach_y) / CELL) + 1):
                yield column, row


def rows_between(scene: Scene, low: float, high: float) -> range:
    first, last = floor((low - scene.bottom) / CELL), floor((high - scene.bottom) / CELL)
    return range(max(first, 0), min(last + 1, scene.rows))


def row_between(scene: Scene, row: int, low: float, high: float) -> slice:
    """The shapes in one row of cells, between two values of x. A shape may come more than once."""
    first = max(floor((low - scene.left) / CELL), 0)
    last = min(floor((high - scene.left) / CELL) + 1, scene.columns)
    if first >= last:
        return slice(0, 0)
    cell = row * scene.columns
    return slice(scene.starts[cell + first], scene.starts[cell + last])


def nearest(scene: Scene, x: float, y: float, within: float) -> tuple[float, float, float]:
    """The distance and direction to the nearest surface, or `within` if none is nearer."""
    best, toward_x, toward_y = within, 0.0, 0.0
    for row in rows_between(scene, y - within, y + within):
        for sx, sy, ux, uy, span, radius, _ in scene.shapes[
            row_between(scene, row, x - within, x + within)
        ]:
            along = clamp((x - sx) * ux + (y - sy) * uy, 0.0, span)
            dx, dy = sx + along * ux - x, sy + along * uy - y
            distance = sqrt(dx * dx + dy * dy)
            if distance > 0.0 and distance - radius < best:
                best, toward_x, toward_y = distance - radius, dx / distance, dy / distance
    return best, toward_x, toward_y


def blocked(
    scene: Scene, x: float, y: float, dx: float, dy: float, reach: float, only_tall: bool
) -> bool:
    """Whether anything lies within `reach` along the ray from (x, y) in direction (dx, dy)."""
    end_y = y + dy * reach
    per_y = 1.0 / dy if dy != 0.0 else inf
    for row in rows_between(scene, min(y, end_y), max(y, end_y)):
        enter, leave = 0.0, reach
        if dy != 0.0:
            below = scene.bottom + row * CELL - y
            enter, leave = (
                clamp(below * per_y, 0.0, reach),
                clamp((below + CELL) * per_y, 0.0, reach),
            )
        low, high = x + min(dx * enter, dx * leave), x + max(dx * enter, dx * leave)
        for sx, sy, ux, uy, span, radius, tall in scene.shapes[row_between(scene, row, low, high)]:
            if only_tall and tall == 0.0:
                continue
            ox, oy = sx - x, sy - y
            if radius > 0.0:
                aside, ahead = ox * dy - oy * dx, ox * dx + oy * dy
                depth = radius * radius - aside * aside
                if depth > 0.0 and ahead > 0.0 and ahead - sqrt(depth) < reach:
                    return True
                continue
            facing = dx * uy - dy * ux
            if (
                facing < 0.0
                and 0.0 <= (ox * uy - oy * ux) / facing < reach
                and 0.0 <= (ox * dy - oy * dx) / facing <= span
            ):
                return True
    return False
