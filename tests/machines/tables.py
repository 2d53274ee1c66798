"""Random machines as plain data, with a naive simulator and a naive minimiser."""

import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import quoteattr

from hypothesis import strategies as st

from lexgen.machines import read

ODD_NAMES = [
    *"a1-*>'\"\\/,;=<&#é ",
    "state",
    "output",
    "a b",
    " a",
    "a\nb",
    "\t",
    "'a'",
    "=1+1",
    "->",
    *["on", "to", "event", "dest", "from", "next", "input", "label", "Next state", "x=0", "z"],
    *["sep=;", "a;b;c", "{a}", "{a,b}", "a,b", "ε", "∅", "0", "A/0", "State", "\ufeff", "1e3"],
    *["λ", "eps", "X", "d"],
]


def from_text(text, ending=".xml"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "machine" + ending)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(path)


def rewritten(machine, ending):
    with tempfile.TemporaryDirectory() as folder:
        machine.write(Path(folder, "machine" + ending))
        return read(Path(folder, "machine" + ending))


@dataclass
class Table:
    states: dict  # To (accepting, label, output).
    inputs: list
    moves: dict  # From (state, input) to (target, output).
    stays: bool

    def machine(self):
        def attributes(**values):
            return " ".join(f"{k}={quoteattr(v)}" for k, v in values.items() if v is not None)

        lines = [f"<m {attributes(unhandled='stay' if self.stays else None)}>"]
        lines += (f"<input {attributes(name=symbol)}/>" for symbol in self.inputs)
        for name, (accepting, label, output) in self.states.items():
            values = attributes(name=name, accepting=str(accepting), label=label, output=output)
            lines.append(f"<state {values}>")
            for (source, symbol), (target, given) in self.moves.items():
                if source == name:
                    lines.append(
                        f"<transition {attributes(input=symbol, target=target, output=given)}/>"
                    )
            lines.append("</state>")
        return from_text("\n".join([*lines, "</m>"]))

    @property
    def has_outputs(self):
        given = [state[2] for state in self.states.values()] + [m[1] for m in self.moves.values()]
        return any(output is not None for output in given)

    def step(self, state, symbol):
        target, output = self.moves.get((state, symbol), (state if self.stays else None, None))
        if target is None or state is None:
            return None, "stuck"
        return target, self.states[target][2] if output is None else output

    def behaviour(self, word, outputs, state=None):
        state, given = state or next(iter(self.states)), []
        for symbol in word:
            state, output = self.step(state, symbol)
            given.append(output)
        return given if outputs else None, self.states.get(state, (False, None))[:2]

    def minimum(self):
        """States are equivalent if all words short enough to matter show the same."""
        live = {next(iter(self.states))}
        for _ in self.states:
            live |= {self.step(state, symbol)[0] for state in live for symbol in self.inputs} - {
                None
            }
        kinds = set()
        for state in live:
            seen = [
                self.behaviour(w, self.has_outputs, state) for w in words(self.inputs, len(live))
            ]
            own = [
                self.states.get(self.end(state, w), [0] * 3)[2]
                for w in words(self.inputs, len(live))
            ]
            if self.has_outputs or any(verdict[0] for _, verdict in seen):
                kinds.add(repr((seen, own * self.has_outputs)))
        return len(kinds) or 1

    def end(self, state, word):
        for symbol in word:
            state = self.step(state, symbol)[0]
        return state


def words(inputs, longest):
    return [word for size in range(longest + 1) for word in itertools.product(inputs, repeat=size)]


def module_behaviour(module, word, outputs):
    machine, given = module.Machine(), []
    try:
        for symbol in word:
            given.append(machine.tick(symbol))
    except module.NoTransition:
        given += ["stuck"] * (len(word) - len(given))
    return given if outputs else None, (module.accepts(word), module.recognize(word))


@st.composite
def tables(draw, odd=False, forms=("acceptor", "mealy", "moore", "mixed"), stays=True, most=5):
    def some(plain, least, most):
        pool = st.sampled_from(ODD_NAMES)
        count = draw(st.integers(least, most))
        return (
            draw(st.lists(pool, min_size=count, max_size=count, unique=True))
            if odd
            else plain[:count]
        )

    form = draw(st.sampled_from(forms))
    names, inputs = some(list("pqrstu"), 1, most), some(["0", "1"], 1 if odd else 2, 2)
    values = st.sampled_from(some(["0", "1"], 2, 2) + [""] * odd)
    maybe = st.one_of(st.none(), values)
    states = {}
    for name in names:
        accepting = form in ("acceptor", "mixed") and draw(st.booleans())
        output = draw({"moore": values, "mixed": maybe}.get(form, st.none()))
        states[name] = accepting, draw(maybe) if accepting else None, output
    moves = {
        key: (
            draw(st.sampled_from(names)),
            draw({"mealy": values, "mixed": maybe}.get(form, st.none())),
        )
        for key in itertools.product(names, inputs)
        if draw(st.integers(0, 5))
    }
    return Table(states, inputs, moves, stays and draw(st.integers(0, 3)) == 3)
