"""Finds and reads the files that a spec includes."""

import os

from lark import Token

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Source, suggest
from lexgen.storage import files, sources
from lexgen.syntax.statements import Statement, literal_of, offset_of, read_statements
from lexgen.text.quoting import clip, quote


def included_name(statement: Statement) -> Token | None:
    """The literal of `include "name"`."""
    is_file = statement.tree and [token.type for token in statement.tokens] == [
        "INCLUDE",
        "LITERAL",
    ]
    return statement.tokens[1] if is_file else None


def path_of(literal: Token, including: str, reads_files: bool) -> str:
    """A bundled name never means a file, so a spec is the same wherever it is built from.

    The path is not normalised, since `..` after a symbolic link leads elsewhere than it seems to.
    """
    if literal[-1] != literal[0]:
        message = "the name of a file takes no flags"
        raise Problem("unknown-flag", message, offset_of(literal), "it is taken exactly as written")
    name, known = literal_of(literal, binary=False)[0], sources.bundled()
    path = known.get(name) or os.path.join(os.path.dirname(including), name)
    if name in known and not path.endswith(".lexgen"):
        message, hint = f"{name} is a machine", "only a spec has rules to include"
    elif name not in known and not reads_files:
        message = f"{quote(clip(name))} is no bundled name, and a spec given as text reads no files"
        hint = suggest(name, known) or "save the spec, and use lexgen.load or the command line"
    elif not os.path.isfile(path):
        message = f"there is no file {quote(clip(path, 200))}"
        hint = suggest(name, known) or "a path counts from the file that includes it"
    else:
        return path
    raise Problem("bad-include", message, offset_of(literal), hint)


def read_included(path: str, literal: Token, root: Source) -> Source:
    try:
        data = sources.read_bytes(path)
    except OSError as error:
        message = f"{quote(clip(path, 200))} cannot be read: {error.strerror}"
        raise Problem("bad-include", message, offset_of(literal), "check its permissions") from None
    check_size(len(data) + root.size, offset_of(literal))
    return root.include(files.decode(path, data))


def check_size(size: int, offset: int) -> None:
    if size > limits.SPEC_BYTES:
        message = f"the spec is larger than the limit of {limits.SPEC_BYTES // 2**20} MB"
        raise Problem("limit", message, offset, "is this the right file?")


def paths_included_by(path: str) -> set[str]:
    """Those that a file names itself, as real paths. It need not be a sound spec."""
    text, found = sources.read_bytes(path).decode(errors="replace"), set()
    for statement in read_statements(Source.of(path, text)) if "include" in text else ():
        if literal := included_name(statement):
            name = literal[1:-1]
            found.add(os.path.realpath(os.path.join(os.path.dirname(path), name)))
    return found
