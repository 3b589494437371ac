"""The original experiments. Each yields pictures as it goes, and returns its findings."""

from collections.abc import Callable, Generator
from typing import Any

# A picture is drawn only if someone is watching. It has `text` for a terminal, and the rest is for
# the page.
Picture = Callable[[], dict[str, Any]]
Lab = Generator[Picture, None, dict[str, Any]]


def findings(lab: Lab, show: Callable[[Picture], object] = lambda picture: None) -> dict[str, Any]:
    """Run a lab to its end."""
    while True:
        try:
            show(next(lab))
        except StopIteration as end:
            found: dict[str, Any] = end.value
            return found
