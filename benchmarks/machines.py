"""`tick` beside the `transitions` library, and how minimising scales."""

import random
import tempfile
from pathlib import Path

import lexgen
from benchmarks.peers import Absent, library
from benchmarks.timing import print_table, race, times
from lexgen.machines import StateMachine, read


def _tick_ratio() -> str:
    try:
        transitions = library("transitions")
    except Absent:
        return "absent"
    moves = [["1", "even", "odd"], ["1", "odd", "even"], ["0", "even", "even"], ["0", "odd", "odd"]]
    theirs = transitions.Machine(
        states=["even", "odd"], transitions=moves, initial="even", auto_transitions=False
    )
    ours = lexgen.load("parity").Machine()
    symbols = random.Random(1).choices("01", k=20_000)
    triggers = [getattr(theirs, symbol) for symbol in symbols]
    if [(ours.tick(s), ours.state)[1] for s in symbols] != [t() and theirs.state for t in triggers]:
        raise SystemExit("transitions goes through other states")
    taken = race(
        {
            "ours": lambda: [ours.tick(symbol) for symbol in symbols],
            "theirs": lambda: [trigger() for trigger in triggers],
        }
    )
    return times(taken["theirs"] / taken["ours"])


def _random_machine(size: int) -> StateMachine:
    """A Mealy machine in which every state can be reached and has an equivalent twin."""
    chance, half = random.Random(size), size // 2
    rows = []
    for state in range(half):
        jump, outputs = chance.randrange(half), chance.choices("01", k=2)
        for twin in (state, state + half):
            targets = (twin + 1) % size, jump + half * chance.randrange(2)
            rows.append(f"s{twin},s{targets[0]}/{outputs[0]},s{targets[1]}/{outputs[1]}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random.csv")
        path.write_text("\n".join(["state,a,b", *rows]))
        return read(path)


def measure() -> None:
    small, large = _random_machine(10_000), _random_machine(100_000)
    # Ten small runs take as long as a large one, and so meet the same noise.
    taken = race({"small": lambda: [small.minimize() for _ in range(10)], "large": large.minimize})
    rows = [
        ["Speed of `tick` relative to a `transitions` trigger", _tick_ratio()],
        [
            "Time to minimise 100,000 states over that for 10,000",
            times(10 * taken["large"] / taken["small"]),
        ],
    ]
    print_table("Machines", ["", "Ratio"], rows)
