"""One more feeling for the lamp brain: slow down as the light grows."""

import tropism
import tropism_sim


def awe(senses: tropism.Senses) -> tropism.Urge:
    lux = (senses.light_left + senses.light_right) / 2
    return tropism.Urge(forward=0.0, turn=0.0, strength=lux / 200)


robot = tropism.load_robot("reference")
brain = tropism.load_brain("lamp", robot, drives=[(awe, 1.0)])
board = tropism_sim.SimBoard(robot, tropism_sim.load_world("room", seed=1), seed=1)
result = tropism.run(robot, brain, board)
print(f"reached: {board.reached}, after {result.seconds:.1f} s")
