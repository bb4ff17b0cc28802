"""What Windows does differently. Each test runs on other systems too, if it can."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from perceptron_tui.support.shell import printing, shell_line, windows_word
from tests.helpers import tool
from tests.marking.diagnose.classes import RIGHT, WRONG, marked, outcomes
from tests.systems import WINDOWS, windows_only
from tests.terminal import APP, eventually

FIXTURES = Path(__file__).parent.parent / "fixtures"
DATA = "größe,高さ,y\n1,2,Ωμέγα\n3,1,да\n0,5,Ωμέγα\n"


def write(name, text, newline="\n"):
    Path(name).write_text(text, encoding="utf-8", newline=newline)


def printed(*words, **options):
    return subprocess.run([*APP, *words], capture_output=True, check=True, **options).stdout


def in_shell(line):
    """What the line prints, in the shell that commands are quoted for."""
    command = line if WINDOWS else [tool("bash"), "-c", line]
    return subprocess.run(command, shell=WINDOWS, capture_output=True, check=True).stdout


def test_only_the_posix_terminal_needs_posix_modules():
    code = """
import importlib, pkgutil, sys
import asyncio, plotext, perceptron_tui  # the libraries choose for themselves
for name in ("termios", "tty", "pty", "fcntl", "pwd", "grp", "resource", "curses"):
    sys.modules[name] = None
for module in pkgutil.walk_packages(perceptron_tui.__path__, "perceptron_tui."):
    if not {"__main__", "posix", "windows", "live"} & set(module.name.split(".")):
        importlib.import_module(module.name)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


# Commands


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("--rate", "--rate"),
        (r"C:\data\größe.csv", r"C:\data\größe.csv"),
        ("my data's.csv", '"my data\'s.csv"'),
        ("1,2", '"1,2"'),  # PowerShell would make a list
        ("--init=-0.5", '"--init=-0.5"'),  # and would split this at the point
        ("x1^2", '"x1^2"'),
        ("a&b", '"a&b"'),
        ("", '""'),
        ('5" disk', '"5"" disk"'),
        ("my texts\\", '"my texts\\\\"'),
        ("cost ($)", '"cost ($)"'),
        ("$(id)$HOME", '"`$(id)`$HOME"'),
        ("\x1b[31m", r'"\x1b[31m"'),
    ],
)
def test_a_word_is_quoted_for_cmd_and_powershell(word, written):
    assert windows_word(word) == written


def test_the_shell_reads_a_quoted_line_back():
    words = ["a b", "it's", '5" disk', "x1^2", "a&b|c>d", "1,2", "", "my texts\\", "($)", "高さ"]
    if not WINDOWS:
        words += ["$(id)", "\x1b[31m\n"]
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"
    line = shell_line([sys.executable, "-c", echo, *words])
    assert line.isprintable()
    assert json.loads(in_shell(line)) == words


@pytest.mark.usefixtures("installed")
def test_the_repeat_command_repeats_the_run_in_the_shell():
    write("Zoë's R&D.csv", "a b,c,y\n1,2,-1\n3,1,1\n0,5,-1\n")
    options = ["--columns", "a b,c", "--init=-1,0,0.5,2", "--add-feature", "x1^2"]
    first = json.loads(printed("run", "Zoë's R&D.csv", *options, "--json"))
    assert json.loads(in_shell(f"{first['command']} --json")) == first


@pytest.mark.usefixtures("installed")
def test_the_command_that_prints_a_small_case_can_be_piped():
    line = f"{printing(['x1,y', '9,-1', '11,1'])} | perceptron-tui run - --json"
    assert json.loads(in_shell(line))["updates"] == 202


def test_a_suggested_option_is_quoted_for_the_shell(cli):
    write("d.csv", "a,b,y\n1,2,big cat\n3,1,dog\n0,5,fox\n")
    assert ('"big cat"' if WINDOWS else "'big cat'") in cli("run d.csv").err


@pytest.mark.usefixtures("installed")
def test_a_wildcard_names_many_printouts():
    Path("class").mkdir()
    for name, text in {"a.txt": RIGHT, "b[1].txt": RIGHT, "c.log": WRONG}.items():
        write(f"class/{name}", text)
    report = json.loads(in_shell("perceptron-tui diagnose checkup class/*.txt --json"))
    assert [Path(each["file"]).name for each in report["submissions"]] == ["a.txt", "b[1].txt"]


def test_a_wildcard_that_matches_nothing_is_a_missing_file(cli):
    assert "There is no file *.txt" in cli("diagnose checkup *.txt").err


# Text


