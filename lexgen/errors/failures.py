"""The classes that the command line turns into messages. Every start imports them."""

import warnings
from collections.abc import Iterable


class Failure(Exception):
    """A call that cannot be carried out, and one line that says why."""


class BadChoice(Failure, ValueError):
    """The same for an argument that a program can give too."""


class SpecWarning(UserWarning):
    """A spec or a machine's file is probably misread. The text is that of `lexgen check`."""


def warn_caller(texts: Iterable[str]) -> None:
    """For a public function to call, so that the warnings stand at the line of its caller."""
    for text in texts:
        warnings.warn(text, SpecWarning, stacklevel=3)
