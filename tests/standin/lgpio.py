"""A stand-in for lgpio that keeps the habits which mock pins hide.

A line belongs to one process at a time, even a frozen one. An output stays as it was when its
process dies. A change of direction cancels edge alerts. Importing it makes a file in the working
directory. Each output's duty is appended to a file in $LGPIO_STANDIN, with the time.

The robot is the reference one, with nothing in sight. Any pin that is emptied and let go has a
capacitor on it, which fills in CHARGE seconds.
"""

import fcntl
import os
import time
from pathlib import Path

import gpiozero.pins.local

gpiozero.pins.local.get_pi_revision = lambda: 0xC03111  # a Pi 4
Path(".lgd-nfy0").touch(exist_ok=False)

SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
ECHO_OF = {23: 24, 19: 26, 20: 21}
CHARGE = 0.004

_FOLDER = Path(os.environ["LGPIO_STANDIN"])
_lines = {}
_callbacks = []


class error(Exception):
    pass


class _Line:
    def __init__(self, gpio):
        self.file = (_FOLDER / str(gpio)).open("a", buffering=1)
        try:
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise error("'GPIO busy'") from None
        self.mode, self.flags, self.duty, self.pwm, self.released = None, 0, 0, False, None

    def put(self, duty):
        self.duty = duty
        self.file.write(f"{time.monotonic()} {duty}\n")


def _claim(gpio, mode, flags):
    line = _lines[gpio] = _lines.get(gpio) or _Line(gpio)
    if line.mode != mode:
        if line.mode == "output":
            line.released, line.pwm = time.monotonic(), False
            line.put("nan")  # it floats
        line.mode, line.flags = mode, flags
    return line


def gpiochip_open(chip):
    return 0


def gpiochip_close(handle):
    _lines.clear()


def gpio_claim_input(handle, gpio, lFlags=0):
    _claim(gpio, "input", lFlags)


def gpio_claim_output(handle, gpio, level=0, lFlags=0):
    if gpio not in _lines or _lines[gpio].mode != "output":
        _claim(gpio, "output", lFlags).put(level)


def gpio_claim_alert(handle, gpio, eFlags, lFlags=0):
    _claim(gpio, "alert", lFlags)


def gpio_free(handle, gpio):
    _lines.pop(gpio).file.close()


def gpio_get_mode(handle, gpio):
    return _lines[gpio].flags | 2 * (_lines[gpio].mode == "output")


def gpio_read(handle, gpio):
    line = _lines[gpio]
    return line.duty if line.mode == "output" else int(line.flags == SET_PULL_UP)


def gpio_write(handle, gpio, level):
    line = _lines[gpio]
    fell = line.duty and not level
    if not line.pwm:  # PWM would write over it
        line.put(int(level))
    if fell and gpio in ECHO_OF:
        now = time.monotonic()
        _alert(ECHO_OF[gpio], 1, now)
        _alert(ECHO_OF[gpio], 0, now + 0.038)


def tx_pwm(handle, gpio, pwm_frequency, pwm_duty_cycle):
    line = _lines[gpio]
    if not (0 <= pwm_duty_cycle <= 100 and pwm_frequency <= 10_000 and (pwm_frequency or line.pwm)):
        raise error("'bad PWM micros'")
    if not pwm_frequency and os.environ.get("LGPIO_STANDIN_FAILS") == str(gpio):
        raise error("'PWM would not stop'")
    line.pwm = bool(pwm_frequency)
    # Stopping PWM leaves the pin wherever it was in its cycle, which at worst is high.
    line.put(pwm_duty_cycle / 100 if line.pwm else int(line.duty > 0))


class callback:
    def __init__(self, handle, gpio, edge, func):
        self.gpio, self.func = gpio, func
        _callbacks.append(self)
        if _lines[gpio].released:
            time.sleep(CHARGE)
            _alert(gpio, 1, _lines[gpio].released + CHARGE)

    def cancel(self):
        _callbacks.remove(self)


def _alert(gpio, level, at):
    for each in _callbacks:
        if each.gpio == gpio and _lines[gpio].mode == "alert":
            each.func(0, gpio, level, int(at * 1e9))


def spi_open(port, device, baud, flags):
    return 1


def spi_close(handle):
    pass


def spi_xfer(handle, data):
    return len(data), bytearray([0, 1, 44])
