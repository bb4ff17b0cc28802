"""Finds the compiled form of loops.pyx, which is built at install time if there is a compiler."""

import functools
import importlib
import os
import zlib
from pathlib import Path
from types import ModuleType

SOURCE = Path(__file__).with_name("loops.pyx")


def module_name() -> str:
    """The name includes a checksum of the source, so an outdated build is never imported."""
    checksum = zlib.crc32(SOURCE.read_bytes())
    return f"_perceptron_tui_loops_{checksum:08x}"


def compiled_loops() -> ModuleType | None:
    return None if os.environ.get("PERCEPTRON_TUI_FAST") == "0" else _built()


@functools.cache
def _built() -> ModuleType | None:
    try:
        return importlib.import_module(module_name())
    except ImportError:
        return None


def loop_in_use() -> str:
    if compiled_loops():
        return "Training uses the compiled loop."
    why = "PERCEPTRON_TUI_FAST=0" if _built() else "install again with a C compiler for more speed"
    return f"Training uses the Python loop ({why})."
