"""Compare `javascript_tokens` with acorn's parser over the files of some npm packages.

Install acorn and the packages in a folder, and run this from the repository's root:
python -m scripts.compare_javascript FOLDER/node_modules
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from generated import javascript_tokens

CLASSES = {
    kind: name
    for kind in javascript_tokens.KINDS
    for name in ("REGEX", "STRING", "NUMBER", "TEMPLATE", "ERROR")
    if kind.startswith(name)
}


def acorn_rows(modules: Path, paths: list[Path]) -> Iterator[list[list[str]] | None]:
    command = ["node", str(Path(__file__).with_name("acorn_tokens.js"))]
    environment = os.environ | {"NODE_PATH": str(modules)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as node:
        assert node.stdin and node.stdout
        with node.stdin:
            node.stdin.write(b"\n".join(map(bytes, paths)))
        yield from map(json.loads, node.stdout)


def difference(path: Path, theirs: list[list[str]]) -> str | None:
    tokens = javascript_tokens.tokenize(path.read_bytes().decode(errors="replace"), errors="token")
    for token, row in zip_longest(tokens, theirs):
        if token is None or [CLASSES.get(token.kind, ""), token.text] != row:
            return f"ours {token!r:.100}, theirs {row!r:.100}"
    return None


def main(modules: Path) -> int:
    paths = sorted(p for p in modules.rglob("*js") if p.suffix in (".js", ".mjs", ".cjs"))
    paths = list(filter(Path.is_file, paths))
    parsed = same = 0
    for path, theirs in zip(paths, acorn_rows(modules, paths), strict=True):
        if theirs is not None:
            found = difference(path, theirs)
            parsed, same = parsed + 1, same + (found is None)
            if found:
                print(f"{path.relative_to(modules)}: {found}")
    print(f"{same:,} of {parsed:,} files agree; acorn refuses {len(paths) - parsed:,} more")
    return int(same < parsed or not parsed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if sys.argv[1:] else __doc__)
