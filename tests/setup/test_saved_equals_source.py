"""Anything done to a saved run equals the same done to its source file."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.setup.saved import _checksum

CLASSES = [("-1", "1"), ("0", "1"), ("2", "4"), ("no", "yes"), ("a", "b", "c")]
ACTIONS = ["run", "run --rate 2 --predictor pocket", "compare", "trials --trials 2 --order shuffle"]


def as_release_1_saved_it(path):
    document = json.loads(Path(path).read_text())
    del document["run"]["data"]["layout"]
    Path(path).write_text(json.dumps(document | {"checksum": _checksum(document["run"])}))


def write(path, columns, header):
    rows = list(zip(*columns.values()))
    lines = [columns, *rows] if header else rows
    Path(path).write_text("".join(",".join(map(str, row)) + "\n" for row in lines))


def without_names(report):
    report["data"].pop("name")
    report.pop("command", None)
    report.get("slowest", {}).pop("command", None)
    return report


@pytest.mark.parametrize("old", [False, True], ids=["today's", "release 1.0's"])
@settings(max_examples=40)
@given(st.data())
def test_a_saved_run_reads_a_test_file_as_its_source_does(cli, old, data):
    classes, header = data.draw(st.sampled_from(CLASSES)), data.draw(st.booleans())
    numbers = st.lists(st.integers(5, 99), min_size=6, max_size=6, unique=True)

    def table(order):
        columns = {"k": (classes * 3)[:6], "who": "uvwxyz"}
        columns |= {"a": data.draw(numbers), "b": data.draw(numbers)}
        return {name: columns[name] for name in order}

    order = data.draw(st.permutations(["a", "b", "k", "who"]))
    write("train.csv", table(order), header)
    write("test.csv", table(data.draw(st.permutations(order)) if header else order), header)
    choice = f"--label {order.index('k') + 1} --positive={data.draw(st.sampled_from(classes[:2]))}"
    if len(classes) > 2 and data.draw(st.booleans()):
        choice += " --negative c"
    if header or not old:  # without names, release 1.0 did not keep which columns were chosen
        choice += data.draw(st.sampled_from(["", f" --columns {order.index('b') + 1}"]))
    assert cli(f"run train.csv {choice} --max-epochs 3 --save run.json").status == 0
    if old:
        as_release_1_saved_it("run.json")
    action, *options = shlex.split(data.draw(st.sampled_from(ACTIONS)))
    options = shlex.join([*options, "--test", "test.csv", "--max-epochs", "3", "--json"])
    saved, source = (
        cli(f"{action} run.json {options}"),
        cli(f"{action} train.csv {choice} {options}"),
    )
    assert without_names(saved.report) == without_names(source.report)


@pytest.mark.parametrize("old", [False, True])
def test_libsvm_indices_are_matched(cli, old):
    Path("a.svm").write_text("+1 1:1 3:2\n-1 2:1\n")
    Path("b.svm").write_text("+1 1:5\n-1 2:3\n")
    cli("run a.svm --save run.json")
    if old:
        as_release_1_saved_it("run.json")
    assert cli("run run.json --test b.svm --json").report["test_accuracy"] == 1


def test_an_old_run_that_cannot_know_its_columns_says_so(cli):
    Path("a.csv").write_text("7,1,5,0\n9,6,2,1\n")
    cli("run a.csv --columns 2 --label 4 --save run.json")
    as_release_1_saved_it("run.json")
    assert "does not say which columns" in cli("run run.json --test a.csv").err


def test_generated_points_match_a_test_file_by_name_if_it_has_theirs(cli):
    Path("t.csv").write_text("x2,x1,label\n1,3,1\n2,1,-1\n")
    assert cli("run blobs --test t.csv --json").report["test_accuracy"] == 1
