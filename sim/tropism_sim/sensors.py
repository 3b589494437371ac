"""What the sensors really report, faults included."""

from __future__ import annotations

from math import cos, inf, pow, radians, sin, sqrt
from typing import TYPE_CHECKING

from tropism.maths import clamp, length
from tropism.parts import ADC_TOP, LDR_GAMMA, ldr_fraction
from tropism_sim.scene import Scene, blocked, nearest, row_between, rows_between

if TYPE_CHECKING:
    from numpy.random import Generator

    from tropism_sim.motion import Truth
    from tropism_sim.quirks import Lighting, Mount, Wear

SONAR_NOISE = 0.003
SONAR_BLIND = 0.02  # the transducer is still ringing when an echo this near comes back
LOST_PINGS = 0.02
GHOST_ECHOES = 0.005
BEAM_NEAR, BEAM_FAR, FAR = radians(30), radians(15), 1.5
EDGE_HEARD = (0.1, 0.7)  # each ping hears edges out to a distance in this span
POST_HEARD = 6.0  # and posts out to at most this, times the root of their radius
INFRARED_HALF_WIDTH = radians(15)
BUMPER_HALF_WIDTH = radians(50)
LAMP_HEIGHT = 0.2


def ping(truth: Truth, mount: Mount, scene: Scene, wear: Wear, rng: Generator) -> float:
    """An HC-SR04's range, or inf."""
    luck, hearing = rng.random(), rng.random()
    if luck < LOST_PINGS:
        return inf
    if luck < LOST_PINGS + GHOST_ECHOES:
        return SONAR_BLIND + hearing * (mount.reach - SONAR_BLIND)
    # Most echoes are near, so look there first.
    echo, reach = inf, 0.0
    while echo == inf and reach < mount.reach:
        reach = min(max(3.0 * reach, 0.25), mount.reach)
        echo = _first_echo(truth, mount, scene, wear, hearing, reach)
    if echo < SONAR_BLIND:
        return inf
    return echo + SONAR_NOISE * rng.standard_normal()


def _first_echo(
    truth: Truth, mount: Mount, scene: Scene, wear: Wear, hearing: float, reach: float
) -> float:
    x, y, ax, ay = _place(truth, mount)
    edge_heard = (EDGE_HEARD[0] + hearing * (EDGE_HEARD[1] - EDGE_HEARD[0])) * wear.edges
    post_heard = POST_HEARD * (0.5 + hearing / 2.0) * wear.edges
    # The beam lies within the box round a triangle: the sensor, and the two ends of a far side.
    spread = reach * sin(min(BEAM_NEAR * wear.beam, 1.5))
    far_x, far_y = x + ax * reach, y + ay * reach
    low_x, high_x = min(x, far_x) - spread * abs(ay), max(x, far_x) + spread * abs(ay)
    low_y, high_y = min(y, far_y) - spread * abs(ax), max(y, far_y) + spread * abs(ax)
    best = inf
    for row in rows_between(scene, low_y, high_y):
        for sx, sy, ux, uy, span, radius, _ in scene.shapes[row_between(scene, row, low_x, high_x)]:
            dx, dy = sx - x, sy - y
            # A post, or the edge at which a face starts, scatters a little sound every way.
            if dx * ax + dy * ay > 0.0:
                centre = length(dx, dy)
                heard = post_heard * sqrt(radius) if radius > 0.0 else edge_heard
                if centre - radius < min(best, reach, heard) and _in_beam(
                    scene, x, y, ax, ay, dx / centre, dy / centre, centre - radius, wear
                ):
                    best = centre - radius
            # A face is a mirror: it echoes only from the spot that is square to the sensor.
            square = dy * ux - dx * uy
            if (
                radius == 0.0
                and 0.0 < square < best
                and square < reach
                and 0.0 <= -(dx * ux + dy * uy) <= span
                and _in_beam(scene, x, y, ax, ay, -uy, ux, square, wear)
            ):
                best = square
    return best


def _in_beam(
    scene: Scene,
    x: float,
    y: float,
    ax: float,
    ay: float,
    dx: float,
    dy: float,
    distance: float,
    wear: Wear,
) -> bool:
    half_angle = (BEAM_NEAR + (BEAM_FAR - BEAM_NEAR) * min(distance / FAR, 1.0)) * wear.beam
    return dx * ax + dy * ay >= cos(half_angle) and not blocked(
        scene, x, y, dx, dy, distance - 1e-4, False
    )


def tripped(truth: Truth, mount: Mount, scene: Scene, radius: float) -> bool:
    """Whether an infrared switch sees something, or a bumper feels it."""
    x, y, ax, ay = _place(truth, mount)
    if mount.reach == 0.0:
        toward = (truth.touch_x - truth.x) * ax + (truth.touch_y - truth.y) * ay
        return truth.time - truth.touched_at < 0.03 and toward > radius * cos(BUMPER_HALF_WIDTH)
    if truth.room + radius - mount.offset > mount.reach:
        return False
    half = 0.52 * mount.reach  # the radius of a circle that holds the whole fan of rays
    if nearest(scene, x + ax * half, y + ay * half, half)[0] >= half:
        return False
    for ray in range(-2, 3):
        angle = truth.heading + mount.angle + ray * INFRARED_HALF_WIDTH / 2.0
        if blocked(scene, x, y, cos(angle), sin(angle), mount.reach, False):
            return True
    return False


def brightness(
    truth: Truth, mount: Mount, scene: Scene, lighting: Lighting, rng: Generator
) -> float:
    """An LDR's ADC fraction."""
    x, y, ax, ay = _place(truth, mount)
    lux = lighting.ambient_lux
    for lamp_x, lamp_y, candela in lighting.lamps:
        dx, dy = lamp_x - x, lamp_y - y
        ahead = dx * ax + dy * ay
        if ahead > 0.0:
            across = length(dx, dy)
            slant = length(across, LAMP_HEIGHT)
            shaded = blocked(scene, x, y, dx / across, dy / across, across, True)
            lux += candela * ahead / (slant * slant * slant) * (lighting.leak if shaded else 1.0)
    ohms = mount.ohms_at_10_lux * pow(10.0 / max(lux, 0.001), LDR_GAMMA)
    count = ldr_fraction(ohms, mount.resistor_ohms) * ADC_TOP + rng.standard_normal()
    return int(clamp(count + 0.5, 0.0, ADC_TOP)) / ADC_TOP


def _place(truth: Truth, mount: Mount) -> tuple[float, float, float, float]:
    """Where a sensor is, and the way that it faces."""
    ax, ay = cos(truth.heading + mount.angle), sin(truth.heading + mount.angle)
    return truth.x + mount.offset * ax, truth.y + mount.offset * ay, ax, ay
