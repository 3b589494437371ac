"""Wheels that get the robot nowhere are stopped, whatever the brain."""

from dataclasses import replace
from math import pi

import pytest

import tropism
from rehearsing import small_robot
from tropism_sim import SimBoard, World, load_world
from tropism_sim.worlds.world import Pose

MOST_POWER = 15  # seconds


def straight_on(senses):
    return 0.3, 0.0


@pytest.mark.parametrize("mishap", ["held", "lifted"])
@pytest.mark.parametrize(
    ("name", "place"),
    [("lamp", "boxes"), ("maze", "maze"), ("rules", "room"), ("neuron", "room")],
)
def test_each_brain_gives_up(robot, name, place, mishap):
    board = SimBoard(robot, load_world(place, 2, mishaps=[mishap]), 2)
    result = tropism.run(robot, tropism.load_brain(name, robot), board)
    assert result.reason == "stuck" and "Free it" in result.message
    assert result.seconds < board.rig.chassis.held_at + MOST_POWER


def test_a_users_brain_that_pushes_into_a_corner_is_stopped_unless_it_opts_out(robot):
    room = replace(load_world("room"), start=Pose(2.6, 2.6, pi / 4), lamps=())
    result = tropism.run(robot, straight_on, SimBoard(robot, room, 1))
    assert result.reason == "stuck" and result.seconds < 2 + MOST_POWER
    opted_out = tropism.run(robot, straight_on, SimBoard(robot, room, 1), 30, stop_when_stuck=False)
    assert opted_out.reason == "time"


@pytest.mark.parametrize("motion", [(0.3, 0.0), (0.0, 2.0), (0.0, 0.0)])
def test_it_leaves_a_brain_alone_where_there_is_nothing_to_sense(robot, motion):
    board, duties = SimBoard(robot, World("floor", Pose(0, 0, 0)), 1), []
    result = tropism.run(robot, lambda _: motion, board, 30, watch=lambda t: duties.append(t.right))
    assert result.reason == "time" and min(duties) >= 0


def test_a_brain_may_wait_at_a_wall(robot):
    def patient(senses):
        return 0.3 * (senses.front > 0.3 and senses.time < 3), 0.0

    room = replace(load_world("room"), start=Pose(2.0, 1.5, 0), lamps=())
    assert tropism.run(robot, patient, SimBoard(robot, room, 1), 30).reason == "time"


def test_a_robot_that_goes_by_touch_is_not_stuck_between_touches():
    robot = small_robot("bump_left", "bump_right")
    for seed in range(4):
        board = SimBoard(robot, load_world("maze", seed), seed)
        assert tropism.run(robot, tropism.load_brain("maze", robot), board).reason != "stuck"


def test_a_long_even_corridor_is_not_being_stuck(robot, tmp_path):
    rule = "+-" * 30 + "+"
    (tmp_path / "lane.txt").write_text(f"{rule}\n|S{'G':>58}|\n{rule}\n")
    for seed in range(3):
        board = SimBoard(robot, load_world(tmp_path / "lane.txt"), seed)
        tropism.run(robot, tropism.load_brain("maze", robot), board)
        assert (board.reached, board.contacts) == (True, 0)


def test_a_brain_file_opts_out_and_its_log_replays(cli):
    words = "sim", "maze", "maze", "--mishap", "held", "--seconds", 25
    stuck = cli(*words, "--log", "a.jsonl")
    assert stuck.exit_code == 1 and "stuck" in stuck.stdout
    assert "time limit" in cli(*words, "--set", "stop_when_stuck=false", "--log", "b.jsonl").stdout
    assert tropism.replay("a.jsonl").identical and tropism.replay("b.jsonl").identical