def test_piped_and_redirected_output_keeps_names_whole(monkeypatch):
    for name in ("PYTHONIOENCODING", "PYTHONUTF8"):
        monkeypatch.delenv(name, raising=False)
    write("données.csv", DATA)
    summary = printed("run", "données.csv")
    assert all(name in summary.decode() for name in ("données.csv", "Ωμέγα", "да"))
    with open("out.txt", "w") as out, open("err.txt", "w") as err:
        subprocess.run([*APP, "run", "données.csv"], stdout=out, check=True)
        subprocess.run([*APP, "run", "高さ.csv"], stderr=err, check=False)
    assert Path("out.txt").read_bytes() == summary
    assert "高さ.csv" in Path("err.txt").read_text(encoding="utf-8")


def test_another_encoding_can_be_asked_for():
    write("d.csv", DATA)
    assert printed("run", "d.csv", env=os.environ | {"PYTHONIOENCODING": "ascii"}).isascii()


def test_a_piped_table_has_no_doubled_line_ends_and_reads_back():
    table = printed("generate", "and")
    assert b"\r\r" not in table and len(table.splitlines()) == 5
    piped, built_in = printed("run", "-", "--json", input=table), printed("run", "and", "--json")
    assert json.loads(piped)["weights"] == json.loads(built_in)["weights"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (DATA, "run f.txt"),
        ("+1 1:2 2:1\n-1 2:3\n", "run f.txt"),
        ("4\n3\n2\n1\n", "run and --order-file f.txt"),
        ("press n n\nexpect updates == 2\n", "and --headless --script f.txt"),
        (RIGHT, "diagnose checkup f.txt"),
        ((FIXTURES / "lesson-v2.toml").read_text(encoding="utf-8"), "lesson f.txt --check"),
    ],
    ids=["table", "LIBSVM", "order", "script", "printout", "lesson"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_notepad_or_powershell_means_the_same(cli, text, line, encoding):
    write("f.txt", text)
    plain = cli(f"{line} --json")
    Path("f.txt").write_text(text, encoding=encoding, newline="\r\n")
    again = cli(f"{line} --json")
    assert (plain.status, again.status) == (0, 0)
    assert re.sub(r', "Read the text as utf-16[^"]*"', "", again.out) == plain.out


def test_a_record_still_fits_its_lesson_once_both_have_crlf(cli):
    for name, source in {"l.toml": "lesson-v2.toml", "r.json": "record-v1.json"}.items():
        write(name, (FIXTURES / source).read_text(encoding="utf-8"), "\r\n")
    assert cli("lesson l.toml --record r.json --headless --json").report["lesson"]["right"] == 2


@pytest.mark.parametrize("line", ["generate xor -o f", "run and --trace f.md", "run and --save f"])
def test_files_have_the_same_line_ends_on_every_system(cli, line):
    cli(line)
    assert b"\r" not in Path(line.split()[-1]).read_bytes()


def test_a_screenshot_keeps_its_last_column():
    printed("xor", "--headless", "--screenshot", "s.svg")
    assert Path("s.svg").read_text(encoding="utf-8").count("┐") == 2  # one for each panel


def test_the_help_points_to_ascii(cli, app):
    assert "ASCII only, if your font shows boxes" in " ".join(cli("--help").out.split())
    assert app(size=(120, 40)).press("?").sees("old Windows console")


# Files that are open elsewhere


@contextmanager
def open_in_excel(path, may_be_read=True):
    import _winapi as api

    access = api.GENERIC_READ | api.GENERIC_WRITE
    handle = api.CreateFile(path, access, int(may_be_read), 0, api.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        api.CloseHandle(handle)


@windows_only("file locks")
def test_a_file_that_is_open_in_excel_is_read_but_not_replaced(cli):
    write("d.csv", DATA)
    with open_in_excel("d.csv"):
        assert cli("run d.csv").status == 0
        refused = cli("generate xor -o d.csv")
    assert (refused.status, "such as Excel, close it" in refused.err) == (2, True)
    assert (os.listdir(), Path("d.csv").read_text(encoding="utf-8")) == (["d.csv"], DATA)
    assert cli("generate xor -o d.csv").status == 0


@windows_only("file locks")
def test_a_file_that_is_locked_against_reading_gets_the_same_advice(cli):
    write("d.csv", DATA)
    with open_in_excel("d.csv", may_be_read=False):
        assert "such as Excel, close it" in cli("run d.csv").err


@windows_only("file locks")
def test_a_record_that_was_locked_for_a_while_catches_up(app):
    user = app(lesson=str(FIXTURES / "lesson-v2.toml"), record="r.json").press("r enter")
    with open_in_excel("r.json"):
        assert user.press("9 enter").sees("Cannot write r.json")
    user.press("enter")
    assert json.loads(Path("r.json").read_bytes())["answers"][0]["given"] == 9


def test_the_file_that_excel_keeps_beside_an_open_one_is_no_submission(cli):
    Path("class").mkdir()
    write("class/ann.txt", RIGHT)
    write("class/~$marks.xlsx", "\x03Ann")
    done = cli("diagnose checkup class --json")
    assert (done.status, len(done.report["submissions"])) == (0, 1)


def test_a_file_that_is_locked_at_the_last_moment_is_left_as_it_was(cli, monkeypatch):
    def refuse(draft, target):
        assert Path(draft).read_text().startswith("x1,x2,label")
        raise PermissionError(13, "Access is denied")

    write("d.csv", "old")
    monkeypatch.setattr(os, "replace", refuse)
    done = cli("generate xor -o d.csv")
    assert (done.status, "Cannot write d.csv" in done.err) == (2, True)
    assert ("Excel" in done.err) == WINDOWS
    assert (os.listdir(), Path("d.csv").read_text()) == (["d.csv"], "old")


@pytest.mark.parametrize("name", ["SIGINT", "SIGBREAK"] if WINDOWS else ["SIGINT"])
def test_an_interrupted_write_leaves_the_old_file_and_no_draft(name):
    write("t.csv", "old")
    code = f"""
import signal, sys, threading
from perceptron_tui.cli.main import main
interrupt = lambda: (sys.stdin.read(), signal.raise_signal({signal.Signals[name].value}))
threading.Thread(target=interrupt).start()
main("run xor --max-steps 5e6 --trace t.csv".split())
"""
    # Loading a library on Windows can wait for a thread that is reading standard input.
    code = "import numpy, scipy.optimize" + code
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as run:
        assert eventually(lambda: any(draft.stat().st_size for draft in Path().glob(".*.part")))
    assert (run.returncode, os.listdir(), Path("t.csv").read_text()) == (130, ["t.csv"], "old")


# Paths


def test_the_browser_opens_a_path_that_was_copied_with_its_quotes(app):
    write("my data.csv", DATA)
    user = app().press("d home enter").enter(f'"{Path("my data.csv").absolute()}"')
    assert user.state["data"]["columns"] == ["größe", "高さ"]


@windows_only("drives")
@pytest.mark.parametrize("ending", ["", "\\", "/"])
def test_a_drive_letter_in_the_browser_means_its_top_folder(app, ending):
    drive = Path.cwd().drive
    user = app().press("d home enter").enter(drive + ending)
    assert user.sees(f"In {drive}\\ (type D: for another drive)")


@pytest.fixture
def other_drive(tmp_path_factory):
    """A folder, by a name that is on no drive. Windows counts it as a drive of its own."""
    folder = tmp_path_factory.mktemp("ann")
    return Path(rf"\\?\{folder}") if WINDOWS else folder


def test_a_class_may_be_on_two_drives(cli, other_drive):
    write("roster.csv", "Name\nAnn Lee\nBo Ray\n")
    write("Ann Lee.txt", RIGHT)
    write(far := other_drive / "Bo Ray.txt", WRONG)
    done = cli(f"diagnose checkup 'Ann Lee.txt' '{far}' --roster roster.csv --json")
    assert outcomes(done) == ["passed", "failed"]


def test_a_file_in_an_archive_may_have_the_name_of_a_device(cli):
    roster = "Name,Username\nCon Lee,con\nBo Ray,aux\n"
    assert outcomes(marked(cli, roster, {"con.txt": RIGHT, "aux": WRONG}, "--json")) == [
        "passed",
        "failed",
    ]
    assert "con.txt" in cli("diagnose checkup class.zip").out


# The live app


def test_the_null_device_is_no_terminal():
    done = subprocess.run([*APP, "xor"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert (done.returncode, b"needs a terminal" in done.stderr) == (2, True)


def on_a_console(key, file, last_keys, *words, piped=b""):
    typist = [sys.executable, Path(__file__).with_name("windows_console.py"), key, file, last_keys]
    hidden = subprocess.CREATE_NO_WINDOW
    return subprocess.run(
        [*typist, *APP, *words], input=piped, capture_output=True, creationflags=hidden
    )


@windows_only("consoles")
@pytest.mark.parametrize("leave", ["q", "\x03"], ids=["q", "Ctrl+C"])
def test_the_app_takes_keys_saves_a_record_and_quits(leave):
    done = on_a_console("\r", "r.json", leave, "lesson", "update", "--record", "r.json")
    assert (done.returncode, b"Your record is in" in done.stderr) == (0, True), done.stderr
    assert os.listdir() == ["r.json"]
