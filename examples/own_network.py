"""Teach a network to imitate a scripted driver, save it as a brain, and let it drive."""

import numpy as np

import tropism
from tropism.learning.network import Network
from tropism_sim import SimBoard, load_world

robot, rng, seen, done = tropism.load_robot("reference"), np.random.default_rng(1), [], []
for seed in range(8):

    def script(senses, read=tropism.network_inputs(robot)):  # noqa: B008
        seen.append(read(senses))
        *_, left, right = seen[-1]
        turn = left - right if left + right > 0.4 else 1.0
        done.append([0.8 - 1.4 * max(turn, 0), 0.8 - 1.4 * max(-turn, 0)])
        return 0.4 * sum(done[-1]) / 2, 0.4 * (done[-1][1] - done[-1][0]) / senses.track

    tropism.run(robot, script, SimBoard(robot, load_world("room", seed), seed), 10)

network = Network.random((len(robot.sensors), 6, 2), rng, "tanh")
order = rng.integers(len(seen), size=20_000)
network.learn(np.array(seen)[order], np.array(done)[order], rate=0.05)
tropism.save_network("network.toml", network, robot, speed=0.4)

board = SimBoard(robot, load_world("room", 99), 99)
tropism.run(robot, tropism.load_brain("network.toml", robot), board)
print(f"reached: {board.reached}")
