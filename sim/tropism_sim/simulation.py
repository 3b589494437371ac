"""One robot in one world, and the steps that carry it through time.

Like the control step, all but the setting up is scalar Python that numba can compile.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, inf, nan
from typing import TYPE_CHECKING, NamedTuple

from numpy.random import Generator, default_rng

from tropism.errors import BadInput
from tropism.maths import length
from tropism.parts import PING_GAP, SPEED_OF_SOUND, ping_turns
from tropism.senses import LIGHT, SWITCH
from tropism_sim import quirks
from tropism_sim.motion import Truth, move
from tropism_sim.sensors import brightness, ping, tripped
from tropism_sim.worlds.world import AT_LAMP

if TYPE_CHECKING:
    from collections.abc import Sequence

    from tropism.robot import Robot
    from tropism_sim.scene import Scene
    from tropism_sim.worlds.world import World

LONGEST_STEP = 0.0201


class Zone(NamedTuple):
    """A goal: everywhere within `margin` of a rectangle."""

    x: float
    y: float
    half_width: float
    half_depth: float
    margin: float


class Rig(NamedTuple):
    """What stays the same throughout a run."""

    chassis: quirks.Chassis
    mounts: Sequence[quirks.Mount]
    lighting: quirks.Lighting
    wear: quirks.Wear
    scene: Scene
    zones: Sequence[Zone]
    turn_of: Sequence[int]  # the turn in which each sensor is pinged, or -1
    turns: int
    ping_gap: float


@dataclass(slots=True)
class Simulation:
    """What changes. The lists have a place for each sensor."""

    truth: Truth
    values: list[float]
    times: list[float]
    echoes: list[float]  # pings that are still in the air
    due: list[float]
    pings: int = 0
    reached_at: float = inf


def new_simulation(
    robot: Robot, world: World, seed: int, wear: quirks.Wear, order: Sequence[str]
) -> tuple[Rig, Simulation, Generator]:
    """`order` names the robot's sensors, in the order in which they are read."""
    x, y, _ = world.start
    room = world.room_at(x, y)
    if room < robot.body.radius:
        raise BadInput(
            f"{world.name}: start: the robot would begin inside a wall or an obstacle at "
            f"({x:g}, {y:g}). It needs {robot.body.radius:g} m of room and has {room:.3f} m. "
            "Move the start or, in a maze, make the cells larger."
        )
    rng = default_rng([seed, 1])
    truth = Truth(x, y, quirks.draw_heading(world, rng))
    turns, ping_gap = ping_turns([n for n in order if robot.sensors[n].kind == "range"])
    turn_of = {name: turn for turn, names in enumerate(turns) for name in names}
    chassis = quirks.draw_chassis(robot, wear, rng)
    mounts = {name: quirks.draw_mount(robot, name, rng) for name in robot.sensors}
    rig = Rig(
        chassis=chassis,
        mounts=[mounts[name] for name in order],
        lighting=quirks.draw_lighting(world, rng),
        wear=wear,
        scene=world.scene,
        zones=_zones(world),
        turn_of=[turn_of.get(name, -1) for name in order],
        turns=len(turns),
        ping_gap=ping_gap,
    )
    count = len(order)
    return rig, Simulation(truth, [nan] * count, [-inf] * count, [inf] * count, [inf] * count), rng


def _zones(world: World) -> list[Zone]:
    zones = [Zone(g.x, g.y, g.width / 2, g.depth / 2, 0.0) for g in world.goals]
    return zones or [Zone(lamp.x, lamp.y, 0.0, 0.0, AT_LAMP) for lamp in world.lamps]


def refurnish(rig: Rig, world: World) -> Rig:
    """The same robot in a changed world. A lamp that has only moved is as bright as it was."""
    lamps = [
        quirks.Glow(x, y, candela or rig.lighting.lamps[i].candela)
        for i, (x, y, _, candela) in enumerate(world.lamps)
    ]
    lighting = rig.lighting._replace(lamps=lamps)
    return rig._replace(scene=world.scene, lighting=lighting, zones=_zones(world))


def advance(rig: Rig, sim: Simulation, until: float, rng: Generator) -> None:
    """Let time pass, with the motors as they are."""
    truth = sim.truth
    steps = ceil((until - truth.time) / LONGEST_STEP - 1e-7)
    for left in range(steps, 0, -1):
        move(truth, rig.chassis, rig.scene, (until - truth.time) / left, rng)
        if sim.reached_at == inf and in_goal(rig, truth):
            sim.reached_at = truth.time


def in_goal(rig: Rig, truth: Truth) -> bool:
    for x, y, half_width, half_depth, margin in rig.zones:
        dx, dy = abs(truth.x - x) - half_width, abs(truth.y - y) - half_depth
        if dx <= margin and dy <= margin and length(max(dx, 0.0), max(dy, 0.0)) <= margin:
            return True
    return False


def tick(rig: Rig, sim: Simulation, now: float, rng: Generator) -> None:
    """Go on to `now`, pinging the sonars in turn, and then read the other sensors."""
    while rig.turns > 0 and sim.pings * rig.ping_gap < now - 1e-9:
        advance(rig, sim, sim.pings * rig.ping_gap, rng)
        for i in range(len(rig.mounts)):
            if rig.turn_of[i] == sim.pings % rig.turns:
                _land(sim, i)
                sim.echoes[i] = ping(sim.truth, rig.mounts[i], rig.scene, rig.wear, rng)
                sim.due[i] = sim.truth.time + min(2.0 * sim.echoes[i] / SPEED_OF_SOUND, PING_GAP)
        sim.pings += 1
    advance(rig, sim, now, rng)
    for i in range(len(rig.mounts)):
        mount = rig.mounts[i]
        if mount.kind == LIGHT:
            sim.values[i] = brightness(sim.truth, mount, rig.scene, rig.lighting, rng)
            sim.times[i] = now
        elif mount.kind == SWITCH:
            sim.values[i] = 1.0 if tripped(sim.truth, mount, rig.scene, rig.chassis.radius) else 0.0
            sim.times[i] = now
        else:
            _land(sim, i)


def _land(sim: Simulation, i: int) -> None:
    if sim.due[i] <= sim.truth.time:
        sim.values[i], sim.times[i], sim.due[i] = sim.echoes[i], sim.due[i], inf
