"""Whole columns of texts, from pandas, polars, Arrow or a list."""

from collections.abc import Iterator
from types import ModuleType
from typing import Any

from lexgen.adapters._checks import check_module
from lexgen.errors.extras import needing
from lexgen.library.loading import takes_bytes
from lexgen.text.quoting import clip

with needing("pyarrow", "arrow"):
    import pyarrow as pa
    import pyarrow.compute as pc

__all__ = ["accepts", "recognize", "rejections"]

# By type, the size of an offset or a view.
_TEXT = {pa.string(): 4, pa.large_string(): 8, pa.string_view(): 16}
_BYTES = {pa.binary(): 4, pa.large_binary(): 8, pa.binary_view(): 16}


def accepts(module: ModuleType, column: Any) -> Any:
    """An Arrow array of `module.accepts` for each text, and null where the column is null."""
    return _is_kind(module, _kind_numbers(module, column))


def recognize(module: ModuleType, column: Any) -> Any:
    """A dictionary-encoded Arrow array of kinds, and null where a text is rejected or null."""
    numbers = _kind_numbers(module, column)
    valid = pc.fill_null(_is_kind(module, numbers), False)
    numbers = pa.Array.from_buffers(
        pa.int32(), len(valid), [valid.buffers()[1], numbers.buffers()[1]]
    )
    return pa.DictionaryArray.from_arrays(numbers, pa.array(module.KINDS[:-1]), safe=False)


def rejections(module: ModuleType, column: Any) -> Any:
    """An Arrow table of the invalid cells: `row` (from 0), `text`, `offset` and `message`."""
    rows, texts, first = [], [], 0
    for chunk in _chunks(module, column):
        invalid = pc.invert(_is_kind(module, _recognize_chunk(module, chunk)))
        for index in pc.indices_nonzero(invalid).to_pylist():
            rows.append(first + index)
            cell = chunk[index]
            while isinstance(cell, pa.ExtensionScalar):  # Its own value may be no text.
                cell = cell.value
            texts.append(cell.as_py())
        first += len(chunk)
    reasons = [module.explain(text) for text in texts]
    columns = {
        "row": pa.array(rows, pa.int64()),
        "text": pa.array(texts, pa.large_binary() if takes_bytes(module) else pa.large_string()),
        "offset": pa.array([reason.offset for reason in reasons], pa.int64()),
        "message": pa.array([reason.message for reason in reasons], pa.large_string()),
    }
    return pa.table(columns)


def _is_kind(module: ModuleType, numbers: Any) -> Any:
    return pc.not_equal(numbers, pa.scalar(module.KINDS.index("ERROR"), pa.int32()))


def _kind_numbers(module: ModuleType, column: Any) -> Any:
    parts = [_recognize_chunk(module, chunk) for chunk in _chunks(module, column)]
    is_whole = len(parts) == 1 and not parts[0].offset
    return parts[0] if is_whole else pa.concat_arrays([pa.array([], pa.int32()), *parts])


def _chunks(module: Any, column: Any) -> list[Any]:
    check_module(module)
    if hasattr(module, "Hooks"):
        raise TypeError("this spec has hooks, which may reject a text; use its `tokenize`")
    wanted, widths = ("bytes", _BYTES) if takes_bytes(module) else ("str", _TEXT)
    if isinstance(column, str | bytes):
        raise TypeError("expected a column of texts; for one text, call the module itself")
    if isinstance(column, dict):
        raise TypeError("expected a column of texts, not a dict")
    try:
        if hasattr(column, "__arrow_c_stream__"):
            column = pa.chunked_array(column)
        elif not isinstance(column, pa.Array):
            column = pa.array(column)
    except UnicodeEncodeError as error:
        cell = clip(ascii(error.object))
        raise ValueError(f"the cell {cell} has a lone surrogate, which Arrow cannot hold") from None
    except (
        pa.ArrowTypeError,
        pa.ArrowInvalid,
        pa.ArrowNotImplementedError,
        OverflowError,
    ) as error:
        raise TypeError(f"expected a column of {wanted} and None: {error}") from None
    found = _value_type(column.type)
    if found not in widths and found != pa.null():
        is_parsed = pa.types.is_primitive(found) or pa.types.is_decimal(found)
        advice = "; a parsed value has lost its spelling, so read the column as text" * is_parsed
        raise TypeError(f"expected a column of {wanted}, not of {clip(str(found), 80)}{advice}")
    return list(getattr(column, "chunks", [column]))


def _value_type(found: Any) -> Any:
    """The type of the texts, under any encodings."""
    if isinstance(found, pa.BaseExtensionType):
        return _value_type(found.storage_type)
    if pa.types.is_dictionary(found) or pa.types.is_run_end_encoded(found):
        return _value_type(found.value_type)
    return pa.large_binary() if pa.types.is_fixed_size_binary(found) else found


class _Texts:
    """An array of texts, which the compiled loop can read where they lie."""

    def __init__(self, chunk: Any) -> None:
        buffers = tuple(b"" if buffer is None else buffer for buffer in chunk.buffers())
        self.arrow_layout = buffers, (_TEXT | _BYTES)[chunk.type], chunk.offset, len(chunk)
        self._chunk = chunk

    def __iter__(self) -> Iterator[str | bytes]:
        empty = "" if self._chunk.type in _TEXT else b""
        return (text or empty for text in self._chunk.to_pylist())


def _recognize_chunk(module: ModuleType, chunk: Any) -> Any:
    """As `recognize_all`, with null for null."""
    if chunk.null_count == len(chunk):
        return pa.nulls(len(chunk), pa.int32())
    if isinstance(chunk.type, pa.BaseExtensionType):
        return _recognize_chunk(module, chunk.storage)
    if pa.types.is_fixed_size_binary(chunk.type):
        return _recognize_chunk(module, chunk.cast(pa.large_binary()))
    if pa.types.is_run_end_encoded(chunk.type):  # A slice keeps all the runs.
        runs = pa.RunEndEncodedArray.from_arrays(
            chunk.run_ends, _recognize_chunk(module, chunk.values)
        )
        return pc.run_end_decode(runs.slice(chunk.offset, len(chunk)))
    if pa.types.is_dictionary(chunk.type):
        return _recognize_chunk(module, chunk.dictionary).take(chunk.indices)
    # A copy of the bitmap, which starts at the chunk's own offset.
    valid = pa.concat_arrays([chunk.is_valid()]).buffers()[1] if chunk.null_count else None
    numbers = pa.py_buffer(module.recognize_all(_Texts(chunk)))
    return pa.Array.from_buffers(pa.int32(), len(chunk), [valid, numbers])
