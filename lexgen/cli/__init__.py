"""Internal: the command line. The only part that prints."""

from lexgen.cli.app import main

__all__ = ["main"]
