"""Tables as text. A string of numbers is compact, and Python reads it far faster than a literal."""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby


def pack_numbers(numbers: Iterable[int]) -> str:
    """`7 0*3` is 7, 0, 0, 0."""
    runs = ((number, len(list(same))) for number, same in groupby(numbers))
    return " ".join(f"{number}*{count}" if count > 1 else str(number) for number, count in runs)


def pack_rows(rows: Sequence[Sequence[int]]) -> str:
    """Each row after the first, which is all zeros, as an earlier row and how it differs from it.

    `3 0:4 5-9:7;` is row 3 with 4 in column 0 and 7 in columns 5 to 9.
    """
    packed = []
    first_with: dict[int, int] = {}  # By a row's commonest value, the row that has most of it.
    amounts: dict[int, int] = {}
    for number, row in enumerate(rows[1:], 1):
        [(usual, amount)] = Counter(row or [0]).most_common(1)
        candidates = (0, first_with.get(usual, 0), number - 1)
        model = min(candidates, key=lambda other: sum(map(operator.ne, rows[other], row)))
        if amount > amounts.get(usual, 0):
            first_with[usual], amounts[usual] = number, amount
        packed.append(" ".join([str(model), *_differences(rows[model], row)]))
    return "; ".join(packed)


def _differences(model: Sequence[int], row: Sequence[int]) -> Iterable[str]:
    for value, columns in groupby(range(len(row)), key=row.__getitem__):
        changed = [column for column in columns if model[column] != value]
        if changed:
            span = changed[0] if len(changed) == 1 else f"{changed[0]}-{changed[-1]}"
            yield f"{span}:{value}"
