"""Writes files completely or not at all, and never over an input or a write-protected file."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from perceptron_tui.support.errors import InputError
from perceptron_tui.support.files.pipes import guarded
from perceptron_tui.support.files.reading import is_input, lock_advice

_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_OPEN_ALREADY = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_FORMATS = (".csv", ".tsv", ".json", ".xlsx", ".xls", ".arff", ".svm", ".md", ".tex", ".svg", ".py")
_drafts: dict[Path, TextIO | None] = {}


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
