"""Linux and macOS: hang-ups, job control, and dropping frames on a slow link."""

import asyncio
import codecs
import os
import re
import select
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from textual import events
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from perceptron_tui.tui import internals
from perceptron_tui.tui.terminal.base import Terminal, no_keyboard
from perceptron_tui.tui.terminal.cursor_questions import ColumnReply, CursorQuestions

assert sys.platform != "win32"  # so mypy skips the rest there

_WHERE_IS_THE_CURSOR = "\x1b[6n"
_SLOW_ROUND_TRIP = 0.15  # seconds
_WINDOW = 4000  # bytes that may be on their way to the terminal when a new frame is drawn
_SIGNALS_HEARD = 0.1  # seconds for the loop to act on a SIGTERM or SIGHUP that came with SIGCONT
_WHOLE_JOB = 0  # to os.kill, every process in this one's group


# Its three bytes are no UTF-8 past column 95. With one of them lost, it would swallow a key.
_OLD_MOUSE_REPORT = re.compile(rb"(?s)\x1b\[M.{0,3}")


def _blanked(report: re.Match[bytes]) -> bytes:
    return report[0][:3].ljust(len(report[0]))


class _Output:
    """Stands between Textual's writer and the terminal."""

    def __init__(self, file: IO[str]) -> None:
        self._fileno, self._encoding = file.fileno(), getattr(file, "encoding", "utf-8")
        self.gone = False
        self.written = 0  # characters
        self.blocked_until = 0.0

    def write(self, text: str) -> None:
        data, began = text.encode(self._encoding, "replace"), time.monotonic()
        try:
            while data and not self.gone:
                data = data[os.write(self._fileno, data) :]
        except OSError:
            self.gone = True
        now = time.monotonic()
        if now - began > 0.02:  # the buffer was full: leave it time to empty
            self.blocked_until = now + min(2 * (now - began), 1.0)
        self.written += len(text)

    def flush(self) -> None:
        """Nothing is buffered here."""


class RemoteDriver(LinuxDriver):
    """A driver for SSH: it notices a hang-up, and knows when output is backing up.

    Buffers in SSH and TCP hide a slow link from the writer. So each frame ends with a question
    to the terminal, and the answer shows that the frame has arrived.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._output = _Output(internals.output_file(self))
        internals.set_output_file(self, self._output)
        self._queued = 0  # characters
        self._sent = self._asked_at = 0  # bytes
        self._questions = CursorQuestions()
        self._stopping = False
        self.suspended = False  # the terminal is the shell's, and must be left alone

    @property
    def backed_up(self) -> bool:
        if (arrived := self._questions.bytes_arrived()) is not None:
            return self._sent - arrived > _WINDOW
        output = self._output
        return output.written < self._queued - 200 or time.monotonic() < output.blocked_until

    @property
    def is_slow(self) -> bool:
        return self.backed_up or self._questions.round_trip > _SLOW_ROUND_TRIP

    def write(self, data: str) -> None:
        if self.suspended:
            return
        self._queued += len(data)
        self._sent += len(data.encode(errors="replace"))
        super().write(data)

    def flush(self) -> None:
        much_sent = self._sent - self._asked_at > 500
        if much_sent and not self._stopping and self._questions.worth_asking():
            self._ask()

    def _ask(self, reply: ColumnReply | None = None) -> None:
        self._asked_at = self._sent
        self._questions.add(self._sent, reply)
        self.write(_WHERE_IS_THE_CURSOR)

    def measure(self, text: str, reply: ColumnReply) -> None:
        """Ask how many cells the text takes. Any reply comes later, on another thread."""
        self.write(f"\x1b[H{text}")
        self._ask(reply)
        self.write("\r\x1b[K")

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self._questions.answer(message.x)
        else:
            super().process_message(message)

    def suspend_application_mode(self) -> None:
        super().suspend_application_mode()
        self.suspended = True

    def resume_application_mode(self) -> None:
        self.suspended = self._stopping = False
        super().resume_application_mode()

    def stop_application_mode(self) -> None:
        if not self.suspended:
            super().stop_application_mode()

    def disable_input(self) -> None:
        if self.suspended:
            return
        self._stopping = True
        if not self._output.gone and not self.exit_event.is_set():
            # An answer that came after we left would be typed into the user's shell.
            self._questions.wait_for_answers()
        super().disable_input()

    def run_input_thread(self) -> None:
        """Unlike Textual's, it stops at the end of input, and survives bytes that are not UTF-8."""
        parser = internals.input_parser()
        decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        recent = b""  # a mouse report may arrive in two pieces
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:
                    self._output.gone = True
                    os.kill(os.getpid(), signal.SIGHUP)  # which the terminal may never send
                    return
                recent = _OLD_MOUSE_REPORT.sub(_blanked, recent[-5:] + data)
                if text := decode(recent[-len(data) :]):
                    for message in parser.feed(text):
                        self.process_message(message)
            for message in parser.tick():
                self.process_message(message)


class JobControl:
    """Ctrl+Z, fg and bg.

    Textual's own handlers stop with SIGSTOP, which freezes an app that has no shell to resume it,
    and they start a second input thread after a stop that they did not see.
    """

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
