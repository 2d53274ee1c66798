"""An exception that has stopped a scanner, and that comes again whenever it is asked for more."""

from __future__ import annotations

import copy

from lexgen.runtime.text.errors import LexError


class _Failure:
    def __init__(self, error: BaseException) -> None:
        self.traceback = None if type(error) is LexError else error.__traceback__
        self.original = error.with_traceback(self.traceback)

    def error(self) -> BaseException:
        """A LexError is copied, since its traceback would hold the scanner that holds it."""
        if type(self.original) is not LexError:
            return self.original.with_traceback(self.traceback)
        twin = copy.copy(self.original)
        twin.__cause__ = self.original.__cause__
        return twin
