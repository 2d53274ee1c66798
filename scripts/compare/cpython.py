"""For each text on standard input, print the verdict of this Python's `tokenize`.

By design our INDENT is empty, our last DEDENTs stand at the end of the input and not on a line
after it, and we make no empty piece of an f-string.
"""

import ast
import io
import json
import sys
import tokenize
import warnings


def verdict(text: str) -> list[object]:
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(text, newline="").readline))
    except (SyntaxError, tokenize.TokenError) as error:
        return [None, str(error)]
    rows = []
    for token in tokens:
        kind = tokenize.tok_name[token.type]
        if kind == "ERRORTOKEN":
            return [None, f"unexpected {token.string!r}"] if not is_valid(text) else [None, None]
        is_empty_piece = kind.endswith("_MIDDLE") and not token.string
        if kind not in ("COMMENT", "NL", "ENDMARKER") and not is_empty_piece:
            is_layout = kind in ("INDENT", "DEDENT", "NEWLINE")
            rows.append([kind, "", 0] if is_layout else [kind, token.string, token.start[0]])
    return [rows, None, is_valid(text)]


def is_valid(text: str) -> bool:
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return False
    return True


warnings.simplefilter("ignore")
for line in sys.stdin:
    print(json.dumps(verdict(json.loads(line))))
