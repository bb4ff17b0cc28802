"""The files in a zip archive. They are read in memory, and never unpacked to disk."""

import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass

from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import check_size

_MAX_ENTRIES = 100_000  # with folders and hidden files; listing many more would take long
_ENTRY_MARK = b"PK\x01\x02"
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800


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
        check_size(self.info.file_size, "It", limit)
        if self.info.flag_bits & _ENCRYPTED:
            raise InputError("It needs a password. Unpack the archive, and name the folder.")
        # zipfile cannot limit how much the other methods unpack at once.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("It is compressed in an unusual way. Unpack the archive first.")
        try:
            with self.archive.open(self.info) as file:
                return file.read(self.info.file_size + 1)  # the stated size may be false
        except Exception:  # damage can show anywhere in zipfile or zlib
            raise InputError("It is damaged in the archive. Download that again.") from None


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
        raise InputError(f"{name} needs a password. Unpack it, and name the folder.")
    return sorted((Member(archive, info) for info in infos), key=lambda member: member.parts)
