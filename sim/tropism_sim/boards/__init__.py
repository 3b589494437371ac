"""Simulated boards: direct, or through the real drivers and firmware on simulated pins."""

from tropism.boards import BOARDS
from tropism_sim.boards.direct import SimBoard

VIAS = ("direct", *BOARDS)


def board_class(via: str) -> type[SimBoard]:
    if via == "gpio":
        from tropism_sim.boards.gpio import GpioSimBoard

        return GpioSimBoard
    if via in ("uno", "pico"):
        from tropism_sim.boards.serial import PicoSimBoard, UnoSimBoard

        return UnoSimBoard if via == "uno" else PicoSimBoard
    return SimBoard
