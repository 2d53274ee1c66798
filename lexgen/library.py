"""The functions that `import lexgen` offers."""

from collections.abc import Iterable
from pathlib import PurePath
from types import ModuleType
from typing import Literal

from lexgen import files, limits
from lexgen.builds import Build, SpecBuild
from lexgen.diagnostics import Diagnostic, SpecError
from lexgen.pipeline import build, build_file
from lexgen.syntax.rule_list import Regex, read_rule_list


def _build(spec_text: str, name: str, max_states: int) -> Build:
    if not isinstance(spec_text, str):
        found = type(spec_text).__name__
        raise TypeError(f"expected the spec's text as a str, not {found}; lexgen.load reads a file")
    return build_file(name, spec_text.encode(errors="surrogatepass"), max_states)


def generate(spec_text: str, *, name: str = "spec", max_states: int = limits.DFA_STATES) -> str:
    """The source of a spec's module. `name` is the spec's, for the header and for messages.

    The text may also be a machine's: XML, or the format that the ending of `name` says.
    """
    built, path = _build(spec_text, name, max_states), PurePath(name)
    ending = "" if path.suffix else ".lexgen" if isinstance(built, SpecBuild) else ".xml"
    return built.module_source(path.name + ending)


def compile(spec_text: str, *, max_states: int = limits.DFA_STATES) -> ModuleType:
    """The module that `generate` writes, ready to use."""
    return _build(spec_text, "spec", max_states).module()


def load(path_or_name: files.StrPath, *, max_states: int = limits.DFA_STATES) -> ModuleType:
    """The module of a spec or machine file, or of the bundled one with that name."""
    path = files.locate(path_or_name)
    return build_file(str(path), files.read_bytes(path), max_states).module()


def from_rules(
    rules: Iterable[tuple[str, Regex]],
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
    source, spec = read_rule_list(rules, skip, order == "first")
    return build(source, spec, max_states).module()


def check(
    spec_text: str, *, name: str = "spec", max_states: int = limits.DFA_STATES
) -> list[Diagnostic]:
    """A spec's errors or, if it has none, its warnings."""
    try:
        return _build(spec_text, name, max_states).warnings()
    except SpecError as error:
        return error.diagnostics
