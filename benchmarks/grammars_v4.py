"""Imports each grammar of antlr/grammars-v4, and compares its tokens with ANTLR's on its examples.

With ANTLR_JAR set, run from the repository's root: python -m benchmarks.grammars_v4 CLONE
"""

import re
import sys
from collections import Counter
from pathlib import Path

import lexgen
from benchmarks.antlr import Antlr
from lexgen.errors.failures import Failure
from lexgen.importers.antlr.importer import from_antlr
from lexgen.storage import files

MOST_EXAMPLES, LARGEST_EXAMPLE = 25, 100_000


def examples_of(grammar: Path) -> list[Path]:
    found = (path for path in sorted((grammar.parent / "examples").rglob("*")) if path.is_file())
    texts = (path for path in found if path.suffix not in (".tree", ".errors"))
    return [path for path in texts if path.stat().st_size <= LARGEST_EXAMPLE][:MOST_EXAMPLES]


def has_lexer(grammar: Path) -> bool:
    text = grammar.read_text(encoding="utf-8", errors="replace")
    return not re.search(r"(?m)^\s*parser\s+grammar\b", text)


def verdict(antlr: Antlr, grammar: Path) -> tuple[str, str]:
    """A verdict, and its reason."""
    if not antlr.load(grammar):
        return "ANTLR refuses it", ""
    try:
        spec = from_antlr(files.decode(str(grammar), grammar.read_bytes()))
        module = lexgen.compile(str(spec))
    except (Failure, lexgen.SpecError) as error:
        return "is refused", str(error).split("\n")[0][-200:]
    if spec.hooks:
        return "needs hooks", ""
    source = grammar.read_text(encoding="utf-8")
    has_predicates = "}?" in source and re.search(r"\(\?<?[=!]", str(spec))
    if has_predicates or re.search(r"->\s*(Channel|Skip)\b", source):
        return "has code that ANTLR's interpreter does not run", ""
    texts = {path: path.read_bytes().decode(errors="replace") for path in examples_of(grammar)}
    results = {antlr.compare(module, text): path.name for path, text in texts.items()}
    return next((word, results[word]) for word in ("differs", "stops", "agrees") if word in results)


def main(folders: list[str]) -> int:
    antlr, counts = Antlr(), Counter[str]()
    grammars = (path for folder in folders for path in sorted(Path(folder).rglob("*.g4")))
    with antlr.process:
        for grammar in (path for path in grammars if examples_of(path) and has_lexer(path)):
            word, reason = verdict(antlr, grammar)
            counts[word] += 1
            if word != "agrees":
                print(f"{grammar}: {word} {reason}", flush=True)
    print(*(f"{word}: {count}" for word, count in counts.most_common()), sep="\n")
    return int(bool(counts["differs"]))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
