"""What a statement of C can do to a scanner, given the macros and functions of its file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lexgen.automata.dfa import reachable_from
from lexgen.importers.code import OPAQUE, Reach, end_of_block, without_comments

_PIECE = re.compile(rf"{OPAQUE}|[(){{}};]")
_DEFINE = r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)]*)\))?((?:\\\n|.)*)"
_FUNCTION = re.compile(r"(\w+)\s*\((?:[^(){};]|\([^(){};]*\))*\)\s*(?:const\s*)?(?=\{)")
_PLACE = r"\w+(?:\)|(?:\.|->)\w+|\[[^\]]*\])*"
_ASSIGNED = rf"({_PLACE}) ?(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--) ?\(?({_PLACE})"
_VALUE = r"(?i)lval|loc(?:ation)?\b|line|col(?:umn|no|num)?s?\b|pos(?:ition)?\b|offset"

_LEAVING = {"return", "break", "continue", "goto", "throw", "exit", "abort", "longjmp", "#"}
_STEERING = {"BEGIN", "REJECT", "unput", "input"}
# All other names that start with yy may steer the scanner.
_PASSIVE = r"yy(?:text|leng|lval|lloc|lineno|column|out|extra|scanner|get_\w+)"
_PASSIVE += r"|yyset_(?:extra|l\w+|column)|YY(?:Text|Leng|_START|STATE)"
_WORDS = {"if", "for", "while", "switch", "sizeof", "ECHO", "int", "char", "long", "double"}
_PURE = r"""ato(?:[ifl]|ll)|str(?:to\w+|n?dup|n?len|n?(?:case)?cmp|r?chr|str|c?spn)|memcmp
    |sto(?:[ifld]|ll|ull?)|string|[mc]alloc|to(?:lower|upper)|is[a-z]{5,6}|\w+_cast
    |f?printf|f?puts|f?putc|putchar|fflush|perror"""
_PRINTING = r"\b(?:f?printf|f?puts|f?putc|putchar|perror|cerr|cout|clog)\b"
_OVERWRITING = r"str(?:n?cpy|n?cat|tok|sep)|mem(?:cpy|move|set)|sn?printf"  # The first argument.
_WRITING = rf"{_OVERWRITING}|sscanf|realloc|free"


def statements(code: str) -> Iterator[str]:
    """Those that are always carried out. One with a condition or a loop comes whole."""
    code = " ".join(without_comments(code).split())
    start, depth, plain = 0, 0, 0  # `plain` counts the open blocks that belong to no statement.
    for piece in _PIECE.finditer(code):
        sign, before = piece[0], code[start : piece.start()].strip()
        if not depth and ((sign == "{" and not before) or (sign == "}" and plain)):
            yield from filter(None, [before])
            start, plain = piece.end(), plain + (1 if sign == "{" else -1)
            continue
        depth += (sign in ("(", "{")) - (sign in (")", "}"))
        if not depth and sign in (";", "}"):
            yield from filter(None, [code[start : piece.end()].strip(" ;")])
            start = piece.end()
    yield from filter(None, [code[start:].strip()])


def _bare(code: str) -> str:
    return " ".join(re.sub(OPAQUE, " 1 ", code).split())


class Program:
    """`code` is that outside the rules, and `actions` that of all rules."""

    def __init__(self, code: str, actions: str) -> None:
        code = without_comments(code)
        self.macros: dict[str, list[tuple[str, str]]] = defaultdict(list)  # Parameters and bodies.
        for name, parameters, body in re.findall(_DEFINE, code):
            self.macros[name].append((parameters, body.replace("\\\n", " ").strip()))
        code, at = re.sub(_DEFINE, "", code), 0
        self.functions: dict[str, str] = {}
        self._pointers: dict[str, list[str]] = {}  # By function, its parameters that are such.
        while found := _FUNCTION.search(code, at):
            at = end_of_block(code, found.end()) or len(code)
            self.functions[found[1]] = self.functions.get(found[1], "") + code[found.end() : at]
            self._pointers[found[1]] = re.findall(r"\* *(\w+)", found[0])
        self._all = _bare(f"{code}\n{without_comments(actions)}")
        self._enums = " ".join(re.findall(r"\benum\b[^{};]*(\{[^}]*\})", self._all))

    def _bodies(self, name: str) -> str:
        """In a function, `return` and `break` do not leave the action."""
        if re.fullmatch(_PASSIVE, name):
            return ""
        inside = re.sub(
            r"\b(?:return|break|continue|goto)\b|(?m:^\s*#)", " ", self.functions.get(name, "")
        )
        return _bare(" ".join([inside, *(body for _, body in self.macros.get(name, ()))]))

    def with_callees(self, code: str) -> str:
        """Some code, and that of the macros and functions that it leads to, less its strings."""
        bare = _bare(code)
        names = reachable_from(
            re.findall(r"\w+", bare), lambda n: re.findall(r"\w+", self._bodies(n))
        )
        return " ; ".join([bare, *filter(None, map(self._bodies, sorted(names)))])

    def assigned(self, code: str) -> set[str]:
        return {one or other for one, other in re.findall(_ASSIGNED, self.with_callees(code))}

    def writes_text(self, code: str) -> bool:
        """Whether it writes to `yytext`, also through a pointer or a parameter."""
        code = self.with_callees(code)
        names = ["yytext", *re.findall(r"(?<![\w.>])(\w+) ?= ?&?yytext\b(?! ?\[)", code)]
        for function in re.findall(r"(\w+) ?\([^()]*\byytext\b(?! ?\[)", code):
            names += self._pointers.get(function, ())
        text = rf"(?<![\w.>])(?:{'|'.join(names)})\b"
        pointed = rf"(?:^|[;{{}}()]|else) ?\*[( ]*{text}[^=;,]*"
        stores = rf"(?:{pointed}|{text} ?\[[^\]]*\] ?[-+|&^]?)(?<![!<>])=(?!=)"
        calls = rf"\b(?:{_OVERWRITING}) ?\([(& ]*{text}|\bsscanf ?\([^;]*, ?{text}"
        return bool(re.search(f"{stores}|{calls}", code))

    def reach(self, statement: str, is_value: bool = False) -> Reach:
        """With `is_value`, it is an expression that makes a token's value."""
        code = self.with_callees(statement)
        words, assigned = set(re.findall(r"\w+|#", code)), self.assigned(statement)
        called = set(re.findall(r"(\w+) ?(?:<[\w:, *]*>)? ?\(", code))
        called |= (
            set(re.findall(r"(?:^|[;{})]) ?(\w+) ?(?=$|[;}])", _bare(statement))[:1])
            if not is_value
            else set()
        )
        called -= {*self.macros, *self.functions, *_WORDS, *re.findall(r"\b\d\w*", code)}
        unknown = {
            name for name in called if not re.fullmatch(f"(?x){_PURE}|{_WRITING}|{_PASSIVE}", name)
        }
        own = {word for word in words - self.macros.keys() if word.lower().startswith("yy")}
        if (
            words & (_LEAVING | _STEERING - {"input"} | called & _STEERING)
            or any(not re.fullmatch(_PASSIVE, word) for word in own)
            or any(name.isupper() for name in unknown)  # A macro from a header.
            or "yyleng" in assigned
            or self.writes_text(statement)
        ):
            return Reach.CONTROL
        is_value |= bool(
            (first := re.match(rf"[(* ]*({_PLACE})", statement))
            and re.search(_VALUE, first[1])
            and first[1] not in called
        )
        if unknown and not (is_value and "yyscanner" not in words):
            return Reach.UNKNOWN
        writes = any(re.fullmatch(_WRITING, name) for name in called) and "yylval" not in words
        return (
            Reach.STATE
            if writes or not all(re.search(_VALUE, name) for name in assigned)
            else Reach.VALUE
        )

    def expansion(self, statement: str) -> str | None:
        """The code of a statement that is one use of a macro, if that is beyond doubt."""
        use = re.fullmatch(rf"(\w+)(?: ?\(((?:{OPAQUE}|[^()\"'])*)\))?", statement)
        if not use or len(self.macros.get(use[1], ())) != 1:
            return None
        [(parameters, body)] = self.macros[use[1]]
        names = re.findall(r"[\w.]+", parameters)
        arguments = [a.strip() for a in re.findall(rf"(?:{OPAQUE}|[^,])+", use[2] or "")]
        if len(names) != len(arguments) or re.search(
            r"#|\.\.\.|\b(?:break|continue)\b", _bare(parameters + " " + body)
        ):
            return None
        given = dict(zip(names, arguments, strict=True))
        body = re.sub(rf"{OPAQUE}|\w+", lambda found: given.get(found[0], found[0]), body)
        return re.sub(r"^do\s*(\{.*\})\s*while\s*\(\s*0\s*\)$", r"\1", body)

    def constant(self, name: str) -> str | None:
        """What a token's name stands for, as far as the file tells. None if it may vary."""
        if name in self.macros:
            [(_, body), *others] = self.macros[name]
            is_number = re.fullmatch(r"\(?(0x[0-9a-fA-F]+|\d+)\)?", body)
            return None if others or not is_number else name if is_number[1].strip("0") else "0"
        if re.search(rf"\b{name}\b", self._enums):
            is_zero = re.search(rf"\b{name} ?= ?0+\b|\{{ ?{name} ?[,}}]", self._enums)
            return "0" if is_zero else name
        looks_constant = re.search(
            r"^[A-Z]|^k[A-Z]|_[A-Z]|^t[A-Z]|^(?:tok|token|kw)_(?!type|kind)", name
        )
        return name if looks_constant and not self.may_vary(name) else None

    def may_vary(self, name: str) -> bool:
        """Whether a name is known to be a variable. A member such as `yylval->NUM` is another."""
        uses = rf"(?<![\w.>]){name} ?(?:[-+|]?=(?!=)|\+\+|--)|\b(?:int|char|\w+_t) {name}\b"
        return bool(re.match(r"yy[a-z]|YY_|YYSTATE", name) or re.search(uses, self._all))

    def prints(self, code: str) -> bool:
        return bool(re.search(_PRINTING, self.with_callees(code)))

    def may_wrap(self, name: str) -> bool:
        """Whether a function or a macro that stands for `yywrap` may give more text."""
        results = re.findall(r"\breturn\b([^;]*)", _bare(self.functions.get(name, "")))
        results += (body for _, body in self.macros.get(name, ()))
        return not all(re.search(r"(?i)^\W*(?:[1-9]\d*|true|EOF)\W*$", r) for r in results)
