import json
import re
import shutil
import sys
import time
from math import isfinite
from pathlib import Path
from typing import Any

import click

from tropism.cli import options
from tropism.cli.progress import Progress
from tropism.errors import BadInput
from tropism_sim.labs import Lab, Picture, findings

seed = click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
wander = click.option("--wander", is_flag=True, help="The light moves about.")
wrap = click.option("--wrap", is_flag=True, help="Off one edge is on at the other.")


@click.group()
def lab() -> None:
    """They are animated in a terminal, and plain when piped."""


def present(experiment: Lab, as_json: bool, pause: float) -> None:
    pictures: list[Picture] = []

    def show(picture: Picture) -> None:
        pictures[:] = [picture]
        if sys.stdout.isatty() and not as_json:
            lines = fit(picture().split("\n"), shutil.get_terminal_size().lines - 1)
            click.echo("\x1b[H" + "\x1b[K\n".join(lines) + "\x1b[J", nl=False)
            time.sleep(pause)

    if not as_json:
        click.clear()
    found = findings(experiment, show)
    if not as_json:
        click.clear()
    click.echo(json.dumps(found) if as_json else pictures[0]())


def fit(lines: list[str], height: int) -> list[str]:
    """In a short terminal, fold together the screen's rows, which lie between two rules."""
    rules = [i for i, line in enumerate(lines) if line.startswith("-" * 80)]
    if len(lines) <= height or len(rules) != 2:
        return lines[-height:]
    rows = [*lines[1 : rules[1]], ""]
    folded = [
        "".join(map(max, upper.ljust(80), lower.ljust(80))).rstrip()
        for upper, lower in zip(rows[::2], rows[1::2], strict=False)
    ]
    return [lines[0], *folded, *lines[rules[1] :]][-height:]


@lab.command()
@click.option("--original", is_flag=True, help="The learner of 1995, faults and all.")
@wander
@wrap
@click.option("--runs", type=click.IntRange(1, 1_000_000), help="Make many runs, and sum them up.")
@seed
@options.as_json
def rules(runs: int | None, seed: int, as_json: bool, **how: bool) -> None:
    """A robot learns which move goes with which reading."""
    from tropism_sim.labs import rules

    if runs is None:
        present(rules.run(seed, **how), as_json, 0.05)
        return
    results = []
    with Progress(runs, "runs") as progress:
        for each in range(seed, seed + runs):
            results.append(findings(rules.run(each, **how)) | {"rules": None})
            progress.reach(len(results))
    summary = rules.summarise(results, how["wander"])
    lines = (f"{key.replace('_', ' ')}: {_plain(key, value)}" for key, value in summary.items())
    click.echo(json.dumps(summary) if as_json else "\n".join(lines))


def _plain(key: str, value: Any) -> str:
    if key == "runs" or value is None:
        return str(value)
    return f"{value:.1f}" if "turns" in key else f"{value:.1%}"


@lab.command()
@seed
@options.as_json
def walls(seed: int, as_json: bool) -> None:
    """A robot among walls of stars gains its drives one at a time."""
    from tropism_sim.labs import walls

    present(walls.run(seed), as_json, 0.04)


@lab.command()
@click.option(
    "--weights",
    metavar="NUMBERS",
    help="Sixteen: a row for each motor, of a weight for each scanner, both in the order up, down, "
    'left, right. [default: "1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1"]',
)
@wander
@wrap
@seed
@options.as_json
def neuron(weights: str | None, seed: int, as_json: bool, **how: bool) -> None:
    """Four scanners drive four motors through a matrix of weights."""
    from tropism_sim.labs import neuron

    matrix = neuron.SEEKING if weights is None else _matrix(weights)
    present(neuron.run(seed, matrix, **how), as_json, 0.05)


def _matrix(text: str) -> list[list[float]]:
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 16 or not all(map(isfinite, numbers)):
        raise BadInput(
            '--weights takes sixteen numbers, such as "0 1 0 0; 1 0 0 0; 0 0 0 1; 0 0 1 0".'
        )
    return [numbers[row : row + 4] for row in range(0, 16, 4)]


@lab.command()
@click.option("--letters", "chosen", default="AB", show_default=True, help="Of ABCDEHOTX, or all.")
@click.option("--rounds", type=click.IntRange(0, 100_000), default=200, show_default=True)
@click.option(
    "--read", type=Path, metavar="FILE", help="A drawing: five rows of five # and . marks."
)
@seed
@options.as_json
def letters(chosen: str, rounds: int, read: Path | None, seed: int, as_json: bool) -> None:
    """A network learns to read letters, by backpropagation."""
    from tropism_sim.labs import letters

    drawing = letters.read_drawing(read) if read else None
    present(letters.run(seed, letters.choose(chosen), rounds, drawing), as_json, 5 / (rounds + 1))


@lab.command()
@click.option(
    "--activation",
    type=click.Choice(("tanh", "sigmoid"), case_sensitive=False),
    default="tanh",
    show_default=True,
)
@click.option("--generations", type=click.IntRange(1, 100_000), default=100, show_default=True)
@click.option("--population", type=click.IntRange(4, 1_000_000), default=5000, show_default=True)
@seed
@options.as_json
def xor(activation: str, generations: int, population: int, seed: int, as_json: bool) -> None:
    """A genetic algorithm breeds a network for exclusive or."""
    from tropism_sim.labs import xor

    present(xor.run(seed, activation, generations, population), as_json, 5 / generations)
