"""The one loop that serves every board, and stops the motors however it ends."""

from __future__ import annotations

import traceback
from math import inf, nan
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from tropism import status
from tropism.boards import Board, Frame, Reading
from tropism.brains.brain import Brain, Lesson, OwnBrain, own_brain
from tropism.errors import BadInput, Fault
from tropism.senses import KINDS, MAX_SILENCE, is_nonsense
from tropism.signals import Signals
from tropism.step import new_state, step

if TYPE_CHECKING:
    from collections.abc import Callable

    from tropism.robot import Robot

T = TypeVar("T")

DEFAULT_SECONDS = 120.0
FIRST_ANSWER = 2.0  # how long the sensors have to wake up
_ABSENT = Reading(nan, -inf)

_REASONS = {
    status.AT_LAMP: "arrived",
    status.OUTSIDE: "outside",
    status.NO_LAMP: "no lamp",
    status.DONE: "done",
}
_MESSAGES = {
    "arrived": "The robot stopped at the lamp.",
    "outside": "The robot left the maze and stopped.",
    "no lamp": "The robot gave up, having seen no lamp. "
    "Switch the lamp on, bring it nearer or dim the room, and check the light sensors' wires.",
    "done": "The brain said that it was done.",
    "time": "The time limit was reached. --seconds sets it.",
    "ended": "The button or the board ended the run.",
}


class Result(NamedTuple):
    reason: str  # arrived, outside, no lamp, done, time or ended
    seconds: float

    @property
    def message(self) -> str:
        return _MESSAGES[self.reason]


class Tick(NamedTuple):
    """One turn of the loop, for whoever is watching."""

    frame: Frame
    left: float
    right: float
    drive: str | None  # the strongest
    lesson: Lesson | None  # what a learning brain has found out


def run(
    robot: Robot,
    brain: Brain | OwnBrain,
    board: Board,
    seconds: float = DEFAULT_SECONDS,
    *,
    watch: Callable[[Tick], object] | None = None,
) -> Result:
    """Let a brain drive until it is done or the time is up.

    However the run ends, the motors are stopped and the board is closed.
    A failed sensor, board or brain raises Fault.
    """
    return safely(board, lambda signals: _loop(robot, brain, board, seconds, watch, signals))


def safely(board: Board, work: Callable[[Signals], T]) -> T:
    """Do something with a board. However that ends, stop its motors and close it."""
    with Signals() as signals:
        try:
            try:
                result = work(signals)
            finally:
                signals.hold()
        except BaseException as error:
            try:
                _halt(board)
            except Fault as also:
                error.add_note(str(also))
            raise
        _halt(board)
    return result


def _halt(board: Board) -> None:
    try:
        try:
            board.drive(0.0, 0.0)
        finally:
            board.close()
    except Exception as error:
        raise Fault(
            f"The board failed while stopping: {_describe(error)}\n"
            "If a wheel is still turning, switch off the motors' battery."
        ) from error


def _loop(
    robot: Robot,
    brain: Brain | OwnBrain,
    board: Board,
    seconds: float,
    watch: Callable[[Tick], object] | None,
    signals: Signals,
) -> Result:
    if not isinstance(brain, Brain):
        brain = own_brain(brain, robot)
    if not seconds > 0:
        raise BadInput(f"seconds must be more than 0, not {seconds}.")
    if lacking := ", ".join(sorted(brain.needs - robot.sensors.keys())):
        raise BadInput(f"{brain.name} needs {lacking}. Load the brain for the robot that runs it.")
    names, state = list(robot.sensors), new_state(robot, brain)
    start, elapsed = None, 0.0
    culprit = "The board"
    try:
        while (frame := board.read()) is not None:
            start = frame.time if start is None else start
            elapsed = frame.time - start
            readings = [frame.readings.get(name, _ABSENT) for name in names]
            values = [nan if value is None else value for value, _ in readings]
            times = [time for _, time in readings]
            culprit = f"The brain ({brain.name})"
            left, right, how = step(brain.think, brain.settings, state, frame.time, values, times)
            signals.check()
            overdue = how == status.WAITING and not elapsed < min(FIRST_ANSWER, seconds)
            if how == status.SENSOR_FAILED or overdue:
                raise Fault(_sensor_failure(robot, board, names[state.failed], frame))
            if how == status.BRAIN_FAILED:
                raise Fault(
                    f"{culprit} asked for a speed that is not a number, so the motors were "
                    "stopped.\nCheck its sums: a range is inf when nothing echoes."
                )
            if how in _REASONS or not elapsed < seconds:
                return Result(_REASONS.get(how, "time"), elapsed)
            culprit = "The board"
            board.drive(left, right)
            if watch:
                culprit = "The watcher"
                strongest = state.memory.strongest if brain.drives else -1
                drive = brain.drives[strongest] if strongest >= 0 else None
                lesson = brain.lesson(state.memory) if brain.lesson else None
                watch(Tick(frame, left, right, drive, lesson))
                culprit = "The board"
    except Fault:
        raise
    except Exception as error:
        raise Fault(f"{culprit} failed, so the motors were stopped.\n{_describe(error)}") from error
    return Result("ended", elapsed)


def _describe(error: Exception) -> str:
    if isinstance(error, Fault):
        return str(error)
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    return f"{type(error).__name__}: {error} (in {frame.f_code.co_filename}, line {line})"


def _sensor_failure(robot: Robot, board: Board, name: str, frame: Frame) -> str:
    reading = frame.readings.get(name)
    if reading is None:
        cause = "is not answering"
    elif reading[0] is None or is_nonsense(KINDS[robot.sensors[name].kind], reading[0]):
        cause = f"gave {reading[0]}, which is not a number that it can measure"
    else:
        cause = f"has not answered for {MAX_SILENCE} s"
    # Our boards say which wiring they use.
    wiring = getattr(board, "wiring", None) or next(iter(robot.wiring.all()), None)
    wires = f" ({wiring.describe(wiring.sensors[name])})" if wiring else ""
    return (
        f"{name} {cause}, so the motors were stopped.\n"
        f"Check its wires{wires} and its power, then run: tropism check"
    )
