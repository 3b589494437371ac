import click

from tropism.brains.files import BRAINS
from tropism.files import PRESETS
from tropism.robot import ROBOTS


@click.command()
@click.argument("name", type=click.Choice((*ROBOTS, *BRAINS), case_sensitive=False))
def show(name: str) -> None:
    """Print a built-in robot or brain, to copy and edit.

    For example: tropism show maze > my_maze.toml
    """
    click.echo((PRESETS / f"{name}.toml").read_text(encoding="utf-8"), nl=False)
