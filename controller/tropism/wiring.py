"""The wiring part of a robot file: which pin does what."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, StrictBool, model_validator

from tropism.errors import suggest
from tropism.tables import ANY_CASE, Misplaced, Table, between, one_of

SPI_PINS = (8, 9, 10, 11)
PULLED_UP_PINS = (2, 3)  # the Pi has fixed resistors to 3.3 V on these

# The pins that one motor needs, and those that it may also have.
DRIVERS = {
    "l298n": ({"forward", "backward"}, {"enable"}),
    "drv8833": ({"forward", "backward"}, set()),
    "tb6612": ({"forward", "backward", "enable"}, set()),
    "phase_enable": ({"phase", "enable"}, set()),
}
# The ways to wire each kind of sensor, in the same form.
SENSOR_WIRES: dict[str, list[tuple[set[str], set[str]]]] = {
    "range": [({"trigger", "echo"}, set())],
    "switch": [({"pin"}, {"active"})],
    "light": [({"channel"}, set()), ({"pin"}, {"capacitor_uf"})],
}


def _gpio(pin: object) -> object:
    if type(pin) is not int or not 0 <= pin <= 27:
        raise ValueError(
            f"{pin!r:.40} is not a GPIO number. Give the BCM number, 0 to 27, with no quotes, "
            "and not the pin's place on the header."
        )
    return pin


Pin = Annotated[int | None, BeforeValidator(_gpio)]


class MotorWires(Table):
    forward: Pin = None
    backward: Pin = None
    phase: Pin = None
    enable: Pin = None
    reverse: StrictBool = False

    def pins(self) -> dict[str, int]:
        return self.model_dump(exclude={"reverse"}, exclude_none=True)


class SensorWires(Table):
    trigger: Pin = None
    echo: Pin = None
    pin: Pin = None
    channel: Annotated[int | None, between(0, 7, "MCP3008 channels")] = None
    active: Annotated[str, one_of("low", "high")] = "low"
    capacitor_uf: Annotated[float, between(0.05, 4.7, "microfarads")] = 1.0

    def pins(self) -> dict[str, int]:
        return self.model_dump(include={"trigger", "echo", "pin"}, exclude_none=True)


class GpioWiring(Table):
    driver: Annotated[str, one_of(*DRIVERS)]
    left: MotorWires
    right: MotorWires
    standby: Pin = None
    pwm_hz: Annotated[float, between(50, 10_000, "hertz")] = 200.0
    sensors: Annotated[dict[str, SensorWires], ANY_CASE] = {}

    def motor_pins(self) -> Iterator[tuple[str, int]]:
        for side, motor in (("left", self.left), ("right", self.right)):
            yield from ((f"{side}.{key}", pin) for key, pin in motor.pins().items())
        if self.standby is not None:
            yield "standby", self.standby

    @model_validator(mode="after")
    def _motors_fit_driver(self) -> Self:
        for side, motor in (("left", self.left), ("right", self.right)):
            _match(side, f"a motor on a {self.driver}", set(motor.pins()), [DRIVERS[self.driver]])
        for place, pin in self.motor_pins():
            if pin in PULLED_UP_PINS:
                raise Misplaced(
                    place,
                    f"the Pi pulls GPIO {pin} high, which would run the motor whenever no "
                    "program does. Use another pin.",
                )
        return self

    @model_validator(mode="after")
    def _pins_used_once(self) -> Self:
        uses = [(place, f"GPIO {pin}") for place, pin in self.motor_pins()]
        users: dict[str, str] = {}
        for name, wires in self.sensors.items():
            uses += [(f"sensors.{name}.{key}", f"GPIO {n}") for key, n in wires.pins().items()]
            if wires.channel is not None:
                uses.append((f"sensors.{name}.channel", f"channel {wires.channel}"))
                users |= {f"GPIO {n}": "the MCP3008, which takes GPIO 8 to 11" for n in SPI_PINS}
        for place, pin in uses:
            if users.setdefault(pin, place) != place:
                raise Misplaced(place, f"{pin} is already used by {users[pin]}. Move one of them.")
        return self


class Wirings(Table):
    gpio: GpioWiring | None = None

    def describe(self, sensor: str) -> str:
        """What to look at when a sensor fails."""
        pins = self.gpio.sensors[sensor].pins() if self.gpio else {}
        where = ", ".join(f"{key} on GPIO {pin}" for key, pin in pins.items())
        return f"its wires ({where}) and its power" if where else "its wires and its power"

    def match(self, kinds: Mapping[str, str]) -> None:
        """Check that every sensor is wired, and as its kind should be."""
        if self.gpio is None:
            return
        for name, wires in self.gpio.sensors.items():
            place = f"wiring.gpio.sensors.{name}"
            if name not in kinds:
                hint = suggest(name, kinds) if kinds else f"Add [sensors.{name}]."
                raise Misplaced(place, f"the robot has no such sensor. {hint}")
            kind = kinds[name]
            _match(place, f"a {kind} sensor", wires.model_fields_set, SENSOR_WIRES[kind])
            pulled_up = kind == "switch" and wires.active == "low"
            if not pulled_up and (wires.echo in PULLED_UP_PINS or wires.pin in PULLED_UP_PINS):
                raise Misplaced(place, "the Pi pulls GPIO 2 and 3 high. Use another pin.")
        for name in kinds:
            if name not in self.gpio.sensors:
                raise Misplaced("wiring.gpio.sensors", f"{name} has no pins. Add a line for it.")


def _match(place: str, part: str, given: set[str], ways: list[tuple[set[str], set[str]]]) -> None:
    if not any(needed <= given <= needed | optional for needed, optional in ways):
        wanted = ", or ".join(" and ".join(sorted(needed)) for needed, _ in ways)
        found = ", ".join(sorted(given)) or "nothing"
        raise Misplaced(place, f"{part} takes {wanted}, but this has {found}. Correct the keys.")
