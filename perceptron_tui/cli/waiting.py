"""A progress bar on standard error, for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Timer
from time import monotonic
from typing import Any

from rich.console import Console

from perceptron_tui.support import Work
from perceptron_tui.support.work import T

_BAR_AFTER = 0.5  # seconds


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
