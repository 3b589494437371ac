"""What a log or the page may show of a simulated world. No brain ever gets this."""

from typing import NamedTuple, Protocol

from pydantic import FiniteFloat as Number


class Thing(NamedTuple):
    shape: str  # a rectangle (goal, box, window) or a disc (glow, post, lamp, unlit, ceiling)
    x: Number
    y: Number
    width: Number
    depth: Number
    angle: Number = 0.0
    tall: bool = False
    loose: bool = False  # it can be dragged


class Place(NamedTuple):
    x: Number
    y: Number
    heading: Number
    contacts: int


class Stage(Protocol):
    @property
    def seed(self) -> int | None: ...

    @property
    def things(self) -> list[Thing]:
        """The same list, until something in it is moved."""

    @property
    def place(self) -> Place | None:
        """Where the robot really is."""

    def move(self, thing: int, x: float, y: float) -> None: ...
