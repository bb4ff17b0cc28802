"""One file inside another: gzip, bzip2, xz, or a zip archive that holds nothing else.

A file that is over the limits is refused from a look at each piece, before the whole is held.
"""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from perceptron_tui.data.formats import arrays
from perceptron_tui.data.formats.workbook import is_workbook
from perceptron_tui.support import InputError, count, listing, quoted
from perceptron_tui.support.files.archives import Member, is_hidden, members
from perceptron_tui.support.files.reading import binary_file, check_size
from perceptron_tui.support.limits import MAX_ROWS, MAX_SPARSE_COLUMNS, check_cells, check_shape

Unpacker = Callable[[int], Iterator[bytes]]  # gives the inner file, in pieces of this size

_COMPRESSIONS: dict[str, tuple[bytes, Any]] = {
    "gzip": (rb"\x1f\x8b", None),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.BZ2Decompressor),
    "xz": (rb"\xfd7zXZ\0", lzma.LZMADecompressor),
}
_ZIP_END = b"PK\5\6"
_UNPACK = "Unpack it, and name the table in it."
_NOT_READ = {
    rb"(?s).{257}ustar(  )?\0": f"a tar archive. {_UNPACK}",
    rb"7z\xbc\xaf": f"a 7z archive. {_UNPACK}",
    rb"Rar!\x1a": f"a RAR archive. {_UNPACK}",
    rb"\x28\xb5\x2f\xfd": f"compressed with Zstandard. {_UNPACK}",
    rb"Octave-1-[LB]": "in Octave's binary format. In Octave, load it and use save -v7 data.mat",
    rb"\x80[\x02-\x05]|\([ld]p\d\r?\n|c(numpy|copy_reg)[\w.]*\r?\n": (
        "a Python pickle, which could run code if it were opened. If you trust it, load it in "
        "Python, and save its arrays with numpy.savez."
    ),
}
_PIECE = 2**20
_SMALL = 32 * 2**20  # up to this size, the readers' own checks come soon enough
_MAX_LINE_BYTES = 64 * 2**20
_MAX_LINE_FIELDS = max(MAX_ROWS, MAX_SPARSE_COLUMNS) + 2  # with --transpose, a line is a column


def unpacked(content: bytes, name: str) -> bytes:
    """The content itself, unless it is compressed or is a zip archive of one file."""
    unpack = _unpacker(content, name)
    if unpack is None:
        if len(content) > _SMALL:
            _check((content[i : i + _PIECE] for i in range(0, len(content), _PIECE)), name)
        return content
    # It is unpacked twice, so that a file that is refused costs no memory.
    _check(_within_limit(unpack(_PIECE), f"{name}, once unpacked,"), name)
    whole = io.BytesIO()  # it grows in place, where joining pieces would hold the file twice
    whole.writelines(unpack(_PIECE))
    content = whole.getvalue()
    if _unpacker(content, name):
        raise InputError(f"{name} holds another compressed file. Unpack it, and name that file.")
    return content


def first_bytes(content: bytes, size: int) -> bytes:
    """The start of what `unpacked` gives, without the cost of the rest. Empty if it is refused."""
    head = b""
    try:
        unpack = _unpacker(content, "")
        for piece in unpack(size) if unpack else [content]:
            if len(head := head + piece) >= size:
                break
    except InputError:
        return b""
    return head[:size]


def _refuse_other_containers(head: bytes, name: str) -> None:
    for signature, what in _NOT_READ.items():
        if re.match(signature, head):
            raise InputError(f"{name} is {what}")


def _unpacker(content: bytes, name: str) -> Unpacker | None:
    """None if the file is not packed. A workbook and an .npz file have readers of their own."""
    _refuse_other_containers(content, name)
    for kind, (signature, _) in _COMPRESSIONS.items():
        if re.match(signature, content):
            return partial(_decompressed, kind, content, name)
    if not content.startswith((b"PK\3\4", _ZIP_END)) or _ZIP_END not in content:
        return None  # a zip that is cut short may be a workbook, so that reader refuses it
    found = members(content, name)
    is_book = any(
        member.parts[:1] in (["xl"], ["[Content_Types].xml"], ["mimetype"]) for member in found
    )
    has_npy = any(member.info.filename.endswith(".npy") for member in found)
    if is_book or (has_npy and arrays.is_arrays(content)):
        return None
    return partial(_extracted, _only_file(found, name), name)


def _decompressed(kind: str, content: bytes, name: str, size: int) -> Iterator[bytes]:
    try:
        if kind == "gzip":
            with gzip.open(io.BytesIO(content)) as file:
                yield from iter(partial(file.read, size), b"")
        else:
            yield from filter(None, _streams(_COMPRESSIONS[kind][1], content, size))
    except Exception:  # each library has its own errors
        raise InputError(f"{name} is a damaged {kind} file. Fetch it again.") from None


def _streams(decompressor: Any, content: bytes, size: int) -> Iterator[bytes]:
    """bz2.open and lzma.open stop without a word at padding, or at a damaged later stream."""
    packed = io.BytesIO(content)
    while start := re.compile(rb"[^\0]").search(content, packed.tell()):
        stream = decompressor()
        packed.seek(start.start())
        while not stream.eof:
            if stream.needs_input and packed.tell() == len(content):
                raise EOFError
            yield stream.decompress(packed.read(size) if stream.needs_input else b"", size)
        packed.seek(-len(stream.unused_data), io.SEEK_CUR)


def _only_file(found: list[Member], name: str) -> Member:
    files = [member for member in found if not is_hidden(member.parts)]
    if not files:
        raise InputError(f"{name} is a zip archive with no files in it. Name another file.")
    if len(files) > 1:
        names = listing((quoted(member.parts[-1]) for member in files), most=4)
        raise InputError(
            f"{name} is a zip archive of {count(len(files), 'file')}: {names}. "
            "Unpack it, and name the table, or the folder of texts."
        )
    return files[0]


def _extracted(member: Member, name: str, size: int) -> Iterator[bytes]:
    try:
        yield from member.pieces(size)
    except InputError as error:
        raise InputError(f"{name} holds {quoted(member.parts[-1])}. {error}") from None


def _within_limit(pieces: Iterable[bytes], name: str) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        size += len(piece)
        check_size(size, name)
        yield piece


def _check(rest: Iterator[bytes], name: str) -> None:
    head = next(rest, b"")
    _refuse_other_containers(head, name)
    pieces = chain([head], rest)
    if arrays.is_idx(head):
        check_size(arrays.idx_size(head, name), name)
        arrays.check_idx(head, pieces, name)
    elif arrays.is_arrays(head) or is_workbook(head):
        arrays.check_header(head, name)
        for _ in pieces:  # reading them checks the size
            pass
    else:
        _check_text(pieces, name)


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
