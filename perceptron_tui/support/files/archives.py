"""The files in a zip archive. They are read in memory, and never unpacked to disk."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from perceptron_tui.support.errors import InputError
from perceptron_tui.support.files.reading import check_size

_MAX_ENTRIES = 100_000  # with folders and hidden files; listing many more would take long
_ENTRY_MARK = b"PK\x01\x02"
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800
_HIDDEN = (".", "~$")  # Excel and Word keep a ~$ file beside each one that is open
_CLUTTER = ("Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Member:
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    @property
    def parts(self) -> list[str]:
        """Its folders and its name."""
        name = self.info.filename
        if not self.info.flag_bits & _NAME_IS_UTF8:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]

    def read(self, limit: int) -> bytes:
        return b"".join(self.pieces(2**22, limit))

    def pieces(self, size: int, limit: int | None = None) -> Iterator[bytes]:
        check_size(self.info.file_size, "It", limit)
        if self.info.flag_bits & _ENCRYPTED:
            raise InputError("It needs a password. Unpack the archive first.")
        # zipfile cannot limit how much the other methods unpack at once.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("It is compressed in an unusual way. Unpack the archive first.")
        try:
            with self.archive.open(self.info) as file:
                while piece := file.read(size):  # it stops at the stated size, even a false one
                    yield piece
        except Exception:  # damage can show anywhere in zipfile or zlib
            raise InputError("It is damaged in the archive. Download that again.") from None


def is_hidden(parts: Sequence[str]) -> bool:
    """Whether a system added this file, as macOS adds the folder __MACOSX."""
    in_hidden_folder = any(folder.startswith((".", "__")) for folder in parts[:-1])
    return not parts or in_hidden_folder or parts[-1].startswith(_HIDDEN) or parts[-1] in _CLUTTER


def members(content: bytes, name: str) -> list[Member]:
    if content.count(_ENTRY_MARK) > _MAX_ENTRIES:
        raise InputError(f"{name} has over {_MAX_ENTRIES:,} entries. Make a smaller archive.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except Exception:
        raise InputError(
            f"{name} is not a zip archive, or is damaged or cut short. Download it again."
        ) from None
    infos = [info for info in archive.infolist() if not info.filename.endswith(("/", "\\"))]
    if infos and all(info.flag_bits & _ENCRYPTED for info in infos):
        raise InputError(f"{name} needs a password. Unpack it, and name what it holds.")
    return sorted((Member(archive, info) for info in infos), key=lambda member: member.parts)
