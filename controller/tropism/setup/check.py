"""The whole check: what it found, and the changes to the robot file that repair it."""

from tropism.setup.bench import Bench, Person
from tropism.setup.check_motors import check_motors
from tropism.setup.check_sensors import check_sensors
from tropism.setup.editing import Edits
from tropism.setup.findings import Finding


def check_robot(bench: Bench, person: Person) -> tuple[list[Finding], Edits]:
    sensors, moved = check_sensors(bench, person)
    motors, rewired = check_motors(bench, person)
    return sensors + motors, {**moved, **rewired}
