"""Solvers run in a child process: they hold the GIL, and a thread could not be stopped."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

Job = Callable[[], Any]
Reply = Callable[[Any], None]  # gets the job's result, or an exception
Runner = Callable[[Job, Reply], None]

_PATIENCE = 0.4  # seconds that a stale job may take to finish before its process is ended
_IDLE = 20.0  # seconds after which an unused process gives its memory back
_CHILD = "import sys; sys.path[:] = sys.argv[1:]; import perceptron_tui.tui.solver as s; s.serve()"
# The child must not get the terminal's Ctrl+C, and must leave the processor to the app.
_APART: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS}


def attempt(job: Job) -> Any:
    """Give its result, or else an error such as MemoryError, for the app's thread to report."""
    try:
        return job()
    except Exception as error:
        return error


class Solver:
    """Only the newest job matters. Replies come on another thread."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Job, Reply]] = queue.SimpleQueue()
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        threading.Thread(target=self._dispatch, name="solver", daemon=True).start()

    def submit(self, job: Job, reply: Reply) -> None:
        self._jobs.put((job, reply))

    def close(self) -> None:
        self._closed = True
        self._end_child()

    def _dispatch(self) -> None:
        while not self._closed:
            try:
                job, reply = self._jobs.get(timeout=_IDLE if self._child else None)
            except queue.Empty:
                self._end_child()
                continue
            if self._jobs.empty():
                result = self._ask(job)
                if self._jobs.empty() and not self._closed:
                    reply(result)

    def _ask(self, job: Job) -> Any:
        try:
            child = self._child or self._start_child()
            assert child.stdin is not None and child.stdout is not None
            with self._ended_if_stale():
                pickle.dump(job, child.stdin, pickle.HIGHEST_PROTOCOL)
                child.stdin.flush()
                return pickle.load(child.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            self._end_child()
            return error

    @contextlib.contextmanager
    def _ended_if_stale(self) -> Iterator[None]:
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(0.1):
                if not self._jobs.empty() and not finished.wait(_PATIENCE):
                    self._end_child()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()  # the next job must not go to a child that is being ended

    def _start_child(self) -> "subprocess.Popen[bytes]":
        # -I, so that a student's own random.py in the current folder is not imported.
        self._child = child = subprocess.Popen(
            [sys.executable, "-I", "-c", _CHILD, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **_APART,
        )
        assert child.stdout is not None
        pickle.load(child.stdout)  # it has loaded scipy
        return child

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.kill()
            child.wait()


def serve() -> None:
    """The child's side. It exits as soon as the app is gone, even in the middle of a job."""
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        with contextlib.suppress(Exception):
            while True:
                jobs.put(pickle.load(requests))
        os._exit(0)

    if hasattr(os, "nice"):
        os.nice(5)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading a library can wait for ever while a thread is reading standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # anything that a solver prints must stay out of the replies
    import scipy.linalg  # noqa: F401

    threading.Thread(target=listen, daemon=True).start()
    result: Any = None
    while True:
        pickle.dump(result, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
        result = attempt(jobs.get())
