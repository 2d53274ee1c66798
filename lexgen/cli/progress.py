"""A line on the terminal that shows what takes long, and goes when that is done."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from itertools import cycle
from typing import TextIO, cast

from lexgen.text.quoting import cells, visible

_DELAY = 1.0  # Seconds of work before the line is shown.
_INTERVAL = 0.1


class Activity:
    """What the line says. Setting `detail` is cheap enough for any loop."""

    def __init__(self, name: str) -> None:
        self.name, self.detail = name, ""

    def __str__(self) -> str:
        return visible(f"{self.name}: {self.detail}" if self.detail else self.name)


class _StatusLine:
    def __init__(self, terminal: TextIO) -> None:
        self._terminal, self._width = terminal, 0
        self._lock = threading.Lock()
        self._is_free = True  # Whether other output has ended its last line.

    def show(self, text: str) -> None:
        import shutil  # It would slow every start.

        room = shutil.get_terminal_size().columns - 1
        while cells(text) > room:
            text = text[:-1]
        with self._lock:
            self._draw(text if self._is_free else "")

    def write_above(self, stream: TextIO, text: str) -> None:
        with self._lock:
            self._draw("")
            stream.write(text)
            stream.flush()
            self._is_free = text.endswith("\n") if text else self._is_free

    def _draw(self, text: str) -> None:
        if text or self._width:
            self._terminal.write(f"\r{text}{' ' * (self._width - cells(text))}\r")
            self._terminal.flush()
            self._width = cells(text)


class _Above:
    """A stream that shares the terminal with the status line."""

    def __init__(self, stream: TextIO, line: _StatusLine) -> None:
        self._stream, self._line = stream, line

    def write(self, text: str) -> None:
        self._line.write_above(self._stream, text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


@contextmanager
def progress(name: str, wanted: bool = True) -> Iterator[Activity]:
    activity = Activity(name)
    if not (wanted and sys.stderr.isatty()):
        yield activity
        return
    line, is_done, start = _StatusLine(sys.stderr), threading.Event(), time.monotonic()

    def animate() -> None:
        signs, pause = cycle("|/-\\"), _DELAY
        while not is_done.wait(pause):
            line.show(f"{next(signs)} {activity} ({time.monotonic() - start:.0f} s)")
            pause = _INTERVAL
        line.show("")

    with ExitStack() as stack:
        stack.enter_context(redirect_stderr(cast(TextIO, _Above(sys.stderr, line))))
        if sys.stdout.isatty():
            stack.enter_context(redirect_stdout(cast(TextIO, _Above(sys.stdout, line))))
        thread = threading.Thread(target=animate)
        thread.start()
        stack.callback(thread.join)
        stack.callback(is_done.set)
        yield activity
