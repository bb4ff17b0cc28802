"""perceptron-tui check, which runs the code in another process."""

import csv
import inspect
import json
import os
import shlex
import sys
import time
from pathlib import Path

import pytest

from tests.marking.checking.trainers import Neuron, lists, with_a_rate
from tests.marking.diagnose.classes import zipped

RIGHT = f"import numpy as np\n{inspect.getsource(with_a_rate)}"
WRONG = RIGHT.replace("b + eta * label", "b")
PYTHON = shlex.quote(Path(sys.executable).as_posix())
posix = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits and groups")


def checked(cli, source, options="", name="mine.py"):
    Path(name).write_text(source, encoding="utf-8")
    return cli(f"check {name} {options} --json")


def test_the_exit_status_and_the_json(cli):
    right, wrong = checked(cli, RIGHT), checked(cli, WRONG)
    assert (right.status, right.report["passed"], right.report["verdict"]) == (0, True, "match")
    assert (wrong.status, wrong.report["causes"]) == (1, ["no-bias"])
    assert cli("check mine.py").out.strip() == wrong.report["report"]
    assert checked(cli, "def train(X, y, a, b): pass").status == 2


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (RIGHT, "--rate 0.1 --seed 999999999999999999"),
        (RIGHT.replace("<= 0", "<= 2"), "--update-margin 2"),
        (WRONG.replace("return w, b", "return w"), "--no-bias"),
        (RIGHT.replace("]), 0.0", "]), -1.0"), "--init 0,0,-1"),
        (
            RIGHT.replace("    w, b = np", "    y = np.where(y == 'yes', 1, -1)\n    w, b = np"),
            "--labels no,yes",
        ),
    ],
)
def test_the_options_describe_the_exercise(cli, source, options):
    assert checked(cli, source, options).report["verdict"] == "match"


def test_advice_names_the_commands_own_options(cli):
    source = f"import numpy as np\n{inspect.getsource(Neuron)}"
    assert "add --labels 0,1 to" in " ".join(checked(cli, source).report["report"].split())
    assert checked(cli, source, "--labels 0,1").status == 0


@pytest.mark.parametrize(
    "source",
    [
        f"{RIGHT}\nX = np.loadtxt('gone.csv')\nwhile True: pass",
        f"{RIGHT}\nwith_a_rate = with_a_rate(*open('gone'))\nraise SystemExit",
        f"import not_installed\ndata = open('gone.csv')\nname = input()\n{RIGHT}",
        RIGHT.replace("np.zeros", "zeros") + "def zeros(n): return np.zeros(n) + START\nSTART = 0",
        RIGHT.replace("    return", "    import os; os.write(1, b'{}\\n'); print(w)\n    return"),
        f"{RIGHT}\ndef predict(X, w): pass\ndef train_test_split(X, y): pass",
        RIGHT.replace("with_a_rate", "train") + "def perceptron(a, b): return train(a, b)[0] @ a",
        f"{RIGHT}\ndef perceptron_output(x, w, b):\n    return np.sign(w @ x + b)".replace(
            "with_a_rate", "train"
        ),
        "import numpy as np\n"
        "def pla_pass(X, y, w):\n"
        "    for z in y[:, None] * np.c_[X, np.ones(len(X))]:\n"
        "        w = w + z * (w @ z <= 0)\n"
        "    return w\n"
        "def pla(X, y, epochs):\n"
        "    w = np.zeros(X.shape[1] + 1)\n"
        "    for _ in range(epochs):\n"
        "        w = pla_pass(X, y, w)\n"
        "    return w\n",
        f"\ufeff# Zoë\n{RIGHT}".replace("\n", "\r\n"),
    ],
)
def test_what_stands_around_the_definition_does_not_decide(cli, source):
    Path("mine.py").write_bytes(source.encode())
    assert cli("check mine.py").status == 0


def test_a_notebook_uses_its_last_definition(cli):
    cells = ["%matplotlib inline\nimport numpy as np\n!ls", WRONG, "not python (", RIGHT, "1 / 0"]
    cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    assert checked(cli, json.dumps({"cells": cells}), name="mine.ipynb").status == 0


