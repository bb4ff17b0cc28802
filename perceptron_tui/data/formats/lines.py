"""A text's lines and their fields. Quotes are parsed before anything is taken for a comment."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from perceptron_tui.data.formats.heading import filled_width
from perceptron_tui.data.formats.numerals import is_number
from perceptron_tui.data.formats.table import Row
from perceptron_tui.support import InputError
from perceptron_tui.support.limits import check_shape

WHITESPACE = " "
# A spreadsheet's error values, and a column headed "#", are not comments. Excel's "sep=;" is one.
_COMMENT = re.compile(r"\s*(#(?![,;|]|N/A|DIV/0|VALUE!|REF!|NUM!|NAME\?)|%|//|```|sep=.$)")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


@dataclass(frozen=True)
class Lines:
    numbers: Sequence[int]
    texts: list[str]

    def without(self, places: set[int]) -> "Lines":
        if not places:
            return self
        kept = [i for i in range(len(self.texts)) if i not in places]
        return Lines([self.numbers[i] for i in kept], [self.texts[i] for i in kept])


def filled_lines(text: str, name: str) -> Lines:
    check_shape(name, text.count("\n") // 2, 1)  # before splitting costs any memory
    texts = text.split("\n")
    while len(texts) > 1 and not texts[-1]:  # stripping the text would copy all of it
        texts.pop()
    lines = Lines(range(1, len(texts) + 1), texts)
    if all(map(str.strip, texts)):
        return lines
    return lines.without({i for i, line in enumerate(texts) if not line.strip()})


def comment_like(lines: Lines, text: str) -> set[int]:
    """The lines that begin as comments do."""
    if not any(mark in text for mark in "#%/`") and not text.startswith("sep="):
        return set()
    found = {i for i, line in enumerate(lines.texts) if _COMMENT.match(line)}
    heads_a_column = bool(found) and re.match(r"#\t.*\t", lines.texts[0])
    return found - {0} if heads_a_column else found


def outside_quotes(lines: Lines, places: set[int], separator: str) -> set[int]:
    """Those of these lines that do not continue a quoted field."""
    outside: set[int] = set()
    is_between_rows = True

    def feed() -> Iterator[str]:
        nonlocal is_between_rows
        for i, line in enumerate(lines.texts):
            if is_between_rows and i in places:
                outside.add(i)
            else:
                is_between_rows = False
                yield line

    try:
        for _ in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            is_between_rows = True
    except csv.Error:
        return places  # split_lines will say where
    return outside


def without_remarks(lines: Lines, separator: str) -> Lines:
    """Cuts " # ..." from the end of a whole row. In "Team # 1" or a column's name it is text."""

    def fields(line: str) -> list[str]:
        cells = split_line(line, separator)
        return [cell.strip() for cell in cells[: filled_width(cells)]]

    cuts = {}
    for i, line in enumerate(lines.texts):
        before, mark, after = line.partition(" # ")
        is_quoted = before.count('"') % 2 or after.count('"') % 2
        if mark and not is_quoted and fields(before):
            cuts[i] = before
    if not cuts:
        return lines
    plain = [fields(line) or [""] for line in lines.without(set(cuts)).texts[:1000]]
    usual = Counter(map(len, plain)).most_common(1)[0][0] if plain else 0
    last_values = {cells[-1] for cells in plain}
    endings = Counter(fields(lines.texts[i])[-1] for i in cuts)
    stems = Counter(fields(before)[-1] for before in cuts.values())
    texts = list(lines.texts)
    for i, before in cuts.items():
        kept, whole = fields(before), fields(texts[i])
        if len(kept) < usual:
            continue
        if len(whole) > len(kept):
            is_remark = bool(plain) or is_number(kept[-1]) or separator == WHITESPACE
        else:
            is_odd_one = endings[whole[-1]] == 1 == stems[kept[-1]] and any(map(is_number, kept))
            is_remark = is_number(kept[-1]) or kept[-1] in last_values or is_odd_one
        if is_remark:
            texts[i] = before
    return Lines(lines.numbers, texts)


def split_line(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        if '"' not in line:
            return line.split()
        return [bare or inside.replace('""', '"') or "?" for inside, bare in _WORD.findall(line)]
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return line.split(separator)


def split_lines(lines: Lines, separator: str, name: str) -> Iterator[Row]:
    """The rows that hold anything."""
    if separator == WHITESPACE:
        yield from zip(lines.numbers, (split_line(line, separator) for line in lines.texts))
        return
    reader = csv.reader(lines.texts, delimiter=separator, skipinitialspace=True)
    read, width = 0, 0
    try:
        for cells in reader:
            spanned = lines.texts[read + 1 : reader.line_num]
            swallowed = spanned and cells[-1].count(separator) > len(cells) - 2
            if swallowed and (len(cells) < width or not spanned[-1].rstrip().endswith('"')):
                raise csv.Error  # an open quote has swallowed the rows below it
            if spanned:  # a line break in quotes is a space
                joined = " ".join(t.strip(" ") for t in [lines.texts[read], *spanned])
                cells = split_line(joined, separator)
            if "".join(cells).strip():
                yield lines.numbers[read], cells
                width = len(cells)
            read = reader.line_num
    except csv.Error:
        raise InputError(
            f"{name}, line {lines.numbers[read]}: a field does not end. Look for an unclosed quote."
        ) from None
