"""Long work, done a slice at a time between keys."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from perceptron_tui.support import InputError, Work
from perceptron_tui.support.work import T


class Tasks:
    """Starting a task ends any other of its name, so a stale answer never arrives."""

    def __init__(self, on_error: Callable[[InputError], None]) -> None:
        self._running: dict[str, tuple[Work[Any], Callable[[Any], None] | None]] = {}
        self._on_error = on_error

    def __bool__(self) -> bool:
        return bool(self._running)

    def __contains__(self, name: str) -> bool:
        return name in self._running

    def start(self, name: str, work: Work[T], done: Callable[[T], None] | None = None) -> None:
        self._running[name] = work, done

    def cancel(self, name: str) -> None:
        self._running.pop(name, None)

    def cancel_all(self) -> None:
        """Closing each one lets a half-written file clear itself away."""
        while self._running:
            self._running.popitem()[1][0].close()

    def work(self, seconds: float, only: str | None = None) -> None:
        deadline = perf_counter() + seconds
        while names := [name for name in self._running if only in (None, name)]:
            for name in names:
                self._slice(name)
            if perf_counter() >= deadline:
                return

    def _slice(self, name: str) -> None:
        task = self._running.get(name)
        if task is None:
            return
        try:
            next(task[0])
        except (StopIteration, InputError) as end:
            if self._running.get(name) is task:
                del self._running[name]
            if isinstance(end, InputError):
                self._on_error(end)
            elif task[1] is not None:
                task[1](end.value)
