"""Compare a bundled grammar with its language's own tool.

The files in the folders are compared whole. Then their valid lines, and those of lines.toml, are
damaged in one character. Run it from the repository's root: python -m scripts.compare
"""

import argparse
from collections import Counter
from pathlib import Path

from scripts.compare.comparison import FAULTS, damaged, outcomes, own_lines, valid_lines
from scripts.compare.tools import TOOLS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.compare", description=__doc__)
    parser.add_argument("grammar", choices=TOOLS)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--damaged", type=int, default=20_000, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tool = TOOLS[options.grammar]
    if lack := tool.lack():
        parser.error(lack)
    paths = [p for f in options.folders for p in sorted(f.rglob("*")) if p.suffix in tool.endings]
    files = {str(p): p.read_bytes().decode(errors="replace") for p in paths if p.is_file()}
    sources = [own_lines(tool), valid_lines(tool, files.values(), options.seed)]
    lines = damaged(tool, [lines for lines in sources if lines], options.damaged, options.seed)
    faults = 0
    for title, texts in {"files": files, "damaged lines": {repr(t): t for t in lines}}.items():
        counts: Counter[str] = Counter()
        for name, (outcome, detail) in zip(
            texts, outcomes(tool, list(texts.values())), strict=True
        ):
            counts[outcome] += 1
            if outcome in FAULTS:
                print(f"{outcome}: {name}: {detail}")
        print(
            f"{len(texts):,} {title}:", "; ".join(f"{n:,} {o}" for o, n in sorted(counts.items()))
        )
        faults += sum(counts[outcome] for outcome in FAULTS)
    return int(faults > 0)


raise SystemExit(main())
