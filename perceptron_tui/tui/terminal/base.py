"""What the live app asks of its terminal, and the checks that are made before Textual starts."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from perceptron_tui.support import InputError

if TYPE_CHECKING:  # a refusal should not wait for Textual to load
    from textual.app import App
    from textual.driver import Driver

_WITHOUT = (
    "Use perceptron-tui run DATA for a summary, or --headless to drive the app from a script."
)


class Terminal(ABC):
    """A system does without what it does not provide."""

    driver_class: "type[Driver] | None" = None  # None leaves the choice to Textual

    @abstractmethod
    def reclaim_keyboard(self) -> None:
        """Once piped data have been read, take keys from the terminal instead."""

    @abstractmethod
    def on_ending(self, end: Callable[[int], None]) -> None:
        """Have the event loop call `end` with the number of any signal that ends the program."""

    def attach(self, app: "App[Any]", repaint: Callable[[], None]) -> None:
        """The app has taken over the screen."""

    def detach(self) -> None:
        """The app has closed, and is about to save what would be lost."""

    def measure(self, text: str, reply: Callable[[int], None]) -> None:
        """Ask how many cells the text takes. Any reply comes later, on another thread."""

    def suspend(self) -> None:
        """Go back to the shell, as Ctrl+Z does."""

    @property
    def is_behind(self) -> bool:
        """Whether earlier frames are still on their way."""
        return False

    @property
    def is_slow(self) -> bool:
        return False


def require_terminal() -> None:
    on_windows = sys.platform == "win32"
    if not _has_screen():
        which = "such as Windows Terminal" if on_windows else "over SSH, use ssh -t"
        raise InputError(f"The app needs a terminal ({which}). {_WITHOUT}")
    if not on_windows and (sys.stderr is None or not sys.stderr.isatty()):
        message = "The app draws on standard error, which is redirected. Leave out the 2>."
        print(message)  # the user cannot see standard error
        raise InputError(message)
    if os.environ.get("TERM", "") in ("dumb", "unknown"):
        raise InputError(
            f"This terminal cannot move its cursor (TERM={os.environ['TERM']}). "
            f"If it can, set TERM=xterm. {_WITHOUT}"
        )


def _has_screen() -> bool:
    if sys.stdout is None or not sys.stdout.isatty():
        return False
    try:
        os.get_terminal_size(1)
    except OSError:  # Windows calls NUL a terminal too
        return False
    return True


def in_multiplexer() -> bool:
    """TERM tells even on the far side of SSH."""
    named = os.environ.get("TERM", "").startswith(("screen", "tmux"))
    return named or bool(os.environ.get("TMUX") or os.environ.get("STY"))


def in_gnu_screen() -> bool:
    """tmux may call itself screen too."""
    named = os.environ.get("TERM", "").startswith("screen") and not os.environ.get("TMUX")
    return named or bool(os.environ.get("STY"))


def ignore_exported_size() -> None:
    """Textual prefers COLUMNS and LINES. They are right only until the window is resized."""
    if all(os.get_terminal_size(1)):  # a serial line reports 0 by 0
        os.environ.pop("COLUMNS", None)
        os.environ.pop("LINES", None)


def no_keyboard() -> InputError:
    return InputError(f"There is no keyboard to read. {_WITHOUT}")