def test_it_lists_what_trains_and_takes_a_name(cli):
    both = RIGHT.replace("with_a_rate", "train") + WRONG.replace("with_a_rate", "fit")
    assert "train and fit" in checked(cli, both).report["report"]
    assert [cli(f"check mine.py:{name}").status for name in ("train", "fit", "other")] == [0, 1, 2]


def test_a_function_that_was_only_guessed_is_not_said_to_stop_early(cli):
    source = RIGHT.replace("with_a_rate", "sweep").replace("range(n_iter)", "range(1)")
    source, other = source.replace(", n_iter=10", ""), "def repeat(job, times): pass"
    report = checked(cli, source + other).report
    assert report["verdict"] == "unchecked" and "mine.py:NAME" in report["report"]
    assert checked(cli, source).report["verdict"] == "incomplete"  # nothing else could train


def with_a_call(call, definition=""):
    source = RIGHT.replace("with_a_rate", "train")
    return source.replace("    return w, b", f"    {call}\n    return w, b") + definition


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (with_a_call("plt.savefig('gone/last.png')"), "match"),
        (with_a_call("time.sleep(0.5)"), "match"),
        (with_a_call("draw_line(w)", "def draw_line(w): print(w[1] / w[9])"), "match"),
        (with_a_call("draw_line(w)", "def draw_line(w): w *= w"), "unexplained"),
        (with_a_call("draw_line(w)", "def draw_line(w): w[0] = 1 + w[0] ** 2"), "unexplained"),
        (with_a_call("draw(w)", "def draw(w): tidy(w)\ndef tidy(w): w *= w"), "unexplained"),
        (with_a_call("w += len(rows)", "for rows in [[]]: pass"), "unchecked"),
        (with_a_call("print(len(rows))"), "error"),
    ],
)
def test_only_drawing_is_left_out_and_the_script_does_not_decide(cli, source, verdict):
    assert checked(cli, source).report["verdict"] == verdict


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ("slope = w[0] / w[2]; print(slope)", "convention"),
        ("open('gone/log.txt', 'w')", "convention"),
        ("print(len(rows))", "convention"),
        ("print(int(b, 0))", "error"),
        ("print(misspelt)", "error"),
        ("w = w**3; print(X[99])", "error"),
    ],
)
def test_an_error_beside_right_weights_is_shown_and_does_not_pass(cli, call, verdict):
    done = checked(
        cli, with_a_call(call, "for rows in [[]]: pass"), "--init 0,0,0" * ("slope" in call)
    )
    assert (done.status, done.report["verdict"]) == (1, verdict)
    assert call in done.report["report"]


def test_int_takes_an_array_of_one_number_as_it_once_did(cli):
    assert checked(cli, RIGHT.replace("x @ w + b", "float(x[None] @ w) + b")).status == 0


def test_built_in_epochs_are_stated_with_an_option(cli):
    source = RIGHT.replace(", n_iter=10", "").replace("n_iter", "10")
    assert [checked(cli, source, f"--max-epochs {n}").status for n in (9, 10, 11)] == [1, 0, 1]


def test_names_that_numpy_has_dropped_are_supplied(cli):
    done = checked(cli, RIGHT.replace("]), 0.0", "]), np.float(0)"))
    assert done.status == 0 and "no np.float," in done.report["report"]


def test_weights_in_global_variables_are_not_returned(cli):
    source = RIGHT.replace("    w, b = np", "    global w, b\n    w, b = np")
    assert checked(cli, source.replace("return w, b", "pass")).report["causes"] == ["not-returned"]


GLOBAL = """w, b = [0, 0], 0
def update(x, label):
    global b
    w[0], w[1], b = w[0] + label * x[0], w[1] + label * x[1], b + label
def train(X, y, epochs):
    for x, label in [*zip(X, y)] * epochs:
        if label * (w[0] * x[0] + w[1] * x[1] + b) <= 0:
            update(x, label)
"""


