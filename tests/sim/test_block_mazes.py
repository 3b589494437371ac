"""Mazes drawn in blocks, goals that are set and not drawn, and mazes that are too narrow."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import default_rng

from tropism import BadInput
from tropism.mazes.files import drawing, parse_maze
from tropism_sim.evolution import breeding
from tropism_sim.worlds.generators import carve

BLOCKS = """\
###S###
#     #
# ### #
#   # E
#######
"""
LINES = """\
+---+---+---+
|     S     |
+   +---+   +
|       | G  \n\
+---+---+---+
"""
TILES = """\
######
#S.#G#
##...#
######
"""


def parse(text):
    return parse_maze(text, "m.txt")


def each_tile(change, between="", row="{}"):
    def retype(text):
        rows = (between.join(map(change, line)) for line in text.splitlines())
        return "\n".join(map(row.format, rows))

    return retype


def wide_cells(text):
    return "\n".join(
        "".join(
            tile.center(3, "#" if tile == "#" else " ") if x % 2 else tile
            for x, tile in enumerate(line)
        )
        for line in text.splitlines()
    )


def digit(tile):
    return {"#": "1", " ": "0"}.get(tile, tile)


STYLES = [
    str,
    str.lower,
    wide_cells,
    lambda text: text.replace("#", "X").replace(" ", "."),
    each_tile(lambda tile: {"#": "██"}.get(tile, f"{tile} ")),
    each_tile(lambda tile: 2 * tile),
    each_tile(str, " "),
    each_tile(str.strip, ","),
    each_tile(str.strip, "\t"),
    each_tile(digit),
    each_tile(digit, " "),
    each_tile(digit, ", ", "[{}],"),
    each_tile(lambda tile: {"#": "0", " ": "1"}.get(tile, tile), ";"),
]
LAYOUTS = [
    str,
    lambda text: re.sub(r"(?m) +$", "", text),
    lambda text: re.sub(r"(?m)^", "    ", text),
    lambda text: text.replace("\n", "  \r\n\r\n"),
    lambda text: f"# Maze 1\n11 11\n{text}\nS is the start, and # is a wall.\n",
    lambda text: f"########\n# Ours #\n########\n\nBy Sam\n------\n{text}",
]


@pytest.mark.parametrize("number", ["{}.", "{}.0", "{}.000e+00"])
def test_digits_may_be_written_as_numpy_writes_them(number):
    plain = "11111\n00001\n11101"
    assert parse(each_tile(number.format, " ")(plain)) == parse(plain)


def test_marks_in_the_outer_wall_are_the_cells_inside_and_only_the_exit_is_open():
    assert parse(BLOCKS) == parse(LINES)


@given(
    st.integers(0, 1000),
    st.integers(2, 7),
    st.sampled_from(["in cells", "in gaps", "unmarked"]),
    st.sampled_from(STYLES),
    st.sampled_from(LAYOUTS),
)
def test_a_maze_is_the_same_however_its_blocks_are_typed(seed, size, ends, style, layout):
    maze = replace(carve(default_rng(seed), size), start=(0, size - 1), goals={(size - 1, 0)})
    last = 2 * size
    tiles = {
        "in cells": {(1, last - 1): "S", (last - 1, 1): "G"},
        "in gaps": {(0, last - 1): "S", (last, 1): "E"},
        "unmarked": {(1, last): " ", (last, 1): " "},
    }[ends]
    text = "\n".join(
        "".join(
            tiles.get((x, y), "#" if (x, y) in maze.walls or x % 2 == y % 2 == 0 else " ")
            for x in range(last + 1)
        )
        for y in range(last, -1, -1)
    )
    exit_only = maze.walls - ({(last, 1)} & tiles.keys())
    assert parse(layout(style(text))) == replace(maze, walls=exit_only)


@pytest.mark.parametrize(
    "text",
    [
        TILES,
        each_tile(lambda tile: 2 * tile)(TILES),
        "S.#G\n#...\n####",
        "S 0 1 G\n1 0 0 0\n1 1 1 1",
        "S10G\n0111\n0000",
    ],
)
def test_each_character_may_be_a_whole_cell(text):
    maze = parse(text)
    assert (maze.width, maze.height, maze.start, maze.shortest()) == (4, 2, (0, 1), (5, (3, 1)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BLOCKS.replace("# ### #", "# #?# #"), "line 3: '?' has no meaning"),
        (BLOCKS.replace("E", "X"), "line 4: 'X' has no meaning"),
        (BLOCKS.replace("###S###", "###S### <- way in"), "line 1: '<' has no meaning"),
        (BLOCKS.replace("# ### #", "# ## #"), "line 3: the maze is ragged"),
        (BLOCKS.replace("E", "S"), "2 cells marked S"),
        (BLOCKS.replace("S", "G"), "E could be the entrance or the exit"),
        (BLOCKS.replace("E", " ").replace("#######", "# #####"), "2 unmarked gaps"),
        ("   S\n" + BLOCKS.replace("S", " "), "line 1: the outer wall has no corner"),
        (f"{BLOCKS}\n{BLOCKS}", "line 6: the drawing breaks off"),
        ("1,1,1\n0,??,0\n1,1,1,1", "line 2: '??' is not one block"),
        ("1,1,1,NaN\n1,S,G,1\n1,0,0,1\n1,1,1,1", "line 1: 'NAN' is not one block"),
        ("0100\n0101\n0001", "whether 1 or 0 is the wall"),
        ("#" * 131 + "\n#" + " " * 129 + "#\n" + "#" * 131, "65 by 1 cells"),
    ],
)
def test_an_unclear_drawing_gets_the_cause(text, message):
    with pytest.raises(BadInput, match=f"m.txt.*{re.escape(message)}"):
        parse(text)


@given(st.lists(st.text("##  .SG10,[\t", max_size=7), min_size=3, max_size=7))
def test_any_blocks_are_a_maze_or_are_refused_cleanly(rows):
    try:
        maze = parse("\n".join(rows))
    except BadInput as error:
        assert "m.txt" in str(error)
    else:
        assert all(maze.inside(cell) for cell in (maze.start, *maze.goals))


@pytest.mark.parametrize("text", [BLOCKS, TILES])
@pytest.mark.parametrize("brain", ["maze", "explore"])
def test_both_brains_solve_them(cli, brain, text):
    Path("m.txt").write_text(text)
    assert cli("sim", brain, "m.txt").exit_code == 0


def test_a_goal_that_is_set_is_the_goal_of_a_file_with_no_g(cli, monkeypatch):
    Path("m.txt").write_text("+-+-+-+-+-+\n|S  |     |\n+-+-+-+-+-+\n")  # the centre is shut off
    assert "It has no G" in cli("sim", "explore", "m.txt").stdout
    goal = "explore", "m.txt", "--set", "goal=1,0"
    assert cli("sim", *goal, "--self-stop", "--save", "map.txt").exit_code == 0
    assert cli("sim", "explore", "m.txt", "--set", "map=map.txt").exit_code == 0
    assert json.loads(cli("score", *goal, "--json").stdout)["reached"] == 1
    monkeypatch.setattr(breeding, "WORLDS", 1)
    search = "--generations", 1, "--population", 4, "--runs", 1, "--json"
    assert json.loads(cli("evolve", *goal, *search).stdout)["start"]["reached"] == 1
    outside = cli("sim", "explore", "m.txt", "--set", "goal=5,0")
    assert outside.exit_code == 2 and "Give a cell from 0,0 to 4,0" in outside.stderr


@pytest.mark.parametrize("verb", ["sim", "score"])
def test_a_narrow_maze_is_said_to_be_so_and_is_still_run(cli, verb):
    Path("m.txt").write_text(drawing(parse(BLOCKS)))
    narrow, wide = (cli(verb, "maze", "m.txt", "--seconds", 0.1, "--cell", c) for c in (0.25, 0.3))
    assert "too narrow" in narrow.stderr and "Widen them to 0.30 m" in narrow.stderr
    assert narrow.exit_code == wide.exit_code and "narrow" not in wide.stderr
