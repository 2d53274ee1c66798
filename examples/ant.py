"""An ant carries leaves home and flees a moving cursor. Each state of `ant` is a function.

python ant.py          prints what happens
python ant.py --watch  draws it in the terminal
"""

import cmath
import random
import sys
import time
from typing import Any

import lexgen

ant = lexgen.load("ant")

WIDTH, HEIGHT = 60, 18
HOME = complex(4, 9)
TOO_NEAR, FAR_ENOUGH = 4, 8


class World:
    def __init__(self) -> None:
        self.chance = random.Random(7)
        self.position = HOME
        self.leaf = self.new_leaf()
        self.cursor = complex(WIDTH, 0)
        self.leaves_home = 0
        self.brain = ant.Machine()
        self.brain.on("find_leaf", self.find_leaf)
        self.brain.on("go_home", self.go_home)
        self.brain.on("run_away", self.run_away)

    def new_leaf(self) -> complex:
        return complex(self.chance.uniform(25, WIDTH - 2), self.chance.uniform(1, HEIGHT - 2))

    def walk(self, goal: complex) -> bool:
        """Take a step, and tell whether the goal is reached."""
        self.position += cmath.rect(
            min(1, abs(goal - self.position)), cmath.phase(goal - self.position)
        )
        return abs(goal - self.position) < 0.5

    def find_leaf(self, brain: Any) -> None:
        if abs(self.cursor - self.position) < TOO_NEAR:
            brain.tick("cursor_near")
        elif self.walk(self.leaf):
            brain.tick("leaf_reached")

    def go_home(self, brain: Any) -> None:
        if abs(self.cursor - self.position) < TOO_NEAR:
            brain.tick("cursor_near")
        elif self.walk(HOME):
            self.leaves_home += 1
            self.leaf = self.new_leaf()
            brain.tick("home_reached")

    def run_away(self, brain: Any) -> None:
        self.position += cmath.rect(1.5, cmath.phase(self.position - self.cursor))
        if abs(self.cursor - self.position) > FAR_ENOUGH:
            brain.tick("cursor_far")  # The stack remembers what the ant was doing.

    def advance(self, frame: int) -> None:
        orbit = cmath.rect(1, frame / 14)
        self.cursor = complex(28 + 12 * orbit.real, 9 + 7 * orbit.imag)
        self.brain.update()

    def picture(self) -> str:
        rows = [[" "] * WIDTH for _ in range(HEIGHT)]
        leaf = self.position + 1 if "go_home" in self.brain.stack else self.leaf
        for place, mark in ((HOME, "H"), (leaf, "%"), (self.cursor, "+"), (self.position, "a")):
            if 0 <= place.real < WIDTH and 0 <= place.imag < HEIGHT:
                rows[int(place.imag)][int(place.real)] = mark
        return "\n".join(map("".join, rows))


def main() -> None:
    world, doing = World(), ""
    for frame in range(500):
        world.advance(frame)
        before, doing = doing, " > ".join(world.brain.stack)
        if "--watch" in sys.argv:
            print(f"\x1b[H\x1b[2J{world.picture()}\n{doing}", flush=True)
            time.sleep(0.04)
        elif doing != before:
            print(f"{frame:3}  {doing}")
    print(f"{world.leaves_home} leaves carried home")


if __name__ == "__main__":
    main()
