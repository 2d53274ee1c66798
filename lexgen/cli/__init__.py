"""Internal: the command line. The only part that prints."""

import gc
import io
import os
import signal
import sys

INTERRUPTED = 130  # What a shell reports for SIGINT.


def main() -> None:
    try:
        _prepare_process()
        from lexgen.cli.app import run  # Here, so that Ctrl-C during the import is quiet too.

        status = run()
        # Output that could not be written would make Python complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(status)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _prepare_process() -> None:
    gc.set_threshold(200_000)  # Automata are millions of objects with no cycles among them.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly when the reader has left.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
