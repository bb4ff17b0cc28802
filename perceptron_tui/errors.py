"""The errors that users are meant to see."""

from typing import NamedTuple


class InputError(ValueError):
    """Bad input. The message names the cause and the way out."""


class Suggestion(NamedTuple):
    text: str
    option: str  # of the setup
    value: str | bool | None  # None if the user must type it


class OptionNeeded(InputError):
    """A file needs one more option. A command gives the advice, and the app offers the answers."""

    def __init__(self, fact: str, advice: str, *answers: Suggestion) -> None:
        super().__init__(f"{fact} {advice}")
        self.fact, self.answers = fact, answers
