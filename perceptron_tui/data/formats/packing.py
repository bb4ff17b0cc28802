"""One file inside another: gzip, bzip2, xz, or a zip archive that holds nothing else."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from perceptron_tui.data.formats.arrays import is_arrays
from perceptron_tui.support import InputError, count, listing, quoted
from perceptron_tui.support.files.archives import Member, is_hidden, members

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


def refuse_other_containers(head: bytes, name: str) -> None:
    for signature, what in _NOT_READ.items():
        if re.match(signature, head):
            raise InputError(f"{name} is {what}")


def unpacker(content: bytes, name: str) -> Unpacker | None:
    """None if the file is not packed. A workbook and an .npz file have readers of their own."""
    refuse_other_containers(content, name)
    for kind, (signature, _) in _COMPRESSIONS.items():
        if re.match(signature, content):
            return partial(_decompressed, kind, content, name)
    if not content.startswith((b"PK\3\4", _ZIP_END)) or _ZIP_END not in content:
        return None  # a zip that is cut short may be a workbook, so that reader refuses it
    found = members(content, name)
    is_workbook = any(
        member.parts[:1] in (["xl"], ["[Content_Types].xml"], ["mimetype"]) for member in found
    )
    is_npz = is_arrays(content) and any(member.info.filename.endswith(".npy") for member in found)
    if is_workbook or is_npz:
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
