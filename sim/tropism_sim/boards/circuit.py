"""The electronics between a board's pins and the simulated world."""

from __future__ import annotations

import heapq
from math import inf
from typing import TYPE_CHECKING

from tropism.parts import SPEED_OF_SOUND
from tropism_sim.sensors import brightness, ping, tripped
from tropism_sim.simulation import advance

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tropism.wiring import MotorWires, Wiring
    from tropism_sim.boards.direct import SimBoard

BURST = 0.00045  # from an HC-SR04's trigger to its echo pin rising
NO_ECHO_PULSE = 0.038


class Circuit:
    def __init__(self, board: SimBoard, wiring: Wiring) -> None:
        self._rig, self._sim, self._rng = board.rig, board.sim, board.rng
        self._wiring, self._turn_wheels = wiring, board.turn_wheels
        self.mounts = dict(zip(board.robot.sensors, board.rig.mounts, strict=True))
        self._edges: list[tuple[float, int, bool]] = []

    def reach(self, time: float) -> None:
        advance(self._rig, self._sim, time, self._rng)

    def power(self, level: Callable[[int], float]) -> None:
        """Set the motors from the duty on each pin, by the driver chip's truth table."""
        wiring = self._wiring
        awake = 1.0 if wiring.standby is None else level(wiring.standby)

        def duty(motor: MotorWires) -> float:
            enable = 1.0 if motor.enable is None else level(motor.enable)
            if motor.phase is not None:
                way = 1 - 2 * level(motor.phase)
            else:
                way = level(motor.forward or 0) - level(motor.backward or 0)
            return way * enable * awake * (-1 if motor.reverse else 1)

        self._turn_wheels(duty(wiring.left), duty(wiring.right))

    def trigger(self, sonar: str, now: float) -> None:
        metres = ping(
            self._sim.truth, self.mounts[sonar], self._rig.scene, self._rig.wear, self._rng
        )
        pulse = 2 * metres / SPEED_OF_SOUND if metres < inf else NO_ECHO_PULSE
        echo = self._wiring.sensors[sonar].pins()["echo"]
        self.schedule(now + BURST, echo, True)
        self.schedule(now + BURST + pulse, echo, False)

    def switch(self, name: str) -> bool:
        """The level on a switch's pin."""
        seen = tripped(
            self._sim.truth, self.mounts[name], self._rig.scene, self._rig.chassis.radius
        )
        return seen == (self._wiring.sensors[name].active == "high")

    def light(self, name: str) -> float:
        rig = self._rig
        return brightness(self._sim.truth, self.mounts[name], rig.scene, rig.lighting, self._rng)

    def schedule(self, time: float, pin: int, high: bool) -> None:
        heapq.heappush(self._edges, (time, pin, high))

    @property
    def next_edge(self) -> float:
        return self._edges[0][0] if self._edges else inf

    def edges(self, until: float) -> Iterator[tuple[float, int, bool]]:
        """Take the changes of input that are due by then."""
        while self.next_edge <= until:
            yield heapq.heappop(self._edges)
