"""No setting changes unseen, and what is written is what was meant."""

import csv
import re
import shlex
import time
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.core.rules import own
from perceptron_tui.setup.rule_file import load_rule_file
from perceptron_tui.support.text import spreadsheet_text
from tests.helpers import opened
from tests.systems import WINDOWS


@pytest.mark.parametrize(
    ("line", "keys", "kept", "said"),
    [
        ("--tie negative --init random", "y 5", {"tie": "negative", "init": "random"}, ""),
        ("--tie negative --init random", "y 4", {"init": "random"}, "--tie"),
        ("--tie negative --init 1,2,3", "y 5", {"tie": "negative"}, "--init"),
        ("--init 1,2,3", "f", {}, "--init"),
        ("--init random", "f", {"init": "random"}, ""),
        ("--init random", "p 6", {}, "--init"),
        ("--kernel poly --degree 3", "p 6", {}, "--degree"),
        ("--start-row 3", "u 3", {}, "--start-row"),
        ("--add-feature x1*x2", "p 3", {}, "--add-feature"),
    ],
)
def test_only_what_cannot_apply_is_dropped_and_it_is_named(app, line, keys, kept, said):
    user = app(f"blobs {line}").press(keys)
    texts = user.app.session.problem.setup.texts()
    assert {name: texts[name] for name in ("tie", "init") if name in texts} == kept
    assert user.sees(f"Dropped {said},") if said else not user.sees("Dropped")


def test_other_data_name_the_settings_that_they_drop(app):
    user = app("blobs --tie negative --init 1,2,3").press("y 2")
    assert not {"tie", "init"} & user.app.session.problem.setup.texts().keys()
    assert user.sees("Dropped the settings for tie and init.")


@pytest.mark.parametrize("text", ["+", "-", "--", "+/-", "-1", "+1", "-2.5e-3", "a-b", ""])
def test_harmless_text_is_not_guarded(text):
    assert spreadsheet_text(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =cmd|x", "-ve"])
def test_a_formula_is_guarded(text):
    assert spreadsheet_text(text) == f"'{text}"


def test_the_labels_plus_and_minus_are_handed_in_as_they_are(cli):
    Path("d.csv").write_text("1,+\n-1,-\n")
    cli("run d.csv --trace t.csv --trace-with labels")
    rows = csv.DictReader(Path("t.csv").read_text().splitlines())
    assert {row["y"] for row in rows} == {"+", "-"}
    assert "'" not in cli("run d.csv --classify d.csv").out


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_wide_confusion_matrix_splits_no_number(cli, monkeypatch, is_terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(is_terminal)))
    monkeypatch.setenv("NO_COLOR", "1")
    points = [",".join(map(str, [*row, f"c{k}\n"])) for k, row in enumerate(np.eye(17, dtype=int))]
    Path("d.csv").write_text("".join(points))
    Path("t.csv").write_text("".join(points) * 1315)
    lines = cli("run d.csv --multiclass --label 18 --test t.csv").out.split("\n")
    matrix = [line for line in lines if line.startswith("is c")]
    assert " ".join(matrix).split().count("1315") == 17
    assert max(map(len, matrix)) <= 80 if is_terminal else len(matrix) == 17


@pytest.mark.parametrize("options", ["", "--ngrams 4 --word-counts", "--multiclass"])
def test_sparse_points_read_back_the_same(cli, options):
    Path("d.arff").write_text(cli(f"generate reviews {options}").out)
    ours, back = (
        opened(line).run.problem.train
        for line in (f"reviews {options}", f"d.arff {options * ('multi' in options)}")
    )
    assert (back.fingerprint, back.columns) == (ours.fingerprint, ours.columns)
    assert cli("run d.arff --test d.arff --json").report["test_accuracy"] == 1


def many_words(row):
    return " ".join(f"w{row}x{j}" for j in range(20))


def test_a_csv_of_words_keeps_them_all_or_is_refused(cli):
    cli("generate reviews -o d.csv")
    columns = opened("d.csv").run.problem.train.columns
    assert "index" in columns and columns == opened("reviews").run.problem.train.columns
    Path("t.csv").write_text("".join(f"{many_words(i)},{i % 2}\n" for i in range(3000)))
    assert ".arff" in cli("generate t.csv --text 1 -o wide.csv").err


def test_a_rule_file_is_ordinary_python_and_its_helper_is_loaded_again(app):
    Path("mine").mkdir()
    helper = Path("mine/step_size.py")
    helper.write_text("SIZE = 1\n")
    Path("mine/rule.py").write_text(
        "from __future__ import annotations\nfrom dataclasses import dataclass\nimport step_size\n"
        "@dataclass\nclass Step:\n    size: float\n"
        "def update(w, x, y):\n    return w + Step(step_size.SIZE).size * y * x\n"
    )
    user = app("and").press("n")
    session = user.app.session
    session.change({"rule": load_rule_file("mine/rule.py")}, "")
    assert user.press("n").state["bias"] == -1
    helper.write_text("SIZE = 20\n")
    assert user.press("R n").state["bias"] == -20


def test_a_rule_that_has_hung_is_not_waited_for_again(monkeypatch):
    def hang():
        with pytest.raises(own.TookTooLong), code.running(1):
            while True:
                time.sleep(0.01)

    code = own.UserCode("rule", print)
    monkeypatch.setattr(own, "SECONDS_ALLOWED", 0.01)
    hang()
    monkeypatch.setattr(own, "SECONDS_ALLOWED", 10**6)
    hang()


def test_classes_whose_names_hold_commas_can_be_ticked(app):
    Path("d.csv").write_text("x,label\n" + '1,"a, b"\n2,"c, d"\n3,"e, f"\n' * 3)
    user = app("d.csv --multiclass").press("d down enter enter space down space enter enter")
    assert user.state["data"]["positives"] == 6
    words = user.state["command"].split(" ", 2)[2]
    if WINDOWS:  # there a quote within quotes is doubled, which shlex does not know
        words = re.sub(r'"((?:[^"]|"")*)"', lambda m: shlex.quote(m[1].replace('""', '"')), words)
    again = opened(words).frame.problem.train
    assert again.labels.tolist() == [1, 1, -1] * 3


def test_a_few_rows_of_bits_open_and_say_how_to_take_the_first_as_the_label(cli):
    Path("d.csv").write_text("1,1,0,1\n0,0,0,1\n1,1,1,0\n")
    Path("and.csv").write_text("0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    assert "add --label 1" in cli("run d.csv").out
    assert "--label" not in cli("run and.csv").out + cli("run d.csv --label 4").out
