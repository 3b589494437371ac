"""A whole brain in one function: turn toward the brighter eye, and away from anything near."""

import tropism
import tropism_sim


def moth(senses: tropism.Senses) -> tuple[float, float] | None:
    left, right = senses.light_left, senses.light_right
    if senses.front < 0.2 or senses.near_left or senses.near_right:
        return 0.0, 3.0
    return 0.25, 8.0 * (left - right) / (left + right)  # or None, to end the run


robot = tropism.load_robot("reference")
board = tropism_sim.SimBoard(robot, tropism_sim.load_world("room", seed=1), seed=1)
result = tropism.run(robot, moth, board)
print(f"reached: {board.reached}, after {result.seconds:.1f} s")
