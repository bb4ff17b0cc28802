"""As much of a refused file as can be read many times over without a wait."""

import io
import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.data.formats.arrays import Arrays, is_arrays, load_arrays
from perceptron_tui.data.formats.packing import first_bytes, unpacked
from perceptron_tui.data.formats.table import Table
from perceptron_tui.setup.loading import load_table
from perceptron_tui.setup.options import READ_OPTIONS, Setup
from perceptron_tui.support import InputError, Ints
from perceptron_tui.support.files.reading import STANDARD_INPUT, read_bytes
from perceptron_tui.support.limits import MAX_COLUMNS

WHOLE_BYTES = 2**21  # a file up to this size is tried whole
WHOLE_CELLS = 1_000_000
_PIECES, _PIECE_BYTES = 16, 2**15
_FIRST_ROWS = 100


class Sample:
    """It is given whatever is at hand: the table that `setup` read, the bytes, and any arrays."""

    def __init__(
        self, setup: Setup, table: Table | None, content: bytes | None, arrays: Arrays | None
    ) -> None:
        self._setup, self._content, self._arrays = setup, content, arrays
        self._tables: dict[tuple[object, ...], tuple[Table, bool]] = {}
        if table is not None:
            part = part_of_table(table)
            self._tables[_reading(setup)] = part, part is table

    def read(self, setup: Setup) -> tuple[Table, bool]:
        """The table that these options give, and whether it has all of the file's rows."""
        if _reading(setup) not in self._tables:
            for path in filter(None, (setup.label_file, setup.negative_file)):
                if not can_read_again(path) or os.path.getsize(path) > WHOLE_BYTES:
                    raise InputError(f"{path} cannot be read again.")
            content, is_whole = self._part
            self._tables[_reading(setup)] = load_table(setup, content), is_whole
        return self._tables[_reading(setup)]

    def is_whole(self, setup: Setup) -> bool:
        with suppress(InputError):
            return self.read(setup)[1]
        return False

    @cached_property
    def _file(self) -> bytes:
        if self._content is None and can_read_again(self._setup.data):
            return read_bytes(self._setup.data)
        return self._content or b""

    @cached_property
    def head(self) -> bytes:
        """The first whole lines."""
        head = first_bytes(self._file, WHOLE_BYTES + 1)
        return head if len(head) <= WHOLE_BYTES else head[: head.rfind(b"\n") + 1] or head

    @cached_property
    def arrays(self) -> Arrays:
        """Empty unless it is a file of arrays."""
        if self._arrays or not is_arrays(first_bytes(self._file, 1000)):
            return self._arrays or {}
        return load_arrays(unpacked(self._file, self._setup.data), self._setup.data)

    @cached_property
    def _part(self) -> tuple[bytes, bool]:
        if not all(isinstance(array, np.ndarray) for array in self.arrays.values()):
            return self._file, True  # it is sparse
        if self.arrays:
            return _part_of_arrays(self.arrays)
        if len(first_bytes(self._file, WHOLE_BYTES + 1)) <= WHOLE_BYTES:
            return self._file, True
        is_packed = not self._file.startswith(self.head[:100])
        return _part_of_text(self.head if is_packed else self._file), False


def can_read_again(path: str) -> bool:
    return path != STANDARD_INPUT and os.path.isfile(path)


def _reading(setup: Setup) -> tuple[object, ...]:
    return tuple(getattr(setup, option) for option in READ_OPTIONS)


def _some_rows(rows: int, step: int) -> Ints:
    """The first rows, and one in `step` of the others, since files are often sorted by class."""
    is_kept = np.random.RandomState(0).randint(step, size=rows) == 0
    is_kept[:_FIRST_ROWS] = True
    return np.flatnonzero(is_kept)


def part_of_table(table: Table) -> Table:
    size = len(table) * len(table.columns) + sum(map(len, table.texts))
    size += 0 if table.matrix is None else table.matrix.nnz
    if size <= WHOLE_CELLS or len(table) <= _FIRST_ROWS:
        return table
    rows = _some_rows(len(table), 4 * size // WHOLE_CELLS)
    columns = [
        replace(c, stored=c.stored[rows], words=None if c.words is None else c.words[rows])
        for c in table.columns
    ]
    matrix = None if table.matrix is None else table.matrix[rows]
    return replace(table, columns=columns, lines=table.lines[rows], matrix=matrix)


def _part_of_arrays(arrays: Arrays) -> tuple[bytes, bool]:
    """An axis too long to be inputs is thinned, in the same way wherever its length recurs."""
    step = sum(array.size for array in arrays.values()) // WHOLE_CELLS + 1
    parts: dict[str, Any] = {}
    for name, array in arrays.items():
        parts[f"{name}.npy"] = array
        if step > 1 and (longest := max(array.shape)) > MAX_COLUMNS:
            parts[f"{name}.npy"] = array.take(_some_rows(longest, step), array.shape.index(longest))
    np.savez(packed := io.BytesIO(), **parts)
    is_whole = all(part is array for part, array in zip(parts.values(), arrays.values()))
    return packed.getvalue(), is_whole


def _part_of_text(content: bytes) -> bytes:
    """Whole lines from the start, the end and evenly between."""
    pieces, stop = [], 0
    for place in np.linspace(0, len(content) - _PIECE_BYTES, _PIECES, dtype=int).tolist():
        start = max(content.rfind(b"\n", stop, place) + 1, stop)
        stop = content.find(b"\n", place + _PIECE_BYTES) + 1 or len(content)
        pieces.append(content[start:stop] if stop - start <= WHOLE_BYTES // 4 else b"")
    return b"".join(pieces)
