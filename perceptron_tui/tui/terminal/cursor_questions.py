"""The questions "where is the cursor?" that the terminal has not answered yet."""

import threading
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

ColumnReply = Callable[[int], None]

_GIVE_UP = 3.0  # seconds without an answer


class _Question(NamedTuple):
    sent: int  # bytes before it
    time: float
    reply: ColumnReply | None


class CursorQuestions:
    """The app asks on one thread and hears the answers on another, so every method locks."""

    def __init__(self) -> None:
        self._lock = threading.Condition()
        self._open: deque[_Question] = deque()
        self._arrived = 0  # bytes
        self._terminal_answers = False
        self.round_trip = 0.0  # seconds that the latest answer took

    def add(self, sent: int, reply: ColumnReply | None = None) -> None:
        with self._lock:
            self._open.append(_Question(sent, monotonic(), reply))

    def answer(self, column: int) -> None:
        with self._lock:
            if not self._open:
                return
            self._arrived, asked_at, reply = self._open.popleft()
            self.round_trip = monotonic() - asked_at
            self._terminal_answers = True
            self._lock.notify_all()
        if reply is not None:
            reply(column)

    def worth_asking(self) -> bool:
        """A terminal that has never answered is asked only once."""
        with self._lock:
            return self._terminal_answers or not self._open

    def bytes_arrived(self) -> int | None:
        """None unless an answer is on its way."""
        with self._lock:
            if not (self._terminal_answers and self._open):
                return None
            return self._arrived if monotonic() - self._open[0].time < _GIVE_UP else None

    def wait_for_answers(self) -> None:
        """Briefly. Those that stay open are forgotten."""
        with self._lock:
            if self._terminal_answers:
                self._lock.wait_for(lambda: not self._open, 1.5)
            elif self._open and monotonic() - self._open[-1].time < 0.5:
                self._lock.wait_for(lambda: not self._open, 0.3)
            self._open.clear()