def test_global_weights_start_afresh_unless_they_are_returned(cli):
    assert checked(cli, GLOBAL, "--init 0,0,0").report["causes"] == ["not-returned"]
    for other in (GLOBAL.replace("b + label", "b"), GLOBAL + "    return w, b"):
        assert checked(cli, other, "--init 0,0,0 --allow not-returned").status


@pytest.mark.parametrize(
    ("source", "verdict", "causes"),
    [(RIGHT, "convention", ["global-data"]), (WRONG, "bug", ["no-bias"])],
)
def test_code_that_reads_the_scripts_data_does_not_pass(cli, source, verdict, causes):
    script = "if __name__ == '__main__':\n    data = np.loadtxt('gone.csv')"
    report = checked(cli, source.replace("X.shape[1]", "len(data[0]) - 1") + script).report
    assert (report["passed"], report["verdict"], report["causes"]) == (False, verdict, causes)


def test_a_file_knows_its_name_and_its_package(cli):
    Path("tools.py").write_text("from numpy import zeros")
    source = "from .tools import zeros\n" + with_a_call("len(__file__)").replace("np.z", "z")
    assert checked(cli, source).status == 0


SEVERAL = """import numpy as np
class Variants:
    def standard(self, X, y, epochs):
        w = np.zeros(X.shape[1] + 1)
        for x, label in [*zip(np.c_[X, np.ones(len(X))], y)] * epochs:
            if label * (w @ x) <= 0:
                w += label * x
        return w
    def tell(self, w): print(w)
"""


def test_a_method_is_found_by_its_updates_or_asked_for(cli):
    assert checked(cli, SEVERAL).status == 0
    other = SEVERAL.partition("Variants:\n")[2].replace("standard", "other").replace("+=", "-=")
    assert "mine.py:Variants.other" in checked(cli, SEVERAL + other).report["report"]
    names = "standard", "other", "gone"
    assert [cli(f"check mine.py:Variants.{name}").status for name in names] == [0, 1, 2]


def test_a_missing_library_is_no_fault_of_the_code(cli):
    done = checked(cli, RIGHT.replace("import numpy", "import not_installed"))
    assert done.report["verdict"] == "unchecked" and "not_installed" in done.report["report"]
    assert "--python" in done.report["report"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import time\ndef train(X, y): time.sleep(99)", "stopped after 0.3 s"),
        ("def train(X, y):\n while True: print('x' * 999)", "mine.py, line 2"),
        (f"while True: pass\n{RIGHT}", "before it had loaded"),
        (f"import time\ntime.sleep(99)\n{RIGHT}", "before it had loaded"),
        ("import os\ndef train(X, y): os._exit(0)", "ended its process"),
        ("def train(X, y):\nreturn", "line 2 is not valid Python"),
        ("def train(X, y): raise OSError('\\x1b[2J')", "raised OSError"),
        pytest.param("def train(X, y): bytearray(2**32)", "limit of memory", marks=posix),
    ],
)
def test_code_that_does_not_return_is_stopped(cli, source, words):
    never_ends = "while" in source or "sleep" in source
    done = checked(cli, source, f"--timeout {0.3 if never_ends else 30}")
    assert (done.status, done.report["verdict"]) == (1, "error")
    assert words in " ".join(done.report["report"].split()) and "\x1b" not in done.report["report"]


@posix
def test_nothing_that_it_starts_lives_on(cli):
    note = Path("pids").absolute()
    child = "subprocess.Popen(['sleep', '99']).pid"
    checked(cli, f"import subprocess\ndef train(X, y): print({child}, file=open('{note}', 'a'))")

    def is_alive(pid):
        status = Path(f"/proc/{pid}/stat")
        return status.exists() and status.read_text().split()[2] != "Z"

    for _ in range(100):
        time.sleep(0.05 * any(map(is_alive, note.read_text().split())))
    assert note.read_text() and not any(map(is_alive, note.read_text().split()))


