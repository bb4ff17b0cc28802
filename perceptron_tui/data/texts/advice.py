"""Tells the user to add --text, when a file that was refused turns out to hold texts."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from perceptron_tui.data.formats.lines import WHITESPACE
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.sizing import first_bytes
from perceptron_tui.data.formats.table import Column
from perceptron_tui.data.tables.choice import column_argument
from perceptron_tui.data.texts.fields import find_shape
from perceptron_tui.data.texts.file import read_texts
from perceptron_tui.errors import FreeText, InputError, OptionNeeded, Suggestion
from perceptron_tui.files.reading import decode

_SAMPLE_LINES = 200
_SAMPLE_BYTES = 2**22
_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHER_FORMAT = re.compile(r"\s*[\[{<]")  # JSON or a web page


def first_lines(content: bytes) -> bytes:
    """As much of a file as the advice needs."""
    head = first_bytes(content, _SAMPLE_BYTES)
    return head if len(head) < _SAMPLE_BYTES else head.rpartition(b"\n")[0]


@contextmanager
def suggesting_text(content: bytes, name: str, options: ReadOptions) -> Iterator[None]:
    """Sentences upset the reader of tables in many ways, so nearly any refusal is looked into."""
    try:
        yield
    except InputError as error:
        if str(error).startswith("--"):
            raise
        number = error.column if isinstance(error, FreeText) else None
        column = _column_of_texts(content, name, options)
        if column is None and number is None:
            raise
        typed = column_argument(column) if column else str(number)
        title, number = (column.title, column.number) if column else (f"column {number}", number)
        raise OptionNeeded(
            f"{name} holds free text, in {title}.",
            f"To make each word an input, add --text {typed}.",
            Suggestion(f"Make each word of {title} an input", "text", str(number)),
        ) from None


def _column_of_texts(content: bytes, name: str, options: ReadOptions) -> Column | None:
    """The column that holds most of the first lines, if that is sentences."""
    try:
        text = decode(content, name, options.encoding)[0]
    except InputError:
        return None
    lines = text.split("\n", (options.skip_rows or 0) + _SAMPLE_LINES)[options.skip_rows or 0 :]
    sample = "\n".join(lines[:_SAMPLE_LINES])
    if _OTHER_FORMAT.match(sample) or len(_WORD.findall(sample)) < 6:
        return None
    shape = find_shape(sample + "\n")
    numbers = range(1, min(shape.width, 30) + 1)
    if shape.separator == WHITESPACE:
        firsts = [line.split()[0] for line in sample.split("\n") if line.split()]
        numbers = range(2, 3) if len(set(firsts)) <= max(2, len(firsts) // 4) else range(1, 2)
    found = []
    for number in numbers:
        with suppress(InputError):
            table = read_texts(sample.encode(), name, ReadOptions("utf_8"), str(number))
            if table.text and _are_sentences(table.texts, len(sample)):
                found.append((sum(map(len, table.texts)), table.text))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _are_sentences(texts: list[str], characters: int) -> bool:
    pieces = [piece for text in texts for piece in text.split()]
    words = sum(bool(_WORD.search(piece)) for piece in pieces)
    is_most = 2 * sum(map(len, texts)) > characters
    are_different = len(texts) > 1 and 2 * len(set(texts)) > len(texts)
    return is_most and are_different and words >= max(0.6 * len(pieces), 2.5 * len(texts))
