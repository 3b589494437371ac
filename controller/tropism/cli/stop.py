import os

import click

from tropism.boards.stopping import stop_runs
from tropism.cli import options
from tropism.errors import BadInput


@click.command()
@options.robot
def stop(robot_name: str | None) -> None:
    """It ends a run in another terminal. With none going, it drives a Pi's motor pins low."""
    if os.name != "posix":
        raise BadInput(
            "tropism stop cannot reach a run on this system. Press Ctrl-C in its window."
        )
    if stop_runs():
        click.echo("The run was stopped, and the motors are off.")
        return
    robot_name = options.own_robot(robot_name)
    if robot_name is None:
        raise BadInput(
            f"No run is going, and there is no {options.ROBOT_FILE} here to say which pins to turn "
            "off.\nIf a wheel is turning, switch off its battery, or run: tropism stop --robot FILE"
        )
    # These are slow to import, and a run that is going should not have to wait for them.
    from tropism.boards.gpio.board import motor_wires
    from tropism.boards.gpio.motors import Motors
    from tropism.boards.gpio.pins import open_factory
    from tropism.robot import load_robot

    robot = load_robot(robot_name)
    if robot.wired().via != "gpio":
        click.echo("No run of yours was found. With none going, the firmware has the motors off.")
        return
    wires = motor_wires(robot)
    Motors(open_factory(), wires).close()
    click.echo(f"No run was going. The motor pins in {robot_name} are now low.")
