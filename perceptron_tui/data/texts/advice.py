"""Finds the column of sentences in a file that could not be read as a table."""

import re
from contextlib import suppress

from perceptron_tui.data.formats.lines import WHITESPACE
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.table import Column
from perceptron_tui.data.texts.fields import find_shape
from perceptron_tui.data.texts.file import read_texts
from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import decode

_SAMPLE_LINES = 200
_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHER_FORMAT = re.compile(r"\s*[\[{<]")  # JSON or a web page


def column_of_texts(content: bytes, name: str, options: ReadOptions) -> Column | None:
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
