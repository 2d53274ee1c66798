"""What the code in an ANTLR grammar does, as far as that is known for certain."""

import ast
import re
from dataclasses import dataclass

from lexgen.automata.dfa import TooLarge
from lexgen.importers import expressions as ex
from lexgen.importers import pattern_dfa
from lexgen.importers.code import OPAQUE, without_comments
from lexgen.importers.expressions import EMPTY, NEVER, Named
from lexgen.patterns import tree
from lexgen.patterns.tree import Chars, Facts, Lookaround, Pattern
from lexgen.text.charset import MAX_CHAR, UNICODE, CharSet

_Variant = tuple[Pattern, tuple[str, ...]]
_FARTHEST, _MOST_VARIANTS = 200, 64
_IN_PYTHON = {"&&": " and ", "||": " or ", "!": " not ", "===": "==", "!==": "!=", "\n": " "}
_OWNER = r"(?:(?:this|self)\.)?"
_COLUMN = _OWNER + r"(?:(?:_?interp(?:reter)?|getInterpreter\(\))\.)?"
_COLUMN += r"(?:getCharPositionInLine\(\)|column|Column)"
_INPUT = _OWNER + r"(?:_input|InputStream|getInputStream\(\))\.(?:LA|La)"
_SETS_TEXT = rf"{_OWNER}(?:[sS]etText ?\(|(?:_?text|Text) ?=(?!=))[^;]*"
_TEXT_METHODS = {"setText", "SetText", "getText", "GetText", "substring", "Substring", "length"}
_TEXT_METHODS |= {"replace", "replaceAll", "Replace", "trim", "Trim", "strip", "len", "slice"}
_TEXT_METHODS |= {"toUpperCase", "toLowerCase", "upper", "lower", "charAt"}
# Members that the lexer itself calls, or that can steer it from outside the rules.
_STEERS = r"(?i)\b(?:nextToken|emit\w*|reset|recover|override|__init__|constructor|\w*mode)\b"


@dataclass(frozen=True, eq=False)
class Predicate(Pattern):
    """One that only a hook can answer."""

    code: str

    def _measure(self) -> Facts:
        return Facts(0, 0, 1, {})


def only_sets_text(action: str) -> bool:
    code = re.sub(OPAQUE, "''", without_comments(action)[1:-1])
    statements = filter(None, (" ".join(part.split()) for part in re.split(r"[;\n]", code)))
    calls = re.findall(r"(\w+)\s*\(", code)
    is_plain = _TEXT_METHODS.issuperset(calls) and not re.search(r"\+\+|--|=.*=", code)
    return is_plain and all(re.fullmatch(_SETS_TEXT, statement) for statement in statements)


def steers(members: str) -> bool:
    return bool(re.search(_STEERS, without_comments(members)))


def predicate(code: str) -> Pattern:
    """Lookaround if the code only tests the column or nearby characters."""
    python = re.sub(
        rf"{OPAQUE}|&&|\|\||[!=]==|!(?!=)|\n",
        lambda found: _IN_PYTHON.get(found[0], found[0]),
        without_comments(code[1:-1]),
    )
    try:
        return _test(ast.parse(python.strip(), mode="eval").body, is_python="self." in code)
    except (SyntaxError, ValueError):
        return Predicate(code + "?")


def _negated(test: Pattern) -> Pattern:
    if isinstance(test, Lookaround):
        return Lookaround(test.body, not test.negated, 0, test.behind)
    return Lookaround(test, True, 0)


def _test(node: ast.expr, is_python: bool) -> Pattern:
    match node:
        case ast.BoolOp(operator, values):
            tests = [_test(value, is_python) for value in values]
            return ex.series(tests) if isinstance(operator, ast.And) else ex.choice(tests)
        case ast.UnaryOp(ast.Not(), operand):
            return _negated(_test(operand, is_python))
        case ast.Compare(left, [operator], [ast.Constant(int(number))]) if re.fullmatch(
            _COLUMN, ast.unparse(left)
        ):
            return _column_test(operator, number)
        case ast.Compare(
            ast.Call(function, [place]), [ast.Eq() | ast.NotEq() as operator], [other]
        ):
            if re.fullmatch(_INPUT, ast.unparse(function)):
                test = _character_test(int(ast.unparse(place)), _code_point(other, is_python))
                return test if isinstance(operator, ast.Eq) else _negated(test)
    raise ValueError


