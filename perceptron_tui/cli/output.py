"""What a command prints: text for people, JSON and CSV for programs, and a progress bar."""

import argparse
import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, islice
from threading import Timer
from time import monotonic
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from perceptron_tui.analysis.report import Report
from perceptron_tui.render.cells import Canvas, Theme
from perceptron_tui.render.numbers import abridged
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Work, listing, printable
from perceptron_tui.support.files.writing import is_standard_output, is_stream, writing
from perceptron_tui.support.work import T

_BAR_AFTER = 0.5  # seconds
# A summary should fit a screen, so it lists numbers in full only when they are few.
NUMBERS_IN_FULL, _ROWS_IN_FULL = 40, 10
_NUMBERS_IN_SAMPLE, _ROWS_IN_SAMPLE = 5, 3


def weight_rows(named: Sequence[tuple[str, Sequence[str]]]) -> list[list[str]]:
    """A row of a table for each vector, or a sample that says where to find the rest."""
    total = sum(len(numbers) for _, numbers in named)
    if total <= NUMBERS_IN_FULL:
        return [[name, ", ".join(numbers)] for name, numbers in named]
    rows = [
        [name, ", ".join(abridged(numbers, _NUMBERS_IN_SAMPLE))]
        for name, numbers in named[:_ROWS_IN_SAMPLE]
    ]
    return [*rows, ["…" if len(named) > len(rows) else "", f"--json has all {total:,} numbers."]]


def write_csv(
    path: str, header: Sequence[str], rows: Iterable[Sequence[object]], for_excel: bool = False
) -> None:
    with writing(path) as file:
        if for_excel and not is_standard_output(path):
            file.write("\ufeff")  # without this mark, Excel misreads accents
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)


def print_note(note: str | None) -> None:
    """On standard error, so that it never mixes with JSON or a file."""
    if note:
        print(printable(note), file=sys.stderr)


def print_json(report: Report) -> None:
    print(json.dumps(report, allow_nan=False))


