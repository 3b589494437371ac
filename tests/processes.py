"""Real processes on gpiozero's real lgpio factory, over the stand-in for lgpio."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

MOTOR_PINS = (17, 27, 12, 22, 25, 13)
ENABLE_PINS = (12, 13)
RUN = ("-m", "tropism", "run", "maze", "--robot", "reference")
HUNG_BRAIN = """
import signal, sys, tropism
robot = tropism.load_robot("reference")
signal.signal(signal.SIGUSR1, lambda *_: globals().update(hung=True))
hung = False
def brain(senses):
    while hung:
        pass
    return 0.3, 0.0
tropism.run(robot, brain, tropism.open_board(robot, *sys.argv[1:]))
"""


class Pi:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.env = {k: v for k, v in os.environ.items() if k != "GPIOZERO_PIN_FACTORY"} | {
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "standin"), *sys.path]),
            "LGPIO_STANDIN": str(folder),
            "TMPDIR": str(folder),
            "TROPISM_RUNS": str(folder),
        }
        self.started = []

    def start(self, *arguments):
        process = subprocess.Popen(
            [sys.executable, *arguments],
            env=self.env,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        )
        self.started.append(process)
        return process

    def finish(self, *arguments):
        process = self.start(*arguments)
        output, _ = process.communicate(timeout=60)
        return process.returncode, output

    def driving(self, *arguments):
        process = self.start(*(arguments or RUN))
        self.wait(lambda: self.running or process.poll() is not None)
        assert process.poll() is None, process.stdout.read()
        return process

    def history(self, pin):
        path = self.folder / str(pin)
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [tuple(map(float, line.split())) for line in lines]

    @property
    def running(self):
        return all(self.history(pin)[-1:] and self.history(pin)[-1][1] > 0 for pin in ENABLE_PINS)

    @property
    def low(self):
        return all(self.history(pin)[-1][1] == 0 for pin in MOTOR_PINS)

    def off_since(self):
        """When the motors last stopped having power."""
        times = []
        for pin in ENABLE_PINS:
            history = self.history(pin)
            last_on = max(i for i, (_, duty) in enumerate(history) if duty > 0)
            times.append(history[last_on + 1][0])
        return max(times)

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.005)

    def close(self):
        for process in self.started:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


def guard_of(process):
    return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())


def to_group(number):
    return lambda process: os.killpg(process.pid, number)


def to_guard(number):
    return lambda process: os.kill(guard_of(process), number)


# What happens, the program that it happens to, and how to bring it about.
MISHAPS = {
    "Ctrl-C": (RUN, to_group(signal.SIGINT)),
    "SIGTERM": (RUN, to_group(signal.SIGTERM)),
    "SIGHUP": (RUN, to_group(signal.SIGHUP)),
    "kill -9": (RUN, to_group(signal.SIGKILL)),
    "Ctrl-Z": (RUN, to_group(signal.SIGTSTP)),
    "SIGSTOP": (RUN, to_group(signal.SIGSTOP)),
    "a hung brain": (("-c", HUNG_BRAIN), to_group(signal.SIGUSR1)),
    "a killed guard": (RUN, to_guard(signal.SIGKILL)),
    "a frozen guard": (RUN, to_guard(signal.SIGSTOP)),
}


def time_to_stop(pi, mishap):
    """Returns the process, and the seconds from the mishap until the motors had no power."""
    program, cause = MISHAPS[mishap]
    process = pi.driving(*program)
    began = time.monotonic()
    cause(process)
    pi.wait(lambda: pi.low)
    return process, pi.off_since() - began
