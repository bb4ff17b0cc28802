"""The app as a process, on a real pseudo-terminal."""

import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.helpers import tool
from tests.terminal import APP, Terminal, survivors

SOLVED = "Not separable"


def assert_restored(terminal):
    assert terminal.modes == terminal.modes_before
    for mode in (b"1049", b"1000", b"1003"):  # the alternate screen, and the mouse
        assert re.findall(rb"\x1b\[\?" + mode + rb"([hl])", terminal.output)[-1] == b"l"
    assert re.findall(rb"\x1b\[\?25([hl])", terminal.output)[-1] == b"h"
    assert b"Traceback" not in terminal.output


def test_xor_from_cycle_to_convergence_and_then_silence():
    with Terminal([*APP, "xor"]) as terminal:
        terminal.wait_for(SOLVED)
        terminal.send("++ ")
        terminal.wait_for("repeats itself every 4 updates")
        terminal.send("f")
        terminal.wait_for("4 of at most 4")
        terminal.wait_for("converged")
        terminal.wait_until_quiet(1)
        assert terminal.read(1) == b""


def test_the_search_is_silent_while_it_waits():
    with Terminal([*APP, "xor"]) as terminal:
        terminal.wait_for(SOLVED)
        terminal.send("/next update\r/nonsense")
        terminal.wait_for("Nothing matches")
        terminal.wait_until_quiet(1)
        assert terminal.read(1) == b""
        terminal.send("\x1b")
        terminal.wait_for("update 1 ")


@pytest.mark.parametrize(("how", "status"), [("q", 0), ("\x03", 0), (signal.SIGTERM, 143)])
def test_leaving_restores_the_terminal_and_ends_the_solver(how, status):
    with Terminal([*APP, "xor"]) as terminal:
        terminal.wait_for(SOLVED)
        family = terminal.family()
        assert len(family) == 2
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.wait_for_exit() == status
        assert_restored(terminal)
        assert not survivors(family)


@pytest.mark.parametrize("controlling", [True, False], ids=["with SIGHUP", "without SIGHUP"])
@pytest.mark.parametrize("keys", ["n", "++++++ "], ids=["paused", "playing"])
def test_a_dropped_connection_leaves_no_process(controlling, keys):
    with Terminal([*APP, "circles", "--max-epochs", "1e6"], controlling=controlling) as terminal:
        terminal.wait_for(SOLVED)
        terminal.send(keys)
        terminal.wait_for("Row ")
        family = terminal.family()
        terminal.hang_up()
        assert not survivors(family)


def test_a_killed_app_takes_its_solver_with_it():
    with Terminal([*APP, "xor"]) as terminal:
        terminal.wait_for(SOLVED)
        family = terminal.family()
        terminal.process.kill()
        assert not survivors(family)


def test_piped_data_still_give_an_interactive_app():
    Path("d.csv").write_text("9,-1\n11,1\n")
    with open("d.csv") as data, Terminal([*APP, "-"], stdin=data) as terminal:
        terminal.wait_for("12,322")
        terminal.send("r")
        terminal.wait_for("converged after 202 updates")


def test_keys_work_during_an_endless_run():
    with Terminal([*APP, "overlapping-blobs", "--max-epochs", "1e9"]) as terminal:
        terminal.wait_for("update 0")
        terminal.send("r")
        terminal.wait_for("running")
        terminal.send("0n")
        terminal.wait_for("update 1 ")


def test_the_charts_move_while_it_plays():
    def chart():
        return [line[50:] for line in terminal.screen.display[2:8]]

    with Terminal([*APP, "circles", "--max-epochs", "1e6"]) as terminal:
        terminal.wait_for(SOLVED)
        terminal.send("++ ")
        terminal.wait_for("playing")
        for _ in range(3):
            before = chart()
            terminal.wait_until(lambda before=before: chart() != before, "the chart move")
            terminal.wait_until_quiet(0.02)
        assert "playing" in terminal.text


def test_a_burst_of_keys_goes_through_dialogs_in_order():
    with Terminal([*APP, "and"]) as terminal:
        terminal.wait_for("update 0")
        terminal.send("g12\rbvtn")
        terminal.wait_for("Trace of")
        terminal.wait_until_quiet()
        assert "update 12 " in terminal.text


@pytest.mark.parametrize(
    "env", [{"PYTHONIOENCODING": "latin-1"}, {"LC_ALL": "C"}, {"TERM": "linux"}], ids=str
)
def test_a_terminal_without_unicode_gets_ascii(env):
    with Terminal([*APP, "xor"], env=env) as terminal:
        terminal.wait_for(SOLVED)
        terminal.send(b"\xe9nd")  # a Latin-1 key must not stop the input
        terminal.wait_for("Open a file")
        assert terminal.output.isascii()
        assert b"\\u2" not in terminal.output


