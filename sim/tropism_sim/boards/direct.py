"""The simulator behind the Board interface."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from tropism.boards import Frame, Reading, limit_duties
from tropism.errors import BadInput, Fault, suggest
from tropism_sim.quirks import Wear
from tropism_sim.simulation import advance, in_goal, new_simulation, tick
from tropism_sim.worlds.world import Pose

if TYPE_CHECKING:
    from collections.abc import Collection

    from tropism.robot import Robot
    from tropism_sim.worlds.world import World

AS_BUILT = Wear()
MISWIRINGS = ("swap-motors", "reverse-left", "reverse-right", "swap-lights")
COASTING = 1.0


def miswiring_for(seed: int) -> frozenset[str]:
    """Sixteen seeds in a row go through all sixteen mixes."""
    return frozenset(fault for bit, fault in enumerate(MISWIRINGS) if seed >> bit & 1)


class SimBoard:
    """A simulated robot, whose clock runs as fast as it can.

    The run ends when the robot reaches the goal. With `stop_at_goal=False` it is left to its
    brain, as a real one is. The properties tell the truth, for judging a run.
    """

    via = "direct"

    def __init__(
        self,
        robot: Robot,
        world: World,
        seed: int = 0,
        *,
        stop_at_goal: bool = True,
        wear: Wear = AS_BUILT,
        miswired: Collection[str] = (),
    ) -> None:
        self.robot, self.world, self.stop_at_goal = robot, world, stop_at_goal
        self.wiring = None if self.via == "direct" else robot.wired(self.via)
        self.rig, self.sim, self.rng = new_simulation(robot, world, seed, wear)
        for fault in set(miswired) - set(MISWIRINGS):
            raise BadInput(f"miswired: {fault!r} is not known. {suggest(fault, MISWIRINGS)}")
        self._miswired = miswired
        if "swap-lights" in miswired:
            mounts, lights = list(self.rig.mounts), robot.named("light")
            places = [list(robot.sensors).index(name) for name in lights]
            for place, other in zip(places, reversed(places), strict=True):
                mounts[place] = self.rig.mounts[other]
            self.rig = self.rig._replace(mounts=mounts)
        self._names = list(robot.sensors)
        self._ticks = 0
        self._closed = False

    @property
    def reached(self) -> bool:
        """Whether the robot has been in the goal."""
        return self.sim.reached_at < inf

    @property
    def in_goal(self) -> bool:
        return in_goal(self.rig, self.sim.truth)

    @property
    def in_maze(self) -> bool:
        floor, truth = self.world.maze_floor, self.sim.truth
        return floor is not None and floor.gap(truth.x, truth.y) == 0

    @property
    def contacts(self) -> int:
        return self.sim.truth.contacts

    @property
    def pose(self) -> Pose:
        truth = self.sim.truth
        return Pose(truth.x, truth.y, truth.heading)

    def coast(self) -> None:
        """After a run, let the robot roll to rest."""
        advance(self.rig, self.sim, self.sim.truth.time + COASTING, self.rng)

    def read(self) -> Frame | None:
        if self._closed:
            raise Fault("This board is closed. Make a new SimBoard for each run.")
        return None if self.stop_at_goal and self.reached else self._next_frame()

    def _next_frame(self) -> Frame | None:
        sim, now = self.sim, self._ticks / self.robot.body.loop_hz
        self._ticks += 1
        tick(self.rig, sim, now, self.rng)
        readings = zip(self._names, sim.values, sim.times, strict=True)
        return Frame(now, {name: Reading(value, at) for name, value, at in readings if at > -inf})

    def drive(self, left: float, right: float) -> None:
        self.turn_wheels(*limit_duties(left, right))

    def turn_wheels(self, left: float, right: float) -> None:
        """What comes out of the motor driver, onto the wheels that it is really wired to."""
        faults, truth = self._miswired, self.sim.truth
        if "swap-motors" in faults:
            left, right = right, left
        truth.left.duty = -left if "reverse-left" in faults else left
        truth.right.duty = -right if "reverse-right" in faults else right

    def close(self) -> None:
        self._closed = True
        self._shut_down()

    def _shut_down(self) -> None:
        self.drive(0.0, 0.0)
