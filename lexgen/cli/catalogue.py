"""`lexgen list`."""

from lexgen.cli import options
from lexgen.storage import sources


@options.command()
def list_bundled() -> None:
    """List the bundled grammars and machines.

    \b
    Any command takes these names in place of a file:
      lexgen validate c_number 0x1p-2
    """
    for name, path in sources.bundled().items():
        heading = sources.read_bytes(path).decode().replace("\r", "").partition("\n")[0]
        print(f"{name:19}{heading.removeprefix('<!--').removesuffix('-->').strip('# ')}")
