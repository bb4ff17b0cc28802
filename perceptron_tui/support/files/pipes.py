"""Handles output streams that fail because of a broken pipe, a full disk or a closed file."""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO, cast

from perceptron_tui.support.errors import InputError

_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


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
