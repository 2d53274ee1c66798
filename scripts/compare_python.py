"""Compare a Python lexer with `tokenize` over the running Python's standard library.

Run it from the repository's root, with Python 3.11 or 3.14: python -m scripts.compare_python
"""

import io
import sys
import sysconfig
import tokenize
from itertools import zip_longest
from pathlib import Path

from generated import python314_tokens, python_tokens

Row = tuple[str, str, int]
LEXER = python_tokens if sys.version_info[:2] == (3, 11) else python314_tokens
LIBRARY = Path(sysconfig.get_path("stdlib"))


def library_files() -> list[Path]:
    return sorted(path for path in LIBRARY.rglob("*.py") if "site-packages" not in path.parts)


def _theirs(text: str) -> list[Row]:
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    rows = [(tokenize.tok_name[token.type], token.string, token.start[0]) for token in tokens]
    rows = [row for row in rows if row[1] or not row[0].endswith("_MIDDLE")]
    return [row for row in rows if row[0] not in ("COMMENT", "NL", "ENDMARKER")]


def _comparable(rows: list[Row]) -> list[Row]:
    """Two differences are by design: our INDENT is empty, and our last DEDENTs stand at the end
    of the input, where `tokenize` imagines one more line."""
    last = max((index for index, row in enumerate(rows) if row[0] != "DEDENT"), default=0)
    return [
        (kind, "" if kind == "INDENT" else text, 0 if index > last else line)
        for index, (kind, text, line) in enumerate(rows)
    ]


def difference(path: Path) -> str | None:
    """The first difference in a file. Raises if Python itself cannot read it."""
    with tokenize.open(path) as file:
        text = file.read()
    ours = [(t.kind, t.text, t.line) for t in LEXER.tokenize(text, errors="token")]
    pairs = zip_longest(_comparable(ours), _comparable(_theirs(text)))
    return next((f"ours {one}, theirs {other}" for one, other in pairs if one != other), None)


def main() -> None:
    paths, same = library_files(), 0
    for path in paths:
        try:
            found = difference(path)
        except (SyntaxError, UnicodeError, tokenize.TokenError) as error:
            found = f"tokenize cannot read it: {type(error).__name__}"
        same += found is None
        if found:
            print(f"{path.relative_to(LIBRARY)}: {found}")
    print(f"{same} of {len(paths)} files agree")


if __name__ == "__main__":
    main()
