"""What `sim` and `score` share: the options that describe a simulated run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from tropism.cli import options
from tropism.status import AT_LAMP, OUTSIDE
from tropism_sim.boards import VIAS
from tropism_sim.boards.direct import MISWIRINGS, miswiring_for
from tropism_sim.scoring import Trial
from tropism_sim.worlds import load_world

_OPTIONS = (
    options.robot,
    options.settings,
    options.seconds("what the world allows"),
    click.option(
        "--seed", type=click.IntRange(0), default=1, help="Picks the world and the quirks."
    ),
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
    click.option(
        "--miswire",
        type=click.Choice((*MISWIRINGS, "random"), case_sensitive=False),
        multiple=True,
        help="Wire the robot wrongly, without telling its brain. random takes a mix from the seed.",
    ),
    options.as_json,
)


def trial_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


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

    def __post_init__(self) -> None:
        robot_name = options.own_robot(self.robot_name) or "reference"
        self.robot, self.brain = options.load(robot_name, self.brain_name, self.settings)

    def trial(self, world: str, seed: int) -> Trial:
        endings = {AT_LAMP: "lamp", OUTSIDE: "exit"} if self.self_stop else {}
        ending = endings.get(self.brain.finish, "none")
        build = partial(load_world, world, seed, cell=self.cell, ending=ending)
        faults = miswiring_for(seed) if "random" in self.miswire else frozenset(self.miswire)
        trial = Trial(self.robot, self.brain, build, seed, self.via, self.seconds)
        return trial._replace(stop_at_goal=not self.self_stop, miswired=faults)
