"""The Windows console, on Textual's own driver. There, Ctrl+C arrives as a key."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable

from perceptron_tui.tui.terminal.base import Terminal, no_keyboard

assert sys.platform == "win32"


class WindowsTerminal(Terminal):
    def reclaim_keyboard(self) -> None:
        # Always, since isatty is true of NUL too.
        try:
            keyboard = os.open("CONIN$", os.O_RDWR)
        except OSError:
            raise no_keyboard() from None
        os.dup2(keyboard, 0)
        os.close(keyboard)

    def on_ending(self, end: Callable[[int], None]) -> None:
        loop = asyncio.get_running_loop()

        def handle(number: int, _: object) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(end, number)

        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, handle)
