import numba
import numpy as np
import pytest

import compiling
import tropism
from tropism.brains.blend import think
from tropism.step import new_state, step
from tropism_sim import SimBoard, load_world


def test_the_control_step_compiles_and_gives_the_same_duties(robot):
    compiling.register("tropism")
    compiled = numba.njit(lambda *arguments: step(think, *arguments))
    for name, world in (("lamp", "shadows"), ("maze", "maze")):
        brain, ticks = tropism.load_brain(name, robot), []
        board = SimBoard(robot, load_world(world, 1, ending="lamp"), 1, stop_at_goal=False)
        tropism.run(robot, brain, board, watch=ticks.append)
        state = compiling.record(new_state(robot, brain))
        assert len(ticks) > 200
        for frame, left, right, *_ in ticks:
            readings = [frame.readings.get(n, (np.nan, -np.inf)) for n in robot.sensors]
            values, times = np.array(readings).T.copy()
            duties = compiled(brain.settings, state, frame.time, values, times)[:2]
            assert duties == pytest.approx((left, right), abs=1e-9)
