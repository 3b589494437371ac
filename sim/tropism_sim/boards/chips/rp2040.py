"""Runs in MicroPython: a Pico's pins, clock, USB and watchdog, around the script named in argv.

It takes orders on standard input, and answers each "run" with the time and any events. The
script's own code takes no time; only its waiting does.
"""

import sys
from binascii import hexlify, unhexlify

from micropython import heap_lock, heap_unlock

WRAP = 1 << 30
START = WRAP - 1_000_000  # so that every run crosses the wrap
USB_BUFFER = 256
USB_PATIENCE = 500_000


class Reset(BaseException):
    pass


class Chip:
    def __init__(self) -> None:
        self.now = self.until = 0
        self.events: list[str] = []
        self.inputs: dict[int, int] = {}
        self.levels: dict[int, int] = {}
        self.listening = True
        self.started = False
        self.reset()

    def reset(self) -> None:
        for pin in self.levels:
            self.output(pin, 0)
        self.handlers: dict[int, Pin] = {}
        self.pwm_pins: set[int] = set()
        self.inbox, self.taken, self.outbox = b"", 0, bytearray()
        self.interrupt, self.interrupted = 3, False
        self.watchdog = self.fed_at = 0
        self.hung = self.dying = False

    def output(self, pin: int, level: int) -> None:
        if self.levels.get(pin, 0) != level:
            self.levels[pin] = level
            self.events.append(f"pin {pin} {level}")

    def sync(self) -> None:
        """Report, and take the next orders."""
        if self.started:
            print(";".join([str(self.now)] + self.events))  # noqa: RUF005
        self.events, self.started = [], True
        orders = sys.stdin.readline()
        if not orders:
            sys.exit()
        for order in orders.split(";"):
            self.obey(*order.split())

    def obey(self, verb: str, first: str = "", second: str = "") -> None:
        if verb == "run":
            self.until = int(first)
        elif verb == "set":
            pin, was = int(first), self.inputs.get(int(first), 0)
            self.inputs[pin] = int(second)
            if pin in self.handlers and was != int(second):
                self.handlers[pin].fire()
        elif verb == "send":
            data = unhexlify(first)
            self.interrupted |= self.interrupt == 3 and b"\x03" in data
            self.inbox, self.taken = self.inbox[self.taken :] + data, 0
        elif verb == "listen":
            self.listening = first == "1"
        else:
            self.hung, self.dying = verb == "hang", verb == "reboot"

    def wait(self, microseconds: int, for_input: bool = False) -> None:
        end = self.now + microseconds
        while self.hung or (self.now < end and not (for_input and self.readable())):
            if self.outbox and self.listening:
                self.events.append("bytes " + hexlify(self.outbox).decode())
                self.outbox = bytearray()
            if self.events or self.now >= self.until:
                self.sync()
            else:
                self.now = min(self.until, self.now + 1000 if self.hung else end)
            if self.dying or (self.watchdog and self.now - self.fed_at >= self.watchdog):
                self.dying = True
                raise Reset
        if self.interrupted:
            self.interrupted = False
            raise KeyboardInterrupt

    def readable(self) -> bool:
        return self.taken < len(self.inbox)

    def read(self, pin: int) -> int:
        if pin not in self.handlers:
            self.events.append(f"read {pin}")
            self.sync()
        return self.inputs.get(pin, 0)


chip = Chip()


class Pin:
    IN, OUT, PULL_UP, PULL_DOWN, IRQ_FALLING, IRQ_RISING = 0, 1, 1, 2, 4, 8

    def __init__(self, number: int, mode: int, pull: int = 0, *, value: int = 0) -> None:
        if not 0 <= number <= 29:
            raise ValueError("invalid pin")
        self.number, self.mode = number, mode
        chip.pwm_pins.discard(number)
        chip.output(number, 65535 * value)

    def value(self, level: "int | None" = None) -> int:
        if level is None:
            return int(chip.read(self.number) > 32767)
        if self.mode == Pin.OUT and self.number not in chip.pwm_pins and not chip.dying:
            chip.output(self.number, 65535 if level else 0)
        return 0

    def irq(self, handler: object, trigger: int = 0, hard: bool = False) -> None:
        self.handler = handler
        chip.handlers.pop(self.number, None)
        if handler:
            chip.handlers[self.number] = self

    def fire(self) -> None:
        heap_lock()  # as in a hard interrupt
        self.handler(self)  # type: ignore[operator]
        heap_unlock()


class PWM:
    def __init__(self, pin: Pin, *, freq: int, duty_u16: int) -> None:
        self.channel = pin.number % 16
        chip.pwm_pins.add(pin.number)
        self.duty_u16(duty_u16)

    def duty_u16(self, duty: int) -> None:
        for pin in (self.channel, self.channel + 16):
            if pin in chip.pwm_pins and not chip.dying:
                chip.output(pin, duty)


class ADC:
    def __init__(self, number: int) -> None:
        self.number = number

    def read_u16(self) -> int:
        return chip.read(self.number)


class WDT:
    def __init__(self, timeout: int) -> None:
        chip.watchdog = timeout * 1000
        self.feed()

    def feed(self) -> None:
        chip.fed_at = chip.now


class Usb:
    def __init__(self) -> None:
        self.buffer = self

    def readinto(self, byte: bytearray) -> None:
        chip.wait(WRAP, for_input=True)
        byte[0] = chip.inbox[chip.taken]
        chip.taken += 1

    def write(self, data: bytes) -> None:
        if len(chip.outbox) + len(data) > USB_BUFFER:
            chip.wait(USB_PATIENCE)
        else:
            chip.outbox.extend(data)


class Poll:
    def register(self, stream: Usb, mask: int) -> None:
        self.reading = mask == 1

    def poll(self, milliseconds: int) -> bool:
        if not self.reading:
            return len(chip.outbox) < USB_BUFFER
        chip.wait(milliseconds * 1000, for_input=True)
        return chip.readable()


class Module:
    def __init__(self, name: str, **contents: object) -> None:
        for key, value in contents.items():
            setattr(self, key, value)
        sys.modules[name] = self  # type: ignore[assignment]


def boot(source: str) -> None:
    try:
        try:
            exec(source, {"__name__": "__main__"})
        except KeyboardInterrupt:
            chip.outbox.extend(b">>> ")
        chip.hung = True  # at the prompt, with the pins as they were left
        chip.wait(0)
    except Reset:
        chip.reset()


Module("machine", Pin=Pin, PWM=PWM, ADC=ADC, WDT=WDT)
Module("select", poll=Poll, POLLIN=1, POLLOUT=4)
Module("micropython", kbd_intr=lambda byte: setattr(chip, "interrupt", byte))
Module("sys", stdin=Usb(), stdout=Usb())
Module(
    "time",
    sleep_us=chip.wait,
    ticks_us=lambda: (START + chip.now) % WRAP,
    ticks_add=lambda ticks, more: (ticks + more) % WRAP,
    ticks_diff=lambda later, earlier: (later - earlier + WRAP // 2) % WRAP - WRAP // 2,
)
with open(sys.argv[1]) as file:
    script = file.read()
while True:
    boot(script)
