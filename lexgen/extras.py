"""Libraries that only some features need."""

import importlib
from types import ModuleType


class MissingExtra(ImportError):
    pass


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        raise MissingExtra(
            f"this needs {library}, which comes with the extra lexgen[{extra}]: "
            f'run `pip install ".[{extra}]"` in lexgen\'s folder, or `pip install {library}`',
            name=library,
        ) from error
