"""The `tropism` command. Each verb is a module that parses, calls and prints."""

import json
from importlib import import_module
from typing import Any, NoReturn

import click

from tropism.errors import BadInput, Fault, suggest

VERBS = ("run", "sim", "score", "lab", "show", "flash", "stop")


class Verbs(click.Group):
    """Imports only the verb that is asked for, and turns errors into messages and exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            ctx.fail(f"There is no command called {cmd_name}. {suggest(cmd_name, VERBS)}")
        command: click.Command = getattr(import_module(f"tropism.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as error:
            _fail(ctx, error, 2)
        except (Fault, KeyboardInterrupt, SystemExit) as error:
            _fail(ctx, error, 1)


def _fail(ctx: click.Context, error: BaseException, code: int) -> NoReturn:
    message = "\n".join([str(error) or "Interrupted.", *getattr(error, "__notes__", ())])
    if ctx.meta.get("json"):
        click.echo(json.dumps({"error": message}))
    click.echo(message, err=True)
    ctx.exit(code)


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tropism")
def main() -> None:
    """Drive a two-motor robot to a lamp, round obstacles and through a maze.

    With no robot, start with: tropism sim lamp
    """
