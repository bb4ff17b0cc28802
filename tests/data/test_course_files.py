"""One small file of each kind that courses hand out, through the command and the app."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.support.shell import shell_line
from tests.helpers import opened

X = [[1.5, 2.5], [2.25, 3.5], [-1.5, -0.5], [3.5, 1.25], [-2.5, 0.75], [-0.5, -2.25]]
Y = [1, 1, -1, 1, -1, -1]


@pytest.fixture(autouse=True)
def tables(plain_surroundings):
    shutil.copytree(Path(__file__).with_name("tables"), ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    "line",
    [
        "xy-inputs.txt --label-file xy-labels.txt",
        "class-pos.txt --negative-file class-neg.txt",
        "xy.mat",
        "xy.npz --arrays X,y",
        "table.npy",
        "table.csv.gz",
        "transposed-2d.csv --transpose",
        "whole-line-quoted.csv",
        "count-line-same-width.csv --skip-rows 1",
        "constant-column.txt --columns 2-3",
    ],
)
def test_each_form_gives_the_same_points_and_its_command_repeats_it(cli, line):
    train = opened(line).run.problem.train
    assert sorted(zip(train.points.tolist(), train.labels)) == sorted(zip(X, Y))
    report = cli(f"run {line} --json --save run.json").report
    assert cli(report["command"].removeprefix("perceptron-tui") + " --json").report == report
    assert cli("run run.json --json").report["weights"] == report["weights"]


@pytest.mark.parametrize(
    ("name", "columns", "positives", "rows"),
    [
        ("csv-hash-header-shift.csv", "age,Total # of visits", 2, 4),
        ("csv-hash-label.csv", "x,z", 2, 4),
        ("csv-hash-cell.csv", "x,z", 2, 4),
        ("csv-multiline-hash.csv", "x,z", 3, 5),
        ("csv-multiline.csv", "x,z", 2, 4),
        ("csv-bool.csv", "smoker,hours", 2, 4),
        ("numpy-header.csv", "height,weight", 2, 4),
        ("r-table-train-sample.txt", "x,z", 24, 40),
        ("arff-hash-first.arff", "a", 2, 4),
        ("arff-numeric-string.arff", "a", 2, 4),
        ("arff-date.arff", "a", 2, 4),
        ("arff-na-class.arff", "a", 2, 4),
        ("arff-sparse-weights.arff", "a,b", 2, 4),
        ("arff-tabs-quoted.arff", "a,b", 2, 4),
        ("xlsx-hidden-sheet.xlsx", "x,z", 2, 4),
        ("xlsx-hidden-sheet.xlsx --sheet old", "x,z", 1, 2),
        ("xlsx-readme-sheet.xlsx", "x,z", 2, 4),
        ("true-false.csv", "p=T,q=T", 1, 4),
        ("double-tabs.txt", "x1,x2", 20, 40),
        ("label-first-named.csv", "age,smoker", 3, 6),
        ("mixed-categorical.csv --one-hot shift", "hours,shift=night", 3, 6),
        ("shift-jis.csv", "身長,体重", 3, 6),
    ],
)
def test_what_is_read(name, columns, positives, rows):
    train = opened(name).run.problem.train
    assert (",".join(train.columns), train.positives, len(train)) == (columns, positives, rows)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("mixed-categorical.csv", "--one-hot shift"),
        ("constant-column.txt", "--no-bias"),
        ("count-line-same-width.csv", "--skip-rows 1"),
        ("arff-weights.arff", "instance weights"),
        ("gbk-with-id.csv", "as gb18030"),
        ("xlsx-late-side-note.xlsx", "beside the table, on line 75"),
    ],
)
def test_another_likely_reading_gets_a_note_that_the_app_puts_in_keys(app, name, phrase):
    user = app(name)
    assert phrase in " ".join(user.state["data"]["notes"])
    assert " --" not in user.screen + user.press("i").screen


ARFF = "@relation r\n@attribute a {1,2,3}\n@attribute b real\n@attribute k {x,y}\n@data\n"


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        ("transposed-1d.csv", "--transpose"),
        ("xy-inputs.txt", "--label-file"),
        ("count-line.txt", "--skip-rows 1"),
        ("label-then-words.txt", "free text"),
        ("records.json", "JSON records"),
        ("continuous-target.csv", "continuous target"),
        ("xy.mat --sheet a", "--sheet does not apply"),
        ("xy.mat --arrays X,z", 'one or two of "X" and "y"'),
        ("class-pos.txt --label-file xy-labels.txt", "3 rows, and xy-labels.txt has 6 labels"),
        ("mixed-categorical.csv --columns shift,hours", "add --one-hot shift"),
        ("shift-jis.csv --encoding utf-8", "not text in utf-8"),
        ("xor --transpose", "does not apply"),
        ("y,text\n1,win a prize today\n0,see you at noon\n1,cheap watches for you\n", "free text"),
        ("a,b,y\n1,2,0\n2,3,1\n4,4,0\nc,d,z\n1,2,0\n2,3,1\n3,3,0\n", "another seems to begin"),
        ("1,2,0\n2,3,1\n4,4,0\n5,1,1\n1,0\n2,1\n3,0\n", "another seems to begin at line 5"),
        ("1,yes\n2,no\n" * 9 + "3,yse\n", '"yse" occurs only once, at standard input, line 19'),
        (ARFF + "1,2,x\n2,3,z\n", 'line 7: "z" is not a declared value'),
    ],
)
def test_a_refusal_names_what_the_file_is(cli, content, phrase):
    done = cli("run -", content) if "\n" in content else cli(f"run {content}")
    assert (done.status, phrase in done.err) == (2, True), done.err
    assert "with #" not in done.err


def test_arff_categories_are_no_numbers_even_if_they_look_it(cli):
    text = ARFF + "1,2,x\n2,3,y\n3,1,x\n1,1,y\n"
    assert cli("run - --json", text).report["data"]["columns"] == ["b"]
    columns = cli("run - --one-hot a --json", text).report["data"]["columns"]
    assert columns == ["a=1", "a=2", "a=3", "b"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("pqrs"), st.integers(-5, 5)), min_size=4, max_size=12))
def test_one_hot_is_pandas_get_dummies(rows):
    frame = pd.DataFrame(rows, columns=["c", "v"])
    frame.assign(label=np.arange(len(rows)) % 2).to_csv("d.csv", index=False)
    train = opened("d.csv --one-hot c").run.problem.train
    dummies = pd.get_dummies(frame[["c"]], prefix_sep="=", drop_first=frame.c.nunique() == 2)
    assert train.columns == (*dummies.columns, "v")
    assert train.points.tolist() == np.column_stack([dummies, frame.v]).tolist()


@pytest.mark.parametrize("data", ["a.csv --one-hot all", "run.json"])
def test_test_points_use_the_training_categories(cli, data):
    Path("a.csv").write_text("colour,y\nred,1\nblue,0\ngreen,0\nred,1\n")
    Path("x.csv").write_text("colour\nRED\npink\n")
    Path("y.csv").write_text("1\n0\n")
    assert "colour=red: " in cli("run a.csv --save run.json").out
    problem = opened(f"{data} --test x.csv --test-label-file y.csv").run.problem
    assert problem.test.points.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert '"pink"' in problem.notes[-1]


def test_hundreds_of_values_are_no_categories(cli):
    text = "".join(f"name{i},{i % 7},{i % 2}\n" for i in range(300))
    assert "an id, free text" in cli("run - --one-hot 1", text).err
    assert cli("run - --one-hot all --json", text).report["data"]["columns"] == ["x1"]


def test_nothing_is_unpickled(cli):
    np.save("p.npy", np.array([{}, {}], object))
    np.savez("p.npz", x=np.array([{}, {}], object))
    assert "pickled objects" in cli("run p.npy").err
    assert "pickled objects" in cli("run p.npz").err


def test_limits_hold_once_unpacked(cli, monkeypatch):
    monkeypatch.setattr("perceptron_tui.support.files.reading.MAX_BYTES", 2**20)
    Path("a.gz").write_bytes(gzip.compress(b"1,1\n" * 2**19))
    np.savez_compressed("a.npz", x=np.zeros((2**17, 2)))
    for name in ("a.gz", "a.npz"):
        assert "once unpacked, is over the limit" in cli(f"run {name}").err


@pytest.mark.parametrize(
    ("line", "keys", "seen"),
    [
        ("transposed-2d.csv", "", "If each column is a point"),
        ("count-line.txt", "", "If line 1 is not a point"),
        ("many.npz", "", "X holds the inputs and y the labels"),
        ("xy-inputs.txt", " ".join("xy-labels.txt") + " enter", "If the labels are in"),
    ],
)
def test_the_app_asks_instead_of_quoting_options(app, cli, line, keys, seen):
    np.savez("many.npz", X=X, y=Y, w=[0.5, 0.1, 0.2])
    assert cli(f"{line} --headless --keys '1 {keys}' --json").report["data"]["rows"] == 6
    user = app().press("d home enter").enter(line)
    assert user.sees(seen) and " --" not in user.screen
    assert user.press(f"1 {keys}").state["data"]["rows"] == 6


def test_the_columns_dialog_ticks_a_text_column_and_the_arithmetic_names_it(app):
    user = app("mixed-categorical.csv").press("d down enter enter enter")
    assert user.sees("as categories: day and night")
    assert user.press("down space enter").state["separable"] is True
    assert user.press("n n").sees("5·5 [hours] + 0 [shift=night] + 1 [bias]")


def test_the_options_form_reads_the_file_again(app):
    user = app("count-line-same-width.csv").press("o").enter("skip").enter("1")
    assert user.state["data"]["rows"] == 6


@pytest.mark.parametrize(
    ("train", "options", "test", "labels"),
    [
        ("2 4\n1 2 1\n2 1 0\n4 4 1\n5 1 0\n", "--skip-rows 1", "1 1 1\n2 2 0\n", [1, -1]),
        (
            "2 4\n1 2 1\n2 1 0\n4 4 1\n5 1 0\n",
            "--skip-rows 1",
            "2 2\n1 1 1\n2 2 0\n3 3 0\n",
            [1, -1, -1],
        ),
        ("sun,hot,no\nrain,hot,yes\nsun,cold,no\n", "", "sun,hot,no\nrain,cold,yes\n", [-1, 1]),
        ("# one,two,three\n1,2,1\n2,1,0\n", "", "a,b,y\n1,1,1\n2,2,0\n", [1, -1]),
        ("a,b,y\n1,1,1\n2,2,0\n", "", "# one,two,three\n1,2,1\n2,1,0\n", [1, -1]),
    ],
)
def test_a_test_file_loses_no_row_to_a_guess(train, options, test, labels):
    Path("train").write_text(train)
    Path("test").write_text(test)
    assert opened(f"./train {options} --test test").run.problem.test.labels.tolist() == labels


def test_ids_pair_a_label_file_with_its_inputs(cli):
    Path("x.csv").write_text("id,a\n7,1.5\n3,2.5\n5,3.5\n")
    Path("y.csv").write_text("id,y\n3,no\n5,yes\n7,yes\n")
    assert opened("x.csv --label-file y.csv").run.problem.train.labels.tolist() == [1, -1, 1]
    Path("y.csv").write_text("id,y\n3,no\n5,yes\n8,yes\n")
    assert "names rows that x.csv does not" in cli("run x.csv --label-file y.csv").err


def test_one_file_may_hold_the_test_arrays_too_and_labels_may_be_one_hot(cli):
    np.savez("a.npz", X_test=X[:3], y_test=Y[:3], X_train=X, y_train=Y)
    assert shell_line(["--arrays", "X_train,y_train"]) in cli("run a.npz").err
    assert len(opened("a.npz --arrays X_train,y_train --test a.npz").run.problem.test) == 3
    np.savez("b.npz", X=X, Y=np.eye(2)[[1, 1, 0, 1, 0, 0]])
    assert opened("b.npz --arrays X,Y").run.problem.train.labels.tolist() == Y


def test_categories_may_mix_numbers_and_words(cli):
    text = "2,low,no\n3,high,yes\n5more,low,yes\n2,high,no\n5more,high,yes\n"
    assert "--one-hot all" in cli("run -", text).err
    assert "col1=5more" in cli("run - --one-hot all --json", text).report["data"]["columns"]
