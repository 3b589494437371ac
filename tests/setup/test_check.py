import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tropism
from processes import Pi
from rehearsing import checked, odd_robot, rehearse, small_robot
from tropism.setup.check import check_robot
from tropism.setup.check_motors import check_motors
from tropism_sim.boards.harness import possible_faults

FAULTS = possible_faults(tropism.load_robot("reference"))
REPAIRABLE = re.compile(
    r"swap-.*|reverse-.*|invert-near.*|cross-left.enable-right.enable|cross-(\w+).forward-\1.backward"
)
CALLED = {"invert": "upside down", "jumper": "full speed"}


def verdicts(findings):
    return {finding.verdict for finding in findings}


@pytest.mark.parametrize("name", FAULTS)
def test_every_single_fault_is_repaired_or_named(robot, tmp_path, name):
    findings, saved = checked(robot, tmp_path / "robot.toml", miswired=[name])
    if REPAIRABLE.fullmatch(name):
        assert verdicts(findings) == {"ok", "repaired"}
        again, _ = checked(saved, tmp_path / "again.toml", miswired=[name], actual=robot)
        assert verdicts(again) == {"ok"}
        return
    kind, *parts = FAULTS[name]
    blamed = [finding for finding in findings if finding.verdict != "ok"]
    assert verdicts(blamed) == {"fault"}
    assert {finding.part.removesuffix(" motor") for finding in blamed} == {
        part.partition(".")[0] for part in parts
    }
    said = " ".join(map(str, blamed))
    if kind in ("cut", "cross"):
        pins = {place: pin for place, pin, _ in robot.wired().motor_pins()}
        assert all(f"GPIO {pins[wire]}" in said for wire in parts)
    elif kind == "jumper" or parts[0] in robot.sensors:
        assert CALLED.get(kind, kind) in said
    assert saved.wiring == robot.wiring


def repairs_a_tangle(robot, tmp_path, via, seed):
    actual, faults = odd_robot(seed)
    how = {"via": via, "miswired": faults | {"swap-range_front-range_right"}, "actual": actual}
    findings, saved = checked(robot, tmp_path / "robot.toml", **how)
    assert "fault" not in verdicts(findings)
    return verdicts(checked(saved, tmp_path / "again.toml", **how)[0]) == {"ok"}


@pytest.mark.parametrize("seed", range(6))
def test_many_faults_at_once_are_repaired_through_gpiozero(robot, tmp_path, seed):
    assert repairs_a_tangle(robot, tmp_path, "gpio", seed)


def test_many_faults_at_once_are_repaired_through_the_firmware(robot, tmp_path, via):
    assert repairs_a_tangle(robot, tmp_path, via, 3)


def test_a_swap_with_a_dead_sensor_is_not_half_repaired(robot, tmp_path):
    faults = ["swap-range_left-range_right", "dead-range_left"]
    findings, saved = checked(robot, tmp_path / "robot.toml", miswired=faults)
    assert [f.part for f in findings if f.verdict == "fault"] == ["range_left", "range_right"]
    assert saved.wiring == robot.wiring


def test_a_rehearsal_shows_losses_and_leaves_the_robot_file_alone(cli):
    Path("robot.toml").write_text(before := cli("show", "reference").stdout)
    result = cli("check", "--miswire", "swap-motors", "--miswire", "loose-range_left", "--json")
    assert result.exit_code == 1
    assert re.search(r"range_left .* ms +[45]\d%", result.stderr)
    assert re.search(r"range_front .* ms +0%", result.stderr)
    assert json.loads(result.stdout)["findings"][-1]["verdict"] == "repaired"
    assert Path("robot.toml").read_text() == before


@pytest.mark.parametrize(
    ("typed", "code", "reversed_"),
    [("\nl\nB\nleft\nf\nagain\nr\nf\n?\nr\nb\n", 0, True), ("\nl\n", 1, False)],
)
def test_a_person_answers_at_a_terminal_while_the_pins_stay_alive(
    cli, tmp_path, typed, code, reversed_
):
    cli("init", "--kit", "ryanteck")
    pi = Pi(tmp_path)
    command = [sys.executable, "-m", "tropism", "check"]
    done = subprocess.run(command, input=typed, env=pi.env, text=True, capture_output=True)
    assert done.returncode == code, done.stderr
    assert tropism.load_robot("robot.toml").wired().left.reverse == reversed_
    assert max(duty for _, duty in pi.history(17)) == 0.7
    assert all(pi.history(pin)[-1][1] == 0 for pin in (17, 18, 22, 23))


def test_a_bumper_on_its_nc_terminal_is_named_since_no_setting_mends_it():
    (findings, edits), _ = rehearse(
        check_robot, small_robot("bump_left"), miswired=["invert-bump_left"]
    )
    assert "NC terminal" in str(findings[0])
    assert not edits


def test_a_battery_switched_on_late_is_not_taken_for_crossed_wires(robot):
    def work(bench, person):
        watch, answers = person.watch_wheels, [(0, 0)] * 4
        person.watch_wheels = lambda *given: answers.pop() if answers else watch(*given)
        return check_motors(bench, person)

    (findings, edits), _ = rehearse(work, robot)
    assert [finding.text for finding in findings] == ["their power came and went."]
    assert not edits


@pytest.mark.parametrize("verb", ["check --sim", "calibrate --sim", "init --kit camjam"])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(cli, verb):
    result = cli(*verb.split(), "--out", ".", typed="y\n")
    assert (result.exit_code, result.stdout) == (2, "")
