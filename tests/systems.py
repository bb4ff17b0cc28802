"""What the tests do differently on Windows."""

import shlex
import sys
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
# Tests name their files without quotes, and a user's folder often has a space in its name.
_CHECKOUT = str(Path(__file__).parents[1])
_KEPT_SPACE = "\ue000"


def posix_only(what):
    return pytest.mark.skipif(WINDOWS, reason=f"needs POSIX {what}")


def windows_only(what):
    return pytest.mark.skipif(not WINDOWS, reason=f"needs Windows {what}")


def split(line):
    """The words of a command line in a test. On Windows a backslash is part of a path."""
    line = line.replace(_CHECKOUT, _CHECKOUT.replace(" ", _KEPT_SPACE))
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if WINDOWS:
        words.escape = ""
    return [word.replace(_KEPT_SPACE, " ") for word in words]
