"""Ctrl+Z, fg and bg.

Textual's own handlers stop with SIGSTOP, which freezes an app that has no shell to resume it, and
they start a second input thread after a stop that they did not see.
"""

import asyncio
import os
import signal
import sys
from collections.abc import Callable

assert sys.platform != "win32"  # so mypy skips the rest there

from perceptron_tui.tui.terminal.posix.driver import RemoteDriver

_SIGNALS_HEARD = 0.1  # seconds for the loop to act on a SIGTERM or SIGHUP that came with SIGCONT
_WHOLE_JOB = 0  # to os.kill, every process in this one's group


class JobControl:
    def __init__(
        self, driver: RemoteDriver, repaint: Callable[[], None], has_quit: Callable[[], bool]
    ) -> None:
        self._driver, self._repaint, self._has_quit = driver, repaint, has_quit
        self._loop = asyncio.get_running_loop()
        self._listen()

    def suspend(self, process: int = _WHOLE_JOB) -> None:
        """The shell waits for the whole job, which may be a script that started the app."""
        if self._give_up_terminal():
            os.kill(process, signal.SIGTSTP)  # returns on fg or bg, or at once if there is no shell
            self._resume()

    def _listen(self) -> None:
        self._loop.add_signal_handler(signal.SIGTSTP, self.suspend, os.getpid())
        self._loop.add_signal_handler(signal.SIGCONT, self._after_sigstop)

    def _after_sigstop(self) -> None:
        """The shell has changed the terminal's modes and written on the screen meanwhile."""
        if self._give_up_terminal():
            self._resume()

    def _give_up_terminal(self) -> bool:
        if self._driver.suspended or self._has_quit():
            return False
        self._driver.suspend_application_mode()
        self._loop.remove_signal_handler(signal.SIGTSTP)
        self._loop.remove_signal_handler(signal.SIGCONT)
        return True

    def _resume(self) -> None:
        if self._in_background():
            self._loop.call_later(_SIGNALS_HEARD, self._wait_for_fg)
        else:
            self._driver.resume_application_mode()
            self._listen()
            self._repaint()

    def _wait_for_fg(self) -> None:
        if self._has_quit():
            return
        if self._in_background():
            os.kill(_WHOLE_JOB, signal.SIGTTOU)
        self._resume()

    def _in_background(self) -> bool:
        try:
            return os.tcgetpgrp(self._driver.fileno) != os.getpgrp()
        except OSError:  # the terminal has gone, or does not control this process
            return False
