"""Finds out what terminal there is to draw on, before Textual starts."""

import os
import sys

from perceptron_tui.support import InputError

_WITHOUT = (
    "Use perceptron-tui run DATA for a summary, or --headless to drive the app from a script."
)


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
