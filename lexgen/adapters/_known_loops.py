"""Tells whether a library's loop is one that an adapter does the same as.

A version number cannot tell, since projects ship changed copies under the library's own name.
"""

import ast
import hashlib
import linecache
import warnings
from collections.abc import Iterator
from functools import cache, reduce
from types import ModuleType

# By library, the functions that its adapter replaces, and their digests in the releases that the
# adapter was compared with.
_LOOPS = {
    "lark": (
        [
            "AbstractBasicLexer.lex",
            "BasicLexer._build_scanner",
            "BasicLexer.next_token",
            "ContextualLexer.lex",
            "LineCounter.feed",
            "Scanner._build_mres",
            "Scanner.match",
            "_create_unless",
        ],
        {"8046ff051257f5b4"},
    ),
    "PLY": (
        ["Lexer.token"],
        {"a7e0d9200cc986de", "7021158cbb61538e", "6ab9bc535a8a17db"},
    ),  # 3.4, 3.11, main
    "Pygments": (
        ["RegexLexer.get_tokens_unprocessed", "ExtendedRegexLexer.get_tokens_unprocessed"],
        {"bdcc5fb88c3069b4"},
    ),
    "SLY": (["Lexer.tokenize"], {"e6aff018696f4dfd"}),
}
_WITHOUT_EFFECT = ("annotation", "returns", "type_comment", "kind", "msg")


@cache
def has_known_loop(library: str, module: ModuleType) -> bool:
    """If it has not, that is said once."""
    names, known = _LOOPS[library]
    if digest(module, names) in known:
        return True
    place = getattr(module, "__file__", None) or module.__name__
    message = (
        f"lexgen: {library} is left as it is: the loop in {place} is not one that lexgen knows"
    )
    warnings.warn(message, RuntimeWarning, stacklevel=3)
    return False


def digest(module: ModuleType, names: list[str]) -> str | None:
    """Comments, layout, docstrings and annotations do not count. None if there is no source."""
    try:
        functions = (reduce(getattr, name.split("."), module) for name in names)
        words = [word for function in functions for word in _words(_syntax_tree(function))]
    except (AttributeError, IndexError, SyntaxError):
        return None
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def _syntax_tree(function: object) -> ast.AST:
    """`inspect.getsource` takes several times as long, and would look through a wrapper."""
    code, names = (getattr(function, name) for name in ("__code__", "__globals__"))
    lines = linecache.getlines(code.co_filename, names)[code.co_firstlineno - 1 :]
    margin = len(lines[0]) - len(lines[0].lstrip())
    openers = tuple(lines[0][:n] + word for n in {0, margin} for word in ("def ", "class ", "@"))
    end = next((n for n, line in enumerate(lines) if n and line.startswith(openers)), len(lines))
    body = ast.parse("if True:\n" * bool(margin) + "".join(lines[:end])).body[0]
    return body.body[0] if isinstance(body, ast.If) else body


def _words(node: object) -> Iterator[str]:
    """Empty fields give nothing, so that a Python with more of them gives the same."""
    if isinstance(node, list):
        for item in node:
            if not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant)):
                yield from _words(item)
    elif isinstance(node, ast.AST):
        yield f"{type(node).__name__}("
        for field in sorted(set(node._fields).difference(_WITHOUT_EFFECT)):
            if words := list(_words(getattr(node, field, None))):
                yield from (field, *words)
        yield ")"
    elif node is not None:
        yield repr(node)
