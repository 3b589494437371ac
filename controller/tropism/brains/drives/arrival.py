"""Arrival: in the lamp's glare, creep up to it and stop.

Brightness alone cannot say how near a lamp is, since lamps and LDRs differ. So it also waits
for an echo from the base, or for the glare to fade as the lamp passes overhead.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from tropism.brains.eyes import Eyes
from tropism.brains.urge import CALM, Urge, toward
from tropism.senses import Senses
from tropism.tables import between

IN_FRONT = 0.5
LEAST_GLOW = 1.0  # a lamp this near at least doubles the room's light
FLICKER_TIME = 0.12  # smoothing, so that a mains lamp's flicker is not taken for a fade
APPROACH = 0.35
CRAWL = 0.06
BRAKING = 0.4


class Arrival(NamedTuple):
    weight: Annotated[float, between(0, 1000)] = 300.0
    glare_lux: Annotated[float, between(10, 100_000, "lux")] = 230.0
    gap: Annotated[float, between(0.03, 1, "metres")] = 0.15
    fade: Annotated[float, between(0.01, 0.9)] = 0.08


@dataclass(slots=True)
class ArrivalMemory:
    lux: float = 0.0
    peak: float = 0.0
    there: bool = False


def arrival(
    senses: Senses, eyes: Eyes, settings: Arrival, memory: ArrivalMemory, speed: float
) -> Urge:
    memory.lux += (eyes.lux - memory.lux) * min(senses.dt / FLICKER_TIME, 1.0)
    needed = settings.glare_lux / 2.0 if memory.peak > 0.0 else settings.glare_lux
    if eyes.lux < needed or eyes.glow < LEAST_GLOW or abs(eyes.bearing) > IN_FRONT:
        memory.peak = 0.0
        return CALM
    memory.peak = max(memory.peak, memory.lux)
    at_base = senses.front < settings.gap and senses.sensors[senses.roles.front].sure
    if senses.roles.front < 0:
        at_base = senses.near_left or senses.near_right
    memory.there = at_base or memory.lux < (1.0 - settings.fade) * memory.peak
    if senses.near_left or senses.near_right:
        return CALM
    creep = CRAWL + max(senses.front - settings.gap, 0.0) / BRAKING
    return toward(eyes.bearing, min(creep, APPROACH, speed))