@pytest.mark.parametrize(
    ("env", "present", "absent"),
    [
        ({"TERM": "xterm"}, rb"[\[;]96[;m]", rb"[34]8;[25];"),
        ({"TERM": "screen"}, rb"[\[;]96[;m]", rb"[34]8;[25];"),
        ({}, rb"48;5;17m", rb"[34]8;2;"),
        ({"COLORFGBG": "0;15"}, rb"48;5;231m", rb"48;5;233m"),
        ({"NO_COLOR": "1"}, rb"\.   \.   \.", rb"\x1b\[[\d;]*\b([349][0-8]|10[0-7])\b[\d;]*m"),
    ],
    ids=str,
)
def test_only_colours_that_the_terminal_has_are_used(env, present, absent):
    with Terminal([*APP, "blobs"], env=env) as terminal:
        terminal.wait_for("update 0")
        terminal.send("nnnn")
        terminal.wait_for("update 4")
        terminal.wait_until_quiet()
        terminal.send("o")
        terminal.wait_for("File of rows")
        assert re.search(present, terminal.output)
        assert not re.search(absent, terminal.output)


def test_a_dumb_terminal_gets_a_message():
    with Terminal(APP, env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"TERM=dumb" in terminal.output
        assert b"\x1b" not in terminal.output


def test_redirected_standard_error_gets_a_message_that_can_be_seen():
    with Terminal(APP, stderr=subprocess.DEVNULL) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"redirected" in terminal.output


def test_resizing():
    with Terminal(APP) as terminal:
        terminal.wait_for("update 0")
        terminal.resize(40, 10)
        terminal.wait_for("too small")
        terminal.resize(120, 40)
        terminal.wait_until(lambda: "q quit" in terminal.screen.display[39], "the keys")
        assert "+ - speed" in terminal.screen.display[39]


def test_frames_are_dropped_while_the_terminal_is_behind():
    with Terminal([*APP, "circles", "--max-epochs", "1e6"]) as terminal:
        terminal.wait_for(SOLVED)
        terminal.send("++++ ")
        terminal.wait_for("playing")
        held_back = b""
        while data := terminal.receive(1.0):  # read, but as if still on its way: no answers
            held_back += data
            assert len(held_back) < 30_000
        terminal.send(" ")
        terminal.show(held_back)
        terminal.wait_for("paused")


def test_it_runs_with_a_home_that_cannot_be_written_and_writes_nothing(tmp_path):
    Path("random.py").write_text("raise SystemExit('a student file was imported')")
    script = Path(APP[0]).with_name("perceptron-tui")
    with Terminal([script, "xor"], env={"HOME": "/nonexistent"}) as terminal:
        terminal.wait_for(SOLVED)
        for process in terminal.family():
            assert process.net_connections("inet") == []
        assert terminal.family()[1].environ()["OPENBLAS_NUM_THREADS"] == "1"
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert os.listdir(tmp_path) == ["random.py"]


def test_long_work_shows_a_bar_and_stops_cleanly_on_ctrl_c():
    with Terminal([*APP, "trials", "circles", "--trials", "1e5", "--csv", "t.csv"]) as terminal:
        terminal.wait_for("Running trials")
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 130
        assert b"Traceback" not in terminal.output
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["tmux", "screen"])
def test_inside_a_multiplexer(name, tmp_path_factory):
    sockets = tmp_path_factory.mktemp("s")
    sockets.chmod(0o700)
    command = {
        "tmux": [
            "-u",
            "-f",
            os.devnull,
            "-S",
            str(sockets / "t"),
            "new",
            shlex.join([*APP, "xor"]),
        ],
        "screen": ["-U", "-c", os.devnull, *APP, "xor"],
    }[name]
    with Terminal([tool(name), *command], env={"SCREENDIR": str(sockets)}) as terminal:
        try:
            terminal.wait_for(SOLVED)
            terminal.send("fr")
            terminal.wait_for("converged after 4 updates")
        finally:
            terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_a_headless_screen_does_not_wait_on_the_frame_timer(monkeypatch):
    monkeypatch.setenv("TEXTUAL_FPS", "1")
    command = [*APP, "telltale", "--view", "predict", "--keys", "n enter", "--headless"]
    screen = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "Predict" in screen.splitlines()[1]
