"""A blend with one drive more, whose map is too large for every blend to carry."""

from __future__ import annotations

from dataclasses import dataclass, field

from tropism.brains.blend import EXPLORE, Blend, BlendMemory, add, begin, blend
from tropism.brains.drives.explore import ExploreMemory, explore, lose_bearings
from tropism.senses import Senses
from tropism.status import RUNNING


@dataclass(slots=True)
class ExplorerMemory(BlendMemory):
    explore: ExploreMemory = field(kw_only=True)


def think(senses: Senses, settings: Blend, memory: ExplorerMemory) -> tuple[float, float, int]:
    begin(memory)
    return blend_exploring(senses, settings, memory)


def blend_exploring(
    senses: Senses, settings: Blend, memory: ExplorerMemory
) -> tuple[float, float, int]:
    urge = explore(senses, memory.explore, min(settings.speed, senses.top_speed))
    add(memory, EXPLORE, settings.explore.weight, urge)
    forward, turn, status = blend(senses, settings, memory)
    if memory.unstick.stuck_at == senses.time:
        lose_bearings(memory.explore)
    return forward, turn, memory.explore.status if status == RUNNING else status
