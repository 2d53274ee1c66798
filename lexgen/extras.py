"""Libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError):
    pass


@contextmanager
def needing(library: str, extra: str | None = None) -> Iterator[None]:
    """Around an import: if it fails, say what to install."""
    extra = extra or library
    try:
        yield
    except ImportError as error:
        raise MissingExtra(
            f"this needs {library}, which comes with the extra lexgen[{extra}]: "
            f'run `pip install ".[{extra}]"` in lexgen\'s folder, or `pip install {library}`',
            name=library,
        ) from error
