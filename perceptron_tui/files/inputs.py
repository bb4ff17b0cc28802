"""The files that this command has been given to read. None of them may be written over."""

import os
from contextlib import suppress

_inputs: set[str | int] = set()  # paths, and the descriptor of standard input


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
