"""Writes the tables on which lexgen/runtime runs in place."""

from pathlib import Path

from lexgen.emit import lexer, machine
from lexgen.machines import generation, read
from lexgen.pipeline import build_file

RUNTIME = Path(__file__).parent.parent / "lexgen/runtime"
SPEC = r"""
indent after NEWLINE
NEWLINE = "\n"
skip SPACE = / +/
NAME = /[a-z]+(?!::)/
OPEN = "(" -> push main
CLOSE = ")" -> pop
LONG = "[" level:/=*/ "[" -> until "]" level "]"
unless after NAME {
    when is_allowed {
        SIGN = "==" -> keep 1, call on_sign
    }
}
"""
NOTE = "  # A sample, written by scripts/regenerate.\n"


def sources() -> dict[Path, str]:
    built = build_file("sample", SPEC.encode())
    found = {
        "tables/spec.py": lexer.tables_source(built.automaton.spec, built.tables),
        "driver/protocol.py": lexer.protocol_source(built.automaton.spec),
        "machines/tables.py": machine.tables_source(generation.tables(read("ant"))),
    }
    return {RUNTIME / name: source.replace("\n", NOTE, 1) for name, source in found.items()}


if __name__ == "__main__":
    for path, source in sources().items():
        path.write_text(source, encoding="utf-8")
