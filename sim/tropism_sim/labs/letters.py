"""The letter reader: backpropagation teaches a network to read letters on a 5 by 5 grid."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from tropism.errors import BadInput
from tropism.files import decode, read_bytes
from tropism.learning.network import Array, Network
from tropism_sim.labs import Lab

_FONT = """
  A     B     C     D     E     H     O     T     X
..#.. ####. .#### ###.. ##### #...# .###. ##### #...#
.#.#. #...# #.... #..#. #.... #...# #...# ..#.. .#.#.
#...# ####. #.... #...# ###.. ##### #...# ..#.. ..#..
##### #...# #.... #..#. #.... #...# #...# ..#.. .#.#.
#...# ####. .#### ###.. ##### #...# .###. ..#.. #...#
"""
GLYPHS = {
    letter: np.array([float(mark == "#") for mark in "".join(rows)])
    for letter, *rows in zip(*(line.split() for line in _FONT.strip().splitlines()), strict=True)
}
INK, BLANK = "#xX*@1", ".-_0"


class Reader:
    def __init__(self, letters: str, rng: np.random.Generator) -> None:
        self.letters, self._rng = letters, rng
        self.network = Network.random((25, 10, len(letters)), rng)
        self.clean = np.array([GLYPHS[letter] for letter in letters])

    def teach(self) -> float:
        """One round: each letter once clean, and once with a cell flipped. Returns the error."""
        count = len(self.letters)
        examples = self.clean.repeat(2, axis=0)
        flips = np.arange(1, 2 * count, 2), self._rng.integers(25, size=count)
        examples[flips] = 1 - examples[flips]
        return self.network.learn(examples, np.eye(count).repeat(2, axis=0), rate=0.5)

    def right(self, drawings: Array) -> float:
        """The share read rightly, of as many drawings of each letter in turn."""
        wanted = np.arange(len(self.letters)).repeat(len(drawings) // len(self.letters))
        return float((self.network(drawings).argmax(axis=1) == wanted).mean())

    def scores(self) -> dict[str, float]:
        flipped = abs(self.clean[:, None] - np.eye(25)).reshape(-1, 25)
        return {"clean": self.right(self.clean), "flipped": self.right(flipped)}


def run(seed: int, letters: str = "AB", rounds: int = 200, drawing: Array | None = None) -> Lab:
    reader, error = Reader(letters, np.random.default_rng(seed)), None
    for number in range(rounds + 1):
        error = reader.teach() if number else None
        yield partial(_draw, reader, number, error, drawing)
    found = {"letters": letters, "rounds": rounds, "error": error, **reader.scores()}
    if drawing is None:
        return found
    outputs = reader.network(drawing)
    return found | {
        "read": letters[outputs.argmax()],
        "outputs": dict(zip(letters, outputs.tolist(), strict=True)),
    }


def _draw(reader: Reader, number: int, error: float | None, drawing: Array | None) -> str:
    shown = [*reader.clean, *([] if drawing is None else [drawing])]
    outputs, scores = reader.network(shown), reader.scores()
    lines = [f"Round {number}." + (f" Mean squared error {error:.4f}." if error else ""), ""]
    for row in range(5):
        cells = ("".join(".#"[int(ink)] for ink in each[5 * row : 5 * row + 5]) for each in shown)
        lines.append("   " + "  ".join(cells))
    lines += [
        "",
        *(
            f"{letter}  " + "  ".join(f"{x:5.2f}" for x in outputs[:, i])
            for i, letter in enumerate(reader.letters)
        ),
    ]
    lines += [
        "",
        "It reads {clean:.0%} of clean letters, and {flipped:.1%} with a cell flipped.".format(
            **scores
        ),
    ]
    if drawing is not None:
        lines.append(f"It reads your drawing, the last, as {reader.letters[outputs[-1].argmax()]}.")
    return "\n".join(lines)


def choose(letters: str) -> str:
    chosen = "".join(dict.fromkeys(re.sub(r"[\s,]", "", letters.upper())))
    if letters.strip().upper() == "ALL":
        return "".join(GLYPHS)
    if len(chosen) < 2 or not set(chosen) <= set(GLYPHS):
        raise BadInput(f"{letters!r:.40}: choose two or more of {''.join(GLYPHS)}, or all.")
    return chosen


def read_drawing(path: Path) -> Array:
    how = "Draw five rows of five, with # for ink and . for paper."
    rows: list[str] = []
    for number, line in enumerate(decode(read_bytes(path), path).splitlines(), 1):
        cells = re.sub(r"[\s,;]", "", line)
        marks = sum(cell in INK + BLANK for cell in cells)
        if not cells or (2 * marks < len(cells) and len(rows) in (0, 5)):
            continue  # a title or a caption
        if len(cells) != 5 or set(cells) - set(INK + BLANK):
            raise BadInput(f"{path}, line {number}: {line!r:.40} is not a row of five cells. {how}")
        rows.append(cells)
    if len(rows) != 5:
        raise BadInput(f"{path}: it has {len(rows)} rows of cells. {how}")
    return np.array([float(cell in INK) for cell in "".join(rows)])
