"""A program on a real pseudo-terminal, with an emulator reading its screen."""

import contextlib
import os
import select
import struct
import subprocess
import sys
import time

import psutil
import pyte
import pytest

from tests.systems import WINDOWS

if not WINDOWS:
    import fcntl
    import termios

APP = [sys.executable, "-m", "perceptron_tui"]
PATIENCE = float(os.environ.get("PATIENCE", 60))  # seconds; only a failing test waits this long


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, controlling=True, answers=True, **streams):
        if WINDOWS:
            pytest.skip("needs POSIX pseudo-terminals")
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self.screen.write_process_input = self.send if answers else lambda _: None
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self._set_size(*size)
        self.modes_before = self.modes
        environment = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        for name in ("COLUMNS", "LINES", "TMUX", "STY"):
            environment.pop(name, None)
        environment |= env or {}
        slave = self.slave
        self.process = subprocess.Popen(
            command,
            env=environment,
            start_new_session=True,
            preexec_fn=(lambda: fcntl.ioctl(slave, termios.TIOCSCTTY, 0)) if controlling else None,
            **({"stdin": slave, "stdout": slave, "stderr": slave} | streams),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            for process in self.family():
                with contextlib.suppress(psutil.Error):
                    process.kill()
            self.process.wait()
        self.hang_up()

    def family(self):
        process = psutil.Process(self.process.pid)
        return [process, *process.children(recursive=True)]

    @property
    def modes(self):
        return termios.tcgetattr(self.slave)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)

    def send(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def receive(self, timeout=0.05, most=65536):
        """Bytes from the program, without showing them to the emulator."""
        ready = select.select([self.master], [], [], timeout)[0]
        return os.read(self.master, most) if ready else b""

    def read(self, timeout=0.05, most=65536):
        return self.show(self.receive(timeout, most))

    def show(self, data):
        self.output += data
        self._stream.feed(data.replace(b"\x1b[>25u", b"").replace(b"\x1b[<u", b""))
        return data

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait_for(self, phrase):
        self.wait_until(lambda: phrase in self.text, repr(phrase))

    def wait_until(self, holds, what):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline, f"never saw {what} in:\n{self.text}"
            self.read()

    def wait_until_quiet(self, seconds=0.5):
        deadline = time.monotonic() + PATIENCE
        while self.read(seconds):
            assert time.monotonic() < deadline, "the output never stopped"

    def wait_for_exit(self):
        deadline = time.monotonic() + PATIENCE
        while self.read() or self.process.poll() is None:
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        return self.process.returncode

    def hang_up(self):
        for end in (self.master, self.slave):
            if end is not None:
                os.close(end)
        self.master = self.slave = None


def eventually(holds):
    """Whether it comes true. For waits with no terminal to read meanwhile."""
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True


def survivors(processes):
    """Those that are still there after they have had every chance to leave."""

    def alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    eventually(lambda: not any(map(alive, processes)))
    return list(filter(alive, processes))
