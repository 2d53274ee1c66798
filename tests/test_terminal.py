"""Colour, progress and help."""

import os
import subprocess
import sys

import pytest

from lexgen.cli.app import app

pty = pytest.importorskip("pty", reason="needs a POSIX terminal")


def on_a_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", **environment}
    with subprocess.Popen([sys.executable, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 4096):
                output += chunk
        except OSError:  # How Linux says that the other side has closed.
            pass
    os.close(ours)
    return output.decode()


def test_colour_is_for_terminals_that_want_it(cli):
    command = ["check", "json_tokens"]
    assert "\x1b[36m" in on_a_terminal("-m", "lexgen", *command)
    assert "\x1b" not in on_a_terminal("-m", "lexgen", *command, NO_COLOR="1")
    assert "\x1b" not in cli(*command).stderr


@pytest.mark.parametrize("delay", [0, 60])
def test_progress_is_shown_only_for_long_work(delay):
    program = (
        "import time; from lexgen.cli import progress\n"
        f"progress._DELAY = {delay}\n"
        "with progress.progress('building [x]'): time.sleep(0.3); print('result')"
    )
    shown = on_a_terminal("-c", program)
    assert ("building [x]" in shown) == (delay == 0)
    assert (" \rresult" if delay == 0 else "result") in shown  # The line is wiped first.


@pytest.mark.parametrize("name", app.list_commands(None))
def test_help_has_an_example(cli, name):
    assert "\n    lexgen " in cli(name, "--help").stdout
