"""Knowing when a maze has been left."""

from dataclasses import dataclass

from tropism.senses import Senses

WALL_WITHIN = 0.6
OPEN_RUN = 1.5  # longer than any run of openings in a maze of corridors


@dataclass(slots=True)
class OutsideMemory:
    been_inside: bool = False
    left_at: float = 0.0  # metres travelled when each side last had a wall
    right_at: float = 0.0


def is_outside(senses: Senses, memory: OutsideMemory) -> bool:
    left = senses.left < WALL_WITHIN and senses.sensors[senses.roles.left].sure
    right = senses.right < WALL_WITHIN and senses.sensors[senses.roles.right].sure
    if left:
        memory.left_at = senses.travelled
    if right:
        memory.right_at = senses.travelled
    memory.been_inside |= left and right
    return memory.been_inside and senses.travelled - min(memory.left_at, memory.right_at) > OPEN_RUN
