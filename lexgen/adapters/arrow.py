"""Whole columns of texts, from pandas, polars, Arrow or a list."""

from types import ModuleType
from typing import Any

from lexgen.extras import needing
from lexgen.patterns.quoting import clip

with needing("pyarrow", "arrow"):
    import pyarrow as pa
    import pyarrow.compute as pc

__all__ = ["accepts", "recognize"]

# By type, the size of an offset or a view.
_TEXT = {pa.string(): 4, pa.large_string(): 8, pa.string_view(): 16}
_BYTES = {pa.binary(): 4, pa.large_binary(): 8, pa.binary_view(): 16}


def accepts(module: ModuleType, column: Any) -> Any:
    """An Arrow array of `module.accepts` for each text, and null where the column is null."""
    return _judge(module, column, pa.bool_())


def recognize(module: ModuleType, column: Any) -> Any:
    """A dictionary-encoded Arrow array of kinds, and null where a text is rejected or null."""
    numbers = _judge(module, column, pa.int32())
    return pa.DictionaryArray.from_arrays(numbers, pa.array(module.KINDS[:-1]), safe=False)


def _judge(module: Any, column: Any, result: Any) -> Any:
    if not (hasattr(module, "KINDS") and hasattr(module, "recognize")):
        raise TypeError(f"expected a generated recognizer or lexer, not {clip(repr(module), 80)}")
    parts = [_judge_chunk(module, chunk, result) for chunk in _chunks(module, column)]
    return parts[0] if len(parts) == 1 else pa.concat_arrays([pa.array([], result), *parts])


def _widths(module: Any) -> dict[Any, int]:
    try:
        module.accepts("")
    except TypeError:
        return _BYTES
    return _TEXT


def _chunks(module: Any, column: Any) -> list[Any]:
    wanted = "str" if (widths := _widths(module)) is _TEXT else "bytes"
    if isinstance(column, str | bytes):
        raise TypeError("expected a column of texts; for one text, call the module itself")
    if isinstance(column, dict):
        raise TypeError("expected a column of texts, not a dict")
    try:
        if hasattr(column, "__arrow_c_stream__"):
            column = pa.chunked_array(column)
        elif not isinstance(column, pa.Array):
            column = pa.array(column)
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


def _judge_chunk(module: Any, chunk: Any, result: Any) -> Any:
    if chunk.null_count == len(chunk):
        return pa.nulls(len(chunk), result)
    if isinstance(chunk.type, pa.BaseExtensionType):
        return _judge_chunk(module, chunk.storage, result)
    if pa.types.is_fixed_size_binary(chunk.type):
        return _judge_chunk(module, chunk.cast(pa.large_binary()), result)
    if pa.types.is_run_end_encoded(chunk.type):  # A slice keeps all the runs.
        runs = pa.RunEndEncodedArray.from_arrays(
            chunk.run_ends, _judge_chunk(module, chunk.values, result)
        )
        return pc.run_end_decode(runs.slice(chunk.offset, len(chunk)))
    if pa.types.is_dictionary(chunk.type):
        return _judge_chunk(module, chunk.dictionary, result).take(chunk.indices)
    loop = getattr(module, "_LOOP", None)
    if not (hasattr(loop, "judge") and module._WHOLE_START):
        numbers = {kind: number for number, kind in enumerate(module.KINDS)}
        judge = (
            module.accepts if result == pa.bool_() else lambda t: numbers.get(module.recognize(t))
        )
        return pa.array(
            [None if text is None else judge(text) for text in chunk.to_pylist()], result
        )
    count, width = len(chunk), (_TEXT | _BYTES)[chunk.type]
    bits, kinds = bytearray((count + 7) // 8), bytearray(0 if result == pa.bool_() else 4 * count)
    buffers = tuple(b"" if buffer is None else buffer for buffer in chunk.buffers())
    module._LOOP.judge(buffers, width, chunk.offset, count, bits, kinds)
    if kinds:
        return pa.Array.from_buffers(result, count, [pa.py_buffer(bits), pa.py_buffer(kinds)])
    accepted = pa.Array.from_buffers(result, count, [None, pa.py_buffer(bits)])
    return pc.if_else(chunk.is_valid(), accepted, None) if chunk.null_count else accepted
