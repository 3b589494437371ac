"""Finding and opening the serial port, with errors that say why not."""

import errno
import re
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from tropism.boards.serial.protocol import BAUD
from tropism.errors import BadInput, Fault

READ_WAIT = 0.01
WRITE_WAIT = 0.25  # longer than a command lasts, so that a shorter stall heals

USB_MAKERS = {
    # Arduino's two, then the CH340, FTDI and CP210x chips that are on clones.
    "uno": (0x2341, 0x2A03, 0x1A86, 0x0403, 0x10C4),
    "pico": (0x2E8A,),
}


def list_ports(via: str) -> list[str]:
    return [port.device for port in comports() if port.vid in USB_MAKERS[via]]


def find_port(via: str) -> str:
    return only_port(via, list_ports(via))


def only_port(via: str, found: list[str]) -> str:
    if len(found) > 1:
        raise Fault(
            f"Several ports could be the {via}: {', '.join(sorted(found))}.\n"
            f'Choose one with --port, or with port = "..." under [wiring.{via}].'
        )
    if not found:
        cure = {
            "uno": "If its port comes and goes, brltty is taking it: sudo apt remove brltty",
            "pico": "A new Pico has no port until MicroPython is on it: see micropython.org.",
        }
        raise Fault(f"No {via} was found on USB.\nCheck that the cable carries data. {cure[via]}")
    return found[0]


def open_port(name: str) -> serial.Serial:
    """A port on which neither a read nor a write can block for long."""
    # pyserial's rfc2217 client refuses to open with a write timeout.
    write_wait = None if name.lower().startswith("rfc2217:") else WRITE_WAIT
    try:
        return serial.serial_for_url(
            name, BAUD, timeout=READ_WAIT, write_timeout=write_wait, exclusive=True
        )
    except (ValueError, re.error) as error:
        raise BadInput(
            f"{name} is not a port: {error}. Give a path such as /dev/ttyACM0."
        ) from error
    except OSError as error:
        raise Fault(f"{name} cannot be opened: {_explain(name, error)}") from error


def _explain(name: str, error: OSError) -> str:
    if error.errno == errno.EACCES:
        group = Path(name).group()
        if group == "root":
            return "only root may use it.\nCheck that it is the board's port."
        return (
            f"it belongs to the {group} group.\nRun sudo adduser $USER {group}, and log in again."
        )
    if error.errno in (errno.EBUSY, errno.EAGAIN):
        return (
            "another program has it.\nClose any serial monitor, Thonny or other run. ModemManager "
            "also holds a new port for some seconds: sudo systemctl disable --now ModemManager"
        )
    if error.errno == errno.ENOENT:
        return "there is no such port.\nCheck the cable, or name no port and it will be looked for."
    return f"{error}.\nCheck the name and the cable, and that no other program has it."
