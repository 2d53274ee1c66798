"""Find the long strings of a Python source tree, in a process pool: python source_tree.py FOLDER.

Tokens and errors are pickled on their way back. A token takes its own text along, not its file's.
"""

import sys
import tokenize
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import lexgen

# Each worker gets the same module under the same name, which is what pickle needs.
python_tokens = lexgen.load("python_tokens")


def long_strings(path: Path) -> list[Any]:
    with tokenize.open(path) as file:
        return [t for t in python_tokens.tokenize(file) if t.kind == "STRING" and len(t.text) > 60]


def main(folder: str) -> int:
    failures = 0
    with ProcessPoolExecutor() as pool:
        jobs = {
            path: pool.submit(long_strings, path) for path in sorted(Path(folder).rglob("*.py"))
        }
        for path, job in jobs.items():
            try:
                for token in job.result():
                    print(f"{path}:{token.line}:{token.column}: {len(token.text)} characters")
            except python_tokens.LexError as error:
                print(f"{path}:{error.line}:{error.column}: {error.message}", file=sys.stderr)
                failures += 1
            except (OSError, SyntaxError, UnicodeError) as error:
                print(f"{path}: {error}", file=sys.stderr)
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else "."))
