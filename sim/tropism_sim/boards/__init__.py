"""Simulated boards: direct, or through the real drivers on simulated pins."""

from tropism_sim.boards.direct import SimBoard

VIAS = ("direct", "gpio")


def board_class(via: str) -> type[SimBoard]:
    if via == "gpio":
        from tropism_sim.boards.gpio import GpioSimBoard

        return GpioSimBoard
    return SimBoard
