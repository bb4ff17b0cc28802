"""Long work, done in slices: the program's one model of concurrency."""

from collections.abc import Generator, Iterator
from typing import TypeVar

T = TypeVar("T")

# Long work is a generator that yields its share done every few milliseconds. The app reads
# keys between the slices, and the commands move a progress bar.
Work = Generator[float, None, T]


def finish(work: Work[T]) -> T:
    """Do all of the work now."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            return done.value


def at_share(work: Work[T], share: float) -> Work[T]:
    """Do one part of a larger job, which stays at `share` done meanwhile."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            return done.value
        yield share


def batches(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut start..stop into half-open ranges of at most `size`."""
    size = max(size, 1)
    for first in range(start, stop, size):
        yield first, min(first + size, stop)
