"""MATLAB's .mat files. A damaged one can crash scipy's reader, so a child process runs it."""

import ctypes
import io
import math
import re
import struct
import subprocess
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import MAX_BYTES
from perceptron_tui.support.limits import MAX_CELLS, check_sparse_shape, fits_densely

_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.convert()"
_TOO_LARGE = 3
_NO_CRASH_WINDOW = 0x2  # Windows' SEM_NOGPFAULTERRORBOX
_NOT_ARRAYS = ("cell", "struct", "object", "function", "opaque", "unknown")
_SPARSE_PARTS = ("data", "row", "col", "shape")
_COMPRESSED = 15  # the type of a part of the file
_OCTAVE_VARIABLE = re.compile(r"^[#%] name: .*\n[#%] type: (.*)\n([#%] rows)?", re.M)


def refuse_octave_text(text: str, name: str) -> None:
    """One plain matrix is a table below some comments. Anything more would be misread as one."""
    if not _OCTAVE_VARIABLE.search(text[:1000]):
        return
    [(kind, has_rows), *others] = _OCTAVE_VARIABLE.findall(text)
    if others or kind.removeprefix("global ") != "matrix" or not has_rows:
        raise InputError(
            f"{name} is in Octave's text format. In Octave, load it and save it again with "
            "save -v7 data.mat"
        )


def as_npz(content: bytes, name: str) -> bytes:
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name} is in MATLAB's HDF5 format. Save it again with save(…, '-v7').")
    # -I, so that a student's own random.py in the current folder is not imported.
    command = [sys.executable, "-I", "-c", _CHILD, *filter(None, sys.path)]
    done = subprocess.run(command, input=content, capture_output=True, check=False)
    if done.returncode == _TOO_LARGE:
        raise InputError(f"{name} is over the limit of {MAX_CELLS:,} cells. Save fewer arrays.")
    if done.returncode:
        raise InputError(
            f"{name} is not a readable .mat file. It is damaged, or holds a table, string or "
            "categorical. Save it again with only matrices and cell arrays of text, or as CSV."
        )
    return done.stdout


def with_sparse_matrices(arrays: dict[str, Any]) -> dict[str, Any]:
    """Puts together those that the child has sent in parts."""
    for name in [key.removesuffix("/shape") for key in arrays if key.endswith("/shape")]:
        if all(f"{name}/{part}" in arrays for part in _SPARSE_PARTS):
            from scipy.sparse import csr_array

            data, row, column, shape = (arrays.pop(f"{name}/{part}") for part in _SPARSE_PARTS)
            check_sparse_shape(name, shape[0], shape[1], len(data))
            arrays[name] = csr_array((data, (row, column)), tuple(shape))
    return arrays


def convert() -> None:
    """The child's side."""
    import scipy.io
    import scipy.sparse

    if sys.platform == "win32":  # a crash would otherwise wait for someone to close its window
        ctypes.WinDLL("kernel32").SetErrorMode(_NO_CRASH_WINDOW)
    file = io.BytesIO(sys.stdin.buffer.read())
    variables = scipy.io.whosmat(file)
    shapes = {
        name: shape
        for name, shape, kind in variables
        if kind not in _NOT_ARRAYS and name != "__function_workspace__"
    }
    cells = (
        math.prod(shape) for name, shape, kind in variables if name in shapes and kind != "sparse"
    )
    if sum(cells) > 2 * MAX_CELLS:  # room for a test set too
        sys.exit(_TOO_LARGE)
    # Only a list with a cell for each point can hold labels.
    lengths = {length for shape in shapes.values() for length in shape if length > 1}
    lists = [
        name
        for name, shape, kind in variables
        if kind == "cell" and math.prod(shape) in lengths.intersection(shape)
    ]
    has_no_size = lists or any(kind == "sparse" for *_, kind in variables)
    if has_no_size and _unpacked_size(file.getvalue()) > 2 * MAX_BYTES:
        sys.exit(_TOO_LARGE)
    loaded = scipy.io.loadmat(file, variable_names=[*shapes, *lists])
    arrays = {}
    for name in shapes:
        if not scipy.sparse.issparse(a := loaded[name]):
            arrays[name] = a
        elif fits_densely(*a.shape) or min(a.shape) == 1:
            arrays[name] = a.toarray()
        else:
            arrays |= {f"{name}/{part}": getattr(a.tocoo(), part) for part in _SPARSE_PARTS}
    for name in lists:
        if (labels := _labels(loaded[name])) is not None:
            arrays[name] = labels
    # With the suffix, no array's name can be taken for one of savez's own arguments.
    np.savez(packed := io.BytesIO(), **{f"{name}.npy": array for name, array in arrays.items()})
    sys.stdout.buffer.write(packed.getvalue())


def _labels(cells: NDArray[Any]) -> NDArray[Any] | None:
    """A cell array as text, if each cell holds one word or number, or nothing."""
    if not all(isinstance(cell, np.ndarray) and cell.size <= 1 for cell in cells.flat):
        return None
    if any(cell.size and cell.dtype.kind not in "Ubiuf" for cell in cells.flat):
        return None
    texts = [str(cell.item()) if cell.size else "" for cell in cells.flat]
    are_names = len(set(texts)) == len(texts)  # of the columns or the points
    if are_names or len(texts) * max(map(len, texts)) > MAX_CELLS:
        return None
    return np.array(texts).reshape(cells.shape)


def _unpacked_size(content: bytes) -> int:
    """Each variable begins with its type and its size, also inside a compressed part."""
    layout = "<II" if content[126:128] == b"IM" else ">II"
    total, start = 0, 128
    while start < len(content):
        kind, size = struct.unpack_from(layout, content, start)
        head = content[start + 8 : start + 1000]
        start += 8 + size
        if kind == _COMPRESSED:
            _, size = struct.unpack(layout, zlib.decompressobj().decompress(head, 8))
        total += size
    return total
