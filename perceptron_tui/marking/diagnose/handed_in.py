"""Finds the files that were handed in, in folders and archives, and gives the text of each."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from perceptron_tui.marking.diagnose.platforms import Receipt, is_from_d2l, is_receipt, read_receipt
from perceptron_tui.marking.diagnose.saved_output import (
    OnlyAProgram,
    has_markup,
    notebook_output,
    page_text,
)
from perceptron_tui.support import InputError
from perceptron_tui.support.files.archives import Member, is_hidden, members
from perceptron_tui.support.files.reading import (
    MAX_BYTES,
    decode,
    display_name,
    is_input,
    is_same_file,
    protect,
    read_bytes,
)

MAX_PRINTOUT_BYTES = 10 * 2**20
MAX_FILES = 5000
_MAX_INNER_FILES, _MAX_INNER_BYTES = 200, 50 * 2**20  # for an archive that a student made
_MAX_DEPTH = 3  # archives within archives
_SOURCE_CODE = (".py", ".r", ".rmd", ".m", ".java", ".c", ".cpp", ".h", ".js", ".jl", ".pyc")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".png", ".jpg", ".jpeg", ".heic")
_OWN_HEADINGS = (b"file,outcome,verdict,", b"outcome,file,verdict,causes,")


class _OverTheLimit(InputError):
    def __init__(self, budget: "_Budget") -> None:
        super().__init__(
            f"{budget.name} holds over {budget.files:,} files, or over {budget.size >> 20} MB when "
            "unpacked. Unpack it yourself, and keep only the printouts."
        )
        self.budget = budget


@dataclass
class _Budget:
    """The most that an archive may hold. What an inner one holds counts for the outer one too."""

    name: str
    files: int = MAX_FILES
    size: int = MAX_BYTES
    outer: "_Budget | None" = None
    files_seen: int = 0
    size_seen: int = 0

    def spend(self, files: int, size: int) -> None:
        self.files_seen += files
        self.size_seen += size
        if self.files_seen > self.files or self.size_seen > self.size:
            raise _OverTheLimit(self)
        if self.outer:
            self.outer.spend(files, size)


@dataclass(frozen=True)
class HandedIn:
    path: str  # an archive counts as a folder in it
    read: Callable[[int], bytes]  # within a limit

    @cached_property
    def receipt(self) -> Receipt | None:
        with suppress(InputError):  # text() reports it
            if is_receipt(self.path):
                return read_receipt(self.decoded())
        return None

    def text(self) -> str:
        name = self.path.lower()
        if name.endswith(_SOURCE_CODE):
            raise OnlyAProgram("It is a program, and no program is ever run. Give what it printed.")
        if name.endswith(_DOCUMENTS):
            raise InputError("It is a document or a picture. Give what was printed as plain text.")
        if receipt := self.receipt:
            if not receipt.typed:
                raise InputError("It is Blackboard's receipt. Give the file that came with it.")
            return page_text(receipt.typed) if has_markup(receipt.typed) else receipt.typed
        text = self.decoded()
        if name.endswith(".ipynb"):
            return notebook_output(text)
        return page_text(text) if name.endswith((".html", ".htm")) else text

    def decoded(self) -> str:
        content = self.read(MAX_PRINTOUT_BYTES)
        try:
            return decode(content, display_name(self.path))[0]
        except InputError:  # its advice is for data, and --encoding does not apply here
            raise InputError("It is a binary file. Give plain text.") from None


def holds_files(path: str) -> bool:
    return os.path.isdir(path) or _is_archive(path)


def files_in(
    paths: Sequence[str], outputs: Sequence[str | None], for_a_roster: bool = False
) -> list[HandedIn]:
    """A folder or archive stands for its files, apart from hidden ones and the command's own.

    For a roster, all that is named must open, or a whole class might seem to be missing.
    """
    on_disk: dict[str, None] = {}
    for path in paths:
        if for_a_roster and not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}. Check the name.")
        on_disk |= dict.fromkeys(_folder(path, outputs) if os.path.isdir(path) else [path])
    files: list[HandedIn] = []
    budget = _Budget(paths[0] if len(paths) == 1 else "What you named")
    for path in on_disk:
        protect(path)  # even if it is never read, as a program is not
        file = HandedIn(path, partial(read_bytes, path))
        if _is_archive(path) and path in paths and (len(paths) == 1 or for_a_roster):
            files += _unpacked(file, _Budget(path, outer=budget), 1)
        else:
            files += _opened(file, budget, 1, is_a_class=path in paths)
    return _without_d2l_index(files)


def _without_d2l_index(files: list[HandedIn]) -> list[HandedIn]:
    """D2L adds a page that lists the files beside it."""
    indexes = set()
    for file in files:
        parts = file.path.replace(os.sep, "/").split("/")
        indexes |= {(*parts[:i], "index.html") for i, part in enumerate(parts) if is_from_d2l(part)}
    return [f for f in files if tuple(f.path.replace(os.sep, "/").split("/")) not in indexes]


def _is_archive(path: str) -> bool:
    return path.lower().endswith(".zip")


def _folder(folder: str, outputs: Sequence[str | None]) -> list[str]:
    files = []
    for file in _walk(folder):
        if not is_input(file) and not any(_is_earlier_table(file, o) for o in outputs if o):
            files.append(file)
        if len(files) > MAX_FILES:
            raise InputError(f"{folder} has over {MAX_FILES:,} files. Name a smaller folder.")
    if not files:
        raise InputError(f"The folder {folder} has no files to check. Name another.")
    return files


def _is_earlier_table(file: str, output: str) -> bool:
    """A student's file of the same name is an input, and so is safe from being written over."""
    with suppress(OSError):
        if is_same_file(file, output):
            with open(file, "rb") as opened:
                header = opened.readline(2**16)
                return any(headings in header for headings in _OWN_HEADINGS)
    return False


