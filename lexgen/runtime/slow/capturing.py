"""The captures of a match whose actions need them."""

from __future__ import annotations

from lexgen.runtime.matching.captures import _spans
from lexgen.runtime.slow.actions import _Effect


def _captures(effect: _Effect) -> dict[str, tuple[int, int]]:
    """Their starts and ends in the whole input. One that took no part is empty."""
    lexer = effect.lexer
    lexer.join_chunks()
    block = lexer.buffer.block
    if not lexer.tried or lexer.tried[0] is not block:  # Or each match would look far ahead anew.
        lexer.tried = block, {}
    base = block.base
    spans = _spans(effect.rule, block.text, effect.at - base, effect.end - base, lexer.tried[1])
    return {name: (base + max(s, 0), base + max(e, 0)) for name, (s, e) in spans.items()}
