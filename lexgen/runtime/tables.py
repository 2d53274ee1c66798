"""Kinds, rules and tables."""  # A sample, written by scripts/regenerate.

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal[
    "NEWLINE", "SPACE", "NAME", "OPEN", "CLOSE", "LONG", "INDENT", "DEDENT", "ERROR",
]
KINDS: tuple[Kind, ...] = (
    "NEWLINE", "SPACE", "NAME", "OPEN", "CLOSE", "LONG", "INDENT", "DEDENT", "ERROR",
)
# For each kind that has only one text, that text.
SPELLINGS: dict[Kind, str] = {
    "NEWLINE": "\n", "OPEN": "(", "CLOSE": ")",
}


class _Rule(NamedTuple):
    kind: Kind
    actions: tuple[tuple[str, object], ...] = ()  # Each is a name and an argument.


_RULES: tuple[_Rule, ...] = (
    _Rule("ERROR"),  # Rule 0 stands for no match.
    _Rule("NEWLINE", (("newline", None),)), _Rule("SPACE", (("skip", None),)), _Rule("NAME"),
    _Rule("OPEN", (("push", 0),)), _Rule("CLOSE", (("pop", None),)),
    _Rule("LONG", (
        ("capture", False), ("until", (("]", "]"), ("level",), None, None)),
    )),
)
_MODES: tuple[str, ...] = ("main",)
# The DFA's entries are the modes; the modes without their empty matches; their rules for the end of
# the input; and then closers and lookarounds.
_NONEMPTY_ENTRY, _END_ENTRY = 1, 2
_FORMAT = 4  # Of all that passes between this module and the compiled loop.
_END = 9  # The code of the end of the input.
_WHOLE_START = 14  # The first state for recognizing a whole text.
_PACKED = {
    # Characters that the rules treat alike share a code. `30:5` gives 5 to those from U+0030 on.
    "ranges": """
        0:0 a:1 b:0 20:2 21:0 28:3 29:4 2a:0 3a:5 3b:0 3d:6 3e:0 5b:7 5c:0 61:8 7b:0
    """,
    # By state and code, the next state. State 0 is dead. So is 1, where "accepts" does not hold.
    "moves": """
        0; 0 1:4 2:5 3:6 4:7 7:8 8:9; 0 5:10; 0; 0 2:5; 0; 0; 0 6:8 7:11; 0 8:9; 0 5:13; 0; 0 8:9;
        0; 0 1:15 2:16 3:17 4:18 7:19 8:20; 0; 0 2:16; 0; 0; 0 6:19 7:21; 0 8:20; 0
    """,
    # By state, the rule that matches the text that led there.
    "accepts": "0*4 1 2 4 5 0*3 6 3 7 0 1 2 4 5 0 3 6",
    # By entry and the code before, the first state.
    "starts": "0 0-9:2; 1; 0; 0 0-9:3",
    # By state, the phrase for what may come next in a whole text; 0 if it cannot be accepted.
    "expected": "0*2 1 0 2 3 2*2 4 0*2 2 5 0 1 2 3 2*2 4 5 2",
    # By state, the phrase for what a token needed next.
    "needed": "0*2 1 0*5 4 0*5 1 0*4 4 0*2",
}
# In these states, the rule that matches depends on the next code.
_PACKED_BY_NEXT: dict[int, str] = {}
# These states run an entry from so many characters back, and go on by what that accepts.
_LOOKAROUNDS: dict[int, tuple[int, int, dict[int, int]]] = {9: (3, 0, {0: 12, 7: 0})}
_PHRASES: tuple[str, ...] = (
    "", "a lower-case letter, '\\n', ' ', '(', ')' or '['", "the end", "' ' or the end",
    "'=' or '['", "a lower-case letter or the end",
)
# The states that tend to loop for long, and after how many steps a jump is likely to pay.
_RUNS: dict[int, int] = {5: 32, 16: 32}
_LOOKBEHIND = 0  # How far before a token a rule may look.
_MAX_DEPTH, _MAX_PENDING = 100_000, 64_000_000
# By rule, its first state in the NFA for captures, and the first of each name's two slots.
_GROUPS: dict[int, tuple[int, dict[str, int]]] = {6: (2, {"level": 0})}
# By state, its moves, the preferred one last: the codes as bits or another test, a state, slots.
_CAPTURE_MOVES: tuple[
    tuple[tuple[int | tuple[str, int, int] | None, int, tuple[int, ...]], ...], ...
] = (
    (), (), ((0x80, 3, ()),), ((0x80, 0, (0, 1)), (0x40, 4, (0,))),
    ((0x80, 0, (1,)), (0x40, 4, ())),
)
# By guard and the code before, the codes that may follow, as bits.
_GUARDS: tuple[tuple[int, ...], ...] = ()
_NEWLINE: Kind = "NEWLINE"
