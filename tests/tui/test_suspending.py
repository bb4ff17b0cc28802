"""Ctrl+Z, fg, bg and kill, in a real shell."""

import os
import re
import shlex
import signal
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.helpers import tool
from tests.terminal import APP, Terminal, survivors

pytest.importorskip("termios", reason="needs POSIX job control")

SOLVED = "Not separable"
XOR = shlex.join([*APP, "xor"])
READS_KEYS = b"\x1b[?1004h"  # sent once the terminal is raw; the alternate screen comes before


@contextmanager
def shell_running(line, ready=SOLVED):
    shell = [tool("bash"), "--norc", "--noediting", "-i", "-b"]
    with Terminal(shell, env={"PS1": "ready> "}) as terminal:
        terminal.wait_for("ready>")
        terminal.send(f"{line}\n")
        terminal.wait_for(ready)
        yield terminal


def last_setting(terminal, mode):
    return re.findall(rb"\x1b\[\?%d([hl])" % mode, terminal.output)[-1]


def suspend(terminal, how="\x1a"):
    terminal.screen.reset()  # the emulator has no alternate screen
    terminal.send(how) if isinstance(how, str) else terminal.family()[1].send_signal(how)
    terminal.wait_for("Stopped")
    terminal.wait_for("ready>")


def foreground(terminal, expected):
    terminal.screen.reset()
    terminal.send("fg\n")
    terminal.wait_until(lambda: terminal.text == expected, f"this again:\n{expected}\n")
    terminal.wait_until_quiet(0.3)  # SIGSTOP would leave an unread cursor report to the shell


def quit_cleanly(terminal):
    family = terminal.family()[1:]
    terminal.send("\x03")
    terminal.wait_until(lambda: last_setting(terminal, 1049) == b"l", "the shell's screen")
    assert not survivors(family)
    assert terminal.modes == terminal.modes_before
    assert b"Traceback" not in terminal.output


@pytest.mark.parametrize(
    ("how", "keys", "phrase"),
    [
        ("\x1a", "n", "update 1 "),
        ("\x1a", "g12", "> 12"),
        (signal.SIGTSTP, "n", "update 1 "),
        (signal.SIGSTOP, "n", "update 1 "),
    ],
    ids=["Ctrl+Z", "Ctrl+Z in a dialog", "SIGTSTP", "SIGSTOP"],
)
def test_fg_repaints_everything_and_keys_work_again(how, keys, phrase):
    with shell_running(XOR) as terminal:
        terminal.send(keys)
        terminal.wait_for(phrase)
        terminal.wait_until_quiet()
        before = terminal.text
        for _ in range(2):
            suspend(terminal, how)
            if how != signal.SIGSTOP:  # which no program can catch
                assert [last_setting(terminal, m) for m in (1049, 1000, 25)] == [b"l", b"l", b"h"]
            foreground(terminal, before)
        terminal.send("\r" if keys == "g12" else "g12\r")
        terminal.wait_for("update 12 ")
        quit_cleanly(terminal)


def test_a_wrapper_script_is_suspended_too_and_bg_draws_nothing():
    Path("wrapper").write_text(f"{XOR}\necho finished\n")
    with shell_running("sh wrapper") as terminal:
        terminal.wait_until_quiet()
        before = terminal.text
        suspend(terminal)
        terminal.screen.reset()
        terminal.send("bg\n")
        terminal.wait_for("Stopped")
        assert last_setting(terminal, 1049) == b"l"
        foreground(terminal, before)
        quit_cleanly(terminal)


def test_a_resize_while_suspended_is_noticed():
    with shell_running(XOR) as terminal:
        suspend(terminal)
        terminal.resize(120, 40)
        terminal.send("fg\n")
        terminal.wait_until(lambda: "q quit" in terminal.screen.display[39], "the keys at the foot")


@pytest.mark.parametrize("end", ["kill", "hang up"])
def test_a_suspended_app_can_be_ended_and_keeps_its_edits(end, tmp_path):
    with shell_running(f"{XOR} --view editor", "Not separable") as terminal:
        terminal.send("p")
        terminal.wait_for("Unsaved edits")
        suspend(terminal)
        family = terminal.family()[1:]
        terminal.send("kill %1\n") if end == "kill" else terminal.hang_up()
        assert not survivors(family)
    assert len(list(tmp_path.rglob("perceptron-tui-draft-*/points.csv"))) == 1


def test_with_no_shell_to_return_to_ctrl_z_does_not_freeze_the_app():
    with Terminal([*APP, "xor"]) as terminal:  # as under ssh -t HOST perceptron-tui
        terminal.wait_for(SOLVED)
        os.kill(terminal.process.pid, signal.SIGTSTP)
        terminal.wait_until(lambda: terminal.output.count(READS_KEYS) == 2, "it come back")
        terminal.send("\x1a")
        terminal.wait_until(lambda: terminal.output.count(READS_KEYS) == 3, "it come back")
        terminal.send("n")
        terminal.wait_for("update 1 ")
        assert terminal.family()[0].status() != psutil.STATUS_STOPPED
