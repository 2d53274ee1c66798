"""Tables from text, which Python reads far faster than a literal."""


def _numbers(packed: str) -> list[int]:
    """Unpack a list, in which `0*3` is three zeros."""
    numbers: list[int] = []
    for item in packed.split():
        number, _, count = item.partition("*")
        numbers += [int(number)] * int(count or 1)
    return numbers


def _rows(width: int, packed: str) -> list[list[int]]:
    """Unpack a table. Row 0 is zeros; `3 5-9:7;` is a row like row 3, with 7 in columns 5 to 9."""
    rows = [[0] * width]
    for model, *changes in map(str.split, packed.split(";") if packed else ()):
        row = rows[int(model)][:]
        for change in changes:
            columns, _, value = change.partition(":")
            first, _, last = columns.partition("-")
            for column in range(int(first), int(last or first) + 1):
                row[column] = int(value)
        rows.append(row)
    return rows
