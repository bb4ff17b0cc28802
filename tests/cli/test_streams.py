"""Exit statuses that a marker's script can rely on, and no tracebacks."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_tui.support.shell import shell_line
from tests.systems import posix_only
from tests.terminal import APP

STATUSES = {
    "run xor": 0,
    "run xor --json": 0,
    "generate line --n 20000": 0,
    "--help": 0,
    "xor --headless --script fails.txt": 1,
    "run nowhere.csv": 2,
}


def if_full(redirection):
    missing = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no /dev/full")
    return pytest.param(redirection, marks=missing)


def shell(line, **streams):
    Path("fails.txt").write_text("expect updates == 1\n")
    return subprocess.run(f"{shell_line(APP)} {line}", shell=True, text=True, **streams)


@pytest.mark.parametrize(("line", "status"), STATUSES.items())
def test_a_cut_pipe_changes_no_status(line, status):
    reader, writer = os.pipe()
    os.close(reader)
    assert shell(line, stdout=writer, stderr=writer).returncode == status
    os.close(writer)


@posix_only("devices")
@pytest.mark.parametrize("redirection", [if_full(">/dev/full"), ">&-"])
@pytest.mark.parametrize("line", ["run xor", "generate xor", "xor --headless", "--version"])
def test_output_that_cannot_be_written_is_an_error(line, redirection):
    done = shell(f"{line} {redirection}", stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr.startswith("perceptron-tui: Cannot write standard output")
    assert done.stderr.count("\n") == 1


@posix_only("devices")
@pytest.mark.parametrize("redirection", [if_full("2>/dev/full"), "2>&- <&-"])
@pytest.mark.parametrize(
    "line", ["run xor", "xor --headless --script fails.txt", "run nowhere.csv"]
)
def test_messages_that_cannot_be_written_change_no_status(line, redirection):
    assert shell(f"{line} {redirection} >/dev/null").returncode == STATUSES[line]


@pytest.mark.parametrize("module", ["argparse", "numpy._core", "scipy.linalg", "textual.app"])
def test_ctrl_c_in_the_middle_of_an_import(module):
    code = f"""
import runpy, signal, sys
def interrupt(event, details):
    if event == "import" and details[0].startswith({module!r}):
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
sys.argv = ["", "xor", "--headless"]
runpy.run_module("perceptron_tui")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, "perceptron-tui: Interrupted.\n")


@pytest.mark.parametrize("value", ["Infinity", "-Infinity", "NaN", "1e999", "[Infinity, 1]"])
def test_nothing_is_about_equal_to_infinity(cli, value):
    field = "weights" if "[" in value else "bound"
    assert cli("and --headless --script -", f"expect {field} ~= {value}").status == 1


def test_a_failed_expectation_cannot_drive_the_terminal(cli):
    done = cli("xor --headless --script -", "expect view == \x1b[31mred")
    assert done.status == 1
    assert "\\x1b[31mred" in done.err and "\x1b" not in done.err


@pytest.mark.parametrize(
    "setup", ["a\\u0000.csv", "xor --test a\\u0000", "xor --order-file \\u0000"]
)
def test_a_nul_in_a_lesson_is_reported(cli, setup):
    Path("l.toml").write_text(f'format = 1\ntitle = "T"\n[[page]]\ntext = "a"\nsetup = "{setup}"')
    assert "No file can be named" in cli("lesson l.toml --check").err


@pytest.mark.parametrize("order", ["random", "misclassified", "shuffle", "cyclic"])
@pytest.mark.parametrize("command", ["run {} --plot", "compare {}", "{} --headless --keys r"])
def test_a_run_with_no_updates_left_returns_at_once(cli, command, order):
    line = command.format(f"xor --tie skip --order {order} --keep-going --max-steps 1e12")
    assert cli(f"{line} --json").report["status"] == "stuck"


def test_an_endless_trace_is_refused(cli):
    assert "limit of" in cli("run and --keep-going --max-steps 1e12 --trace t.csv").err
