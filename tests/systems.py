"""What the tests do differently on Windows."""

import shlex
import sys

import pytest

WINDOWS = sys.platform == "win32"


def posix_only(what):
    return pytest.mark.skipif(WINDOWS, reason=f"needs POSIX {what}")


def split(line):
    """The words of a command line in a test. On Windows a backslash is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if WINDOWS:
        words.escape = ""
    return list(words)