def _walk(folder: str) -> Iterator[str]:
    locked: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=locked.append):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        paths = (os.path.join(parent, name) for name in sorted(names) if not is_hidden([name]))
        # Opening a pipe would wait for ever. A broken link stays in, to be reported.
        yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))
    yield from (error.filename for error in locked)


def _opened(file: HandedIn, outer: _Budget, depth: int, is_a_class: bool = False) -> list[HandedIn]:
    """The file, or those in it. An archive that fails is one unreadable file."""
    if not _is_archive(file.path):
        return [file]
    limits = (MAX_FILES, MAX_BYTES) if is_a_class else (_MAX_INNER_FILES, _MAX_INNER_BYTES)
    budget = _Budget(os.path.basename(file.path), *limits, outer)
    try:
        return _unpacked(file, budget, depth)
    except InputError as error:
        if isinstance(error, _OverTheLimit) and error.budget is not budget:
            raise
        return [HandedIn(file.path, partial(_refuse, str(error)))]


def _refuse(reason: str, limit: int) -> bytes:
    raise InputError(reason)


def _unpacked(archive: HandedIn, budget: _Budget, depth: int) -> list[HandedIn]:
    if depth > _MAX_DEPTH:
        raise InputError(f"Archives are opened only {_MAX_DEPTH} deep. Unpack this one yourself.")
    found = members(archive.read(budget.size), budget.name)
    shown = [member for member in found if not is_hidden(member.parts)]
    if not shown:
        raise InputError(f"{budget.name} has no files to check. Name another.")
    budget.spend(len(shown), sum(map(_bytes_to_read, shown)))
    files = (HandedIn("/".join([archive.path, *member.parts]), member.read) for member in shown)
    return [inner for file in files for inner in _opened(file, budget, depth + 1)]


def _bytes_to_read(member: Member) -> int:
    name, size = member.parts[-1].lower(), member.info.file_size
    limit = _MAX_INNER_BYTES if _is_archive(name) else MAX_PRINTOUT_BYTES
    return 0 if size > limit or name.endswith(_SOURCE_CODE + _DOCUMENTS) else size
