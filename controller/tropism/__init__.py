"""Drive a two-motor robot toward a lamp, around obstacles and through a maze."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tropism.boards import Board as Board
    from tropism.boards import Frame as Frame
    from tropism.boards import Reading as Reading
    from tropism.boards import open_board as open_board
    from tropism.brains.brain import Brain as Brain
    from tropism.brains.files import load_brain as load_brain
    from tropism.brains.files.networks import network_inputs as network_inputs
    from tropism.brains.files.networks import save_network as save_network
    from tropism.brains.urge import Urge as Urge
    from tropism.endings import Result as Result
    from tropism.errors import BadInput as BadInput
    from tropism.errors import Fault as Fault
    from tropism.logs.replay import replay as replay
    from tropism.loop import Tick as Tick
    from tropism.loop import run as run
    from tropism.robot import Robot as Robot
    from tropism.robot import load_robot as load_robot
    from tropism.senses import Senses as Senses

# Names load on first use, so that the motor guard and `tropism stop` start quickly and stay small.
_HOMES = {
    "boards": ("Board", "Frame", "Reading", "open_board"),
    "brains.brain": ("Brain",),
    "brains.files": ("load_brain",),
    "brains.files.networks": ("network_inputs", "save_network"),
    "brains.urge": ("Urge",),
    "endings": ("Result",),
    "errors": ("BadInput", "Fault"),
    "logs.replay": ("replay",),
    "loop": ("Tick", "run"),
    "robot": ("Robot", "load_robot"),
    "senses": ("Senses",),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"tropism.{home}"), name)
        raise AttributeError(f"module 'tropism' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
