"""Files of arrays: numpy's .npy and .npz, MATLAB's .mat, and IDX. Nothing is ever unpickled."""

import io
import math
import re
import struct
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.formats import matlab
from perceptron_tui.data.formats.joining import with_labels, with_negatives
from perceptron_tui.data.formats.numerals import POINT
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.table import Table, table_of_numbers, table_of_rows
from perceptron_tui.support import InputError, listing, printable, quoted
from perceptron_tui.support.errors import UnclearFile
from perceptron_tui.support.files.reading import check_size
from perceptron_tui.support.limits import check_cells, check_shape

Arrays = dict[str, NDArray[Any]]
_LABELS = re.compile("(?i)^[yt]$|label|class|target|species|group|grp")
_MANY = 8
_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_MAX_DIMENSIONS = 8


class SeveralArrays(UnclearFile):
    """It is not clear which of a file's arrays hold the points."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        shapes = (f"{printable(key)} ({'×'.join(map(str, a.shape))})" for key, a in arrays.items())
        super().__init__(
            f"{name} holds the arrays {listing(shapes, most=12)}.",
            "With --arrays, name the inputs and the labels, or the +1 and the -1 points.",
        )
        self.arrays = arrays


def is_arrays(content: bytes) -> bool:
    is_npz = content.startswith(b"PK\x03\x04") and b".npy" in content[30:300]
    is_mat = content.startswith(b"MATLAB ") and content[126:128] in (b"IM", b"MI")
    return is_npz or is_mat or content.startswith(b"\x93NUMPY")


def check_header(head: bytes, name: str) -> None:
    """Refuse a .npy file that is over the limits, from its first bytes."""
    if head.startswith(b"\x93NUMPY") and (shape := re.search(rb"'shape': \((.*?)\)", head[:1000])):
        check_cells(name, math.prod(map(int, re.findall(rb"\d+", shape[1]))))


def load_arrays(content: bytes, name: str) -> Arrays:
    """All that could hold points or labels."""
    if content.startswith(b"MATLAB"):
        content = matlab.as_npz(content, name)
    arrays = matlab.with_sparse_matrices(_load(content, name))
    return {key: array for key, array in arrays.items() if array.size > 1}


def read_arrays(content: bytes, name: str, options: ReadOptions) -> Table:
    arrays = load_arrays(content, name)
    first, *rest = chosen = _chosen(arrays, name, options)
    table = _table(arrays, first, rest, name, options)
    others = [key for key in arrays if key not in chosen and arrays[key].size == len(table)]
    if others and not options.arrays and not options.is_side_file:
        own = {f"the labels are in {printable(chosen[-1])}": {"arrays": ",".join(chosen)}}
        ways = {f"they are in {printable(key)}": {"arrays": f"{first},{key}"} for key in others}
        raise Doubt(f"More than one array of {name} could hold the labels.", own | ways)
    if table.matrix is not None and not table.columns:
        raise InputError(
            f"{name} has a wide sparse matrix. Save its labels beside it, as a vector."
        )
    return table


def _table(arrays: Arrays, first: str, rest: list[str], name: str, options: ReadOptions) -> Table:
    inputs = arrays[first]
    table = table_of_array(inputs, name, options.transpose)
    if not rest:
        return table
    [second] = rest
    other = arrays[second]
    for way, hot in [("column", other.T)] * options.transpose + [("row", other)]:
        if is_one_hot(hot) and len(hot) == len(table):
            origin = f"the place of the 1 in each {way} of {printable(second)}"
            return with_labels(table, table_of_array(hot.argmax(axis=1), name), origin)
    if is_vector(other) and other.size == len(table):
        labels = table_of_array(other.ravel(), name)
        return with_labels(table, labels, f"the array {printable(second)}")
    # A few points that are only zeros and ones can look one-hot by chance.
    may_be_chance = (
        other.shape[-1] < _MANY and table.matrix is None and np.isin(inputs, (0, 1)).all()
    )
    are_labels = is_vector(other) or (is_one_hot(other.T) and not may_be_chance)
    width = other.size if is_vector(other) else other.shape[1]
    if are_labels and width == len(table.columns) > len(table):
        raise UnclearFile(
            f"{name}: {printable(second)} has a label for each column of {printable(first)}.",
            "Save a row for each point.",
        )
    if options.arrays is None:
        raise SeveralArrays(arrays, name)
    negatives = table_of_array(other, f"{name}, {printable(second)}", options.transpose)
    origin = f"the array: {printable(first)} for +1, and {printable(second)} for -1"
    return with_negatives(table, negatives, origin)


def _load(content: bytes, name: str) -> Arrays:
    try:
        if content.startswith(b"\x93NUMPY"):
            array = np.load(file := io.BytesIO(content), allow_pickle=False)
            if file.read(1):
                raise InputError(
                    f"{name} goes on after its first array, so it is damaged or holds several. "
                    "Save it again, with numpy.savez for several arrays."
                )
            return {"array": array}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(
                sum(part.file_size for part in archive.infolist()), f"{name}, once unpacked,"
            )
        with np.load(io.BytesIO(content), allow_pickle=False) as packed:
            return {key.removesuffix(".npy"): np.asarray(packed[key]) for key in packed}
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in zipfile, zlib or numpy
        if "allow_pickle" in str(error):
            raise InputError(
                f"{name} holds pickled objects, which could run code. Save plain arrays instead."
            ) from None
        raise InputError(f"{name} is not a readable numpy file. Save it again.") from None


def _chosen(arrays: Arrays, name: str, options: ReadOptions) -> list[str]:
    """One array, or two."""
    if not arrays:
        raise InputError(f"{name} holds no plain array. Save a matrix with a row for each point.")
    for names in options.spellings(options.arrays):
        named = [part.strip() for part in names.split(",")]
        if len(named) <= 2 and set(named) <= set(arrays):
            return named
    if options.arrays and not options.is_side_file:
        raise InputError(
            f"--arrays takes one or two of {listing(map(quoted, arrays))}, "
            f"not {quoted(options.arrays or '')}."
        )
    matrices = [key for key, array in arrays.items() if not is_vector(array)]
    if len(arrays) == 1 or len(matrices) == 1:
        # A cell array of text may describe points whose labels are given as numbers.
        cells = [k for k, a in arrays.items() if a.dtype.kind == "U" and a.ndim == 2]
        plain = [key for key in arrays if key not in cells or key in matrices]
        is_labelled = len(plain) == 2 or (
            plain == matrices
            and not any(map(_LABELS.search, cells))
            and _ends_with_labels(arrays[plain[0]].T if options.transpose else arrays[plain[0]])
        )
        if len(keys := plain if is_labelled else list(arrays)) <= 2:
            return sorted(keys, key=lambda key: key not in matrices)
    raise SeveralArrays(arrays, name)


def _ends_with_labels(matrix: NDArray[Any]) -> bool:
    """The last column holds two values, and the one before it holds more."""
    if matrix.ndim != 2 or not isinstance(matrix, np.ndarray):
        return False
    return len(np.unique(matrix[:, -1])) == 2 < len(np.unique(matrix[:, -2]))


def is_one_hot(array: NDArray[Any]) -> bool:
    is_plain = isinstance(array, np.ndarray) and array.dtype.kind in "biuf"
    if array.ndim != 2 or not is_plain or is_vector(array):
        return False
    off = -1 if len(array) >= _MANY and array.min() == -1 else 0  # as for MATLAB's hardlims
    return bool(np.isin(array, (off, 1)).all() and ((array == 1).sum(axis=1) == 1).all())


def is_vector(array: NDArray[Any]) -> bool:
    return math.prod(array.shape) == max(array.shape, default=1)


def table_of_array(array: Any, name: str, transpose: bool = False) -> Table:
    """With `transpose`, the points lie along the last axis, as MATLAB stacks its pictures."""
    if not isinstance(array, np.ndarray):  # it is sparse, and too wide to write out
        matrix = (array.T if transpose else array).tocsr()
        lines = np.arange(1, matrix.shape[0] + 1)
        return Table(name, [], lines, sparse=True, line_word="row", matrix=matrix)
    array = np.moveaxis(array, -1, 0) if transpose else array
    notes = []
    if array.ndim > 2:
        notes.append(f"Flattened each {'×'.join(map(str, array.shape[1:]))} block into one row.")
    array = array.reshape(len(array), -1)
    check_shape(name, *array.shape)
    if array.dtype.kind in "biuf":
        with np.errstate(all="ignore"):  # what is not finite is reported with its place
            numbers = array if array.dtype == np.uint8 else array.astype(float, copy=False)
            table = table_of_numbers(name, numbers, notes)
    elif array.dtype.kind in "US":
        cells = np.char.decode(array, "utf-8", "replace") if array.dtype.kind == "S" else array
        rows = enumerate(cells.tolist(), 1)
        table = table_of_rows(name, None, rows, array.shape[1], POINT, notes)
    else:
        raise InputError(f"{name} holds neither real numbers nor text. Save it as plain floats.")
    return replace(table, line_word="row")


def is_idx(content: bytes) -> bool:
    return len(content) >= 4 and content.startswith(b"\0\0") and content[2] in _IDX_TYPES


def _idx_header(head: bytes, name: str) -> tuple[np.dtype[Any], tuple[int, ...], int]:
    """The array's type, its shape, and where it begins. A shape over the limits is refused."""
    dimensions = head[3]
    start = 4 + 4 * dimensions
    if not 1 <= dimensions <= _MAX_DIMENSIONS or len(head) < start:
        raise InputError(f"{name} is an IDX file with a damaged header. Fetch it again.")
    shape = struct.unpack_from(f">{dimensions}I", head, 4)
    if 0 in shape:
        raise InputError(f"{name} is an IDX file that holds no values. Fetch it again.")
    check_shape(name, shape[0], math.prod(shape[1:]))
    return np.dtype(_IDX_TYPES[head[2]]), shape, start


