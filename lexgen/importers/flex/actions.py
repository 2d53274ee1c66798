"""What the C of a flex action does, as far as a spec can say it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lexgen.importers.code import OPAQUE, Reach
from lexgen.importers.flex.c_code import Program, statements
from lexgen.patterns.rules import Change

OWN_CHARACTER = "yytext[0]"

_CAST = r"(?:\([\w ]+\) ?)?"
_OWN_CHARACTER = _CAST + r"(?:\* ?yytext|yytext ?\[ ?0 ?\]|YYText ?\( ?\) ?\[0\])"
_CHARACTER = r"""'(?:([^\\'])|\\([abfnrtv])|\\([\\'"?])|\\([0-7]{1,3})|\\x([0-9a-fA-F]{1,2}))'"""
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_END_OF_INPUT = {"0", "-1", "EOF", "YY_NULL", "YYEOF", "'\0'"}
_FAILS = r"(?:yyerror|YY_FATAL_ERROR|LexerError|exit|abort) ?\(.*\)"
_SCANNER = r"(?: ?, ?\w+)?"
_DEEPEST_MACRO = 8


@dataclass
class Behaviour:
    """A token is a name, a character in quotes, or OWN_CHARACTER."""

    token: str | None = None  # None if it returns none.
    changes: list[Change] = field(default_factory=list)
    more: bool = False
    less: int | None = None  # How much `yyless` keeps or, if that is negative, gives back.
    stops: bool = False  # Whether it ends the scan.
    error: str | None = None
    rest: list[str] = field(default_factory=list)  # The statements that are not carried over,
    reach: Reach = Reach.VALUE  # what they may do,
    others: list[str] = field(default_factory=list)  # and the tokens that they may return.


def token_of(value: str, program: Program) -> str | None:
    """The token that a returned value stands for, "0" for the end, or None if that is not sure."""
    value = value.strip()
    while (inner := re.fullmatch(r"\( ?(.*?) ?\)", value)) and not re.match(r"[^(']*\)", inner[1]):
        value = inner[1]
    token = None
    if re.fullmatch(_OWN_CHARACTER, value):
        token = OWN_CHARACTER
    elif found := re.fullmatch(_CHARACTER, value):
        plain, short, escaped, octal, hexadecimal = found.groups()
        char = plain or escaped or _ESCAPES.get(short)
        token = f"'{char or chr(int(octal, 8) if octal else int(hexadecimal, 16))}'"
    elif value in _END_OF_INPUT or value.isdecimal():
        token = value if value in _END_OF_INPUT else f"TOKEN_{value}"
    elif found := re.fullmatch(r"(?:\w*::)*make_(\w+) ?\((.*)\)", value):
        token = found[1] if program.reach(found[2], is_value=True) == Reach.VALUE else None
    elif found := re.fullmatch(r"(?:\w*::)+(\w+)", value):
        token = found[1]
    elif value.isidentifier():
        token = program.constant(value)
    return "0" if token in _END_OF_INPUT else token


def message_in(code: str) -> str | None:
    """The text that some code reports, if that is fixed."""
    message = re.search(r'"((?:\\.|[^"\\])+?)(?:\\n)*"', code)
    return message[1] if message and "%" not in message[1] else None


def _expanded(code: str, program: Program, depth: int = 0) -> Iterator[str]:
    for statement in statements(code):
        is_flexs = re.match(r"yy|YY|BEGIN", statement) and statement != "yyterminate()"
        body = None if is_flexs or depth == _DEEPEST_MACRO else program.expansion(statement)
        yield from [statement] if body is None else _expanded(body, program, depth + 1)


def _carry_over(found: Behaviour, statement: str, modes: Mapping[str, str]) -> bool:
    """Whether a statement steers the scanner in a way that a spec can say."""
    entered = re.fullmatch(rf"(BEGIN|yy_push_state)\b ?\(? ?(\w+){_SCANNER} ?\)?", statement)
    less = re.fullmatch(r"yyless ?\( ?(?:(\d{1,4})|yyleng ?- ?([1-9]\d{0,3})) ?\)", statement)
    if entered and entered[2] in modes:
        found.changes.append(Change("goto" if entered[1] == "BEGIN" else "push", modes[entered[2]]))
    elif re.fullmatch(r"yy_pop_state ?\( ?\w* ?\)", statement):
        found.changes.append(Change("pop"))
    elif re.fullmatch(r"yymore ?\( ?\)", statement):
        found.more = True
    elif less and found.less is None:
        found.less = int(less[1]) if less[1] else -int(less[2])
    else:
        return False
    return True


def behaviour_of(code: str, modes: Mapping[str, str], program: Program) -> Behaviour:
    """`modes` gives the spec's name for each start condition.

    From the first statement that may leave the action or steer the scanner, all is left to a hook.
    """
    found = Behaviour()
    if re.search(r"(?m)^\s*#", re.sub(OPAQUE, "", code)) or program.writes_text(code):
        found.reach = Reach.CONTROL
    for statement in _expanded(code, program):
        is_sure = found.reach < Reach.CONTROL
        returned = re.fullmatch(r"return\b(.*)|yyterminate ?\( ?\)", statement)
        token = returned and token_of(returned[1] or "0", program)
        if token:
            found.token, found.stops = (None, is_sure) if token == "0" else (token, False)
        if is_sure and re.fullmatch(_FAILS, statement):
            return Behaviour(error=message_in(";".join([statement, *found.rest])) or statement)
        if is_sure and (token or statement in ("break", "continue", "YY_BREAK")):
            break
        if not (is_sure and _carry_over(found, statement, modes)):
            found.rest.append(statement)
            found.reach = max(found.reach, program.reach(statement))
    found.others = _may_return(";".join(found.rest), modes, program)
    return found


def _may_return(code: str, modes: Mapping[str, str], program: Program) -> list[str]:
    """The tokens that stand in the `return`s of some code, and of the functions that it calls."""
    called = (program.functions.get(name, "") for name in re.findall(r"(\w+) ?\(", code))
    uses = re.finditer(rf"\b(\w+)(?: ?\((?:{OPAQUE}|[^()\"'])*\))?", code)
    expanded = (program.expansion(use[0]) or "" for use in uses if use[1] in program.macros)
    values = re.findall(rf"\breturn\b((?:{OPAQUE}|[^;}}])*)", ";".join([code, *called, *expanded]))
    # A name that stands alone and is no variable is a kind, however it is spelt.
    own = re.findall(r"\breturn[ (]+([A-Za-z_]\w*)[ )]*(?:;|$)", re.sub(OPAQUE, "", code))
    names = [name for name in own if not (token_of(name, program) or program.may_vary(name))]
    for name in filter(program.may_vary, own):  # What a variable was set to may be returned.
        values += re.findall(rf"\b{name} ?=(?!=)((?:{OPAQUE}|[^;}}])*)", code)
    parts = re.finditer(
        rf"{OPAQUE}|{_OWN_CHARACTER}|make_\w+\(|[A-Za-z_]\w*+(?:::\w++)*+(?! ?\()", " ".join(values)
    )
    tokens = (
        token_of(part[0] + ")" * part[0].endswith("("), program)
        for part in parts
        if part[0] not in modes
    )
    return [token for token in (*tokens, *names) if token and token not in ("0", "NULL")]
