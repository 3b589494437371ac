"""What every kind of brain file has."""

from collections.abc import Iterable
from typing import Annotated, Any, get_type_hints

from pydantic import AfterValidator, GetPydanticSchema, create_model

from tropism.brains.brain import Brain
from tropism.errors import BadInput
from tropism.robot import Robot
from tropism.senses import ROLES
from tropism.tables import Document, Table, between

EYES = ("light_left", "light_right")
FOR_ARRIVING = (*EYES, "front")


class BrainFile(Document):
    kind: str
    speed: Annotated[float, between(0.1, 2, "metres a second")] = 0.5

    def fit(self, robot: Robot, name: str) -> Brain:
        raise NotImplementedError


def table_of(settings: Any) -> GetPydanticSchema:
    """Marks a drive's named tuple of settings, which a file gives as a table."""
    hints = get_type_hints(settings, include_extras=True)
    fields: dict[str, Any] = {key: (hints[key], settings._field_defaults[key]) for key in hints}
    table = create_model(settings.__name__, __base__=Table, **fields)
    checked = Annotated[table, AfterValidator(lambda given: settings(**dict(given)))]  # type: ignore[valid-type]
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(checked))


def demand(robot: Robot, place: str, kind: str, angle: float, within: float, cure: str) -> str:
    """The name of a sensor that a brain cannot do without."""
    name = robot.facing(kind, angle, within)
    if name is None:
        raise BadInput(
            f"{place} needs a {kind} sensor at an angle from {angle - within:g} to "
            f"{angle + within:g} degrees, and {robot.origin} has none.\n"
            f"Add one under [sensors] there, or {cure}."
        )
    return name


def demand_roles(robot: Robot, place: str, roles: Iterable[str], cure: str) -> set[str]:
    return {demand(robot, place, *ROLES[role], cure) for role in roles}
