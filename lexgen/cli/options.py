"""What commands are declared with."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import click

from lexgen import limits

_Function = Callable[..., None]
_Decorator = Callable[[_Function], _Function]


class Argument(click.Argument):
    """One that has a line in the help."""

    def __init__(self, *declarations: Any, text: str, **settings: Any) -> None:
        super().__init__(*declarations, **settings)
        self.text = text


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click would keep only the last value of an option that is given twice."""
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(given).items():
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and count > 1:
                ctx.fail(f"{option.opts[0]} takes one value, and is given {count} times.")
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(str(p.metavar), p.text) for p in self.params if isinstance(p, Argument)]
        if rows:
            with formatter.section("Arguments"):
                formatter.write_dl(rows)
        super().format_options(ctx, formatter)


def command(
    cls: type[Command] = Command, dashes_are_text: bool = False
) -> Callable[[_Function], Command]:
    settings = {"show_default": True, "ignore_unknown_options": dashes_are_text}
    return click.command(cls=cls, context_settings=settings)


def argument(name: str, metavar: str, text: str, **settings: Any) -> _Decorator:
    """In early releases of click 8.1, a decorator forgets its `cls` after one use."""
    return lambda f: click.argument(name, cls=Argument, metavar=metavar, text=text, **settings)(f)


def flag(name: str, text: str) -> _Decorator:
    return click.option(name, is_flag=True, help=text)


def output(text: str, metavar: str = "FILE") -> _Decorator:
    return click.option("--output", "-o", metavar=metavar, help=text)


SOURCE = "A file, a bundled name, or - for standard input."

spec = argument("spec", "SPEC", SOURCE)
specs = argument("specs", "SPEC...", SOURCE, nargs=-1, required=True)
machine = argument("machine", "MACHINE", SOURCE)
json = flag("--json", "Write JSON, one object to a line.")
encoding = click.option("--encoding", default="utf-8", metavar="E", help="The file's encoding.")
max_states = click.option(
    "--max-states",
    type=click.IntRange(min=1),
    default=limits.DFA_STATES,
    metavar="N",
    help="The limit on DFA states.",
)
