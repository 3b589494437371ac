"""What `sim` and `score` share: the options that describe a simulated run."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from tropism.cli import options
from tropism.robot import load_robot
from tropism.status import AT_LAMP, OUTSIDE
from tropism_sim.boards import VIAS
from tropism_sim.scoring import Trial
from tropism_sim.worlds import load_world

trial_options = options.together(
    options.robot,
    options.settings,
    options.seconds("what the world allows"),
    options.seed,
    click.option(
        "--via",
        type=click.Choice(VIAS, case_sensitive=False),
        default="direct",
        help="Go through the real gpiozero driver on mock pins, or real firmware in an emulator.",
    ),
    click.option("--cell", type=float, metavar="METRES", help="The size of a maze's cells."),
    click.option(
        "--self-stop",
        is_flag=True,
        help="Leave the brain to stop by itself, as on a real robot. "
        "A maze gets the lamp or the exit that its finish setting looks for.",
    ),
    options.miswire,
    options.actual,
    options.as_json,
)


@dataclass
class Plan:
    brain_name: str
    robot_name: str | None
    settings: dict[str, Any]
    seconds: float | None
    seed: int
    via: str
    cell: float | None
    self_stop: bool
    miswire: tuple[str, ...]
    actual_name: str | None

    def __post_init__(self) -> None:
        robot_name = options.own_robot(self.robot_name) or "reference"
        self.robot, self.brain = options.load(robot_name, self.brain_name, self.settings)
        self.actual = load_robot(self.actual_name) if self.actual_name else None

    def trial(self, world: str, seed: int) -> Trial:
        endings = {AT_LAMP: "lamp", OUTSIDE: "exit"} if self.self_stop else {}
        ending = endings.get(self.brain.finish, "none")
        build = partial(load_world, world, seed, cell=self.cell, ending=ending)
        faults = options.miswiring(self.miswire, seed)
        trial = Trial(self.robot, self.brain, build, seed, self.via, self.seconds)
        return trial._replace(stop_at_goal=not self.self_stop, miswired=faults, actual=self.actual)