def _column_test(operator: ast.cmpop, number: int) -> Pattern:
    def at_least(count: int) -> Pattern:
        one = Chars(UNICODE - CharSet.of("\n"))
        in_line = ex.repeat(one, count, count) if count > 1 else one
        return Lookaround(in_line, False, 0, count) if count else EMPTY

    equal = ex.series([at_least(number), _negated(at_least(number + 1))])
    tests = {ast.Eq: equal, ast.NotEq: _negated(equal), ast.GtE: at_least(number)}
    tests |= {ast.Gt: at_least(number + 1), ast.Lt: _negated(at_least(number))}
    tests |= {ast.LtE: _negated(at_least(number + 1))}
    if type(operator) not in tests or number > _FARTHEST:
        raise ValueError
    return tests[type(operator)]


def _code_point(node: ast.expr, is_python: bool) -> int:
    """-1 stands for EOF. In Python, a number is never equal to a string."""
    match node:
        case ast.Constant(str(char)) if not is_python and len(char) == 1:
            return ord(char)
        case ast.Call(ast.Name("ord"), [ast.Constant(str(char))]) if len(char) == 1:
            return ord(char)
        case ast.Name("EOF") | ast.Attribute(attr="EOF"):
            return -1
    return int(ast.unparse(node))


def _character_test(place: int, point: int) -> Pattern:
    """`LA(place) == point`."""
    if not (0 < abs(place) <= _FARTHEST and -1 <= point <= MAX_CHAR):
        raise ValueError
    any_one, between = Chars(UNICODE), abs(place) - 1
    gap = ex.repeat(any_one, between, between) if between else EMPTY
    char = any_one if point < 0 else Chars(CharSet.between(point, point))
    parts = [gap, char] if place > 0 else [char, gap]
    return Lookaround(ex.series(parts), point < 0, 0, max(-place, 0))


def predicates_in(node: Pattern) -> list[str]:
    return [inner.code for inner in tree.walk([node]) if isinstance(inner, Predicate)]


def without_predicates(node: Pattern, hold: bool = True) -> Pattern:
    """What a pattern matches if they all hold, or if none does."""

    def meaning(part: Pattern) -> Pattern:
        if isinstance(part, Named) and predicates_in(part):
            return without_predicates(part.body, hold)
        return (EMPTY if hold else NEVER) if isinstance(part, Predicate) else part

    return ex.substitute(node, meaning)


def variants(rule: Pattern) -> list[_Variant]:
    """Patterns that match what a rule does, each with the predicates that it needs."""
    if not predicates_in(rule):
        return [(rule, ())]
    free, full = without_predicates(rule, hold=False), without_predicates(rule)
    try:
        relation = pattern_dfa.relation(free, full)
    except TooLarge:
        relation = None
    if relation == "equal":
        return [(free, ())]
    ways = _ways(rule)
    if not (ways[1:] and "lazy" in rule.facts.features):
        return ways
    # Apart, the ways would cut their lazy repeats otherwise.
    if relation == "within":
        return _with_and_without(rule)
    return [(full, (f"True unless the match has passed this where it fails:\n{_codes(rule)}",))]


def _ways(node: Pattern) -> list[_Variant]:
    """The ways through a pattern, each with its predicates.

    Those in a loop count as one, which must hold all through the match.
    """
    found: list[_Variant] = []
    match node:
        case _ if not predicates_in(node):
            return [(node, ())]
        case Predicate():
            return [(EMPTY, (node.code,))]
        case Named():
            return _ways(node.body)
        case tree.Choice():
            found = [variant for option in node.options for variant in _ways(option)]
        case tree.Repeat(most=1, lazy=False):
            found = [*_ways(node.body), (EMPTY, ())]
        case tree.Sequence():
            found = [(EMPTY, ())]
            for ways in map(_ways, node.parts):
                found = [(ex.series([a, b]), p + q) for a, p in found for b, q in ways]
                found = found if len(found) <= _MOST_VARIANTS else []
    by_tests: dict[tuple[str, ...], list[Pattern]] = {}
    for pattern, tests in found:
        by_tests.setdefault(tests, []).append(pattern)
    ways = [(ex.choice(own), tests) for tests, own in by_tests.items()]
    return sorted(ways, key=lambda way: bool(way[1])) or _with_and_without(node)


def _with_and_without(node: Pattern) -> list[_Variant]:
    """The ways that pass no predicate come first, so that the hook is asked only about others."""
    free = without_predicates(node, hold=False)
    test = f"Asked only of a match that has passed this, where it must hold:\n{_codes(node)}"
    return [*([] if free is NEVER else [(free, ())]), (without_predicates(node), (test,))]


def _codes(node: Pattern) -> str:
    return "\n".join(dict.fromkeys(predicates_in(node)))