class Output:
    """Text for people. Nothing that passes through it is taken for markup."""

    def __init__(self, arguments: argparse.Namespace, *written: str | None) -> None:
        """It makes way for JSON, or for any of the `written` files that went to standard output."""
        is_taken = arguments.json or any(map(is_standard_output, written))
        file = sys.stderr if is_taken else sys.stdout
        self.theme = Theme.detect(file, arguments.ascii, arguments.theme)
        if not file.isatty():  # colour codes are left out, so glyphs must do their work
            self.theme = replace(self.theme, colours=0)
        system: Any = "256" if self.theme.colours == 256 else "auto"  # Rich knows fewer terminals
        # On Windows, Rich would take any pipe for a console too old for escape codes.
        self._console = Console(
            file=file, highlight=False, color_system=system, legacy_windows=False
        )
        self._files = [path for path in written if path and not is_stream(path)]

    def name_the_files(self) -> None:
        """Only on a terminal, since a script knows which files it asked for."""
        if self._files and self._console.is_terminal:
            self.say(f"Wrote {listing(self._files)}.")

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(
            Text(self.theme.text(text), style), soft_wrap=not self._console.is_terminal
        )

    def command(self, line: str) -> None:
        """Unwrapped and unchanged, so that it can be copied."""
        self._console.print(Text(f"  {line}"), soft_wrap=True)

    def title(self, facts: Iterable[str], notes: Iterable[str] = ()) -> None:
        self.say(" · ".join(facts), "bold")
        for note in notes:
            self.say(note, "dim")

    def heading(self, problem: Problem) -> None:
        self.title([problem.train.name, *describe_setup(problem)], problem.notes)
        self.say()

    def table(
        self,
        rows: Sequence[Sequence[str]],
        header: bool = True,
        numbers: bool = True,
        note: str = "",
    ) -> None:
        """Text wraps at spaces. Columns that still do not fit a terminal go in a block below."""
        columns = [[Text(self.theme.text(cell)) for cell in column] for column in zip(*rows)]
        least = [_longest_word(column) for column in columns]
        blocks = [[0]]
        for j in range(1, len(columns)):
            is_full = sum(least[k] + 2 for k in blocks[-1]) + least[j] > self._console.width
            if is_full and self._console.is_terminal and len(blocks[-1]) > 1:
                blocks.append([0])
            blocks[-1].append(j)
        for block in blocks:
            widths = {j: max(cell.cell_len for cell in columns[j]) for j in block}
            while sum(widths.values()) + 2 * len(block) - 2 > self._console.width:
                if not (spare := [j for j in block if widths[j] > least[j]]):
                    break
                widths[max(spare, key=widths.__getitem__)] -= 1
            size = sum(widths.values()) + 2 * len(block) - 2
            table = Table(box=None, show_header=header, pad_edge=False, width=size)
            for j in block:
                justify: Any = "right" if j and numbers else "left"
                table.add_column(columns[j][0], justify=justify, width=widths[j], overflow="fold")
            for i in range(header, len(rows)):
                table.add_row(*(columns[j][i] for j in block))
            self._console.print(table, crop=False)
            self.say(note if block is blocks[-1] else "")

    def sample(self, rows: Sequence[Sequence[str]], note: str = "") -> None:
        """Print a table with a header. If it is long, print its first rows, and not the note."""
        total = len(rows) - 1
        if total <= _ROWS_IN_FULL:
            self.table(rows, note=note)
        else:
            note = f"These are {_ROWS_IN_SAMPLE} of {total:,} rows. --json has them all."
            self.table(rows[: _ROWS_IN_SAMPLE + 1], note=note)

    def stream(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> int:
        """Print a table of any length as it comes. Its first lines set the widths.

        Columns that do not fit the screen are left out, and the result is how many.
        """
        rows = iter(rows)
        first = [[self.theme.text(name) for name in header], *islice(rows, 50)]
        widths = [max(map(len, column)) for column in zip(*first)]
        # The margin is for later lines, whose counts have more digits.
        room = max(self._console.width, 80) - 2
        widths = [w for w, end in zip(widths, accumulate(w + 2 for w in widths)) if end <= room]
        for row in chain(first, rows):
            print("  ".join(map(str.rjust, row, widths)), file=self._console.file)
        return len(header) - len(widths)

    @contextmanager
    def picture(self, height: int) -> Iterator[Canvas]:
        canvas = Canvas.blank(min(max(self._console.width, 60), 120), height, self.theme)
        yield canvas
        self._console.print(canvas, crop=False)


def _longest_word(column: Sequence[Text]) -> int:
    """A word that is longer than any number may be folded."""
    return min(
        max((cell_len(word) for cell in column for word in cell.plain.split()), default=0), 26
    )


def with_progress(work: Work[T], doing: str) -> T:
    """A bar appears on standard error if that is a terminal, and the work turns out to be long."""
    began, update = monotonic(), None
    with ExitStack() as stack:
        while True:
            try:
                share = next(work)
            except StopIteration as done:
                return done.value
            if update is not None:
                update(completed=share)
            elif monotonic() - began > _BAR_AFTER and sys.stderr.isatty():
                update = stack.enter_context(_bar(doing))


def with_spinner(job: Callable[[], T], doing: str) -> T:
    """For loading or solving, which cannot say how far they have got."""
    if not sys.stderr.isatty():
        return job()
    with ExitStack() as stack:
        timer = Timer(_BAR_AFTER, lambda: stack.enter_context(_bar(doing, total=None)))
        timer.start()
        try:
            return job()
        finally:
            timer.cancel()
            timer.join()  # the bar may be appearing just now


@contextmanager
def _bar(doing: str, total: int | None = 1) -> Iterator[Any]:
    from rich import progress

    columns = "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
    console = Console(stderr=True, legacy_windows=False)
    with progress.Progress(
        *columns,
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield partial(bar.update, bar.add_task(f"{doing} (Ctrl+C stops)", total=total))
