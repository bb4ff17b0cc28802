"""Reading files within a size limit."""

import errno
import os
import sys
from contextlib import suppress
from io import BufferedIOBase, BytesIO
from typing import Any, BinaryIO

from perceptron_tui.support.errors import InputError
from perceptron_tui.support.text import quoted

MAX_BYTES = 512 * 2**20
STANDARD_INPUT = "-"
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "cp932"),
)
_NO_EVIDENCE = b"0123456789,;.-\t\x1a\x1b"  # of an encoding, unless they are halves of UTF-16
_inputs: set[str | int] = set()  # paths, and the descriptor of standard input


def display_name(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def read_bytes(path: str, limit: int | None = None) -> bytes:
    name = display_name(path)
    try:
        if path == STANDARD_INPUT:
            if sys.stdin is None or sys.stdin.isatty():
                show = "type" if sys.platform == "win32" else "cat"
                raise InputError(f"Nothing is piped in. Try: {show} data.csv | perceptron-tui -")
            protect_standard_input()
            return read_within_limit(sys.stdin.buffer, name, limit)
        with open(path, "rb") as file:
            protect(path)
            check_size(os.fstat(file.fileno()).st_size, name, limit)
            return read_within_limit(file, name, limit)
    except OSError as error:
        if not path:  # as an unset variable in a shell script gives
            raise InputError("A file's name is empty. Give the name, or drop its option.") from None
        # Windows gives EINVAL for a name that no file can have, such as one with a * in it.
        if error.errno in (errno.ENOENT, errno.EINVAL) and not os.path.exists(path):
            raise InputError(f"There is no file {name}. Check the name and the folder.") from None
        if os.path.isdir(path):
            raise InputError(f"{name} is a folder. Name a file in it.") from None
        message = f"Cannot read {name}: {error.strerror}. {lock_advice(path, error)}"
        raise InputError(message.rstrip()) from None
    except InputError:
        raise
    except ValueError:  # for example, the name contains a NUL character
        raise InputError(f"No file can be named {quoted(name)}. Mend the name.") from None


def lock_advice(path: str, error: OSError) -> str:
    """Windows reports a file that another program holds open as a lack of permission."""
    is_locked = isinstance(error, PermissionError) and os.path.isfile(path)
    advice = "If it is open in another program, such as Excel, close it there and try again."
    return advice if is_locked and sys.platform == "win32" else ""


def read_within_limit(
    file: BinaryIO | BufferedIOBase, name: str, limit: int | None = None
) -> bytes:
    content = BytesIO()  # it grows in place, where joining pieces would hold the file twice
    while piece := file.read(2**22):
        check_size(content.tell() + len(piece), name, limit)
        content.write(piece)
    return content.getvalue()


def check_size(size: int, name: str, limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit >> 20} MB. Use a part of it.")


def encoding_of(content: bytes) -> str | None:
    if (is_narrow := b"\0" not in content) and content.isascii():
        return "ascii"  # importing chardet would double the time to open a small table
    import chardet

    evidence = content.translate(None, _NO_EVIDENCE) if is_narrow else content
    options: dict[str, Any] = {"max_bytes": len(evidence), "compat_names": False}
    return chardet.detect(evidence, include_encodings=_ENCODINGS, **options)["encoding"]


def decode(content: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, with every line ending made \\n, and the encoding that it was read in."""
    if (used := encoding or encoding_of(content)) is None:
        raise binary_file(name)
    try:
        text = content.decode(used).removeprefix("\ufeff").rstrip("\x1a")  # DOS's last character
    except UnicodeError:
        raise InputError(f"{name} is not text in {used}. Name another --encoding.") from None
    if "\0" in text:
        raise binary_file(name)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, used


def binary_file(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, or text in an unusual encoding. Save it as CSV or .xlsx, "
        "or name its --encoding."
    )


def read_text(path: str) -> str:
    return decode(read_bytes(path), display_name(path))[0]


def protect(path: str) -> None:
    with suppress(ValueError):
        _inputs.add(os.path.realpath(path))


def protect_standard_input() -> None:
    """It may be a file that was redirected in."""
    _inputs.add(0)


def release(path: str) -> None:
    """Stop protecting a file, because the user has agreed to replace it."""
    _inputs.difference_update([other for other in _inputs if is_same_file(path, other)])


def release_all() -> None:
    _inputs.clear()


def is_input(path: str) -> bool:
    return any(is_same_file(path, other) for other in _inputs.copy())


def is_same_file(a: str, b: str | int) -> bool:
    return os.path.isfile(a) and os.path.isfile(b) and os.path.samefile(a, b)
