"""A Python without what Windows lacks. It shows what is imported, not how Windows behaves."""

import subprocess
import sys

import pytest

AS_ON_WINDOWS = """
import asyncio, os, platform, signal, sys, types
import plotext  # it has its own branch for Windows, which cannot run here

for name in ("termios", "tty", "pty", "fcntl", "pwd", "grp", "resource", "curses"):
    sys.modules[name] = None
for name in ("SIGHUP", "SIGTSTP", "SIGCONT", "SIGWINCH", "SIGTTOU"):
    delattr(signal, name)
for name in ("ttyname", "O_NOCTTY", "killpg", "tcgetpgrp", "nice"):
    delattr(os, name)
platform.system = lambda: "Windows"

import textual.app

textual.app.WINDOWS = True
sys.modules["textual.drivers.windows_driver"] = types.SimpleNamespace(WindowsDriver=object)

from perceptron_tui.cli.main import main

sys.exit(main())
"""
PROGRAM = [sys.executable, "-c", AS_ON_WINDOWS]


@pytest.mark.parametrize(
    "line",
    [
        "xor --headless --keys c --screenshot s.svg",
        "lesson update --check",
        "run and --plot --trace t.md",
        "analyze xor",
        "compare and",
        "trials and --trials 2",
        "hoeffding --help",
        "diagnose --help",
        "generate --help",
        "datasets",
    ],
)
def test_everything_else_works(line):
    done = subprocess.run([*PROGRAM, *line.split()], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
