"""The errors that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class InputError(ValueError):
    """Bad input. The message names the cause and the way out."""


class RuleProblem(InputError):
    """A user's own rule has failed, or cannot be loaded."""


class FreeText(InputError):
    """A file holds sentences where numbers or categories were expected."""

    def __init__(self, name: str, column: int | None = None) -> None:
        way = f"To make each word an input, add --text {column or 'COLUMN'}."
        super().__init__(f"{name} holds free text. {way}")
        self.column = column


class Suggestion(NamedTuple):
    text: str
    option: str  # of the setup
    value: str | bool | None  # None if the user must type it


class OptionNeeded(InputError):
    """A file needs one more option. A command gives the advice, and the app offers the answers."""

    def __init__(self, fact: str, advice: str, *answers: Suggestion) -> None:
        super().__init__(f"{fact} {advice}")
        self.fact, self.answers = fact, answers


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
