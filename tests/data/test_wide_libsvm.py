"""LIBSVM files with too many columns to write out."""

from pathlib import Path

import pytest

from perceptron_tui.core import is_sparse
from perceptron_tui.core.points import SparsePoints
from tests.helpers import opened

WIDE = "+1 3:1 900000:2\n-1 70000:1 3:1\n+1 12:1 900000:1 # remark\n-1 qid:4 70000:2\n"


@pytest.fixture(autouse=True)
def never_dense(monkeypatch):
    monkeypatch.setattr(SparsePoints, "dense", lambda *_: pytest.fail("It was made dense."))


def problem(train, test=None):
    Path("a.svm").write_text(train)
    Path("b.svm").write_text(test or "")
    return opened("a.svm --test b.svm" if test else "a.svm").run.problem


def entries(dataset, row):
    return {dataset.columns[j]: value for j, value in zip(*dataset.points.row(row))}


@pytest.mark.parametrize(("index", "is_wide"), [(5000, False), (5001, True)])
def test_only_a_file_past_the_dense_limit_is_sparse(index, is_wide):
    train = problem(f"1 2:3\n-1 {index}:1\n").train
    assert is_sparse(train.points) is is_wide
    assert (train.dim, train.points[0][1], train.points[1][-1]) == (index, 3, 1)


@pytest.mark.parametrize("test", ["1 3:5\n", "1 0:7 3:5\n", "1 3:5 1000000:1\n"])
def test_a_test_file_is_matched_by_index(test):
    assert entries(problem(WIDE, test).test, 0) == {"x3": 5}


def test_a_wide_test_file_fits_a_narrow_training_file():
    assert problem("1 1:1\n-1 3:1\n", WIDE).test.points[:, 2].tolist() == [1, 1, 0, 0]


def test_a_row_with_a_missing_value_is_dropped():
    train = problem(WIDE + "1 5:NA\n").train
    assert (len(train), train.dropped_rows) == (4, 1)
    assert entries(train, 1) == {"x3": 1, "x70000": 1}


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        ("1 2000001:1\n", "", "limit of 2,000,000 columns"),
        ("1 5:1e999\n", "", "line 5: a value is infinite"),
        ("1 5:1 5:2\n", "", "index 5 appears twice"),
        ("1 5:1.2.3\n", "", "is not index:value"),
        ("", "--columns 2-4", "Drop --label, --columns"),
    ],
)
def test_a_fault_is_named(cli, more, options, message):
    assert message in cli(f"run - {options}", WIDE + more).err


def test_a_saved_run_stays_small_and_classifies(cli):
    Path("a.svm").write_text(WIDE)
    first = cli("run a.svm --save run.json --classify a.svm --json").report
    assert [answer["label"] for answer in first["classified"]] == ["1", "-1", "1", "-1"]
    assert Path("run.json").stat().st_size < 5_000_000
    assert cli("run run.json --classify a.svm --json").report["classified"] == first["classified"]
