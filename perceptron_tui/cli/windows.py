"""Makes Windows print as other systems do."""

import ctypes
import io
import os
import sys

assert sys.platform == "win32"

_OUTPUT_HANDLES = (-11, -12)  # STD_OUTPUT_HANDLE and STD_ERROR_HANDLE
_ESCAPE_CODES = 0x4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING


def prepare_output() -> None:
    # Pipes and files would be written in a code page that lacks most of the world's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8")
    # The old console prints escape codes as text, until it is asked to obey them.
    kernel = ctypes.WinDLL("kernel32")
    kernel.GetStdHandle.restype = ctypes.c_void_p
    for number in _OUTPUT_HANDLES:
        handle, mode = ctypes.c_void_p(kernel.GetStdHandle(number)), ctypes.c_ulong()
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            kernel.SetConsoleMode(handle, mode.value | _ESCAPE_CODES)
