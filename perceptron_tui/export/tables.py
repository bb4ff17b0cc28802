"""Any table as CSV, Markdown or LaTeX, written a line at a time."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TextIO

from perceptron_tui.data.formats.numerals import is_number
from perceptron_tui.export.latex import latex_sentence, latex_text
from perceptron_tui.support import InputError, Work, exact, printable, quoted
from perceptron_tui.support.files.writing import is_stream, writing
from perceptron_tui.support.text import spreadsheet_text

MAX_LINES = 100_000_000
_MAX_LATEX_NUMBERS = 6  # in one vector; a page is only so wide


@dataclass(frozen=True)
class OutputColumn:
    """A list of numbers takes several columns, except in LaTeX, where it is one vector."""

    names: str | Sequence[str]
    value: Callable[[Any], Any]  # a count, a float, text, None, or a list of floats
    heading: str | None = None  # in LaTeX, if it is not the name
    latex: Callable[[Any], str] | None = None  # the cell, if it is not the usual
    is_text: bool = False


@dataclass(frozen=True)
class OutputTable:
    title: str
    columns: Sequence[OutputColumn]
    items: Iterable[Any]  # one for each line
    lines: int
    statement: str = ""  # of the data, seed and convention
    key: str = ""  # LaTeX that says what the vectors hold
    is_ruled: bool = False  # in LaTeX, a box for each cell, to write in

    @property
    def header(self) -> list[str]:
        groups = ([c.names] if isinstance(c.names, str) else c.names for c in self.columns)
        return [name for names in groups for name in names]

    def rows(
        self, spell: Callable[[float], str], escape: Callable[[str], str]
    ) -> Iterator[list[str]]:
        def cell(value: Any) -> str:
            if isinstance(value, str):
                return value if is_number(value) else escape(value)
            return "" if value is None else spell(value) if isinstance(value, float) else str(value)

        for item in self.items:
            values = (column.value(item) for column in self.columns)
            yield [cell(part) for v in values for part in (v if isinstance(v, list) else [v])]


def readable(value: float) -> str:
    return f"{value + 0.0:.6g}"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", printable(text))


def latex_cell(value: Any) -> str:
    def math(number: float) -> str:
        return re.sub(r"e\+?(-?)0*(\d+)", r"\\cdot 10^{\1\2}", readable(number))

    if isinstance(value, list):
        parts = list(map(math, value))
        if len(parts) > _MAX_LATEX_NUMBERS:
            parts[_MAX_LATEX_NUMBERS - 2 : -1] = [r"\ldots"]
        return f"$({', '.join(parts)})$"
    if isinstance(value, float):
        return f"${math(value)}$"
    return "" if value is None else latex_text(str(value))


def _csv(file: TextIO, table: OutputTable) -> Iterator[None]:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, table.header))
    for cells in table.rows(exact, spreadsheet_text):
        writer.writerow(cells)
        yield


def _markdown(file: TextIO, table: OutputTable) -> Iterator[None]:
    for cells in (list(map(markdown_text, table.header)), ["--:"] * len(table.header)):
        file.write(f"| {' | '.join(cells)} |\n")
    for cells in table.rows(readable, markdown_text):
        file.write(f"| {' | '.join(cells)} |\n")
        yield
    if table.statement:
        file.write(f"\n{markdown_text(table.statement)}\n")


def _latex_fragment(file: TextIO, table: OutputTable, repeats_head: bool = True) -> Iterator[None]:
    headings = (column.heading or latex_text(str(column.names)) for column in table.columns)
    sides = "".join(
        "l" if c.is_text or not isinstance(c.names, str) else "r" for c in table.columns
    )
    top, rule = "", ""
    if table.is_ruled:
        sides, top, rule = "|c" * len(sides) + "|", "\\hline\n", " \\hline"
    head = "\\endhead\n" if repeats_head else ""
    sentences = latex_sentence(table.statement), table.key
    file.write("".join(f"{text}\n\n" for text in sentences if text))
    file.write(
        f"\\begingroup\n\\small\n\\begin{{longtable}}{{{sides}}}\n{top}"
        f"{' & '.join(headings)} \\\\ \\hline\n{head}"
    )
    for item in table.items:
        cells = (c.latex(item) if c.latex else latex_cell(c.value(item)) for c in table.columns)
        file.write(f"{' & '.join(cells)} \\\\{rule}\n")
        yield
    file.write("\\end{longtable}\n\\endgroup\n")


def _latex(file: TextIO, table: OutputTable) -> Iterator[None]:
    file.write(
        "\\documentclass{article}\n\\usepackage[landscape,margin=15mm]{geometry}\n"
        "\\usepackage{longtable}\n\\begin{document}\n"
        f"\\section*{{{latex_text(table.title)}}}\n"
    )
    yield from _latex_fragment(file, table)
    file.write("\\end{document}\n")


_WRITERS = {".csv": _csv, ".md": _markdown, ".tex": _latex}


def table_text(table: OutputTable, suffix: str) -> str:
    """A small table, to be part of a document."""
    text = io.StringIO()
    # A head that repeats on each page lines up with its columns only at a second run of LaTeX.
    write = partial(_latex_fragment, repeats_head=False) if suffix == ".tex" else _WRITERS[suffix]
    for _ in write(text, table):
        pass
    return text.getvalue()


def line_size(sample: OutputTable, path: str) -> float:
    """The mean length of these lines, as they would be written to this path."""
    suffix, items = os.path.splitext(path)[1].lower(), list(sample.items)
    full, empty = (
        table_text(replace(sample, items=some), suffix if suffix in _WRITERS else ".csv")
        for some in (items, [])
    )
    return (len(full) - len(empty)) / len(items)


def check_table_path(path: str) -> str:
    if os.path.splitext(path)[1].lower() not in _WRITERS and not is_stream(path):
        raise InputError(f"A table's name must end in .csv, .md or .tex, not {quoted(path)}.")
    return path


def write_table(table: OutputTable, path: str, fragment: bool = False) -> Work[None]:
    """A `fragment` of LaTeX has no document around it."""
    write = _WRITERS.get(os.path.splitext(check_table_path(path))[1].lower(), _csv)
    if fragment and write is _latex:
        write = _latex_fragment
    if table.lines > MAX_LINES:
        raise InputError(f"A table has a limit of {MAX_LINES:,} lines. Ask for fewer.")
    with writing(path) as file:
        for done, _ in enumerate(write(file, table)):
            if done % 32 == 0:
                yield done / (table.lines + 2)
