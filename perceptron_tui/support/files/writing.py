"""Writes files completely or not at all, and never over an input or a write-protected file.

A stream that fails, because of a broken pipe or a full disk, is handled here too.
"""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, cast

from perceptron_tui.support.errors import InputError
from perceptron_tui.support.files.reading import is_input, lock_advice

_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_OPEN_ALREADY = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_FORMATS = (".csv", ".tsv", ".json", ".xlsx", ".xls", ".arff", ".svm", ".md", ".tex", ".svg", ".py")
_drafts: dict[Path, TextIO | None] = {}
_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def is_standard_output(path: str | None) -> bool:
    return path in _STANDARD_OUTPUT


def is_stream(path: str) -> bool:
    """Whether the path is standard output, an open descriptor, a pipe or a device."""
    is_device = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_standard_output(path) or path.startswith(_OPEN_ALREADY) or is_device


def check_name(path: str, suffix: str) -> str:
    """Reject a file name whose extension suggests a different format."""
    given = os.path.splitext(path)[1].lower()
    if given != suffix and given in _FORMATS:
        raise InputError(f"{path} would hold {suffix[1:].upper()}. End its name in {suffix}.")
    return path


def check_target(path: str, may_be_input: bool = False) -> None:
    """Reject a path that cannot be written. Call it early to fail before any long work."""
    if is_stream(path):
        return
    folder = os.path.dirname(path) or os.curdir
    if not path or "\0" in path or os.path.isdir(path) or not os.path.isdir(folder):
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if is_input(path) and not may_be_input:
        raise InputError(f"{path} is being read. Write to another file, so that it is not lost.")
    # Check the mode ourselves: a rename ignores the file's write permission, and so does root.
    if os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        unlock = "attrib -r" if sys.platform == "win32" else "chmod u+w"
        raise InputError(f"{path} is write-protected. Write to another file, or use {unlock}.")
    if sys.platform == "win32" and os.path.exists(path):
        try:
            open(path, "r+b").close()
        except OSError as error:
            raise _cannot_write(path, error) from None


def _cannot_write(path: str, error: OSError) -> InputError:
    way_out = lock_advice(path, error) or "Choose another place."
    return InputError(f"Cannot write {path}: {error.strerror}. {way_out}")


@contextmanager
def writing(path: str) -> Iterator[TextIO]:
    check_target(path)
    try:
        if is_standard_output(path):
            if hasattr(sys.stdout, "reconfigure"):
                sys.stdout.reconfigure(encoding="utf-8", errors="replace")
            yield sys.stdout
        elif is_stream(path):
            with open(path, "a", encoding="utf-8", errors="replace", newline="") as file:
                yield (stream := guarded(file, path))
                stream.flush()
        else:
            with _replacing(Path(os.path.realpath(path))) as draft:
                yield draft
    except OSError as error:
        raise _cannot_write(path, error) from None


@contextmanager
def _replacing(target: Path) -> Iterator[TextIO]:
    """Write a temporary file and rename it at the end, so a failure leaves the old file intact."""
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    _drafts[draft] = None
    try:
        with open(draft, "x", encoding="utf-8", errors="replace", newline="") as file:
            _drafts[draft] = file
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
        del _drafts[draft]


def remove_drafts() -> None:
    """Delete unfinished temporary files when a signal is about to end the program."""
    for draft, file in _drafts.copy().items():
        if file is not None and not file.closed:
            os.close(file.fileno())  # Windows cannot delete a file that is open
        draft.unlink(missing_ok=True)


class _Guarded:
    def __init__(self, stream: TextIO, name: str | None) -> None:
        self._stream, self._name, self._is_gone = stream, name, False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        if self._is_gone:
            return
        try:
            action()
        except OSError as error:
            self._is_gone = True
            # What is left in its buffer would fail again when it is closed.
            with suppress(OSError), open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._name is not None and error.errno not in _READER_HAS_GONE:
                why = error.strerror or "it is closed"
                raise InputError(f"Cannot write {self._name}: {why}. Send it elsewhere.") from None


def guarded(stream: TextIO | None, name: str | None) -> TextIO:
    """Wrap a stream so that output is silently dropped once its reader exits, as `head` does.

    Any other failure is an InputError, unless there is no `name` to report it by.
    """
    # Writing to a file that is open for reading fails, as it should for a closed stream.
    return cast(TextIO, _Guarded(stream or open(os.devnull), name))
