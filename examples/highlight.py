"""Show a JSON file in colour, bad input included: python highlight.py sample.json."""

import sys
from pathlib import Path

import pygments
from pygments.formatters import TerminalFormatter
from pygments.token import Keyword, Number, Punctuation, String

import lexgen
from lexgen.adapters.pygments import lexer_class

JsonLexer = lexer_class(
    lexgen.load("json_tokens"),
    {
        "STRING": String,
        "NUMBER": Number,
        **dict.fromkeys(["TRUE", "FALSE", "NULL"], Keyword.Constant),
        **dict.fromkeys(
            ["LBRACE", "RBRACE", "LBRACKET", "RBRACKET", "COLON", "COMMA"], Punctuation
        ),
    },
)

if __name__ == "__main__":
    for name in sys.argv[1:]:
        text = Path(name).read_text(encoding="utf-8-sig")
        pygments.highlight(text, JsonLexer(), TerminalFormatter(), sys.stdout)
