"""A machine as a synthesisable Verilog-2005 module, with the codes that `lexgen logic` shows."""

import string
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lexgen.machines.codes import assign_codes, width
from lexgen.machines.model import Output, View, unused_name
from lexgen.text.quoting import clip

# With those of SystemVerilog, which tools such as Verilator read in any file.
_KEYWORDS = """always and assign automatic begin bool buf bufif0 bufif1 case casex casez cell cmos
config deassign default defparam design disable edge else end endcase endconfig endfunction
endgenerate endmodule endprimitive endspecify endtable endtask event for force forever fork function
generate genvar highz0 highz1 if ifnone incdir include initial inout input instance integer join
large liblist library localparam logic macromodule medium module nand negedge nmos nor
noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1 pulldown
pullup pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat rnmos rpmos
rtran rtranif0 rtranif1 scalared showcancelled signed small specify specparam strong0 strong1
supply0 supply1 table task time tran tranif0 tranif1 tri tri0 tri1 triand trior trireg unsigned use
uwire vectored wait wand weak0 weak1 while wire wor wreal xnor xor
accept_on alias always_comb always_ff always_latch assert assume before bind bins binsof bit break
byte chandle checker class clocking const constraint context continue cover covergroup coverpoint
cross dist do endchecker endclass endclocking endgroup endinterface endpackage endprogram
endproperty endsequence enum eventually expect export extends extern final first_match foreach
forkjoin global iff ignore_bins illegal_bins implements implies import inside int interconnect
interface intersect join_any join_none let local longint mailbox matches modport nettype new
nexttime null package packed priority process program property protected pure rand randc randcase
randsequence ref reject_on restrict return s_always s_eventually s_nexttime s_until s_until_with
semaphore sequence shortint shortreal soft solve static string strong struct super sync_accept_on
sync_reject_on tagged this throughout timeprecision timeunit type typedef union unique unique0 until
until_with untyped var virtual void wait_order weak wildcard with within"""


def _word(text: str) -> str:
    return "".join(char if char in string.ascii_letters + string.digits else "_" for char in text)


def _module_name(name: str, view: View) -> str:
    if name.isascii() and name.isidentifier() and name not in _KEYWORDS.split():
        return name
    if not name or any(not "!" <= char <= "~" or char in '`"' for char in name) or "//" in name:
        hint = "the file's name is the module's, so choose one of letters, digits and _"
        raise view.refusal("cannot-write", f"Verilog cannot name a module {name!a}", hint)
    return f"\\{name}"


def _bits(code: str) -> str:
    return f"{len(code)}'b{code}"


def _merged(codes: Iterable[str]) -> list[str]:
    """Disjoint patterns for some codes, in which `?` stands for both bits."""
    patterns = set(codes)
    for at in reversed(range(max(map(len, patterns)))):
        for zero in [pattern for pattern in patterns if pattern[at] == "0"]:
            if (one := f"{zero[:at]}1{zero[at + 1 :]}") in patterns:
                patterns ^= {zero, one, f"{zero[:at]}?{zero[at + 1 :]}"}
    return sorted(patterns)


class _Module:
    def __init__(self, view: View) -> None:
        self._view, self._codes = view, assign_codes(view)
        taken: set[str] = set()
        self._names = {s: unused_name(f"S_{_word(s[:40]).upper()}", taken) for s in view.states}
        self._inputs = self._codes.inputs
        if len(view.inputs) == 1 and view.inputs[0] not in self._inputs.values():
            self._inputs = {view.inputs[0]: "?"}  # Each clock is that input.
        self._x, self._y = width(self._inputs) or 1, width(self._codes.outputs)
        self._accepting = [self._names[name] for name, s in view.states.items() if s.accepting]
        cells = len(view.states) * (1 if "?" in self._inputs.values() else 2**self._x)
        self._can_fail = bool(self._accepting) and sum(1 for _ in view.steps()) < cells

    def lines(self, name: str) -> Iterator[str]:
        yield from self._legend()
        ports = ["input  wire clk", "input  wire rst", f"input  wire [{self._x - 1}:0] x"]
        ports += [f"output reg  [{self._y - 1}:0] y"] if self._y else []
        ports += ["output wire accepting"] if self._accepting else []
        yield from [f"module {name} (", ",\n".join(f"    {port}" for port in ports), ");"]
        yield from (f"    {line}".rstrip() for line in self._body())
        yield "endmodule"

    def _legend(self) -> Iterator[str]:
        form = "Moore" if self._view.is_moore else "Mealy" if self._y else "finite-state"
        yield f"// A {form} machine, written by lexgen."
        yield "// It steps on the rising edge of clk. rst is synchronous and active high."
        yield "// With no transition, the state stays. An output bit that is not given is 0."
        for port, codes in ("x", self._inputs.items()), ("y", self._codes.outputs.items()):
            for name, code in codes:
                if name != code:
                    yield f"// {port} = {code}: {clip(str(name), 70)!a}"

    def _output(self, output: Output | None) -> str:
        code = "0" * self._y if output is None else self._codes.outputs[output]
        return f"y = {_bits(code.replace('-', '0'))};"

    def _body(self) -> Iterator[str]:
        vector, initial = f"[{width(self._codes.states) - 1}:0]", self._names[self._view.initial]
        for state, name in self._names.items():
            remark = "" if name == f"S_{state.upper()}" else f"  // {clip(state, 60)!a}"
            yield f"localparam {vector} {name} = {_bits(self._codes.states[state])};{remark}"
        yield from ["", f"reg {vector} state, next_state;"]
        if self._can_fail:
            yield "reg missing, failed;  // An input has no transition: now, or since the reset."
        yield from [
            "",
            "always @(posedge clk) begin",
            f"    state <= rst ? {initial} : next_state;",
        ]
        yield from ["    failed <= !rst && (failed || missing);"] if self._can_fail else []
        yield from ["end", ""]
        if self._accepting:
            tests = "\n        || ".join(f"state == {name}" for name in self._accepting)
            yield f"assign accepting = {f'!failed && ({tests})' if self._can_fail else tests};"
            yield ""
        yield from ["always @* begin", "    next_state = state;"]
        yield from [f"    {self._output(None)}"] if self._y else []
        yield from ["    missing = 1'b0;"] if self._can_fail else []
        yield "    case (state)"
        for state in self._names:
            yield from (f"        {line}" for line in self._state(state))
        yield from [f"        default: next_state = {initial};", "    endcase", "end"]

    def _state(self, state: str) -> Iterator[str]:
        view, by_effect = self._view, defaultdict(list)
        for symbol, code in self._inputs.items():
            if step := view.step(state, symbol):
                by_effect[step.target or "", None if view.is_moore else view.gives(step)].append(
                    code
                )
        rows: list[tuple[str, str]] = []
        for (target, output), codes in by_effect.items():
            effect = f"next_state = {self._names[target]};"
            effect = effect if output is None else f"begin {effect} {self._output(output)} end"
            rows += ((pattern, effect) for pattern in _merged(codes))
        yield f"{self._names[state]}: begin"
        yield from [f"    {self._output(view.states[state].output)}"] if view.is_moore else []
        yield "    casez (x)"
        yield from (f"        {_bits(pattern)}: {effect}" for pattern, effect in sorted(rows))
        if sum(2 ** pattern.count("?") for pattern, _ in rows) < 2**self._x:
            yield "        default: missing = 1'b1;" if self._can_fail else "        default: ;"
        yield from ["    endcase", "end"]


def write(view: View, name: str) -> str:
    view.refuse_stack("written as Verilog")
    return "\n".join(_Module(view).lines(_module_name(name, view))) + "\n"
