"""A board is three methods. This one is a toy: a robot on a rail, with a wall at its end."""

import tropism


class Rail:
    time, gap, duty = 0.0, 1.0, 0.0

    def read(self) -> tropism.Frame:
        self.time += 0.02  # a real board would wait for its next tick
        self.gap -= 0.5 * self.duty * 0.02
        return tropism.Frame(self.time, {"sonar": tropism.Reading(self.gap, self.time)})

    def drive(self, left: float, right: float) -> None:
        self.duty = (left + right) / 2

    def close(self) -> None:
        self.duty = 0.0


robot, rail = tropism.load_robot(__file__.replace(".py", ".toml")), Rail()
tropism.run(robot, lambda senses: (0.3, 0.0) if senses.front > 0.1 else None, rail)
print(f"reached: {0 < rail.gap <= 0.1}")
