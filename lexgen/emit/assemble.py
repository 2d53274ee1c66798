"""Joins files of the runtime, whole, into one module."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from lexgen.emit.rendering import bracket, literal


class Part(NamedTuple):
    """`imports` holds (module, name) pairs, in which `import module` has the name ""."""

    title: str
    imports: frozenset[tuple[str, str]]
    body: str


def split(source: str) -> Part:
    """A file is a docstring of one line, its imports, and a body. The body is not parsed."""
    paragraphs = source.split("\n\n")
    starts = ("from ", "import ", "if TYPE_CHECKING:\n    from lexgen.")
    count = next(n for n, p in enumerate(paragraphs) if n and not p.startswith(starts))
    head, imports = ast.parse("\n".join(paragraphs[:count])), set()
    for node in head.body:
        if isinstance(node, ast.Import):
            imports |= {(alias.name, "") for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not str(node.module).startswith("lexgen."):
            imports |= {(str(node.module), alias.name) for alias in node.names}
    body = "\n\n".join(paragraphs[count:]).strip()
    if "TYPE_CHECKING" not in body:  # It served only to import another part.
        imports.discard(("typing", "TYPE_CHECKING"))
    return Part(str(ast.get_docstring(head)).rstrip("."), frozenset(imports), body)


@cache
def runtime_file(name: str) -> Part:
    return split(files("lexgen.runtime").joinpath(f"{name}.py").read_text(encoding="utf-8"))


def _import_lines(names: Mapping[str, list[str]]) -> list[str]:
    plain = [f"import {module}" for module in sorted(names) if "" in names[module]]
    return plain + [
        _import_line(module, _in_order(names[module]))
        for module in sorted(names)
        if any(names[module]) and module != "__future__"
    ]


def _import_line(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    return line if len(line) <= 100 else f"from {module} import {bracket(names, '()')}"


def _in_order(names: Iterable[str]) -> list[str]:
    """Constants, classes and functions, as isort has them."""
    return sorted(filter(None, names), key=lambda name: (not name.isupper(), name))


def assemble(header: str, public: Iterable[str], parts: Sequence[Part]) -> str:
    names = defaultdict(list)
    for module, name in frozenset().union(*(part.imports for part in parts)):
        names[module].append(name)
    top = [header.rstrip(), "from __future__ import annotations", "\n".join(_import_lines(names))]
    top.append(f"__all__ = {bracket(map(literal, _in_order(public)), '[]')}")
    sections = (f"# ---- {part.title}\n\n{part.body}" for part in parts)
    return "\n\n\n".join(["\n\n".join(top), *sections]) + "\n"
