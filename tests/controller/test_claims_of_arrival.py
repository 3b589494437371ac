"""A robot that says it is there, is there."""

from dataclasses import replace

import pytest

import tropism
from tropism_sim import SimBoard, load_world

CLAIMS = ("arrived", "goal", "outside")
JOBS = [("lamp", "boxes"), ("maze", "maze")]


def ending(robot, name, world, seed, seconds=120, **settings):
    board = SimBoard(robot, world, seed, stop_at_goal=False)
    reason = tropism.run(robot, tropism.load_brain(name, robot, **settings), board, seconds).reason
    assert reason not in CLAIMS or board.reached
    return reason, board.in_goal


@pytest.mark.parametrize(("name", "place"), JOBS)
@pytest.mark.parametrize(
    "mishap", ["shadow", "lights-on", "strong-lamp", "weak-lamp", "wrong-resistors"]
)
def test_it_stops_at_the_lamp_whatever_the_light(robot, name, place, mishap):
    for seed in (1, 2):
        world = load_world(place, seed, ending="lamp", mishaps=[mishap])
        assert ending(robot, name, world, seed) == ("arrived", True)


@pytest.mark.parametrize("mishap", ["window", "glass-door"])
def test_it_turns_its_back_on_a_window_and_finds_the_lamp(robot, mishap):
    ends = [ending(robot, "lamp", load_world("room", s, mishaps=[mishap]), s) for s in range(4)]
    assert ends.count(("arrived", True)) >= 3
    assert ("arrived", False) not in ends


@pytest.mark.parametrize("mishap", ["window", "glass-door", "ceiling-light"])
def test_with_the_lamp_off_it_gives_up(robot, mishap):
    world = load_world("boxes", 1, mishaps=[mishap, "lamp-off"])
    assert ending(robot, "lamp", world, 1)[0] == "no lamp"


def test_it_stops_under_a_hanging_lamp(robot):
    room = load_world("room", 1)
    world = replace(room, lamps=(room.lamps[0]._replace(base=0),))
    assert ending(robot, "lamp", world, 1) == ("arrived", True)


@pytest.mark.parametrize("mishap", ["lifted", "held"])
def test_a_robot_that_is_picked_up_is_not_outside(robot, mishap):
    for seed in (1, 2, 3):
        world = load_world("maze", seed, ending="exit", mishaps=[mishap])
        assert ending(robot, "maze", world, seed, finish="exit")[0] == "stuck"


def test_a_lamp_in_the_explorers_goal_is_no_cause_for_doubt(robot):
    for seed in range(100, 105):
        world = load_world("islands", seed, ending="lamp")
        assert ending(robot, "explore", world, seed, size=8) == ("goal", True)


def test_a_saved_map_does_not_excuse_a_twisted_explorer_from_checking(robot, tmp_path):
    for seed in (9_000_002, 9_000_036, 9_000_078):
        brain, path = tropism.load_brain("explore", robot, size=8), tmp_path / "map.txt"
        board = SimBoard(robot, load_world("islands", seed), seed, stop_at_goal=False)
        tropism.run(robot, brain, board, save=path)
        world = load_world("islands", seed, mishaps=["twisted"])
        reason, there = ending(robot, "explore", world, seed + 1000, map=path)
        assert (reason == "goal") == there


def test_a_twisted_explorer_takes_no_other_cell_for_the_goal(robot):
    for seed in range(8):
        world = load_world("islands", seed, mishaps=["twisted"])
        reason, there = ending(robot, "explore", world, seed, 200, size=8)
        assert (reason == "goal") == there
