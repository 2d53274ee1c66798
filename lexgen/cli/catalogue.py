"""`lexgen list`."""

from lexgen import files


def list_bundled() -> None:
    """List the bundled grammars and machines.

    \b
    Any command takes these names in place of a file:
      lexgen validate c_number 0x1p-2
    """
    for name, path in files.bundled().items():
        heading = path.read_text(encoding="utf-8").partition("\n")[0]
        print(f"{name:17}{heading.removeprefix('<!--').removesuffix('-->').strip('# ')}")
