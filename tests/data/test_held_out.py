"""Held-out rows do not shape training."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.support.streams import Stream, uniforms
from tests.helpers import at_end, opened

ROWS, SHARE = 16, 0.25
HELD_OUT = uniforms(0, Stream.SPLIT, 0, ROWS).argsort()[: round(SHARE * ROWS)].tolist()
CELLS = {  # the usual values of each column, and those that a held-out row may get
    "size": (["1", "2.5", "-3"], ["900", "0.123456789", "1"]),
    "colour": (["red", "blue", "grey"], ["amber", "green", "red"]),
    "side": (["left", "right"], ["above", "middle", "under"]),
    "kind": (["only"], ["another", "zebra"]),
    "words": (["good film", "bad plot", "good plot"], ["new words", ""]),
    "label": (["b", "d", "f"], ["a", "c", "z", "b"]),
}


def save(rows):
    Path("d.csv").write_text("".join(",".join(row) + "\n" for row in [CELLS, *rows]))


def some_rows(seed=0):
    random = np.random.default_rng(seed)
    return [[random.choice(usual) for usual, _ in CELLS.values()] for _ in range(ROWS)]


def training(line):
    frame = at_end(opened(f"{line} --init random --max-epochs 5"))
    train = frame.problem.train
    return list(train.columns), train.classes, train.fingerprint, frame.state.tolist()


@pytest.mark.parametrize(
    "more", ["", "--standardize", "--text words", "--text words --scale range"]
)
@settings(max_examples=25)
@given(st.integers(0, 9), st.data())
def test_training_is_that_of_a_file_without_the_held_out_rows(more, seed, data):
    line = f"d.csv --multiclass --label label --columns 1 --one-hot 2-4 {more}"
    rows = some_rows(seed)
    save(row for i, row in enumerate(rows) if i not in HELD_OUT)
    alone = training(line)
    for _ in range(data.draw(st.integers(0, 4))):
        row, j = data.draw(st.sampled_from(HELD_OUT)), data.draw(st.integers(0, len(CELLS) - 1))
        rows[row][j] = data.draw(st.sampled_from(list(CELLS.values())[j][1]))
    save(rows)
    assert training(f"{line} --test-fraction {SHARE}") == alone


def test_an_index_that_only_a_held_out_row_has_is_no_input():
    lines = [f"{(-1) ** i} 1:{i} 2:1" for i in range(ROWS)]
    Path("a.svm").write_text("\n".join(lines))
    lines[HELD_OUT[0]] += " 7:1"
    Path("b.svm").write_text("\n".join(lines))
    assert training(f"b.svm --test-fraction {SHARE}") == training(f"a.svm --test-fraction {SHARE}")


@pytest.fixture
def with_an_unseen_class():
    rows = [f"{3 * (i % 3)},{i % 3 == 1:d},{'bcd'[i % 3]}" for i in range(ROWS)]
    rows[HELD_OUT[0]] = "0,0,a"
    Path("d.csv").write_text("\n".join(rows))
    return f"d.csv --test-fraction {SHARE}"


def test_a_held_out_point_of_an_unseen_class_is_wrong(cli, app, with_an_unseen_class):
    line = f"{with_an_unseen_class} --multiclass"
    report = cli(f"run {line} --save r.json --json").report
    assert (report["data"]["classes"], report["test_accuracy"]) == (list("bcd"), 0.75)
    assert report["class_confusion"][3] == [1, 0, 0]
    assert any('class "a"' in note for note in report["data"]["notes"])
    assert cli("run r.json --json").report["class_confusion"] == report["class_confusion"]
    assert ["is", "a", "1", "0", "0"] in [row.split() for row in cli(f"run {line}").out.split("\n")]
    assert cli(f"run {line} --view held-out --figure f.svg --plot").status == 0
    assert app(line, (120, 40), view="held-out").press("r").sees("a 1 0 0")


def test_listed_classes_stay_whatever_is_held_out(cli, with_an_unseen_class):
    cli(f"run {with_an_unseen_class} --classes a,b,c,d --save r.json")
    assert cli("run r.json --json").report["data"]["classes"] == list("abcd")


def test_listed_classes_cover_the_test_file(cli):
    Path("d.csv").write_text("0,a\n5,b\n")
    Path("t.csv").write_text("0,a\n9,c\n")
    assert "--classes" in cli("run d.csv --multiclass --test t.csv").err
    assert cli("run d.csv --classes a,b,c --test t.csv --json").report["test_accuracy"] == 0.5


def test_an_older_saved_run_keeps_the_inputs_and_classes_that_it_had(cli):
    fixtures = Path(__file__).parents[1] / "fixtures"
    expected = json.loads((fixtures / "run-v3-held-out.expected.json").read_text())
    cli(f"run {fixtures / 'run-v3-held-out.json'} --save again.json")
    for path in (fixtures / "run-v3-held-out.json", "again.json"):
        report = cli(f"run {path} --json").report
        assert {name: report[name] for name in expected} == expected
