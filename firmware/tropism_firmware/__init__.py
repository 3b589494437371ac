"""The firmware that ships with Tropism."""

from pathlib import Path

UNO_IMAGE = Path(__file__).parent / "arduino" / "tropism.hex"
PICO_MAIN = Path(__file__).parent / "pico" / "main.py"
