"""The errors that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class InputError(ValueError):
    """Bad input. The message names the cause and the way out."""


class RuleProblem(InputError):
    """A user's own rule has failed, or cannot be loaded."""


class UnclearFile(InputError):
    """A file may be sound if it is read another way. Tried advice replaces the general way out."""

    def __init__(self, fact: str, way_out: str) -> None:
        super().__init__(f"{fact} {way_out}")
        self.fact = fact


class NoLabels(UnclearFile):
    """No column of a table can be its label."""


_in_python = ContextVar("in_python", default=False)


def flag(option: str) -> str:
    """How a message writes an option: --no-bias, or no_bias for a Python caller."""
    return option if _in_python.get() else "--" + option.replace("_", "-")


@contextmanager
def naming_keywords() -> Iterator[None]:
    token = _in_python.set(True)
    try:
        yield
    finally:
        _in_python.reset(token)
