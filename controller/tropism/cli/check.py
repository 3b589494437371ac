import json
from typing import Any

import click

from tropism.cli.workshop import Workshop, workshop_options
from tropism.setup.check import check_robot
from tropism.setup.findings import FAULT


@click.command()
@workshop_options
def check(**given: Any) -> None:
    """It shows the sensors live. Then have a book and a torch at hand, and a cup to stand it on."""
    workshop = Workshop(**given)
    findings, edits = workshop.work(check_robot)
    workshop.say("\n".join(["", *map(str, findings)]))
    workshop.save(edits)
    failed = any(finding.verdict == FAULT for finding in findings)
    workshop.say("\nMend that, and check again." if failed else "\nNext: tropism calibrate")
    if workshop.as_json:
        click.echo(json.dumps({"findings": [finding._asdict() for finding in findings]}))
    click.get_current_context().exit(int(failed))
