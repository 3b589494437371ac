import json
from contextlib import closing

import pytest

from links import Plugged
from processes import Pi
from tropism.setup import doctor
from tropism.setup.computer import Computer
from tropism.setup.wires import boot_line

AS_A_PI = """
import sys, tropism.cli, tropism.setup.doctor as doctor
open("model", "w").write("Raspberry Pi 5\\0")
doctor.MODEL = "model"
tropism.cli.main(["doctor", "--robot", "reference"])
"""


@pytest.mark.parametrize(
    ("board", "fault", "part", "command"),
    [
        ("gpio", "no-lgpio", "lgpio", "sudo apt install python3-lgpio"),
        ("gpio", "hidden-lgpio", "lgpio", "venv --system-site-packages"),
        ("gpio", "mock-pins", "pin factory", "unset GPIOZERO_PIN_FACTORY"),
        ("gpio", "no-group", "groups", "sudo adduser $USER gpio"),
        ("gpio", "spi", "SPI", "do_spi 0"),
        ("gpio", "busy-pin", "pins", "tropism stop"),
        ("gpio", "no-boot-line", "power-on", "gpio=12,13,17,22,25,27=op,dl"),
        ("gpio", "no-numpy", "numpy", "sudo apt install python3-numpy"),
        ("uno", "unplugged", "serial port", "cable"),
        ("uno", "no-group", "groups", "sudo adduser $USER dialout"),
        ("uno", "brltty", "brltty", "sudo apt remove brltty"),
        ("pico", "modemmanager", "ModemManager", "disable --now ModemManager"),
        ("pico", "no-firmware", "firmware", "tropism flash --via pico"),
        ("uno", "old-firmware", "firmware", "tropism flash --via uno"),
    ],
)
def test_each_fault_comes_with_its_command(cli, board, fault, part, command):
    def troubles(*options):
        findings = json.loads(cli("doctor", "--via", board, "--json", *options).stdout)["findings"]
        return [finding for finding in findings if finding["verdict"] != "ok"]

    assert troubles("--sim") == []
    first = troubles("--fault", fault)[0]
    assert first["part"] == part and command in first["cure"]


def test_spi_is_a_fault_where_the_motors_need_its_pins(cli):
    cli("init", "--kit", "camjam")
    result = cli("doctor", "--fault", "spi")
    assert result.exit_code == 1
    assert "GPIO 7" in result.stdout and "do_spi 1" in result.stdout


def test_on_a_laptop_it_points_to_the_simulator(cli, monkeypatch):
    monkeypatch.setattr(doctor, "MODEL", "no such file")
    monkeypatch.setattr(Computer, "ports", lambda self, via: [])
    for options in ((), ("--robot", "reference"), ("--via", "uno")):
        assert "there is none here" in (said := cli("doctor", *options).stdout)
        assert "tropism sim lamp" in said


def test_a_dangling_link_is_a_missing_port(cli, tmp_path):
    port = tmp_path / "port"
    missing = cli("doctor", "--port", port)
    port.symlink_to(tmp_path / "unplugged")
    dangling = cli("doctor", "--port", port)
    assert dangling.exit_code == 1 and "there is no such port" in dangling.stdout
    assert dangling.stdout == missing.stdout


def test_it_finds_pins_that_a_real_run_holds_and_leaves_free_ones_low(tmp_path):
    pi = Pi(tmp_path)
    try:
        code, said = pi.finish("-c", AS_A_PI)
        assert code == 0 and "LGPIOFactory" in said and "none is busy" in said
        assert pi.low
        pi.driving()
        code, said = pi.finish("-c", AS_A_PI)
        assert code == 1 and "GPIO 17 cannot be used" in said
    finally:
        pi.close()


def test_it_runs_with_a_broken_numpy_and_says_so(tmp_path):
    (tmp_path / "numpy.py").write_text("raise ImportError('libopenblas.so.0')")
    with closing(Pi(tmp_path)) as pi:
        pi.env["PYTHONPATH"] = f"{tmp_path}:{pi.env['PYTHONPATH']}"
        code, said = pi.finish("-c", AS_A_PI)
    assert code == 1 and "python3-numpy; pip uninstall -y numpy" in said and "none is busy" in said


def test_it_asks_for_a_missing_capacitor_uf(cli, edited):
    result = cli("doctor", "--sim", "--robot", edited("reference", "channel = 0", "pin = 16"))
    assert result.exit_code == 0 and "Add its capacitor_uf" in result.stdout


def test_it_hears_real_firmware_without_starting_a_session(robot, via, tmp_path):
    with closing(Plugged(robot, via, tmp_path)) as plugged:
        status = Computer().listen(plugged.port)
        assert (status.board, status.version, status.why) == (via, 1, "boot")


@pytest.mark.parametrize(
    ("before", "verdict"), [("# ", "note"), ("[cm4]\n", "note"), ("[cm4]\n[all]\n", "ok")]
)
def test_a_boot_line_counts_only_where_it_is_in_force(cli, monkeypatch, before, verdict):
    monkeypatch.setattr("tropism_sim.computer.boot_line", lambda wiring: before + boot_line(wiring))
    assert json.loads(cli("doctor", "--sim", "--json").stdout)["findings"][-1]["verdict"] == verdict
