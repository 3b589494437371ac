import json
from pathlib import Path
from typing import Any

import click

from tropism.cli import options
from tropism.cli.progress import Progress
from tropism.cli.pupil import Pupil
from tropism.cli.trials import Plan, trial_options
from tropism.errors import BadInput
from tropism.files import write_text
from tropism.loop import Result, Tick
from tropism_sim.picture import Trace, draw
from tropism_sim.scoring import NO_ROUTE, Outcome, attempt
from tropism_sim.worlds import is_generator
from tropism_sim.worlds.world import World


@click.command()
@options.brain
@click.argument("world", required=False)
@trial_options
@options.save
@click.option("--out", default="run.svg", show_default=True, metavar="FILE", help="The picture.")
def sim(world: str | None, out: str, save: str | None, as_json: bool, **given: Any) -> None:
    """BRAIN is lamp, maze, rules, neuron or a brain file. WORLD is room, boxes, shadows, maze,
    a world file or a maze file.
    """
    options.picture(Path(out))
    if world and Path(world).is_dir() and not is_generator(world):
        raise BadInput(f"{world} is a folder. Name one file in it, or run them all: tropism score")
    plan = Plan(**given)
    trial = plan.trial(world or plan.brain.home, plan.seed)
    board = trial.board()
    trace = Trace(board)
    pupil = Pupil(plan.brain, save, quiet=as_json)
    with pupil, Progress(plan.seconds or board.world.seconds, "s") as progress:

        def watch(tick: Tick) -> None:
            trace(tick)
            pupil(tick)
            progress.reach(tick.frame.time)

        outcome = attempt(trial, board, watch)
    title = f"{Path(plan.brain.name).name} in {Path(outcome.world).name}, seed {plan.seed}"
    verdict, *advice = _verdict(outcome, board.world)
    write_text(Path(out), draw(trace, title, verdict))
    if as_json:
        details = {"robot": plan.robot.origin, "picture": out}
        click.echo(json.dumps(outcome._asdict() | details | pupil.report()))
    else:
        click.echo(
            "\n".join([f"{title}. Robot: {plan.robot.origin}, via {plan.via}.", verdict, *advice])
        )
        click.echo(f"Picture: {out}")
    click.get_current_context().exit(0 if outcome.reached else 1)


def _verdict(outcome: Outcome, world: World) -> list[str]:
    if outcome.reason == NO_ROUTE:
        return [
            "This maze has no route from its start to its goal.",
            "Open a wall, or move S or G.",
        ]
    contacts = {0: "no contacts", 1: "1 contact"}.get(
        outcome.contacts, f"{outcome.contacts} contacts"
    )
    did = "Reached the goal in" if outcome.reached else "Missed the goal after"
    pace = f", at a pace of {outcome.pace:.2f} m/s" if outcome.pace else ""
    why = [] if outcome.reason == "reached" else [Result(outcome.reason, outcome.seconds).message]
    if not (world.lamps or world.goals):
        why = [f"{world.name} has no goal. Add [[lamps]] or [[goals]]."]
    elif outcome.reason == "time" and not world.by_hand:
        why = ["A right hand on the wall never gets to this goal. Join its walls to the others."]
    return [f"{did} {outcome.seconds:.1f} s, with {contacts}{pace}.", *why]
