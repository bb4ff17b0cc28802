"""The terminal of Linux and macOS."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App

assert sys.platform != "win32"  # so mypy skips the rest there

from perceptron_tui.tui import internals
from perceptron_tui.tui.terminal.base import Terminal
from perceptron_tui.tui.terminal.posix.driver import RemoteDriver
from perceptron_tui.tui.terminal.posix.job_control import JobControl
from perceptron_tui.tui.terminal.requirements import no_keyboard


class PosixTerminal(Terminal):
    driver_class = RemoteDriver

    def reclaim_keyboard(self) -> None:
        if os.isatty(0):
            return
        try:
            # By its own name, since macOS cannot wait on /dev/tty.
            keyboard = os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY)
        except OSError:
            try:
                keyboard = os.open("/dev/tty", os.O_RDWR)
            except OSError:
                raise no_keyboard() from None
        if keyboard != 0:
            os.dup2(keyboard, 0)
            os.close(keyboard)
        if sys.__stdin__ is None:
            sys.stdin = sys.__stdin__ = os.fdopen(0)  # type: ignore[misc]

    def on_ending(self, end: Callable[[int], None]) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, end, number)

    def attach(self, app: App[Any], repaint: Callable[[], None]) -> None:
        driver = internals.driver_of(app)
        assert isinstance(driver, RemoteDriver)
        self._driver = driver
        self._job_control = JobControl(driver, repaint, partial(internals.has_quit, app))

    def detach(self) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # a second one must not cut the draft short

    def measure(self, text: str, reply: Callable[[int], None]) -> None:
        self._driver.measure(text, reply)

    def suspend(self) -> None:
        self._job_control.suspend()

    @property
    def is_behind(self) -> bool:
        return self._driver.backed_up

    @property
    def is_slow(self) -> bool:
        return self._driver.is_slow
