"""A sensor that lies is read rightly, or named."""

import json

import pytest

import tropism
from tropism_sim import SimBoard, load_world

JOBS = [("lamp", "boxes"), ("maze", "maze")]


def result(robot, name, place, seed, *mishaps):
    world = load_world(place, seed, ending="lamp", mishaps=mishaps)
    board = SimBoard(robot, world, seed, stop_at_goal=False)
    return tropism.run(robot, tropism.load_brain(name, robot), board), board


@pytest.mark.parametrize(("name", "place"), JOBS)
@pytest.mark.parametrize("mishap", ["clone-sonar", "floor-echo", "sun-on-switch", "flat-battery"])
def test_it_arrives_all_the_same(robot, name, place, mishap):
    ended, board = result(robot, name, place, 1, mishap)
    assert (ended.reason, board.in_goal) == ("arrived", True)


@pytest.mark.parametrize(("name", "place"), JOBS)
def test_sound_parts_are_not_blamed(robot, name, place):
    assert [result(robot, name, place, seed)[0].findings for seed in range(4)] == [()] * 4


def test_a_switch_that_scrapes_along_a_wall_is_believed(robot):
    for seed in range(3):
        board = SimBoard(robot, load_world("room", seed), seed, stop_at_goal=False)
        assert tropism.run(robot, lambda _: (0.2, 0), board, 30).findings == ()


def test_the_sonar_that_hears_the_floor_is_named(robot):
    ended, board = result(robot, "lamp", "boxes", 1, "floor-echo", "lamp-off")
    mounts = zip(robot.sensors, board.rig.mounts, strict=True)
    [tilted] = [name for name, mount in mounts if mount.floor_echo < 1]
    assert [each.split()[0] for each in ended.findings] == [tilted]
    assert "tilt the sonar" in ended.message


def test_a_flat_battery_is_named(robot):
    assert "battery" in result(robot, "maze", "maze", 1, "flat-battery")[0].findings[0]


def test_a_clone_sonar_is_read_rightly_by_the_pi(cli):
    assert cli("sim", "maze", "--mishap", "clone-sonar", "--via", "gpio").exit_code == 0


def test_a_clone_sonar_is_read_rightly_by_each_firmware(cli, via):
    assert cli("sim", "lamp", "--mishap", "clone-sonar", "--via", via).exit_code == 0


@pytest.mark.parametrize(
    ("mishap", "verdict", "word"),
    [("clone-sonar", "note", "clone"), ("floor-echo", "fault", "floor")],
)
def test_check_finds_them(cli, mishap, verdict, word):
    said = cli("check", "--robot", "reference", "--mishap", mishap, "--json").stdout
    found = [each for each in json.loads(said)["findings"] if each["verdict"] == verdict]
    assert found and all(f["part"].startswith("range") and word in str(f) for f in found)
