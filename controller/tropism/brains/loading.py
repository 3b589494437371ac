"""Brain files, and fitting a brain to a robot."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import isfinite
from typing import Annotated, Any, get_type_hints

from pydantic import create_model

from tropism.brains import blend
from tropism.brains.blend import DRIVES, FINISHES, Blend, BlendMemory
from tropism.brains.brain import Brain, Think
from tropism.brains.urge import CALM, Urge
from tropism.errors import BadInput
from tropism.files import Source, find, read_toml
from tropism.maths import clamp
from tropism.robot import Robot
from tropism.senses import ROLES, Senses
from tropism.status import AT_LAMP, OUTSIDE
from tropism.tables import Document, Table, between, meaning, one_of

BRAINS = ("lamp", "maze")

OwnDrive = Callable[[Senses], Urge | None]
_SETTINGS = {name: kind for name, kind in get_type_hints(Blend).items() if name in DRIVES}


def _table(settings: Any) -> type[Table]:
    """The table that checks a drive's named tuple of settings."""
    hints = get_type_hints(settings, include_extras=True)
    fields: dict[str, Any] = {key: (hints[key], settings._field_defaults[key]) for key in hints}
    return create_model(settings.__name__, __base__=Table, **fields)


class _Top(Document):
    kind: Annotated[str, one_of("drives")]
    speed: Annotated[float, between(0.1, 2, "metres a second")] = 0.5
    finish: Annotated[int, meaning(FINISHES)] = AT_LAMP


_TABLES: dict[str, Any] = {name: (_table(kind) | None, None) for name, kind in _SETTINGS.items()}
_BrainFile = create_model("BrainFile", __base__=_Top, **_TABLES)


def load_brain(
    source: Source,
    robot: Robot,
    /,
    *,
    drives: Iterable[tuple[OwnDrive, float]] = (),
    **settings: object,
) -> Brain:
    """A brain from a preset's name or a TOML file.

    Keywords override the file: `speed=0.3`, or `wall={"side": "left"}`.
    `drives` adds your own, each with its weight.
    """
    path = find(source, "brain", BRAINS)
    if path.suffix.lower() in (".txt", ".maz", ".map", ".num"):
        raise BadInput(
            f"{source} looks like a maze. The brain comes first: tropism sim maze {source}"
        )
    table = _override(read_toml(path), settings)
    file = _BrainFile.check(table, source)
    chosen = {}
    for name, kind in _SETTINGS.items():
        given = getattr(file, name)
        chosen[name] = kind(weight=0.0) if given is None else kind(**dict(given))
    mix = Blend(file.speed, file.finish, **chosen)
    own = list(drives)
    if not all(isinstance(pair, tuple) and isfinite(pair[1]) and pair[1] >= 0 for pair in own):
        raise BadInput("drives: give pairs of a function and a weight of 0 or more: [(shy, 1.0)]")
    if not (mix.light.weight or mix.wall.weight or own):
        raise BadInput(f"{source}: no drive wants to go anywhere. Give [light] or [wall] a weight.")
    needs = set(_needs(mix, robot, source))
    return Brain(
        name=str(source),
        think=_with_own(own) if own else blend.think,
        needs=frozenset(robot.sensors if own else needs),
        settings=mix,
        new_memory=BlendMemory,
        drives=(*DRIVES, *(getattr(drive, "__name__", type(drive).__name__) for drive, _ in own)),
    )


def _override(table: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    merged = dict(table)
    for key, value in changes.items():
        old = merged.pop(next((k for k in merged if k.lower() == key.lower()), key), None)
        both_tables = isinstance(old, Mapping) and isinstance(value, Mapping)
        merged[key] = _override(old, value) if both_tables else value  # type: ignore[arg-type]
    return merged


def _with_own(own: list[tuple[OwnDrive, float]]) -> Think:
    def think(senses: Senses, settings: Blend, memory: BlendMemory) -> tuple[float, float, int]:
        blend.begin(memory)
        for place, (drive, weight) in enumerate(own, len(DRIVES)):
            forward, turn, strength = drive(senses) or CALM
            blend.add(memory, place, weight, Urge(forward, turn, clamp(strength, 0.0, 1.0)))
        return blend.blend(senses, settings, memory)

    return think


def _needs(mix: Blend, robot: Robot, source: Source) -> Iterator[str]:
    """The sensors that this blend reads."""
    eyes = ("light_left", "light_right")
    demands = [
        ("[light]", mix.light.weight > 0, eyes, "remove that drive"),
        ("[wall]", mix.wall.weight > 0, ("front", "left", "right"), "remove that drive"),
        ("[aversion]", mix.aversion.weight > 0, ("front",), "remove that drive"),
        ('finish = "lamp"', mix.finish == AT_LAMP, (*eyes, "front"), 'set finish = "never"'),
        ('finish = "exit"', mix.finish == OUTSIDE, ("left", "right"), 'set finish = "never"'),
    ]
    for place, used, roles, cure in demands:
        for kind, angle, within in (ROLES[role] for role in roles if used):
            name = robot.facing(kind, angle, within)
            if name is None:
                raise BadInput(
                    f"{source}: {place} needs a {kind} sensor at an angle from {angle - within} to "
                    f"{angle + within} degrees, and {robot.origin} has none.\n"
                    f"Add one under [sensors] there, or {cure}."
                )
            yield name
    if mix.aversion.weight > 0:
        yield from robot.named("range", "switch")
