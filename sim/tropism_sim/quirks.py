"""No two robots are alike. These are drawn for each run, and the brain is never told."""

from __future__ import annotations

from math import cos, radians, sin
from typing import TYPE_CHECKING, NamedTuple

from tropism.parts import LDR_GAMMA, LDR_OHMS_AT_10_LUX
from tropism.senses import KINDS

if TYPE_CHECKING:
    from numpy.random import Generator

    from tropism.robot import Robot
    from tropism_sim.worlds.world import World


class Wear(NamedTuple):
    """Factors that make the robot worse than its file says, without telling its brain."""

    lag: float = 1.0
    beam: float = 1.0
    battery: float = 1.0
    edges: float = 1.0  # how far off an edge or a post can be heard


class Motor(NamedTuple):
    strength: float  # speed at full duty
    idle_duty: float
    start_duty: float
    stall_duty: float
    lag: float


class Mount(NamedTuple):
    """One sensor as it really is."""

    kind: int
    ahead: float  # the cosine and sine of its angle
    aside: float
    offset: float
    reach: float
    ohms_at_10_lux: float
    resistor_ohms: float


class Chassis(NamedTuple):
    radius: float
    track: float
    left: Motor
    right: Motor


class Glow(NamedTuple):
    x: float
    y: float
    candela: float


class Lighting(NamedTuple):
    ambient_lux: float
    leak: float  # the share of a lamp's light that reaches a shadow
    lamps: list[Glow]


def draw_chassis(robot: Robot, wear: Wear, rng: Generator) -> Chassis:
    motors = robot.motors
    speed = motors.top_speed * rng.uniform(0.85, 1.1) * wear.battery
    left, right = (
        Motor(
            strength=speed * (1 + trim) * rng.uniform(0.94, 1.06),
            idle_duty=motors.idle,
            start_duty=motors.start_duty + rng.uniform(-0.03, 0.03),
            stall_duty=motors.stall_duty + rng.uniform(-0.02, 0.02),
            lag=motors.lag * rng.uniform(0.07 / 0.095, 0.12 / 0.095) * wear.lag,
        )
        for trim in (-motors.trim, motors.trim)
    )
    return Chassis(robot.body.radius, robot.track, left, right)


def draw_mount(robot: Robot, name: str, rng: Generator) -> Mount:
    sensor = robot.sensors[name]
    tolerance = rng.uniform(0.07 / 0.085, 0.10 / 0.085) if sensor.kind == "switch" else 1.0
    return Mount(
        kind=KINDS[sensor.kind],
        ahead=cos(radians(sensor.angle_deg)),
        aside=sin(radians(sensor.angle_deg)),
        offset=robot.offset(name),
        reach=sensor.sees_to * tolerance,
        ohms_at_10_lux=LDR_OHMS_AT_10_LUX * rng.uniform(0.8, 1.25) * sensor.gain**LDR_GAMMA,
        resistor_ohms=sensor.resistor_ohms,
    )


def draw_lighting(world: World, rng: Generator) -> Lighting:
    ambient = rng.uniform(5, 40) if world.ambient_lux is None else world.ambient_lux
    lamps = [Glow(x, y, candela or rng.uniform(50, 90)) for x, y, _, candela in world.lamps]
    return Lighting(ambient, rng.uniform(0.02, 0.05), lamps)


def draw_heading(world: World, rng: Generator) -> float:
    return world.start.heading + radians(rng.uniform(-7, 7))
