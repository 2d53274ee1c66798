"""The compiled loop: this module's own, else that of an installed lexgen, else none."""

from __future__ import annotations

import os
import sys
import warnings
from array import array
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from lexgen.runtime.tables.dfa import (
    _ACCEPTS,
    _ACCEPTS_BY_NEXT,
    _MOVES,
    _RANGE_CODES,
    _RANGE_STARTS,
    _STARTS,
)
from lexgen.runtime.tables.spec import (
    _AFTER,
    _END,
    _FORMAT,
    _LOOKAROUNDS,
    _MODES,
    _NONEMPTY_ENTRY,
    _RULES,
    _WHOLE_START,
    KINDS,
)
from lexgen.runtime.tables.text_str import _Text

_T = TypeVar("_T")

if TYPE_CHECKING:

    class _Loop(Protocol):
        """What C makes of the tables. lexgen's `interface.h` names all that passes to it."""

        Block: type
        Lookahead: type
        Place: type

        def token_type(self, base: type, /) -> type: ...
        def link_state(self, state: type, frame: type, level: type, depth: int, /) -> None: ...
        def matcher(self, block: object, /) -> Any: ...
        def whole_rule(self, text: _Text, /) -> int: ...
        def accepts(self, text: _Text, /) -> bool: ...
        def link_captures(self, states: object, groups: object, slots: int, /) -> None: ...
        def groupdict(
            self, rule: int, text: _Text, start: int, end: int, default: _T, /
        ) -> dict[str, _Text | _T] | None: ...
        def spans(
            self, rule: int, text: _Text, start: int, end: int, /
        ) -> dict[str, tuple[int, int]] | None: ...
        def recognize_texts(self, texts: tuple[_Text, ...], kinds: array[int], /) -> bool: ...
        def recognize_column(
            self, buffers: tuple[object, ...], width: int, first: int, kinds: array[int], /
        ) -> None: ...


def _compile(extension: ModuleType) -> _Loop:
    loop: _Loop = extension.Loop(
        format=_FORMAT, binary=issubclass(_Text, bytes), kinds=KINDS, rules=_RULES,
        modes=len(_MODES), range_starts=_RANGE_STARTS, range_codes=_RANGE_CODES, end_code=_END,
        moves=_MOVES, accepts=_ACCEPTS, accepts_by_next=_ACCEPTS_BY_NEXT,
        lookarounds=_LOOKAROUNDS, starts=_STARTS, whole_start=_WHOLE_START,
        rule_sets=_NONEMPTY_ENTRY, after=[_AFTER.get(kind, 0) for kind in KINDS],
    )  # fmt: skip
    return loop


def _find_loop() -> _Loop | None:
    if os.environ.get("LEXGEN_PURE") == "1" or sys.implementation.name != "cpython":
        return None
    folder, name = os.path.split(os.path.splitext(globals().get("__file__", ""))[0])
    own = name and PathFinder.find_spec(f"_{name}_native", [os.path.abspath(folder)])
    try:
        if own and own.loader:
            extension = import_module("importlib.util").module_from_spec(own)
            own.loader.exec_module(extension)
            return _compile(extension)
    except Exception as error:  # Whatever is wrong with it, the module works without it.
        advice = "remove it, or rebuild it with `lexgen generate --native`"
        warnings.warn(f"_{name}_native does not fit ({error}): {advice}", RuntimeWarning, 2)
    try:
        return _compile(import_module("lexgen._native"))
    except Exception:
        return None


_LOOP = _find_loop()
NATIVE: bool = _LOOP is not None  # Whether the compiled loop is in use.
