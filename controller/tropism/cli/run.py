import json
from typing import Any

import click

import tropism
from tropism.boards import BOARDS
from tropism.cli import options
from tropism.cli.pupil import Pupil
from tropism.errors import BadInput
from tropism.loop import DEFAULT_SECONDS
from tropism.status import RUNNING


@click.command()
@options.brain
@options.robot
@click.option(
    "--via",
    type=click.Choice(BOARDS, case_sensitive=False),
    help="Which of the robot file's wirings to use. [default: the first of these that it has]",
)
@options.port
@options.settings
@options.save
@options.seconds(f"{DEFAULT_SECONDS:g}")
@options.as_json
def run(
    brain_name: str,
    robot_name: str | None,
    via: str | None,
    port: str | None,
    settings: dict[str, Any],
    save: str | None,
    seconds: float | None,
    as_json: bool,
) -> None:
    """Drive the real robot.

    BRAIN is lamp, maze, rules, neuron or a brain file.
    """
    robot_name = options.own_robot(robot_name)
    if robot_name is None:
        raise BadInput(
            f"There is no {options.ROBOT_FILE} here, so the wiring is not known.\n"
            f"Make one to edit: tropism show reference > {options.ROBOT_FILE}\n"
            f"Or, with no robot: tropism sim {brain_name}"
        )
    robot, brain = options.load(robot_name, brain_name, settings)
    seconds = seconds or DEFAULT_SECONDS
    pupil = Pupil(brain, save, quiet=as_json)
    board = tropism.open_board(robot, via, port)
    click.echo(
        f"Running {brain.name} on {robot.origin} for up to {seconds:g} s. Ctrl-C stops it.",
        err=True,
    )
    with pupil:
        result = tropism.run(robot, brain, board, seconds, watch=pupil)
    click.echo(
        json.dumps(result._asdict() | pupil.report())
        if as_json
        else f"{result.message} ({result.seconds:.1f} s)"
    )
    missed = result.reason in ("time", "no lamp") and brain.finish != RUNNING
    click.get_current_context().exit(int(missed))
