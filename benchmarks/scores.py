"""The scores in docs/results.md.

Usage: scores.py [DATA], where DATA holds mazes/*.maz and barn/*.csv.
"""

import csv
import sys
from collections.abc import Callable
from functools import partial
from math import pi
from pathlib import Path

import tropism
from tropism.mazes.files import read_maze
from tropism_sim import Wear, World, load_world
from tropism_sim.scoring import Outcome, Trial, attempt_all, score
from tropism_sim.worlds.world import Lamp, Pose, Post

FIRST_SEED = 5_000_000  # far from any that the brains were tuned on
RUNS = 200
BARN_SCALE = 0.45
WORSE = {
    "twice the lag": Wear(lag=2),
    "beam at 70%": Wear(beam=0.7),
    "battery at 80%": Wear(battery=0.8),
    "edges heard at 30% of the range": Wear(edges=0.3),
}
ROBOT = tropism.load_robot("reference")

Worlds = list[Callable[[], World]]


def barn(path: Path) -> World:
    """A BARN course, shrunk to suit the reference robot, with a lamp hung over its goal."""
    with path.open() as file:
        rows = [[float(row[key]) for key in ("x", "y", "radius")] for row in csv.DictReader(file)]
    return World(
        name=path.name,
        start=Pose(-2.25 * BARN_SCALE, 3 * BARN_SCALE, pi / 2),
        posts=tuple(
            Post(x * BARN_SCALE, y * BARN_SCALE, r * BARN_SCALE, False) for x, y, r in rows
        ),
        lamps=(Lamp(-2.25 * BARN_SCALE, 13 * BARN_SCALE, base=0),),
        seconds=100,
    )


def generated(kind: str, ending: str = "none") -> Worlds:
    return [partial(load_world, kind, FIRST_SEED + i, ending=ending) for i in range(RUNS)]


def outcomes(brain: tropism.Brain, worlds: Worlds, **options: object) -> list[Outcome]:
    trials = [Trial(ROBOT, brain, world, seed) for seed, world in enumerate(worlds, FIRST_SEED)]
    return list(attempt_all([trial._replace(**options) for trial in trials]))


def figures(brain: tropism.Brain, worlds: Worlds, **options: object) -> list[str]:
    _, reached, untouched, pace = score(outcomes(brain, worlds, **options))
    return [f"{reached:.1%}", f"{untouched:.1%}", f"{pace:.2f}"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")


def main(data: Path | None) -> None:
    lamp, maze = (tropism.load_brain(name, ROBOT) for name in ("lamp", "maze"))
    suites = {kind: (lamp, generated(kind)) for kind in ("room", "boxes", "shadows")}
    suites["maze"] = maze, generated("maze")
    files = {}
    if data:
        courses = [partial(barn, path) for path in sorted(data.glob("barn/*.csv"))]
        by_hand = [
            path for path in sorted(data.glob("mazes/*.maz")) if read_maze(path).right_hand()
        ]
        files = {
            "BARN": (lamp, courses),
            "BARN, the half not tuned on": (lamp, courses[1::2]),
            "contest mazes that a right hand solves": (
                maze,
                [partial(load_world, p) for p in by_hand],
            ),
        }

    head("Reaching the goal", "worlds", "runs", "reached", "untouched", "pace, m/s")
    for name, (brain, worlds) in (suites | files).items():
        row(name, len(worlds), *figures(brain, worlds))
    for name in ("boxes", "maze"):
        row(f"{name}, via gpio", RUNS, *figures(*suites[name], via="gpio"))

    head("Stopping by itself", "worlds", "stopped rightly", "and untouched")
    leaver = tropism.load_brain("maze", ROBOT, finish="exit")
    endings = {name: suite for name, suite in suites.items() if name != "maze"}
    endings["maze with a lamp"] = maze, generated("maze", "lamp")
    endings["maze with an exit"] = leaver, generated("maze", "exit")
    for name, suite in endings.items():
        row(name, *figures(*suite, stop_at_goal=False)[:2])
    for name, brain in (("lamp", maze), ("exit", leaver)):
        runs = outcomes(brain, generated("maze"), stop_at_goal=False, seconds=120)
        early = sum(run.reason != "time" for run in runs)
        print(f'With neither, finish = "{name}" stopped in {early} of {RUNS} two-minute runs.')

    head("A worse robot: reached, untouched, pace", "robot", *suites)
    for name, wear in WORSE.items():
        row(name, *(", ".join(figures(*suite, wear=wear)) for suite in suites.values()))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
