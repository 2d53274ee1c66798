"""`lexgen check`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict

from lexgen.cli import arguments, options, terminal
from lexgen.cli.progress import progress
from lexgen.cli.reading import STDIN
from lexgen.cli.terminal import BAD_CALL, NEGATIVE
from lexgen.errors.diagnostics import Diagnostic, SpecError
from lexgen.storage import sources
from lexgen.text.quoting import counted, visible


@options.command()
@options.specs
@options.flag("--strict", "Fail if there is a warning.")
@options.json
@options.max_states
def check(specs: Sequence[str], strict: bool, json: bool, max_states: int) -> None:
    """Show errors, warnings and notes, each with an example, and the size of each stage.

    \b
    Examples:
      lexgen check calc.lexgen
      lexgen check specs/*.lexgen machines/*.xml --strict
    """
    status = 0
    for spec in specs:
        try:
            warned = _check_one(spec, json, max_states)
            status = max(status, NEGATIVE if warned and strict else 0)
        except (SpecError, OSError) as error:
            status = BAD_CALL
            if json and isinstance(error, SpecError):
                _print_as_json(error.diagnostics, spec)
            else:
                terminal.complain(error)
    sys.exit(status)


def _check_one(spec: str, json: bool, max_states: int) -> bool:
    built = arguments.build(spec, max_states)
    with progress(f"checking {spec}"):
        warnings, notes, sizes = built.warnings(), built.notes(), built.sizes()
    summary = ", ".join(f"{name} {size:,}" for name, size in sizes.items())
    if json:
        _print_as_json(warnings + notes, spec)
        terminal.print_json(**asdict(Diagnostic("note", "size", summary, file=spec)), sizes=sizes)
    else:
        terminal.show_diagnostics(warnings + notes, built.source)
        result = counted(len(warnings), "warning") if warnings else "ok"
        print(f"{visible(spec)}: {result}; {summary}", flush=True)
    return bool(warnings)


def _print_as_json(diagnostics: list[Diagnostic], spec: str) -> None:
    for diagnostic in diagnostics:
        is_own = diagnostic.file in (None, spec, STDIN, sources.bundled().get(spec))
        terminal.print_json(**asdict(diagnostic) | {"file": spec if is_own else diagnostic.file})
