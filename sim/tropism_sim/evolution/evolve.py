"""Evolving a brain from start to finish, with a checkpoint after each generation."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pydantic import ValidationError

from tropism.errors import BadInput
from tropism.files import Source, write_text
from tropism_sim.evolution import breeding
from tropism_sim.evolution.breeding import Search
from tropism_sim.evolution.course import Course
from tropism_sim.evolution.genomes import genome_of
from tropism_sim.racing.heat import Field
from tropism_sim.racing.workers import on_cluster, on_cores
from tropism_sim.worlds import is_generator, list_worlds, load_world

if TYPE_CHECKING:
    from collections.abc import Callable

    from tropism.brains.brain import Brain
    from tropism.robot import Robot
    from tropism_sim.worlds.world import World


class Evolved(NamedTuple):
    brain: Brain
    changed: bool  # False if nothing beat the brain that it started from
    best: list[float]  # the costs in each generation
    mean: list[float]


def evolve(
    robot: Robot,
    start: Brain,
    world: Source,
    *,
    seed: int = 1,
    generations: int | None = None,
    population: int = breeding.POPULATION,
    cell: float | None = None,
    cluster: str | None = None,
    checkpoint: Source | None = None,
    say: Callable[[str], object] = print,
    progress: Callable[[float], object] = lambda share: None,
) -> Evolved:
    """Breed a better brain. `say` hears of anything slow, and `progress` the share that is done."""
    genome = genome_of(start, robot)
    usable = usable_worlds(str(world), cell)
    worlds = [name if is_generator(name) else loaded for name, loaded in usable.items()]
    course = Course(robot, genome, worlds, cell)
    asked = (
        robot.model_dump(),
        start.settings,
        start.brief,
        worlds,
        cell,
        seed,
        generations,
        population,
    )
    plan = hashlib.sha256(ascii(asked).encode()).hexdigest()
    search = breeding.begin(plan, genome, seed, generations, population)
    if checkpoint and Path(checkpoint).exists():
        search = _resume(Path(checkpoint), search)
        say(f"Going on after generation {len(search.best)}, from {checkpoint}.")
    trial = Field(robot, start, [genome.settings(np.zeros(genome.size))])
    board = course.board(0)
    trial.compile(board, (generations or 100) * population * breeding.WORLDS * 30, say)
    course.compiled = trial.compiled
    most = breeding.WORLDS * population if start.file else 1  # your own Python may not travel
    with on_cluster(course, cluster) if cluster else on_cores(course, most) as judge:
        for search in breeding.go_on(search, genome, judge, robot.body.loop_hz):  # noqa: B020
            if checkpoint:
                write_text(Path(checkpoint), search.model_dump_json())
            progress(search.progress)
        genes = breeding.winner(search, judge)
    brain = replace(start, settings=genome.settings(genes), file=start.file and genome.file(genes))
    return Evolved(brain, bool(genes.any()), search.best, search.mean)


def usable_worlds(source: str, cell: float | None) -> dict[str, World]:
    worlds = {name: load_world(name, cell=cell) for name in list_worlds(source)}
    usable = {name: w for name, w in worlds.items() if w.solvable and (w.goals or w.lamps)}
    if not usable:
        raise BadInput(f"{source} has no goal that can be reached. Add one, or open a wall.")
    return usable


def _resume(path: Path, fresh: Search) -> Search:
    try:
        search = Search.model_validate_json(path.read_bytes())
        if search.plan == fresh.plan and _shape(search) == _shape(fresh):
            return search
    except (OSError, ValidationError):
        raise BadInput(f"{path} cannot be read as a search. Remove it, to start afresh.") from None
    raise BadInput(
        f"{path} is left from another search. Repeat that command to finish it, "
        "or remove the file, or choose another --out."
    )


def _shape(search: Search) -> list[int]:
    return list(map(len, search.population))
