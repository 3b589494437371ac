"""What a check has found."""

from typing import NamedTuple

FINE, REPAIRED, NOTE, FAULT = "ok", "repaired", "note", "fault"


class Finding(NamedTuple):
    part: str
    verdict: str
    text: str = ""
    cure: str = ""

    def __str__(self) -> str:
        line = f"{self.verdict:9}{self.part}" + (f": {self.text}" if self.text else "")
        return "\n         ".join(f"{line}\n{self.cure}".splitlines())
