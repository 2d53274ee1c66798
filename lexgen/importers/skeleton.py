"""The file that `--hooks` writes: a method for each hook, with the code that it must stand for."""

import keyword
import textwrap

from lexgen.importers.spec_text import Hook, SpecText, code_lines
from lexgen.text.quoting import visible

_HEAD = '''\
"""The hooks of an imported spec. Write each method, and give an instance as `hooks=`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from {module} import Lexer, Token


class Hooks:'''


def _method(hook: Hook) -> str:
    result = "bool" if hook.is_guard else "list[Token] | None"
    task = textwrap.wrap(visible(f"From {hook.source}. {hook.task}"), 88)
    body = [f"# {line}" for line in (*task, *(f"    {line}" for line in code_lines(hook.code)))]
    lines = textwrap.indent(
        "\n".join([*body, f'raise NotImplementedError("{hook.name}")']), " " * 8
    )
    return f"    def {hook.name}(self, token: Token, lexer: Lexer) -> {result}:\n{lines}\n"


def skeleton(spec: SpecText, module: str) -> str:
    """`module` is the name that the generated module is going to have."""
    module = module if module.isidentifier() and not keyword.iskeyword(module) else "lexer_module"
    return _HEAD.format(module=module) + "\n" + "\n".join(map(_method, spec.hooks.values()))
