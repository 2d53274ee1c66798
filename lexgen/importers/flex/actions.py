"""What the C of a flex action does, as far as a spec can say it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lexgen.importers.code import OPAQUE, without_comments
from lexgen.importers.spec_text import name_of
from lexgen.patterns.rules import Change

_PIECE = re.compile(rf"{OPAQUE}|[(){{}};]")
_ENDS_INPUT = r"return\b\W*(?:0|EOF|YY_NULL|YYEOF)?\W*|yyterminate ?\( ?\)"
_OWN_TEXT = r"(?:\([\w ]+\) ?)?(?:\* ?yytext|yytext ?\[ ?0 ?\]|YYText ?\( ?\) ?\[0\])"
_SILENT = r"|(?:\+\+ ?yylineno|yylineno ?\+\+)"


@dataclass
class Behaviour:
    kind: str | None = None  # None if it returns no token, and "" if that is its own character.
    changes: list[Change] = field(default_factory=list)
    more: bool = False
    stops: bool = False  # Whether it ends the scan.
    rest: list[str] = field(default_factory=list)  # The statements that are not carried over.


def _statements(code: str) -> Iterator[str]:
    """Those that are always carried out. One with a condition or a loop comes whole."""
    start, depth, plain = 0, 0, 0  # `plain` counts the open blocks that belong to no statement.
    for piece in _PIECE.finditer(code):
        sign, before = piece[0], code[start : piece.start()].strip()
        if not depth and ((sign == "{" and not before) or (sign == "}" and plain)):
            yield before
            start, plain = piece.end(), plain + (1 if sign == "{" else -1)
            continue
        depth += (sign in ("(", "{")) - (sign in (")", "}"))
        if not depth and sign in (";", "}"):
            yield code[start : piece.end()].strip(" ;")
            start = piece.end()
    yield code[start:].strip()


def _kind(value: str) -> tuple[str | None, bool]:
    """The kind that a returned value stands for, and whether that is all there is to it."""
    value = re.sub(r"^\((.*)\)$", r"\1", value.strip()).strip()
    if re.fullmatch(_OWN_TEXT, value):
        return "", True
    if found := re.fullmatch(r"'(\\?.)'", value):
        return name_of({r"\n": "\n", r"\t": "\t"}.get(found[1], found[1][-1])), True
    if found := re.fullmatch(r"(?:\w*(?:::|\.))*(\w+)", value):
        return f"TOKEN_{found[1]}" if found[1][0].isdigit() else found[1], True
    # Bison's make_NAME(...), or a call such as token(NAME).
    found = re.search(r"\bmake_(\w+) ?\(", value) or re.search(r"\b([A-Z]\w+)\b(?! ?\(|::)", value)
    found = found or re.search(r"([A-Za-z_]\w*)", value)
    return found[1] if found else None, False


def behaviour_of(code: str, modes: Mapping[str, str]) -> Behaviour:
    """`modes` gives the spec's name for each start condition."""
    found = Behaviour()
    for statement in _statements(" ".join(without_comments(code).split())):
        entered = re.fullmatch(r"(BEGIN\b|yy_push_state) ?\(? ?(\w+) ?(?:,.*|\))?", statement)
        if entered and entered[2] in modes:
            found.changes.append(
                Change("goto" if entered[1] == "BEGIN" else "push", modes[entered[2]])
            )
        elif re.fullmatch(r"yy_pop_state ?\(.*\)", statement):
            found.changes.append(Change("pop"))
        elif re.fullmatch(r"yymore ?\( ?\)", statement):
            found.more = True
        elif re.fullmatch(_ENDS_INPUT, statement) and "'" not in statement:
            found.stops = True
            break
        elif returned := re.search(
            r"\breturn\b([^;]*)",
            re.sub(r'"(?:\\.|[^"\\])*"', '""', statement.replace("';'", "SEMICOLON")),
        ):
            kind, is_plain = _kind(returned[1])
            # If it is not sure, the first kind that may be returned stands for all.
            is_sure = not returned.start()
            found.kind = kind if is_sure or found.kind is None else found.kind
            found.rest += [] if is_plain and is_sure else [statement]
            if is_sure:
                break
        elif statement in ("break", "YY_BREAK"):
            break
        elif not re.fullmatch(_SILENT, statement):
            found.rest.append(statement)
    return found
