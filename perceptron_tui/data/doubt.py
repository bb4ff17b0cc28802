"""A question about a file, with the options that answer it; and refusals that readers share."""

from collections.abc import Mapping

from perceptron_tui.support import InputError, flag, printable
from perceptron_tui.support.errors import UnclearFile
from perceptron_tui.support.shell import shell_line

Options = Mapping[str, str | bool | None]  # as they would be typed. None drops one


class Doubt(UnclearFile):
    """A file can be read in several ways, which give different results. The user must choose."""

    def __init__(self, fact: str, readings: Mapping[str, Options]) -> None:
        """Each reading completes "If …", and has the options that choose it."""
        ways = (f"If {meaning}, add {typed(options)}." for meaning, options in readings.items())
        super().__init__(fact, " ".join(ways))
        self.readings = readings


def typed(options: Options) -> str:
    return " ".join(
        f"{flag(name)}{'=' if value.startswith('-') else ' '}{shell_line([printable(value)])}"
        if isinstance(value, str)
        else flag(name)
        for name, value in options.items()
    )


def several_tables(name: str, line: int) -> InputError:
    return InputError(
        f"{name} holds more than one table: another seems to begin at line {line}. "
        "Save each in a file of its own."
    )


def free_text(name: str) -> InputError:
    return UnclearFile(f"{name} holds free text.", "To read it as words, name it with --text.")
