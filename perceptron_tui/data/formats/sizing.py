"""Refuses a file that is over the limits from a look at each piece, before the whole is held."""

import io
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain

import numpy as np

from perceptron_tui.data.formats import arrays, idx
from perceptron_tui.data.formats.packing import refuse_other_containers, unpacker
from perceptron_tui.data.formats.workbook import is_workbook
from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import binary_file, check_size
from perceptron_tui.support.limits import MAX_ROWS, MAX_SPARSE_COLUMNS, check_cells, check_shape

_PIECE = 2**20
_SMALL = 32 * 2**20  # up to this size, the readers' own checks come soon enough
_MAX_LINE_BYTES = 64 * 2**20
_MAX_LINE_FIELDS = max(MAX_ROWS, MAX_SPARSE_COLUMNS) + 2  # with --transpose, a line is a column


def unpacked(content: bytes, name: str) -> bytes:
    """The content itself, unless it is compressed or is a zip archive of one file."""
    unpack = unpacker(content, name)
    if unpack is None:
        if len(content) > _SMALL:
            _check((content[i : i + _PIECE] for i in range(0, len(content), _PIECE)), name)
        return content
    # It is unpacked twice, so that a file that is refused costs no memory.
    _check(_within_limit(unpack(_PIECE), f"{name}, once unpacked,"), name)
    whole = io.BytesIO()  # it grows in place, where joining pieces would hold the file twice
    whole.writelines(unpack(_PIECE))
    content = whole.getvalue()
    if unpacker(content, name):
        raise InputError(f"{name} holds another compressed file. Unpack it, and name that file.")
    return content


def first_bytes(content: bytes, size: int) -> bytes:
    """The start of what `unpacked` gives, without the cost of the rest. Empty if it is refused."""
    try:
        unpack = unpacker(content, "")
        pieces = accumulate(unpack(size) if unpack else [content], initial=b"")
        head = b""
        for head in pieces:
            if len(head) >= size:
                break
        return head[:size]
    except InputError:
        return b""


def _within_limit(pieces: Iterable[bytes], name: str) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        size += len(piece)
        check_size(size, name)
        yield piece


def _check(rest: Iterator[bytes], name: str) -> None:
    head = next(rest, b"")
    refuse_other_containers(head, name)
    pieces = chain([head], rest)
    if idx.is_idx(head):
        _check_idx(idx.read_header(head, name), pieces, name)
    elif arrays.is_arrays(head) or is_workbook(head):
        arrays.check_header(head, name)
        for _ in pieces:  # reading them checks the size
            pass
    else:
        _check_text(pieces, name)


def _check_idx(header: idx.IdxHeader, pieces: Iterable[bytes], name: str) -> None:
    check_size(header.file_size, name)
    size = 0
    for piece in pieces:
        size += len(piece)
        if size > header.file_size:
            break
    if size != header.file_size:
        raise idx.wrong_size(header, size, name)


def _check_text(pieces: Iterable[bytes], name: str) -> None:
    """The counts are rough, and allow for blank lines. The readers make the exact checks."""
    lines = cells = line_bytes = line_fields = 0
    for piece in pieces:
        if bytes(8) in piece:  # even UTF-32 has no such run
            raise binary_file(name)
        codes = np.frombuffer(piece, np.uint8)
        ends = max(int(np.count_nonzero(codes == end)) for end in b"\n\r")
        fields = _fields(piece)
        lines, cells = lines + ends, cells + fields
        line_bytes = 0 if ends else line_bytes + len(piece)
        line_fields = 0 if ends else line_fields + fields
        if line_bytes > _MAX_LINE_BYTES or line_fields > _MAX_LINE_FIELDS:
            raise InputError(
                f"{name} has a line that is over the limit of {_MAX_LINE_BYTES >> 20} MB or "
                f"{MAX_SPARSE_COLUMNS:,} columns. Give each point a line of its own."
            )
        check_shape(name, lines // 2, 1)
        check_cells(name, cells - lines)  # a label, or a separator that ends a line, is no cell


def _fields(piece: bytes) -> int:
    """Only one separator is counted, since a comma may also be a decimal mark."""
    codes = np.frombuffer(piece, np.uint8)
    for separator in b";|":
        if separator in piece:
            return int(np.count_nonzero(codes == separator))
    if b" " in piece or b"\t" in piece:
        is_blank = (codes == ord(" ")) | (codes == ord("\t"))
        is_filled = codes > ord(" ")
        return int(np.count_nonzero(is_blank[1:] & is_filled[:-1]))
    return int(np.count_nonzero(codes == ord(",")))
