"""Where the light is, from two eyes that do not match.

Each eye is measured against its floor, the darkest that it has been. That cancels both the
room's own light and the difference between the two LDRs.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import atan2, cos, inf, sin, sqrt

from tropism.maths import length
from tropism.senses import Senses

SETTLE = 0.04  # smoothing, so that a floor is not one noisy sample
DARK_LUX = 1.0  # keeps the ratios steady in a pitch-dark room


@dataclass(slots=True)
class Eye:
    lux: float = 0.0
    floor: float = inf


@dataclass(slots=True)
class Eyes:
    left: Eye
    right: Eye
    bearing: float = 0.0
    glow: float = 0.0  # the lamp's light as a share of the room's
    lux: float = 0.0  # the lamp's light alone


def look(senses: Senses, eyes: Eyes) -> None:
    left = rise(eyes.left, senses.light_left, senses.dt)
    right = rise(eyes.right, senses.light_right, senses.dt)
    # Each eye sees the part of the light that lies along its own axis.
    a = senses.sensors[senses.roles.light_left].angle
    b = senses.sensors[senses.roles.light_right].angle
    ahead = (right * sin(a) - left * sin(b)) / sin(a - b)
    aside = (left * cos(b) - right * cos(a)) / sin(a - b)
    eyes.bearing, eyes.glow = atan2(aside, ahead), length(ahead, aside)
    eyes.lux = eyes.glow * sqrt(eyes.left.floor * eyes.right.floor)


def forget_floors(eyes: Eyes) -> None:
    eyes.left.floor = eyes.right.floor = inf


def rise(eye: Eye, lux: float, dt: float) -> float:
    """How far an eye is above its floor, as a share of that floor."""
    lux += DARK_LUX
    eye.lux += (lux - eye.lux) * (min(dt / SETTLE, 1.0) if eye.floor < inf else 1.0)
    eye.floor = min(eye.floor, eye.lux)
    return max(lux / eye.floor - 1.0, 0.0)
