"""Says what a file is when its lines do not all have the same fields."""

from collections.abc import Iterable
from itertools import groupby, islice

from perceptron_tui.data.formats.numerals import has_an_alphabet, is_number, is_word
from perceptron_tui.data.formats.table import Row
from perceptron_tui.support import InputError, count
from perceptron_tui.support.errors import UnclearFile


def several_tables(name: str, line: int) -> InputError:
    return InputError(
        f"{name} holds more than one table: another seems to begin at line {line}. "
        "Save each in a file of its own."
    )


def free_text(name: str) -> InputError:
    return UnclearFile(f"{name} holds free text.", "To read it as words, name it with --text.")


def explain_uneven(name: str, rows: Iterable[Row], width: int) -> InputError | None:
    """None if it is only a line or two that are at fault."""
    some = list(islice(rows, 100_000))
    odd = [row for row in some if len(row[1]) != width]
    words = [word for _, cells in some[:200] for word in " ".join(cells).split()]
    if (
        sum(map(is_word, words)) > 0.6 * len(words)
        and 4 * len(odd) > len(some) > 2
        and has_an_alphabet(words)
    ):
        return free_text(name)
    if 0 < len(odd) <= 3 and odd == some[: len(odd)]:
        line, cells = odd[-1]
        return UnclearFile(
            f"{name}, line {line}: {count(len(cells), 'field')} where {width} were expected.",
            "Give every line the same fields, with NA for a missing value.",
        )
    runs = [list(run) for _, run in groupby(some, key=lambda row: len(row[1]))]
    for before, run in zip(runs, runs[1:]):  # noqa: RUF007
        is_titled = not any(map(is_number, run[0][1])) and run is not runs[-1]
        if len(before) > 1 and (len(run) > 2 or is_titled):
            return several_tables(name, run[0][0])
    return None
