"""An imported ANTLR grammar beside ANTLR's own Python lexer for it."""

import runpy
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.loops import from_spec
from benchmarks.peers import Absent, Peer, library
from benchmarks.processes import FOLDER
from benchmarks.timing import print_speeds, race
from benchmarks.workloads import workloads

_GRAMMAR = Path(__file__).with_name("Braces.g4")


def _antlr() -> Peer:
    if not shutil.which("antlr4"):
        raise Absent("antlr4")
    runtime = library("antlr4")
    subprocess.run(["antlr4", "-Dlanguage=Python3", "-o", FOLDER, _GRAMMAR], check=True)
    lexer = runpy.run_path(str(FOLDER / "Braces.py"))["Braces"]
    return Peer(
        lambda text: (
            (lexer.symbolicNames[token.type], token.text)
            for token in lexer(runtime.InputStream(text)).getAllTokens()
            if not token.channel
        )
    )


def measure() -> None:
    spec = subprocess.check_output([sys.executable, "-m", "lexgen", "import", _GRAMMAR], text=True)
    loops = dict(zip(("Pure Python", "Compiled loop"), from_spec(spec), strict=True))
    peers = {name: Peer(m.tokenize, "kind and text") for name, m in loops.items() if m}
    [text] = (load.text[:200_000] for load in workloads() if load.language == "c")
    duels = [(name, name, "ANTLR") for name in loops]
    try:
        peers["ANTLR"] = _antlr()
    except Absent:
        return print_speeds("Speed relative to ANTLR", {"C headers": {}}, duels)
    if len({tuple(peer.pairs(text)) for peer in peers.values()}) > 1:
        raise SystemExit("ANTLR gives other tokens")
    taken = race({name: partial(peer.consume, text) for name, peer in peers.items()})
    return print_speeds("Speed relative to ANTLR", {"C headers": taken}, duels)
