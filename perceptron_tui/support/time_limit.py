"""Stops someone's own Python function if it never returns."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class TookTooLong(BaseException):
    """It is not an Exception, so that an `except Exception` in their code lets it through."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TookTooLong in this thread once the time is up. Signals would need POSIX."""
    thread, has_ended = ctypes.c_ulong(threading.get_ident()), threading.Event()
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        wait = seconds
        while not has_ended.wait(wait):
            raise_in(thread, ctypes.py_object(TookTooLong))
            wait = 0.05  # and again, in case a bare `except:` caught it

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        has_ended.set()
        watcher.join()
