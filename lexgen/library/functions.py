"""The functions that `import lexgen` offers. Each imports the generator only if it must build."""

import re
from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from lexgen import limits
from lexgen.errors.failures import warn_caller
from lexgen.library import loading
from lexgen.storage import sources

if TYPE_CHECKING:
    from lexgen.builds import Build
    from lexgen.diagrams.diagram import Diagram
    from lexgen.errors.diagnostics import Diagnostic

_Regex = str | re.Pattern[str]


def _encoded(spec_text: str) -> bytes:
    if not isinstance(spec_text, str):
        found = type(spec_text).__name__
        raise TypeError(f"expected the spec's text as a str, not {found}; lexgen.load reads a file")
    return spec_text.encode(errors="surrogatepass")


def generate(
    spec_text: str,
    *,
    name: str = "spec",
    max_states: int = limits.DFA_STATES,
    minimal: bool = False,
) -> str:
    """The source of a spec's module. `name` is the spec's, for the header and for messages.

    The text may also be a machine's: XML, or the format that the ending of `name` says.
    """
    from pathlib import PurePath

    from lexgen.builds import SpecBuild
    from lexgen.errors.diagnostics import rendered
    from lexgen.pipeline import build_file

    built, path = build_file(name, _encoded(spec_text), max_states), PurePath(name)
    warn_caller(rendered(built.misreadings(), built.source))
    ending = "" if path.suffix else ".lexgen" if isinstance(built, SpecBuild) else ".xml"
    return (built.minimal_source if minimal else built.module_source)(path.name + ending)


def compile(spec_text: str, *, max_states: int = limits.DFA_STATES) -> ModuleType:
    """The module that `generate` writes, ready to use."""
    loaded = loading.module_of_file("spec", _encoded(spec_text), max_states, reads_files=False)
    warn_caller(loaded.warnings)
    return loaded.module


def load(path_or_name: sources.StrPath, *, max_states: int = limits.DFA_STATES) -> ModuleType:
    """The module of a spec or machine file, or of the bundled one with that name."""
    path = sources.locate(path_or_name)
    loaded = loading.module_of_file(path, sources.read_bytes(path), max_states)
    warn_caller(loaded.warnings)
    return loaded.module


def from_rules(
    rules: Iterable[tuple[str, _Regex]],
    skip: Iterable[str] = (),
    *,
    order: Literal["longest", "first"] = "longest",
    max_states: int = limits.DFA_STATES,
) -> ModuleType:
    """The module for (kind, regex) pairs, with the kinds in `skip` skipped.

    Each regex matches what `re.match` would find, and the longest match wins. With order="first"
    the earliest wins, and the tokens are those of one pattern that joins the rules with `|`.
    """
    if order not in ("longest", "first"):
        raise ValueError(f'order must be "longest" or "first", not {order!r}')
    entries = tuple(map(_entry, rules))
    skipped = (skip,) if isinstance(skip, str) else tuple(skip)

    def build() -> "Build":
        from lexgen import pipeline
        from lexgen.syntax.rule_list import read_rule_list

        return pipeline.build(*read_rule_list(entries, skipped, order == "first"), max_states)

    inputs = "rules", ascii((entries, skipped, order, max_states))
    return loading.module_for("rules", inputs, build).module


def _entry(pair: tuple[str, _Regex]) -> tuple[str, str, int]:
    """A rule's kind, regex and flags."""
    if isinstance(pair, str) or len(pair) != 2 or not isinstance(pair[0], str):
        raise TypeError(f"a rule must be a (kind, regex) pair whose kind is a str, not {pair!r}")
    kind, regex = pair
    if isinstance(regex, str):
        return kind, str.__str__(regex), 0
    if not (isinstance(regex, re.Pattern) and isinstance(regex.pattern, str)):
        raise TypeError(f"a rule's regex must be a str or a compiled str pattern, not {regex!r}")
    return kind, regex.pattern, regex.flags


def check(
    spec_text: str, *, name: str = "spec", max_states: int = limits.DFA_STATES
) -> list["Diagnostic"]:
    """A spec's errors or, if it has none, its warnings."""
    from lexgen.errors.diagnostics import SpecError
    from lexgen.pipeline import build_file

    try:
        return build_file(name, _encoded(spec_text), max_states).warnings()
    except SpecError as error:
        return error.diagnostics


def draw(
    spec_text: str,
    *,
    stage: Literal["nfa", "dfa", "minimal"] | None = "minimal",
    mode: str = "main",
    kind: str | Iterable[str] | None = None,
) -> "Diagram":
    """A spec's automaton, which a notebook shows and `write(path)` saves.

    `kind` leaves out the other rules. The stage None is the minimal DFA without what it merges.
    """
    from lexgen.builds import SpecBuild
    from lexgen.errors.diagnostics import rendered
    from lexgen.library.drawing import stages_of
    from lexgen.pipeline import build_file

    if stage not in ("nfa", "dfa", "minimal", None):
        raise ValueError(f'stage must be "nfa", "dfa", "minimal" or None, not {stage!r}')
    built = build_file("spec", _encoded(spec_text))
    if not isinstance(built, SpecBuild):
        raise ValueError("this is a machine; lexgen.machines.read gives one that draws itself")
    warn_caller(rendered(built.misreadings(), built.source))
    return stages_of(built, mode, [kind] if isinstance(kind, str) else list(kind or ())).draw(stage)
