"""The modules of the bundled grammars and machines, written by `scripts/regenerate`."""
