"""A stand-in for lgpio that keeps the habits which mock pins hide.

A line belongs to one process at a time, even a frozen one. An output stays as it was when its
process dies. A change of direction cancels edge alerts. Importing it makes a file in the working
directory. Each output's duty is appended to a file in $LGPIO_STANDIN, with the time.

Alerts come late, on one thread, which an exception kills. The header is on chip 15, as on a Pi 5
with some kernels.

A change of mode takes CLAIM seconds, and each claim of an alert leaks, which LEAKED counts.

The robot is the reference one. Any pin that is emptied and let go has a capacitor on it, which
fills in CHARGE seconds. A program may change that, ECHOES, GROUNDED and CHANNELS.
"""

import fcntl
import os
import threading
import time
from pathlib import Path
from queue import PriorityQueue

import gpiozero.pins.local

gpiozero.pins.local.get_pi_revision = lambda: 0xC04170  # a Pi 5
Path(".lgd-nfy0").touch(exist_ok=False)

SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
ECHO_OF = {23: 24, 19: 26, 20: 21}
CHARGE, LATE, CLAIM = 0.004, 0.0005, 0.001
LEAKED = []
CHIPS = {11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}
ECHOES = dict.fromkeys(ECHO_OF, 0.038)  # seconds, by trigger
GROUNDED = set()
CHANNELS = [300] * 8

_FOLDER = Path(os.environ["LGPIO_STANDIN"])
_lines = {}
_callbacks = []
_alerts = PriorityQueue()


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


def _claim(handle, gpio, mode, flags):
    if handle != 15:
        raise error("'GPIO not allocated'")
    line = _lines[gpio] = _lines.get(gpio) or _Line(gpio)
    if line.mode != mode:
        if line.mode:
            time.sleep(CLAIM)
        if line.mode == "output":
            line.released, line.pwm = time.monotonic(), False
            line.put("nan")  # it floats
        line.mode, line.flags = mode, flags
    return line


def gpiochip_open(chip):
    if chip not in CHIPS:
        raise error("'can not open gpiochip'")
    return chip


def gpio_get_chip_info(handle):
    return [0, 54, f"gpiochip{handle}", CHIPS[handle]]


def gpiochip_close(handle):
    _lines.clear()


def gpio_claim_input(handle, gpio, lFlags=0):
    _claim(handle, gpio, "input", lFlags)


def gpio_claim_output(handle, gpio, level=0, lFlags=0):
    if gpio not in _lines or _lines[gpio].mode != "output":
        _claim(handle, gpio, "output", lFlags).put(level)


def gpio_claim_alert(handle, gpio, eFlags, lFlags=0):
    LEAKED.append(gpio)
    _claim(handle, gpio, "alert", lFlags)


def gpio_free(handle, gpio):
    _lines.pop(gpio).file.close()


def gpio_get_mode(handle, gpio):
    return _lines[gpio].flags | 2 * (_lines[gpio].mode == "output")


def gpio_read(handle, gpio):
    line = _lines[gpio]
    if line.mode == "output":
        return line.duty
    if line.released:
        return int(time.monotonic() >= line.released + CHARGE)
    return int(line.flags == SET_PULL_UP and gpio not in GROUNDED)


def gpio_write(handle, gpio, level):
    line = _lines[gpio]
    fell = line.duty and not level
    if not line.pwm:  # PWM would write over it
        line.put(int(level))
    if fell and gpio in ECHO_OF:
        now = time.monotonic()
        _alert(ECHO_OF[gpio], 1, now)
        _alert(ECHO_OF[gpio], 0, now + ECHOES[gpio])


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
            _alert(gpio, 1, _lines[gpio].released + CHARGE)

    def cancel(self):
        _callbacks.remove(self)


def _alert(gpio, level, at):
    if gpio in _lines and _lines[gpio].mode == "alert":
        _alerts.put((at, gpio, level))


def _deliver():
    while True:
        at, gpio, level = alert = _alerts.get()
        if time.monotonic() < at + LATE:
            _alerts.put(alert)
            time.sleep(LATE)
            continue
        for each in [each for each in _callbacks if each.gpio == gpio]:
            each.func(15, gpio, level, int(at * 1e9))


threading.Thread(target=_deliver, daemon=True).start()


def spi_open(port, device, baud, flags):
    return 1


def spi_close(handle):
    pass


def spi_xfer(handle, data):
    assert len(data) == 3 and data[0] == 1 and data[1] & 0x80  # an MCP3008, single-ended
    return 3, bytearray([0, *divmod(CHANNELS[data[1] >> 4 & 7], 256)])
