"""Saving what a brain has learned: at the end, so that the loop never waits for a disk."""

import sys
from pathlib import Path

from tropism.brains.brain import Brain
from tropism.errors import BadInput
from tropism.files import Source, check_writable, write_text
from tropism.onlooker import Moment, Onlooker


class Keeper(Onlooker):
    def __init__(self, path: Source, brain: Brain) -> None:
        if brain.keep is None:
            raise BadInput(f"{brain.name} learns nothing to save. Use the rules or explore brain.")
        self._path, self._keep, self._memory = Path(path), brain.keep, None
        if brain.brief and self._path.suffix.lower() == ".toml":
            raise BadInput(f"{path}: a map is a maze drawing. End its name with .txt.")
        check_writable(self._path)

    def see(self, moment: Moment) -> None:
        self._memory = moment.state.memory

    def end(self, reason: str, message: str) -> None:
        if text := self._memory and self._keep(self._memory):
            write_text(self._path, text)
        else:
            print(f"It had learned nothing yet, so {self._path} was not written.", file=sys.stderr)
