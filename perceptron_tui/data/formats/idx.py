"""IDX, the format of MNIST: a short header that gives a type and a shape, and then one array."""

import math
import struct
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.data.formats.arrays import table_of_array
from perceptron_tui.data.formats.table import Table
from perceptron_tui.support import InputError
from perceptron_tui.support.limits import check_shape

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_MAX_DIMENSIONS = 8


@dataclass(frozen=True)
class IdxHeader:
    dtype: str
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return 4 + 4 * len(self.shape)

    @property
    def file_size(self) -> int:
        return self.size + math.prod(self.shape) * np.dtype(self.dtype).itemsize


def is_idx(content: bytes) -> bool:
    return len(content) >= 4 and content.startswith(b"\0\0") and content[2] in _TYPES


def read_header(content: bytes, name: str) -> IdxHeader:
    """It needs only the first bytes of the file, and refuses a shape that is over the limits."""
    dimensions = content[3]
    if not 1 <= dimensions <= _MAX_DIMENSIONS or len(content) < 4 + 4 * dimensions:
        raise InputError(f"{name} is an IDX file with a damaged header. Fetch it again.")
    shape = struct.unpack_from(f">{dimensions}I", content, 4)
    if 0 in shape:
        raise InputError(f"{name} is an IDX file that holds no values. Fetch it again.")
    check_shape(name, shape[0], math.prod(shape[1:]))
    return IdxHeader(_TYPES[content[2]], shape)


def wrong_size(header: IdxHeader, size: int, name: str) -> InputError:
    fault = "is cut short" if size < header.file_size else "is too long"
    shape = "×".join(f"{length:,}" for length in header.shape)
    return InputError(
        f"{name} {fault}: its IDX header promises {shape} values, in a file of "
        f"{header.file_size:,} bytes. Fetch it again."
    )


def read_idx(content: bytes, name: str, transpose: bool) -> Table:
    header = read_header(content, name)
    if len(content) != header.file_size:
        raise wrong_size(header, len(content), name)
    array = np.frombuffer(content, header.dtype, offset=header.size).reshape(header.shape)
    table = table_of_array(array, name, transpose)
    if array.ndim != 3:
        return table
    # A pixel is never an id, whatever its values look like.
    pixels = [replace(column, is_marked_input=True) for column in table.columns]
    height, width = header.shape[:2] if transpose else header.shape[1:]
    return replace(table, columns=pixels, image=(width, height), notes=())
