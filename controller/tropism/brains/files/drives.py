"""The file for a blend of drives."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Annotated

from tropism.brains import blend
from tropism.brains.blend import DRIVES, FINISHES, Blend, BlendMemory
from tropism.brains.brain import Brain, Think
from tropism.brains.drives.arrival import Arrival
from tropism.brains.drives.aversion import Aversion
from tropism.brains.drives.light import Light
from tropism.brains.drives.unstick import Unstick
from tropism.brains.drives.wall import Wall
from tropism.brains.files.shared import EYES, FOR_ARRIVING, BrainFile, demand_roles, table_of
from tropism.brains.urge import CALM, Urge
from tropism.errors import BadInput
from tropism.maths import clamp
from tropism.robot import Robot
from tropism.senses import Senses
from tropism.status import AT_LAMP, OUTSIDE
from tropism.tables import meaning

OwnDrive = Callable[[Senses], Urge | None]


class DrivesFile(BrainFile):
    finish: Annotated[int, meaning(FINISHES)] = AT_LAMP
    light: Annotated[Light, table_of(Light)] = Light(weight=0.0)
    wall: Annotated[Wall, table_of(Wall)] = Wall(weight=0.0)
    aversion: Annotated[Aversion, table_of(Aversion)] = Aversion(weight=0.0)
    arrival: Annotated[Arrival, table_of(Arrival)] = Arrival(weight=0.0)
    unstick: Annotated[Unstick, table_of(Unstick)] = Unstick(weight=0.0)

    def fit(self, robot: Robot, name: str, own: Sequence[tuple[OwnDrive, float]] = ()) -> Brain:
        if not all(isinstance(pair, tuple) and isfinite(pair[1]) and pair[1] >= 0 for pair in own):
            raise BadInput("drives: give pairs of a function and a weight of 0 or more: [(shy, 1)]")
        if not (self.light.weight or self.wall.weight or own):
            raise BadInput(
                f"{name}: no drive wants to go anywhere. Give [light] or [wall] a weight."
            )
        needs = self._needs(robot, name)
        return Brain(
            name=name,
            think=_with_own(own) if own else blend.think,
            needs=frozenset(robot.sensors if own else needs),
            settings=Blend(**{key: getattr(self, key) for key in Blend._fields}),
            new_memory=BlendMemory,
            finish=self.finish,
            home="boxes" if self.light.weight else "maze",
            drives=(*DRIVES, *(getattr(d, "__name__", type(d).__name__) for d, _ in own)),
        )

    def _needs(self, robot: Robot, name: str) -> set[str]:
        remove, never = "remove that drive", 'set finish = "never"'
        demands = [
            ("[light]", self.light.weight, EYES, remove),
            ("[wall]", self.wall.weight, ("front", "left", "right"), remove),
            ("[aversion]", self.aversion.weight, ("front",), remove),
            ('finish = "lamp"', self.finish == AT_LAMP, FOR_ARRIVING, never),
            ('finish = "exit"', self.finish == OUTSIDE, ("left", "right"), never),
        ]
        needs = set(robot.named("range", "switch") if self.aversion.weight else ())
        for place, used, roles, cure in demands:
            needs |= demand_roles(robot, f"{name}: {place}", roles if used else (), cure)
        return needs


def _with_own(own: Sequence[tuple[OwnDrive, float]]) -> Think:
    def think(senses: Senses, settings: Blend, memory: BlendMemory) -> tuple[float, float, int]:
        blend.begin(memory)
        for place, (drive, weight) in enumerate(own, len(DRIVES)):
            forward, turn, strength = drive(senses) or CALM
            blend.add(memory, place, weight, Urge(forward, turn, clamp(strength, 0.0, 1.0)))
        return blend.blend(senses, settings, memory)

    return think
