"""In the simulator, the explorer is told what its owner would tell it. That is never a wall."""

from typing import Any

from tropism.brains.mapping.survey import Brief
from tropism.mazes.maze import centre
from tropism.tables import fold_keys, override
from tropism_sim.worlds.world import World


def briefing(brain_name: str, settings: dict[str, Any], world: World) -> dict[str, Any]:
    """The settings for the built-in explorer. Those from --set come first."""
    maze, given = world.maze, fold_keys(override({}, settings))
    if maze is None or brain_name.lower() != "explore":
        return settings
    told: dict[str, Any] = {"cell": world.cell}
    if given.get("size", True) and "map" not in given:
        told |= {"size": [maze.width, maze.height], "start": list(maze.start)}
        if maze.goals != centre(maze.width, maze.height) and "finish" not in given:
            told["goal"] = [list(goal) for goal in sorted(maze.goals)]
    return override(told, settings)


def mistakes(brief: Brief, world: World) -> list[str]:
    """What it was told that is not so."""
    if (maze := world.maze) is None:
        return [f"{world.name} is not a maze of cells, which explore needs. Try islands."]
    facts: dict[str, tuple[object, object]] = {"cell": (round(brief.cell, 3), round(world.cell, 3))}
    if brief.size and not brief.map:
        facts["size"] = brief.size, (maze.width, maze.height)
    if not brief.for_lamp:
        facts |= {
            "start": (brief.start, maze.start),
            "goal": (sorted(brief.goals), sorted(maze.goals)),
        }
    return [
        f"It was told that the {key} is {told}, but here it is {true}. Correct that setting."
        for key, (told, true) in facts.items()
        if told != true
    ]
