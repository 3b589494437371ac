"""The real gpiozero board, on mock pins that are wired to the simulated world."""

from __future__ import annotations

import heapq
from functools import cached_property, partial
from itertools import count
from math import inf
from typing import TYPE_CHECKING

from tropism.boards.gpio.board import GpioBoard, wiring_of
from tropism.boards.gpio.motors import Motors
from tropism.boards.gpio.sensors import DARK_CHARGE
from tropism.parts import SPEED_OF_SOUND, charge_time, ldr_ohms
from tropism_sim.boards.direct import SimBoard
from tropism_sim.boards.mock_pins import WiredFactory, WiredPin
from tropism_sim.sensors import ADC_TOP, brightness, ping, tripped
from tropism_sim.simulation import advance

if TYPE_CHECKING:
    from tropism.boards import Frame
    from tropism.wiring import MotorWires
    from tropism_sim.quirks import Mount

BURST = 0.00045  # from an HC-SR04's trigger to its echo pin rising
NO_ECHO_PULSE = 0.038


class GpioSimBoard(SimBoard):
    @cached_property
    def bench(self) -> Bench:
        return Bench(self)

    @cached_property
    def _board(self) -> GpioBoard:
        return GpioBoard(self.robot, self.bench.factory, self.bench, Motors)

    def _next_frame(self) -> Frame:
        return self._board.read()

    def drive(self, left: float, right: float) -> None:
        self._board.drive(left, right)
        self.bench.apply_motors()

    def _shut_down(self) -> None:
        self._board.close()
        self.bench.apply_motors()


class Bench:
    """The electronics between the pins and the world, and the clock that they share."""

    def __init__(self, board: SimBoard) -> None:
        self._rig, self._sim, self._rng = board.rig, board.sim, board.rng
        self._wiring = wiring_of(board.robot)
        self._now, self._order = 0.0, count()
        self._events: list[tuple[float, int, partial[None]]] = []
        self.factory = WiredFactory(self)
        self.motor_pins = {n: self.factory.pin(n) for _, n in self._wiring.motor_pins()}
        for name, mount in zip(board.robot.sensors, board.rig.mounts, strict=True):
            wires, kind = self._wiring.sensors[name], board.robot.sensors[name].kind
            pins = {key: self.factory.pin(number) for key, number in wires.pins().items()}
            if kind == "range":
                pins["trigger"].on_write = partial(self._trigger, mount, pins["echo"])
            elif kind == "switch":
                pins["pin"].source = partial(self._switch, mount, wires.active == "high")
            elif wires.channel is None:
                pins["pin"].on_release = partial(
                    self._charge, mount, pins["pin"], wires.capacitor_uf
                )
            else:
                self.factory.adc.channels[wires.channel] = partial(self._convert, mount)

    def monotonic(self) -> float:
        return self._now

    def sleep(self, seconds: float, /) -> None:
        until = self._now + seconds
        while self._events and self._events[0][0] <= until:
            self._now, _, event = heapq.heappop(self._events)
            event()
        self._now = until
        advance(self._rig, self._sim, until, self._rng)

    def apply_motors(self) -> None:
        truth = self._sim.truth
        truth.left.duty, truth.right.duty = map(self._duty, (self._wiring.left, self._wiring.right))

    def _duty(self, motor: MotorWires) -> float:
        """The driver chip's truth table."""
        level = {key: self.motor_pins[number].level for key, number in motor.pins().items()}
        way = 1 - 2 * level["phase"] if "phase" in level else level["forward"] - level["backward"]
        standby = self._wiring.standby
        awake = 1.0 if standby is None else self.motor_pins[standby].level
        return float(way * level.get("enable", 1.0) * awake * (-1 if motor.reverse else 1))

    def _edge_after(self, delay: float, pin: WiredPin, high: bool) -> None:
        at = self._now + delay
        heapq.heappush(self._events, (at, next(self._order), partial(pin.edge, high, at)))

    def _trigger(self, mount: Mount, echo: WiredPin, level: float) -> None:
        if not level:
            metres = ping(self._sim.truth, mount, self._rig.scene, self._rig.wear, self._rng)
            pulse = 2 * metres / SPEED_OF_SOUND if metres < inf else NO_ECHO_PULSE
            self._edge_after(BURST, echo, True)
            self._edge_after(BURST + pulse, echo, False)

    def _switch(self, mount: Mount, active_high: bool) -> bool:
        seen = tripped(self._sim.truth, mount, self._rig.scene, self._rig.chassis.radius)
        return seen == active_high

    def _light(self, mount: Mount) -> float:
        return brightness(self._sim.truth, mount, self._rig.scene, self._rig.lighting, self._rng)

    def _convert(self, mount: Mount) -> int:
        return round(self._light(mount) * ADC_TOP)

    def _charge(self, mount: Mount, pin: WiredPin, capacitor_uf: float) -> None:
        seconds = charge_time(ldr_ohms(self._light(mount), mount.resistor_ohms), capacitor_uf)
        if seconds < DARK_CHARGE:  # a slower one is emptied before it fills
            self._edge_after(seconds, pin, True)
