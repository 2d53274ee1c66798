"""Draws the manual's diagrams: `python -m scripts.pictures`. It needs Graphviz."""

import re
from pathlib import Path

import lexgen
from lexgen.machines import read

ROOT = Path(__file__).parent.parent


def draw_all(folder: Path) -> None:
    page = (ROOT / "docs/how-it-works.md").read_text("utf-8")
    [spec] = re.findall(r"```lexgen real.lexgen\n(.*?)```", page, re.DOTALL)
    for stage in ("nfa", "dfa", "minimal"):
        lexgen.draw(spec, stage=stage).write(folder / f"real_{stage}.svg")
    number = (ROOT / "grammars/number.lexgen").read_text("utf-8")
    lexgen.draw(number, stage=None).write(folder / "number.svg")
    read("serial_adder").write(folder / "serial_adder.svg")


if __name__ == "__main__":
    draw_all(ROOT / "docs/images")
