"""The entry point. It imports little, so that Ctrl+C is handled from the very start."""

import gc
import os
import signal
import sys
from collections.abc import Sequence

if sys.platform == "win32":
    _INTERRUPTS, _OTHER_ENDINGS = (signal.SIGINT, signal.SIGBREAK), (signal.SIGTERM,)
else:
    _INTERRUPTS, _OTHER_ENDINGS = (signal.SIGINT,), (signal.SIGTERM, signal.SIGHUP)


def main(words: Sequence[str] | None = None) -> int:
    before = {number: signal.getsignal(number) for number in _INTERRUPTS + _OTHER_ENDINGS}
    for number, handler in before.items():
        if handler is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _end_now)
    # Before numpy loads: thirty students share the machine.
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")})
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    if words is None:  # importing makes many objects and little garbage
        gc.set_threshold(50_000)
    if sys.platform == "win32":
        from perceptron_tui.cli.windows import prepare_output

        prepare_output()
    try:
        from perceptron_tui.cli.commands import dispatch

        return dispatch(list(sys.argv[1:] if words is None else words))
    finally:
        if words is not None:  # called from another program, which goes on
            for number, handler in before.items():
                signal.signal(number, handler)


def _end_now(number: int, _: object) -> None:
    """An exception could land inside an import or a library's task, and become a traceback."""
    try:
        # Looked up and not imported: the signal may have come in the middle of that import.
        writing = sys.modules.get("perceptron_tui.support.files.writing")
        getattr(writing, "remove_drafts", lambda: None)()
        if os.isatty(2):  # a progress bar hides the cursor
            os.write(2, b"\n" if os.environ.get("TERM") == "dumb" else b"\x1b[?25h\n")
        if number in _INTERRUPTS:
            os.write(2, b"perceptron-tui: Interrupted.\n")
    finally:
        if number not in _INTERRUPTS:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        os._exit(130)
