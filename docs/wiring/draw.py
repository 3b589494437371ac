"""Draws each kit's wiring, with the parts that let it find a lamp and start at a button."""

from pathlib import Path

from tropism.setup.diagram import diagram
from tropism.setup.kits import kits, robot_file

ADDED = ("range_front", "light_left", "light_right", "button")


def pictures() -> dict[Path, str]:
    robots = {name: (kit, robot_file(kit, ADDED)[0]) for name, kit in kits().items()}
    return {
        Path(__file__).with_name(f"{name}.svg"): diagram(robot, robot.wired(), kit.title)
        for name, (kit, robot) in robots.items()
    }


if __name__ == "__main__":
    for path, picture in pictures().items():
        path.write_text(picture, encoding="utf-8")
