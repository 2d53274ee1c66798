"""Icarus Verilog simulates the written module, which must do as the Python one does."""

import random
import shutil
import subprocess

import pytest

import lexgen
from lexgen.machines import read
from lexgen.machines.codes import assign_codes, width
from lexgen.machines.model import View
from tests.machines.tables import from_text

BENCH = """module bench;
reg clk = 0, rst = 0; reg [{x}:0] x = 0; wire [{y}:0] y; wire accepting;
\\{name} machine(.clk(clk), .rst(rst), .x(x){ports});
task step; begin #1 $display("%b %b", y, accepting); clk = 1; #1 clk = 0; end endtask
initial begin
{steps}
end
endmodule
"""


def assert_simulates(machine, path, runs=20, length=12):
    view, chance = View(machine), random.Random(1)
    codes, module = assign_codes(view), machine.compile()
    accepts = any(state.accepting for state in view.states.values())
    steps, wanted = [], []
    for _ in range(runs):
        running, seen = module.Machine(), []
        steps.append("rst = 1; #1 clk = 1; #1 clk = 0; rst = 0;")
        for symbol in chance.choices(machine.inputs, k=length):
            step = view.step(running.state, symbol)
            output = (
                view.states[running.state].output if view.is_moore else step and view.gives(step)
            )
            y = codes.outputs.get(output, "0" * width(codes.outputs)).replace("-", "0")
            wanted.append(f"{y or 'z'} {int(module.accepts(seen)) if accepts else 'z'}")
            steps.append(f"x = 'b{codes.inputs[symbol]}; step;")
            seen.append(symbol)
            if step:
                assert running.tick(symbol) == view.gives(step)
    ports = (", .y(y)" if codes.outputs else "") + (", .accepting(accepting)" if accepts else "")
    sizes = {"x": width(codes.inputs) - 1, "y": max(width(codes.outputs) - 1, 0)}
    bench, program = path.with_name("bench.v"), path.with_name("bench")
    bench.write_text(BENCH.format(name=path.stem, ports=ports, steps="\n".join(steps), **sizes))
    machine.write(path)
    command = ["iverilog", "-g2005", "-Wall", "-o", program, bench, path]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""
    assert subprocess.check_output(["vvp", program], text=True).splitlines() == wanted


MACHINES = {
    "adder": lambda: read("serial_adder"),
    "moore": lambda: read("comparator").to_moore(),
    "parity": lambda: read("parity"),
    "records": lambda: read("emotions"),
    "table": lambda: from_text("state,a,b,c\n*p,q,p,\n*q,p,,q", ".csv"),
    "no-input": lambda: from_text(".i 0\n.o 2\na b 0-\nb a 11", ".kiss2"),
    "names": lambda: from_text(
        "state,'`x\\n*/',é\na b,A_B/synthesis translate_off,a b/\\\nA_B,a b/1,", ".csv"
    ),
}


@pytest.mark.skipif(not shutil.which("iverilog"), reason="Icarus Verilog is not installed")
@pytest.mark.parametrize("name", MACHINES)
def test_simulation(tmp_path, name):
    assert_simulates(MACHINES[name](), tmp_path / f"{name}.v")


@pytest.mark.skipif(not shutil.which("iverilog"), reason="Icarus Verilog is not installed")
@pytest.mark.parametrize("name", ["sequence", "priority", "bit", "wire"])
def test_a_module_is_not_named_by_a_keyword_of_systemverilog(tmp_path, name):
    read("parity").write(path := tmp_path / f"{name}.v")
    command = ["iverilog", "-g2012", "-o", tmp_path / "program", path]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""


def test_inputs_are_merged_and_states_named(tmp_path):
    from_text(".i 4\n.o 1\n1--0 idle idle 1", ".kiss2").write(tmp_path / "m.v")
    assert "4'b1??0: begin next_state = S_IDLE; y = 1'b1; end" in (tmp_path / "m.v").read_text()


def test_a_stack_machine_is_refused(tmp_path):
    with pytest.raises(lexgen.SpecError, match="stack machine cannot be written as Verilog"):
        read("ant").write(tmp_path / "ant.v")
    assert not (tmp_path / "ant.v").exists()