PROGRAM = f"""import sys
{inspect.getsource(lists)}
rows = [list(map(float, line.split(","))) for line in sys.stdin]
print("training")
print("w =", lists([r[:-1] for r in rows], [r[-1] for r in rows], int(sys.argv[-1])))
"""


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        pytest.param(PROGRAM, "match", "the program gives", marks=pytest.mark.sweep),
        (PROGRAM.replace("b += y[i]", "pass"), "bug", "no-bias"),
        ("print('done')", "error", "returned 'done'"),
        ("raise SystemExit('no such column')", "error", "no such column"),
        ("while True: print('x' * 9999)", "error", "limit of output"),
    ],
)
def test_a_command_in_any_language(cli, source, verdict, words):
    Path("mine.py").write_text(source)
    report = cli(f'check --command "{PYTHON} -I -S mine.py" --timeout 30 --json').report
    assert report["verdict"] == verdict and words in " ".join(report["report"].split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Name one file"),
        ("gone.py", "no file or folder gone.py"),
        ("--command no-such-program", "cannot be started"),
        ("--command ''", "takes a command"),
        ("mine.py --labels 1", "--labels 0,1"),
        ("mine.py --predictor voted", "last, averaged or pocket"),
        ("mine.py --sandbox no-such-sandbox", "cannot be started"),
        (f"mine.py --sandbox '{PYTHON} -V'", "did not start a Python"),
        ("empty.py", "no function or class that trains"),
    ],
)
def test_a_wrong_command_is_refused(cli, line, words):
    Path("mine.py").write_text(RIGHT)
    Path("empty.py").touch()
    done = cli(f"check {line}")
    assert done.status == 2 and words in done.err


def test_a_class_is_not_run_until_the_marker_says_where(cli):
    os.mkdir("lab")
    Path("lab/ann.py").write_text(f"open({str(Path('ran').absolute())!r}, 'w')\n{RIGHT}")
    assert "--sandbox" in cli("check lab").err and not Path("ran").exists()
    cli("diagnose checkup lab")
    assert not Path("ran").exists()
    assert cli("check lab --sandbox none").status == 0 and Path("ran").exists()


@posix
def test_each_process_starts_under_the_sandbox(cli):
    source = "import os\nif os.environ['BOX']: " + RIGHT
    Path("lab.zip").write_bytes(zipped({"a.py": source}))
    assert cli("check lab.zip --sandbox 'env BOX=1'").status == 0
    assert cli("check lab.zip --sandbox none").status == 2


def test_a_class_gets_the_same_gradebook_as_printouts_do(cli):
    files = {
        "ann/mine.py": RIGHT,
        "ann/helper.py": "x = 1",
        "ann/report.pdf": "%PDF",
        "bo.py": WRONG,
        "cy.py": RIGHT.replace("eta * label", "2 * eta * label"),
        "di.pdf": "%PDF",
        "nobody.py": RIGHT,
    }
    Path("lab.zip").write_bytes(zipped(files))
    Path("roster.csv").write_text("Ann\nBo\nCy\nDi\nEd\n")
    line = "check lab.zip --sandbox none --roster roster.csv --gradebook marks.csv"
    done = cli(f"{line} --json")
    assert (done.status, done.report["unmatched"]) == (2, ["lab.zip/nobody.py"])
    rows = list(csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["outcome"] for row in rows] == ["passed", "failed", "review", "review", "missing"]
    assert [row["mark"] for row in rows] == ["1", "0", "", "", ""]
    assert "--replace" in cli(line).err
    assert "5 students: 2 passed, 1 failed" in cli(f"{line} --replace --allow rate").out


def test_a_garbled_reply_stops_no_other_student(cli):
    os.mkdir("lab")
    garbling = """import os\ndef train(X, y): os.write(3, b'{"weights": "w"}\\n')"""
    Path("lab/a.py").write_text(garbling)
    Path("lab/b.py").write_text(RIGHT)
    reports = cli("check lab --sandbox none --json").report["submissions"]
    assert [report["passed"] for report in reports] == [False, True]
