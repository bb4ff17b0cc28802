"""One file inside another: gzip, bzip2, xz, or a zip archive that holds nothing else."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from functools import partial

from perceptron_tui.data.formats.arrays import is_arrays
from perceptron_tui.support import InputError, count, listing, quoted
from perceptron_tui.support.files.archives import Member, is_hidden, members

Unpacker = Callable[[int], Iterator[bytes]]  # gives the inner file, in pieces of this size

_COMPRESSIONS: dict[str, tuple[bytes, Callable[[io.BytesIO], io.BufferedIOBase]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.BZ2File),
    "xz": (rb"\xfd7zXZ\0", lzma.LZMAFile),
}
_ZIP_END = b"PK\5\6"
_UNPACK = "Unpack it, and name the table in it."
_SAVE = "Save it as CSV, or as .xlsx without a password."
_NOT_READ = {
    rb"(?s).{257}ustar(  )?\0": f"a tar archive. {_UNPACK}",
    rb"7z\xbc\xaf": f"a 7z archive. {_UNPACK}",
    rb"Rar!\x1a": f"a RAR archive. {_UNPACK}",
    rb"\x28\xb5\x2f\xfd": f"compressed with Zstandard. {_UNPACK}",
    rb"Octave-1-[LB]": "in Octave's binary format. In Octave, load it and use save -v7 data.mat",
    rb"\xd0\xcf\x11\xe0": f"an old Office file such as .xls, or has a password. {_SAVE}",
    rb"(?s)PK.{28}mimetypeapplication/vnd.oasis": f"an OpenDocument file such as .ods. {_SAVE}",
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
    is_workbook = any(member.parts[:1] in (["xl"], ["[Content_Types].xml"]) for member in found)
    is_npz = is_arrays(content) and any(member.info.filename.endswith(".npy") for member in found)
    if is_workbook or is_npz:
        return None
    return partial(_extracted, _only_file(found, name), name)


def _decompressed(kind: str, content: bytes, name: str, size: int) -> Iterator[bytes]:
    packed = io.BytesIO(content)
    damaged = InputError(f"{name} is a damaged {kind} file. Fetch it again.")
    try:
        with _COMPRESSIONS[kind][1](packed) as file:
            yield from iter(partial(file.read, size), b"")
    except Exception:  # each library has its own errors
        raise damaged from None
    if packed.read():  # bz2 and lzma stop without a word at a later part that is damaged
        raise damaged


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
