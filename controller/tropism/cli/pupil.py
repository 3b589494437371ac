"""Telling and keeping what a learning brain finds out, for `run` and `sim`."""

import os
from typing import Self

import click

from tropism.brains.brain import Brain, Lesson
from tropism.errors import BadInput
from tropism.files import write_toml
from tropism.loop import Tick


class Pupil:
    """Watches a run. It saves only at the end, so that the loop never waits for a disk."""

    def __init__(self, brain: Brain, save: str | None, quiet: bool) -> None:
        if save and brain.lesson is None:
            raise BadInput(f"--save: {brain.name} learns nothing as it runs. Use the rules brain.")
        if save and os.path.lexists(save):
            raise BadInput(f"--save: {save} is already there. Remove it, or choose another name.")
        if save and not os.access(os.path.dirname(save) or ".", os.W_OK):
            raise BadInput(f"--save: {save} cannot be written. Choose a folder that exists.")
        self._save, self._quiet = save, quiet
        self._lesson: Lesson | None = None

    def __call__(self, tick: Tick) -> None:
        if tick.lesson and not self._lesson:
            click.echo("\n  ".join(["Its rules:", *tick.lesson.words]), err=self._quiet)
        elif self._lesson and not tick.lesson:
            click.echo("They are not bringing it nearer, so it is learning again.", err=self._quiet)
        self._lesson = tick.lesson

    def report(self) -> dict[str, list[str]]:
        return {"rules": self._lesson.words} if self._lesson else {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._save and self._lesson:
            write_toml(self._save, self._lesson.file)
        elif self._save:
            click.echo(f"It had learned nothing yet, so {self._save} was not written.", err=True)
