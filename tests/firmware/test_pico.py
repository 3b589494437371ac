"""What only the Pico's firmware has to cope with: its speed, its USB buffer and a Pico 2's pads."""

from contextlib import closing
from functools import partial

import pytest

from links import SESSION, Talker, Watched, pico_load
from tropism.boards.serial.protocol import Report, Status, seal
from tropism_sim.boards import serial
from tropism_sim.boards.chips.pico import Pico

pytestmark = pytest.mark.parametrize("via", ["pico"], indirect=True)

HELLO = ("H", 1, 9, 20000, 25000, 200, "M7,8,5", "M9,10,6")


def test_it_has_time_to_spare_at_50_hz_and_keeps_up_at_150(robot, via):
    assert pico_load(robot, 50) == pytest.approx((50, 0.39), rel=0.05)
    assert pico_load(robot, 150)[0] == pytest.approx(150, abs=1)


def test_the_same_run_takes_the_same_time(robot, via):
    assert pico_load(robot, 200) == pico_load(robot, 200)


def test_a_full_buffer_never_blocks_it(robot, via):
    """A write that blocked would end in a reset by the watchdog, and so in "boot"."""
    with closing(Watched(robot, via)) as rig:
        for _ in range(5):
            rig.board.read()
            rig.board.drive(0.6, 0.6)
        rig.cable.chip.set_listening(False)
        deaf_at = rig.cable.monotonic()
        rig.cable.sleep(1)
        assert 0.19 < rig.off_since() - deaf_at < 0.2
        rig.cable.chip.set_listening(True)
        rig.cable.sleep(0.3)
        assert b" expired " in rig.cable.read(9999).splitlines()[-1]


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_half_a_line_never_blocks_it(robot, via, end):
    with closing(Talker(robot, via)) as talker:
        line = talker.driving().command(200, 200)[:-1] + end
        talker.say(line[:20], 0.1)
        talker.say(line[20:])
        assert talker.duties == (0.2, 0.2)
        talker.say(line[:20], 0.15)
        assert talker.last(Status) == Status(1, via, SESSION, "expired", 0)


@pytest.fixture(params=["RP2040", "RP2350"])
def talker(request, robot, via, monkeypatch):
    monkeypatch.setattr(serial, "Pico", partial(Pico, model=request.param))
    with closing(Talker(robot, via)) as talker:
        yield talker


@pytest.mark.parametrize("pulled_up", [0, 1])
def test_a_switch_that_opens_is_seen_to_open(talker, pulled_up):
    chip, levels = talker.cable.chip, []
    talker.ask(seal(*HELLO, f"S22,{pulled_up}"))
    for _ in range(2):
        for change in (partial(chip.set, 22, 1 - pulled_up), partial(chip.release, 22)):
            change()
            talker.wait(0.04)
            levels.append(talker.last(Report).values[0][0])
    assert levels == [1 - pulled_up, pulled_up] * 2


def test_a_loose_echo_wire_is_silent_until_it_is_put_back(talker):
    cable = talker.cable
    talker.hello()
    sonars, cable.sonars = cable.sonars, {}
    talker.wait(0.05)
    echo = cable.wiring.sensors["range_front"].echo
    cable.chip.set(echo, 1)
    cable.chip.release(echo)
    talker.wait(1.2)
    assert talker.last(Report).values[0] is None
    cable.sonars = sonars
    cable.chip.set(echo, 0)
    talker.wait(0.15)
    assert talker.last(Report).values[0][0] == 0


def test_the_stand_in_latches_as_a_pico_2_does(via, tmp_path):
    script = tmp_path / "main.py"
    script.write_text(
        "from machine import Pin\n"
        "switch, lamp = Pin(2, Pin.IN, Pin.PULL_DOWN), Pin(3, Pin.OUT)\n"
        "while True:\n    lamp.value(switch.value())\n"
    )
    for model, wanted in (("RP2040", [1, 0]), ("RP2350", [1])):
        with closing(Pico(script, model)) as chip:
            chip.set(2, 1)
            events = chip.run(0.001)
            chip.release(2)
            assert [event.level for event in events + chip.run(0.002)] == wanted
