"""The list of commands, and the one place where failures become messages and exit statuses."""

import errno
import importlib
import sys
from typing import Any

import click

import lexgen
from lexgen.cli import INTERRUPTED, terminal
from lexgen.cli.terminal import BAD_CALL
from lexgen.errors.failures import Failure

# By heading and name, where each command is. Only the one that is called is imported.
_SECTIONS = {
    "Commands": {
        "generate": "generate:generate",
        "tokenize": "tokens:tokenize",
        "validate": "validate.command:validate",
        "check": "check:check",
        "diff": "diff:diff",
        "draw": "draw:draw",
        "sample": "sample:sample",
        "import": "importing:import_rules",
        "list": "catalogue:list_bundled",
    },
    "Commands for machines": {
        "run": "machines:run",
        "convert": "machines:convert",
        "logic": "machines:logic",
    },
}
_COMMANDS = {name: place for section in _SECTIONS.values() for name, place in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            from lexgen.errors.diagnostics import suggest

            hint = suggest(cmd_name, _COMMANDS) or ""
            ctx.fail(f"No such command {cmd_name!r}. {hint.capitalize()}".rstrip())
        module, _, function = _COMMANDS[cmd_name].partition(":")
        found: click.Command = getattr(importlib.import_module(f"lexgen.cli.{module}"), function)
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                texts = (self.get_command(ctx, name).get_short_help_str(200) for name in names)
                formatter.write_dl(list(zip(names, texts, strict=True)))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (
            KeyboardInterrupt
        ):  # click would say "Aborted!", with the status of a negative answer.
            sys.exit(INTERRUPTED)


def _print_version(ctx: click.Context, _: object, wanted: bool) -> None:
    if wanted:
        from lexgen.runtime.tables.extension import NATIVE

        print(f"lexgen {lexgen.__version__} ({'compiled loop' if NATIVE else 'pure Python'})")
        ctx.exit()


@click.group(cls=_Commands)
@click.option(
    "--version",
    is_flag=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
def app() -> None:
    """Generate fast, standalone lexers, recognizers and state machines for Python.

    SPEC is a path, the name of a bundled grammar or machine, or - for standard input. The exit
    status is 0 for success, 1 for a negative answer, and 2 for a bad spec, file or call.

    \b
    Examples:
      lexgen generate calc.lexgen
      lexgen tokenize json_tokens data.json
      lexgen validate number 1.2.3
    """


def run(arguments: list[str] | None = None) -> int:
    """Carry out a call, by default that of the process, and return its exit status."""
    # On Windows, * and ~ are expanded here and not by a shell. Texts must stay as they are.
    expands = sys.argv[1:2] not in (["validate"], ["run"])
    try:
        try:
            with terminal.showing_warnings():
                app.main(arguments, prog_name="lexgen", windows_expand_args=expands)
        finally:
            sys.stdout.flush()
    except SystemExit as done:
        return int(done.code or 0)
    except (lexgen.SpecError, Failure, OSError, MemoryError) as error:
        if not _has_lost_reader(error):
            terminal.complain(error)
    return BAD_CALL


def _has_lost_reader(error: BaseException) -> bool:
    """Windows has no SIGPIPE. There, writing to a closed pipe is an invalid argument."""
    is_write = isinstance(error, OSError) and error.errno in (errno.EINVAL, errno.EPIPE)
    return is_write and not getattr(error, "filename", None)
