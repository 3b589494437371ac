"""The page's pause button and its choice of speed, for anything that is not happening for real."""

import time
from math import inf

from tropism.web.page import Orders, Page

CATCH_UP = 0.05  # the most lost time that it makes good


class Transport:
    ORDERS: dict[str, list[tuple[float, float]]] = {"pause": [(0, 1)], "pace": [(0.1, 50)]}

    def __init__(self, page: Page) -> None:
        self._page, self._due = page, -inf
        self.paused, self._pace = False, 1.0

    def obey(self, orders: Orders) -> None:
        if "pause" in orders or "pace" in orders:
            self.paused = bool(orders.get("pause", [self.paused])[0])
            self._pace = orders.get("pace", [self._pace])[0]
            self._page.show("clock", {"paused": self.paused, "pace": self._pace})

    def let_pass(self, seconds: float) -> None:
        self._due = max(self._due + min(seconds, 1) / self._pace, time.monotonic() - CATCH_UP)
        time.sleep(max(self._due - time.monotonic(), 0.0))
