"""Kinds, rules and tables."""  # A sample, written by scripts/regenerate.

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal[
    "NEWLINE", "SPACE", "NAME", "OPEN", "CLOSE", "LONG", "SIGN", "INDENT", "DEDENT", "ERROR",
]
KINDS: tuple[Kind, ...] = (
    "NEWLINE", "SPACE", "NAME", "OPEN", "CLOSE", "LONG", "SIGN", "INDENT", "DEDENT", "ERROR",
)
# For each kind that has only one text, that text.
SPELLINGS: dict[Kind, str] = {
    "NEWLINE": "\n", "OPEN": "(", "CLOSE": ")",
}
# How much a match asks of a path: only its kind; changes of mode; what both fast paths know; what
# the one in C knows; or more.
_PLAIN, _MODAL, _COMMON, _COMPILED, _SLOW = range(5)


class _Rule(NamedTuple):
    kind: Kind
    effort: int = _PLAIN
    actions: tuple[tuple[str, object], ...] = ()  # Each is a name and an argument.


_RULES: tuple[_Rule, ...] = (
    _Rule("ERROR", _COMMON),  # Rule 0 stands for no match.
    _Rule("NEWLINE", _COMMON, (("newline", None),)), _Rule("SPACE", _PLAIN, (("skip", None),)),
    _Rule("NAME"), _Rule("OPEN", _MODAL, (("push", 0),)), _Rule("CLOSE", _MODAL, (("pop", None),)),
    _Rule("LONG", _SLOW, (
        ("capture", False), ("until", (("]", "]"), ("level",), None, None)),
    )),
    _Rule("SIGN", _SLOW, (("ask", None), ("capture", False), ("keep", 1))),
)
_MODES: tuple[str, ...] = ("main",)
# A mode has several sets of rules, as its guards decide. Their numbers follow those of the modes.
# The DFA's entries are the modes; the modes without their empty matches; their rules for the end of
# the input; and then single patterns, such as lookarounds.
_NONEMPTY_ENTRY, _END_ENTRY = 4, 8
# By the last token's kind, what is added to a mode's entry.
_AFTER: dict[Kind, int] = {"NAME": 1}
_FORMAT = 5  # Of all that passes between this module and the compiled loop.
_END = 9  # The code of the end of the input.
_WHOLE_START = 18  # The first state for recognizing a whole text.
_PACKED = {
    # Characters that the rules treat alike share a code. `30:5` gives 5 to those from U+0030 on.
    "ranges": """
        0:0 a:1 b:0 20:2 21:0 28:3 29:4 2a:0 3a:5 3b:0 3d:6 3e:0 5b:7 5c:0 61:8 7b:0
    """,
    # By state and code, the next state. State 0 is dead. So is 1, where "accepts" does not hold.
    "moves": """
        0; 0 1:6 2:7 3:8 4:9 6:10 7:11 8:12; 2 6:0; 0 6:10; 0 5:13; 0; 0 2:7; 0; 0; 0 6:14; 0 6:11
        7:15; 0 8:12; 0 5:17; 0; 0; 0 8:12; 0; 0 1:19 2:20 3:21 4:22 6:23 7:24 8:25; 0; 0 2:20; 0;
        0; 0 6:26; 0 6:24 7:27; 0 8:25; 0; 0
    """,
    # By state, the rule that matches the text that led there.
    "accepts": "0*6 1 2 4 5 0*4 7 6 3 8 0 1 2 4 5 0*2 3 7 6",
    # By entry and the code before, the first state.
    "starts": "0 0-9:2; 0 0-9:3; 2; 2; 1; 2; 2; 2; 0; 0; 0; 0; 0 0-9:4; 0 0-9:5",
    # By state, the phrase for what may come next in a whole text; 0 if it cannot be accepted.
    "expected": "0*2 1 2 3 0 4 5 4*2 3 6 0*2 4*2 7 0 1 4 5 4*2 3 6 7 4*2",
    # By state, the phrase for what a token needed next.
    "needed": "0*2 1 2 3 0*5 3 6 0*6 1 0*4 3 6 0*3",
}
# In these states, the rule that matches depends on the next code.
_PACKED_BY_NEXT: dict[int, str] = {}
# These states run an entry from so many characters back, and go on by what that accepts.
_LOOKAROUNDS: dict[int, tuple[int, int, dict[int, int]]] = {12: (13, 0, {0: 16, 8: 0})}
_PHRASES: tuple[str, ...] = (
    "", "a lower-case letter, '\\n', ' ', '(', ')', '=' or '['",
    "a lower-case letter, '\\n', ' ', '(', ')' or '['", "'='", "the end", "' ' or the end",
    "'=' or '['", "a lower-case letter or the end",
)
# The states that tend to loop for long, and after how many steps a jump is likely to pay.
_RUNS: dict[int, int] = {7: 32, 20: 32}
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
# By look and the code before, the codes that may follow, as bits.
_LOOKS: tuple[tuple[int, ...], ...] = ()
# After these rules for the end, the others are tried. They are listed by entry, each with its own.
_GUARDED_ENDS: tuple[int, ...] = ()
_END_RULES: tuple[tuple[tuple[int, int], ...], ...] = ()
_INDENTS: bool = True
_HOOK_NAMES: tuple[str, ...] = ("is_allowed", "on_sign")
_CALLS: dict[int, str] = {7: "on_sign"}  # By rule.
_CALLS_BY_KIND: dict[Kind, str] = {}  # Where the kind tells.
# By rule, its own entry, and the answers that it needs from hooks.
_ASKS: dict[int, tuple[int, tuple[tuple[str, bool], ...]]] = {7: (12, (("is_allowed", True),))}
_LONGEST_WINS = True
# By entry, its rules in their order. As many entries follow without the rules that ask.
_RULE_SETS: tuple[tuple[int, ...], ...] = (
    (1, 2, 3, 4, 5, 6, 7), (1, 2, 3, 4, 5, 6),
)
_NEWLINE: Kind = "NEWLINE"
