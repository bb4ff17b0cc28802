"""One policy for every way of writing a file."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.systems import WINDOWS, posix_only
from tests.terminal import APP, Terminal, eventually

DATA = "id,a,b,y\n1,1,2,no\n2,3,1,yes\n3,NA,1,no\n"
LESSON = 'format = 1\ntitle = "T"\n[[page]]\ntext = "a"\n[[page]]\ntext = "b"\nsetup = "d.txt"\n'
OUTPUTS = {
    "generate xor -o {}": "x1,x2,label",
    "run xor --max-steps 1 --trace {}": "step,row",
    "run xor --max-steps 1 --save {}": '{"format"',
    "trials and --trials 2 --csv {}": "trial,seed",
    "compare and --csv {}": "learner,error_in",
    "hoeffding --n 9 --test-sets 2 --csv {}": "test_set,",
    "xor --headless --screenshot {}": " 1 Watch",
}


@pytest.mark.parametrize(
    ("line", "victim"),
    [
        ("d.txt --headless --script over-data.txt", "d.txt"),
        ("xor --headless --script over-itself.txt", "over-itself.txt"),
        ("xor --headless --script fine.txt --screenshot fine.txt", "fine.txt"),
        ("d.csv --test d.txt --headless --screenshot link.txt", "d.txt"),
        ("lesson l.txt --headless --screenshot l.txt", "l.txt"),
        ("lesson l.txt --headless --screenshot d.txt", "d.txt"),
        ("run d.csv --trace ./d.csv", "d.csv"),
    ],
)
def test_no_input_is_replaced(cli, line, victim):
    files = {"d.txt": DATA, "d.csv": DATA, "l.txt": LESSON, "fine.txt": "press n"}
    files |= {"over-data.txt": "screenshot d.txt", "over-itself.txt": "screenshot over-itself.txt"}
    for name, text in files.items():
        Path(name).write_text(text)
    (os.link if WINDOWS else os.symlink)("d.txt", "link.txt")
    done = cli(line)
    assert (done.status, "is being read" in done.err) == (2, True)
    assert Path(victim).read_text() == files[victim]


def test_nor_is_a_file_that_was_redirected_in():
    Path("d.csv").write_text(DATA)
    with open("d.csv") as data:
        done = subprocess.run([*APP, "run", "-", "--trace", "d.csv"], stdin=data)
    assert (done.returncode, Path("d.csv").read_text()) == (2, DATA)


@pytest.mark.parametrize("line", OUTPUTS)
def test_no_protected_file_is_replaced(cli, line):
    path = Path("kept.md" if "--trace" in line else "kept.txt")
    path.write_text("old")
    path.chmod(0o444)
    assert "write-protected" in cli(line.format(path)).err
    assert path.read_text() == "old"


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
@pytest.mark.parametrize(("line", "start"), OUTPUTS.items())
def test_a_dash_is_standard_output_and_the_summary_makes_way(cli, line, start, name):
    done = cli(line.format(name))
    assert (done.status, os.listdir()) == (0, [])
    assert done.out.startswith(start) and done.out.count(start) == 1
    if "--save" in line:
        assert json.loads(done.out)["version"] == 4
    assert "share standard output" in cli(line.format(name) + " --json").err


def test_appending_standard_output_to_a_log_keeps_the_log():
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        subprocess.run([*APP, "generate", "xor", "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier\nx1,x2,label\n")


def test_saving_edits_over_their_own_file_says_what_would_be_lost(app):
    Path("d.csv").write_text(DATA)
    user = app("d.csv").press("v e p w").enter("d.csv")
    for loss in ("column 1 (id)", "the labels no and yes", "1 row not in use"):
        assert user.sees(loss)
    assert Path("d.csv").read_text() == DATA
    user.press("2")
    assert Path("d.csv").read_text().startswith("a,b,label\n")


@pytest.mark.parametrize(("entry", "name"), [("2", "d.csv"), ("4", "t.csv")])
def test_the_w_key_replaces_no_other_input(app, entry, name):
    for path in ("d.csv", "t.csv"):
        Path(path).write_text(DATA)
    assert app("d.csv --test t.csv").press(f"w {entry}").enter(name).sees("is being read")


def start_a_long_trace(terminal):
    terminal.wait_for("update 0")
    terminal.send("r")
    terminal.wait_for("step 300,000")
    terminal.send("w2\r")
    terminal.wait_for("Writing trace.csv")


LONG = ["and", "--keep-going", "--max-steps", "300000"]


def test_quitting_asks_about_a_trace_and_can_finish_it():
    with Terminal([*APP, *LONG]) as terminal:
        start_a_long_trace(terminal)
        terminal.send("q")
        terminal.wait_for("still being written")
        terminal.send("1")
        assert terminal.wait_for_exit() == 0
    assert len(Path("trace.csv").read_text().splitlines()) == 300_001


@posix_only("signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_leaves_no_draft(name):
    ending = signal.Signals[name]
    with subprocess.Popen([*APP, "run", "xor", "--max-steps", "5e6", "--trace", "t.csv"]) as run:
        assert eventually(os.listdir)
        assert os.listdir()[0].endswith(".part")
        run.send_signal(ending)
    assert (run.returncode, os.listdir()) == (130 if ending == signal.SIGINT else -ending, [])


def test_nor_does_one_that_ends_the_app():
    with Terminal([*APP, *LONG]) as terminal:
        start_a_long_trace(terminal)
        terminal.process.terminate()
        assert terminal.wait_for_exit() == 143
    assert os.listdir() == []


@pytest.mark.parametrize(
    "line",
    [
        "run and --trace a.csv",
        "analyze and --figure a.png",
        "trials and --trials 2 --csv a.csv",
        "compare and --csv a.csv",
        "hoeffding --n 9 --test-sets 2 --csv a.csv",
        "diagnose and weights.txt --figure a.png",
    ],
)
def test_only_a_terminal_is_told_which_file_was_written(cli, monkeypatch, line):
    Path("weights.txt").write_text("1 1 -1\n")
    assert "Wrote" not in cli(line).out
    monkeypatch.setenv("FORCE_COLOR", "1")  # Rich then takes any stream for a terminal
    assert cli(line).out.endswith(f"Wrote {line.split()[-1]}.\n")
