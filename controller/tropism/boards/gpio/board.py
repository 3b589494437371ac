"""The board for a robot that is wired to the Pi's own pins."""

from __future__ import annotations

import time
from contextlib import ExitStack
from itertools import cycle
from math import inf
from typing import TYPE_CHECKING

from tropism.boards import Clock, Frame, limit_duties
from tropism.boards.gpio.guarded import GuardedMotors
from tropism.boards.gpio.motors import Motors, Wires
from tropism.boards.gpio.pins import Factory, borrowing, open_factory
from tropism.boards.gpio.sensors import AdcLight, CapacitorLight, Part, Sonar, Switch
from tropism.parts import ping_turns

if TYPE_CHECKING:
    from collections.abc import Callable

    from tropism.robot import Robot


def open_gpio(robot: Robot) -> GpioBoard:
    return GpioBoard(robot, open_factory(), time, GuardedMotors)


def motor_wires(robot: Robot) -> Wires:
    return robot.wired("gpio").model_dump(
        exclude={"sensors", "driver", "button"}, exclude_none=True
    )


class GpioBoard:
    dozing = False  # lgpio leaks memory at each timing of a capacitor, so a long wait does none

    def __init__(
        self,
        robot: Robot,
        factory: Factory,
        clock: Clock,
        open_motors: Callable[[Factory, Wires], Motors | GuardedMotors],
    ) -> None:
        self._clock, self._period = clock, 1 / robot.body.loop_hz
        self.wiring = robot.wired("gpio")
        self._parts: dict[str, Part] = {}
        with ExitStack() as opened:
            self._motors = open_motors(factory, motor_wires(robot))
            opened.callback(self._motors.close)
            with borrowing(factory, until=opened):
                for name in robot.sensors:
                    self._parts[name] = _open_part(robot, name, factory, clock)
                    opened.callback(self._parts[name].close)
            self._opened = opened.pop_all()
        turns, self._ping_gap = ping_turns(
            [p for p in self._parts.values() if isinstance(p, Sonar)]
        )
        self._turns = cycle(turns)
        self._next_tick = clock.monotonic()
        self._next_ping = self._next_tick if turns else inf

    def read(self) -> Frame:
        for part in () if self.dozing else self._parts.values():
            part.prepare()
        due = max(self._next_tick, self._clock.monotonic())
        while self._next_ping < due:
            self._next_ping = self._wait(self._next_ping) + self._ping_gap
            for sonar in next(self._turns):
                sonar.ping()
        now = self._wait(self._next_tick)
        # A late tick is not made up for with a burst of quick ones.
        self._next_tick = max(self._next_tick + self._period, now + self._period / 2)
        readings = {name: part.newest(now) for name, part in self._parts.items()}
        self._motors.check()  # after a pause, that is the news, and not the stale sensors
        return Frame(now, {name: reading for name, reading in readings.items() if reading})

    def _wait(self, until: float) -> float:
        self._clock.sleep(max(until - self._clock.monotonic(), 0.0))
        return self._clock.monotonic()

    def drive(self, left: float, right: float) -> None:
        self._motors.drive(*limit_duties(left, right))

    def close(self) -> None:
        try:
            self._motors.close()
        finally:
            self._opened.close()


def _open_part(robot: Robot, name: str, factory: Factory, clock: Clock) -> Part:
    sensor, wires = robot.sensors[name], robot.wired("gpio").sensors[name]
    pins = wires.pins()
    if sensor.kind == "range":
        return Sonar(factory, clock, pins["trigger"], pins["echo"], sensor.sees_to)
    if sensor.kind == "switch":
        return Switch(factory, pins["pin"], wires.active == "high")
    if wires.channel is not None:
        return AdcLight(factory, wires.channel)
    return CapacitorLight(factory, clock, pins["pin"], wires.capacitor_uf, sensor.resistor_ohms)