def idx_size(head: bytes, name: str) -> int:
    """The length of the file that begins with these bytes, as its header promises."""
    dtype, shape, start = _idx_header(head, name)
    return start + math.prod(shape) * dtype.itemsize


def check_idx(head: bytes, pieces: Iterable[bytes], name: str) -> None:
    promised, size = idx_size(head, name), 0
    for piece in pieces:
        if (size := size + len(piece)) > promised:
            break
    if size != promised:
        fault = "is cut short" if size < promised else "is too long"
        values = "×".join(f"{length:,}" for length in _idx_header(head, name)[1])
        raise InputError(
            f"{name} {fault}: its IDX header promises {values} values, in a file of "
            f"{promised:,} bytes. Fetch it again."
        )


def read_idx(content: bytes, name: str, transpose: bool) -> Table:
    """IDX, the format of MNIST, is a short header with a type and a shape, and then one array."""
    check_idx(content, [content], name)
    dtype, shape, start = _idx_header(content, name)
    array = np.frombuffer(content, dtype, offset=start).reshape(shape)
    table = table_of_array(array, name, transpose)
    if array.ndim != 3:
        return table
    # A pixel is never an id, whatever its values look like.
    pixels = [replace(column, is_marked_input=True) for column in table.columns]
    height, width = shape[:2] if transpose else shape[1:]
    return replace(table, columns=pixels, image=(width, height), notes=())
