"""The Flocking model in Mesa, with each bird's sums done by NumPy.

It reads the settings and the start as JSON from its input, and prints a `Run` of model.js.
"""

import json
import sys
import time

import numpy as np
from mesa import Model
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent


class Bird(ContinuousSpaceAgent):
    def __init__(self, flock: "Flock", x: float, y: float, heading: float) -> None:
        super().__init__(flock.space, flock)
        self.position = np.array([x, y])
        self.direction = np.array([np.cos(heading), np.sin(heading)])

    def new_direction(self) -> np.ndarray:
        settings = self.model.settings
        seen, distances = self.get_neighbors_in_radius(settings["vision"])
        if not seen:
            return self.direction
        offsets = self.space.calculate_difference_vector(self.position, agents=seen)
        directions = np.array([other.direction for other in seen])
        pull = (
            settings["cohere"] * offsets.sum(axis=0)
            + settings["match"] * directions.sum(axis=0)
            - settings["separate"] * offsets[distances < settings["separation"]].sum(axis=0)
        )
        wanted = self.direction + pull / len(seen)
        return wanted / np.hypot(*wanted)

    def step(self) -> None:
        self.direction = self.new_direction()
        self.position = self.position + self.model.settings["speed"] * self.direction


class Flock(Model):
    def __init__(self, settings: dict, start: dict) -> None:
        super().__init__(seed=1)
        self.settings = settings
        extent = [0, settings["side"]]
        self.space = ContinuousSpace([extent, extent], torus=True, random=self.random, n_agents=settings["birds"])
        for x, y, heading in zip(start["x"], start["y"], start["heading"]):
            Bird(self, x, y, heading)

    def step(self) -> None:
        self.agents.shuffle_do("step")


def main() -> None:
    given = json.load(sys.stdin)
    directions = [bird.new_direction() for bird in Flock(**given).agents]
    first_headings = [np.arctan2(y, x) for x, y in directions]

    started = time.perf_counter()
    flock = Flock(**given)
    for _ in range(flock.settings["steps"]):
        flock.step()
    milliseconds = 1000 * (time.perf_counter() - started)
    json.dump({"ms": milliseconds, "firstHeadings": first_headings}, sys.stdout)


main()
