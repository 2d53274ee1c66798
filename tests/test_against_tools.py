"""The bundled grammars beside their languages' own tools, on valid and on damaged input."""

import re
import sysconfig
from collections import Counter
from pathlib import Path

import pytest

from scripts.compare.comparison import FAULTS, damaged, outcomes, own_lines
from scripts.compare.tools import TOOLS

# What the manual lists as beyond a grammar: a line end before ++, and tabs beside spaces.
LIMITS = re.compile(r"\n\+\+|\n ?\t")
STRINGS = r"""
f"a{{b}}c{x!r:>{w}.{p}}{y:=5}{(z:=1)}{d["k"]:\N{DASH}^9}\N{DASH}x\{q}" rt'\N{v}{a != b=}'
F\'\'\'it''s {
    x  # a comment
:%H
}\'\'\' t"{f'{1}'}{lambda_:{{1}}}" f'' fR"\"" a < 017
""".replace("\\'", "'")


def tool_for(grammar):
    if lack := TOOLS[grammar].lack():
        pytest.skip(lack)
    return TOOLS[grammar]


@pytest.mark.parametrize("grammar", TOOLS)
def test_valid_and_damaged_lines(grammar):
    tool = tool_for(grammar)
    valid = own_lines(tool)
    texts = damaged(tool, [valid], 150 if grammar == "c_tokens" else 1500, seed=1)
    texts = valid + [text for text in texts if not LIMITS.search(text)]
    found = list(zip(texts, outcomes(tool, texts), strict=True))
    assert [pair for pair in found if pair[1][0] in FAULTS] == []
    assert {outcome for _, (outcome, _) in found[: len(valid)]} == {"with the same tokens"}
    assert Counter(outcome for _, (outcome, _) in found)["refused by both"] > len(texts) // 20


@pytest.mark.parametrize("grammar", ["python_tokens", "python314_tokens"])
def test_a_sample_of_pythons_library(grammar):
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))[::8]
    texts = [path.read_text("utf-8") for path in paths] + [STRINGS] * (grammar != "python_tokens")
    found = {outcome for outcome, _ in outcomes(tool_for(grammar), texts)}
    assert (len(paths) > 10, found) == (True, {"with the same tokens"})
