"""Sensors on gpiozero's pins. None of them ever blocks, and every reading has its time.

gpiozero's DistanceSensor lags by a third of a second and repeats itself when it dies, and its
LightSensor reads 0 under lgpio. So these use its pins and their edge timestamps directly.
"""

import warnings
from math import inf

from gpiozero import MCP3008

from tropism.boards import Clock, Reading
from tropism.boards.gpio.pins import Factory, claim
from tropism.errors import Fault
from tropism.parts import ADC_TOP, PING_GAP, SPEED_OF_SOUND, charge_time, ldr_fraction

TRIGGER_PULSE = 10e-6
SLOW_PULSE = 0.1  # the end of a pulse this long is news, since its sonar has missed a turn
DISCHARGE = 0.001
DARK_CHARGE = 0.1  # a capacitor that is not full by now is in the dark


class Part:
    """A sensor that can be read at any moment."""

    def prepare(self) -> None:
        """Do any slow work, while the robot is waiting for its next tick."""

    def newest(self, now: float) -> Reading | None:
        raise NotImplementedError

    def close(self) -> None:
        """Let go of anything that would outlive the board."""


class Switch(Part):
    def __init__(self, factory: Factory, pin: int, active_high: bool) -> None:
        self._pin, self._active_high = claim(factory, pin), active_high
        self._pin.input_with_pull("down" if active_high else "up")

    def newest(self, now: float) -> Reading:
        return Reading(float(bool(self._pin.state) == self._active_high), now)


class AdcLight(Part):
    def __init__(self, factory: Factory, channel: int) -> None:
        try:
            # With SPI off, gpiozero works the same pins in software, which is quick enough.
            with warnings.catch_warnings(action="ignore"):
                self._adc = MCP3008(channel, pin_factory=factory)
        except Exception as error:
            raise Fault(
                f"The MCP3008 on GPIO 8 to 11 cannot be used: {error}.\n"
                "End any program that holds those pins, and join the spi group: "
                "sudo adduser $USER spi"
            ) from error

    def newest(self, now: float) -> Reading:
        return Reading(self._adc.raw_value / ADC_TOP, now)

    def close(self) -> None:
        self._adc.close()


class Sonar(Part):
    """An HC-SR04. Its echo pin rises when it pings, and falls when it hears or gives up."""

    def __init__(
        self, factory: Factory, clock: Clock, trigger: int, echo: int, reach: float
    ) -> None:
        self._factory, self._clock, self._reach = factory, clock, reach
        self._trigger, self._echo = claim(factory, trigger), claim(factory, echo)
        self._reading: Reading | None = None
        self._pinged_at = -inf
        self._rose: float | None = None  # in the factory's ticks
        self._trigger.output_with_state(False)
        self._echo.input_with_pull("down")
        self._echo.when_changed = self._edge

    def ping(self) -> None:
        if self._echo.state:  # still listening: some clones do so for 200 ms
            return
        self._rose, self._pinged_at = None, self._clock.monotonic()
        self._trigger.state = True
        self._clock.sleep(TRIGGER_PULSE)
        self._trigger.state = False

    def _edge(self, ticks: float, high: int) -> None:
        rose = self._rose
        if high:
            self._rose = ticks
        elif rose is not None:
            flight = self._factory.ticks_diff(ticks, rose)
            metres = flight * SPEED_OF_SOUND / 2
            at = self._pinged_at + (flight if flight > SLOW_PULSE else min(flight, PING_GAP))
            self._reading = Reading(metres if metres <= self._reach else inf, at)

    def newest(self, now: float) -> Reading | None:
        given_up, reading = self._pinged_at + PING_GAP, self._reading
        unanswered = reading is None or reading.time < self._pinged_at
        if unanswered and self._rose is not None and now >= given_up:
            reading = self._reading = Reading(inf, given_up)
        return reading

    def close(self) -> None:
        # Clearing `when_changed` could kill lgpio's one thread, if an edge were on its way.
        self._echo._disable_event_detect()


class CapacitorLight(Part):
    """An LDR that charges a capacitor. It reads as the same LDR would on an ADC."""

    def __init__(
        self, factory: Factory, clock: Clock, pin: int, capacitor_uf: float, resistor_ohms: float
    ) -> None:
        self._factory, self._clock, self._pin = factory, clock, claim(factory, pin)
        self._seconds_an_ohm, self._resistor_ohms = charge_time(1, capacitor_uf), resistor_ohms
        self._reading: Reading | None = None
        self._charging = False
        self._began = self._began_ticks = 0.0
        self._pin.when_changed = self._edge

    def prepare(self) -> None:
        if self._charging:
            return
        # lgpio stops reporting edges when a pin changes direction. Clearing `when_changed` to
        # start it again could kill lgpio's one thread, if an edge were on its way.
        self._pin._disable_event_detect()
        self._pin.output_with_state(False)
        self._clock.sleep(DISCHARGE)
        self._pin.function = "input"
        self._began, self._began_ticks = self._clock.monotonic(), self._factory.ticks()
        self._charging = True
        self._pin._enable_event_detect()
        if self._pin.state:  # so bright that it filled before the callback was in place
            self._edge(self._factory.ticks(), True)

    def _edge(self, ticks: float, high: int) -> None:
        if high and self._charging:
            # Some lgpio builds stamp edges by the calendar, and then only its arrival can be timed.
            stamped = self._factory.ticks_diff(ticks, self._began_ticks)
            if stamped >= 0:
                self._finish(min(stamped, self._clock.monotonic() - self._began))

    def _finish(self, seconds: float) -> None:
        fraction = ldr_fraction(seconds / self._seconds_an_ohm, self._resistor_ohms)
        self._reading, self._charging = Reading(fraction, self._began + seconds), False

    def newest(self, now: float) -> Reading | None:
        if self._charging and now - self._began > DARK_CHARGE:
            self._finish(DARK_CHARGE)
        return self._reading

    def close(self) -> None:
        self._pin.when_changed = None
