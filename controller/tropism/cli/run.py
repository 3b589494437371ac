import json
from typing import Any

import click

import tropism
from tropism.cli import options
from tropism.cli.pupil import Pupil
from tropism.errors import BadInput
from tropism.loop import DEFAULT_SECONDS
from tropism.status import RUNNING


@click.command()
@options.brain
@options.robot
@options.via
@options.port
@options.settings
@options.save
@click.option("--button", is_flag=True, help="Refuse to run unless it has a button to wait for.")
@options.seconds(f"{DEFAULT_SECONDS:g}")
@options.as_json
def run(
    brain_name: str,
    robot_name: str | None,
    via: str | None,
    port: str | None,
    settings: dict[str, Any],
    save: str | None,
    button: bool,
    seconds: float | None,
    as_json: bool,
) -> None:
    """BRAIN is lamp, maze, rules, neuron or a brain file."""
    robot_name = options.real_robot(robot_name, f"simulate it: tropism sim {brain_name}")
    robot, brain = options.load(robot_name, brain_name, settings)
    buttoned = robot.wired(via).button is not None
    if button and not buttoned:
        raise BadInput(
            f"{robot.origin} has no button. Wire one, and add button = PIN to its wiring."
        )
    seconds = seconds or DEFAULT_SECONDS
    pupil = Pupil(brain, save, quiet=as_json)
    board = tropism.open_board(robot, via, port)
    how = "The button starts and stops it." if buttoned else "Ctrl-C stops it."
    click.echo(
        f"Running {brain.name} on {robot.origin} for up to {seconds:g} s. {how}",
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
