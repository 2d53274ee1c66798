"""`lexgen run`, `lexgen convert` and `lexgen logic`."""

import sys
from collections.abc import Sequence
from functools import partial
from itertools import chain

import click

from lexgen.cli import arguments, options, reading, terminal
from lexgen.cli.progress import progress
from lexgen.cli.terminal import NEGATIVE
from lexgen.machines.formats import table_writer
from lexgen.machines.logic import Logic, synthesize
from lexgen.machines.model import View
from lexgen.machines.notes import reductions
from lexgen.machines.running import show_output, symbols_in
from lexgen.text.quoting import visible


@options.command(dashes_are_text=True)
@options.machine
@options.argument("symbols", "[SYMBOL]...", "By default, those on standard input.", nargs=-1)
@options.json
@options.max_states
def run(machine: str, symbols: Sequence[str], json: bool, max_states: int) -> None:
    """Trace a machine: the input, the new state and the output of each step.

    If the machine has accepting states, the last line and the exit status say whether it accepts.

    \b
    Examples:
      lexgen run parity 1101
      lexgen run ant leaf_reached cursor_near cursor_far
    """
    model = arguments.machine(machine, max_states)
    module = model.compile()
    running = module.Machine()
    accepting = {name: state.label for name, state in View(model).states.items() if state.accepting}
    headings = ["input", "state", "output"]
    widths = [
        max(map(len, names)) for names in (["input", *model.inputs], ["state", *model.states])
    ]
    if not json:
        terminal.print_row(headings, widths)
    for text in symbols or chain.from_iterable(reading.line_batches(reading.text_chunks("-"))):
        for symbol in symbols_in(text, model.inputs):
            try:
                output = running.tick(symbol)
            except module.NoTransition as error:
                terminal.say("error", str(error))
                if accepting and not json:
                    print("rejected")
                sys.exit(NEGATIVE)
            if json:
                verdict = {"accepted": running.state in accepting} if accepting else {}
                terminal.print_json(input=symbol, state=running.state, output=output, **verdict)
            else:
                terminal.print_row([symbol, running.state or "", show_output(output)], widths)
    if accepting:
        is_accepted, label = running.state in accepting, accepting.get(running.state)
        if not json:
            print(visible(f"accepted {label or ''}".rstrip()) if is_accepted else "rejected")
        sys.exit(0 if is_accepted else NEGATIVE)


@options.command()
@options.machine
@options.output("A .xml, .csv, .tsv, .kiss2 or .v file, or a picture.")
@click.option(
    "--to", type=click.Choice(["mealy", "moore"]), help="Move the outputs into this form."
)
@options.flag("--minimize", "Reduce the machine.")
@options.max_states
def convert(
    machine: str, output: str | None, to: str | None, minimize: bool, max_states: int
) -> None:
    """Convert or reduce a machine, and save it or print its transition table.

    \b
    Examples:
      lexgen convert serial_adder --to moore
      lexgen convert homework.jff --minimize -o homework.xml
      lexgen convert serial_adder -o adder.v
      lexgen convert number -o number.csv
    """
    model = arguments.machine(machine, max_states)
    with progress(f"converting {machine}"):
        if to:
            model = model.to_mealy() if to == "mealy" else model.to_moore()
        if minimize:
            arguments.warn_if_without_effect(machine, model)
            original, model = View(model), model.minimize()
    for note in reductions(original) if minimize else ():
        terminal.say("note", note)
    if output and output != "-":
        model.write(output)
        terminal.say("note", f"wrote {output}")
        return
    view = View(model)
    if terminal.is_interactive():
        terminal.print_table(table_writer.cells(view))
    else:
        print(table_writer.as_csv(table_writer.cells(view)), end="")
    if lost := table_writer.lost_in_table(view):
        terminal.say("note", f"a table cannot hold {lost}; to keep this machine, use -o FILE.xml")


@options.command()
@options.machine
@options.json
@options.max_states
def logic(machine: str, json: bool, max_states: int) -> None:
    """Show a machine as binary codes, a truth table and minimised Boolean functions.

    \b
    Example:
      lexgen logic comparator
    """
    model = arguments.machine(machine, max_states)
    with progress(f"minimising the functions of {machine}") as activity:
        found = synthesize(model, partial(setattr, activity, "detail"))
    if json:
        terminal.print_json(
            inputs=found.inputs,
            states=found.states,
            outputs={str(output): code for output, code in found.outputs.items()},
            next_state=found.next_state,
            output=found.output,
            accepting=found.accepting,
            defined=found.defined,
            table=found.table,
        )
    else:
        _print_logic(found)


def _print_logic(found: Logic) -> None:
    groups = ("Inputs", found.inputs), ("States", found.states), ("Outputs", found.outputs)
    for title, codes in groups:
        if codes:
            pairs = (f"{name} = {code}" for name, code in codes.items())
            print(f"{title}:", visible(", ".join(pairs)))
    widths = map(len, found.table[0])
    names = [
        [form.format(bit + 1) for bit in range(width)]
        for form, width in zip(["x{}", "z{}", "z{}'", "y{}"], widths, strict=True)
    ]
    rows = [[*row.input, *row.state, "|", *row.next_state, *row.output] for row in found.table]
    print()
    terminal.print_table([[*names[0], *names[1], "|", *names[2], *names[3]], *rows])
    print()
    for name, function in zip(names[2] + names[3], found.next_state + found.output, strict=True):
        print(f"{name} = {function}")
    if found.accepting:
        print(f"accepting = {found.accepting}")
    if found.defined:
        print(f"defined = {found.defined}")
