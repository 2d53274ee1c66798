"""Libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager

from lexgen.errors.failures import Failure


class MissingExtra(ImportError, Failure):
    pass


@contextmanager
def needing(library: str, extra: str | None = None, version: str | None = None) -> Iterator[None]:
    """Around an import: if it fails, say what to install. `version` is the oldest that will do."""
    extra = extra or library
    try:
        yield
    except ImportError as error:
        if version and error.name != library:  # The library is there, and lacks some name.
            upgrade = f'pip install "{library}>={version}"'
            message = f"this needs {library} {version} or later: run `{upgrade}`"
        else:
            message = f"this needs {library}, which comes with the extra lexgen[{extra}]: "
            message += (
                f'run `pip install ".[{extra}]"` in lexgen\'s folder, or `pip install {library}`'
            )
        raise MissingExtra(message, name=library) from error
