"""Commands on data that are too wide or too long to treat like a few points."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.analysis import findings
from perceptron_tui.cli import compare
from perceptron_tui.core.points import is_sparse
from perceptron_tui.export import traces
from perceptron_tui.export.figures.choice import FIGURES
from perceptron_tui.setup import saved
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import opened


@pytest.fixture
def texts():
    Path("t.csv").write_text("text,label\ngood fun,yes\nbad fun,no\ngood,yes\n")
    return "t.csv --text text"


def test_a_trace_of_text_lists_only_the_words_in_use(cli, texts):
    cli(f"run {texts} --trace out.csv --trace-with before --keep-going --max-steps 3")
    first, second, third, *_ = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (first["x"], first["w"]) == ("fun: 1; good: 1", "fun: 1; good: 1; bias: 1")
    assert (second["old w"], second["w"]) == ("bad: 0; fun: 1; bias: 1", "bad: -1; fun: 0; bias: 0")
    assert (third["x"], third["update"], third["w"]) == ("good: 1", "no", "")


def test_a_trace_past_the_limit_is_refused_before_it_is_written(cli, monkeypatch):
    line = "run xor --keep-going --max-steps 400 --trace out.csv"
    cli(line)
    size = Path("out.csv").stat().st_size
    Path("out.csv").unlink()
    monkeypatch.setattr(traces, "MAX_TRACE_BYTES", int(0.8 * size))
    assert "--max-steps" in cli(line).err
    assert not Path("out.csv").exists()
    monkeypatch.setattr(traces, "MAX_TRACE_BYTES", int(1.2 * size))
    assert cli(line).status == 0


def test_run_leaves_a_long_verdict_to_analyze(cli, monkeypatch):
    assert not findings.Findings(opened("digits").run.problem).would_take_long
    monkeypatch.setattr(findings, "_QUICK_WORK", 0)
    assert "use the command analyze" in " ".join(cli("run xor").out.split())
    assert cli("run xor --json").report["separable"] is None
    assert cli("run and --json").report["separable"] is True  # the run itself shows it
    assert cli("analyze xor --json").report["separable"] is False


def test_a_hidden_verdict_is_not_worked_out(cli, monkeypatch):
    monkeypatch.setattr(findings, "decide_for", pytest.fail)
    assert cli("run xor --hide-verdict --plot --figure f.svg").status == 0


def test_compare_agrees_on_sparse_and_dense_points(cli, monkeypatch):
    line = "compare reviews --test-fraction 0.25 --max-epochs 3"
    dense = cli(f"{line} --json").report["learners"]
    monkeypatch.setattr(compare, "_CELLS_SOLVED", 0)
    sparse = cli(f"{line} --json").report["learners"]
    for name in ("last", "pocket", "averaged", "voted", "batch", "regression"):
        assert sparse[name]["error_out"] == dense[name]["error_out"]
    assert np.allclose(sparse["regression"]["weights"], dense["regression"]["weights"], atol=1e-5)
    assert "regression" in cli(line).out


@pytest.mark.parametrize("data, kind", [("digits", "uint8"), ("blobs", "float64")])
def test_packed_points_open_as_they_were(cli, monkeypatch, data, kind):
    monkeypatch.setattr(saved, "_CELLS_LISTED", 0)
    cli(f"run {data} --max-epochs 1 --hide-verdict --save run.json")
    assert json.loads(Path("run.json").read_text())["run"]["data"]["points"]["type"] == kind
    again, first = (opened(name).run.problem.train.points for name in ("run.json", data))
    assert np.array_equal(again, first)


@pytest.fixture
def sparse_kernel(monkeypatch):
    monkeypatch.setattr("perceptron_tui.setup.problem._CELLS_PLOTTED", 0)
    line = "reviews --kernel poly --test-fraction 0.2 --max-epochs 1"
    assert is_sparse(opened(line).run.problem.features)
    return line


@pytest.mark.parametrize("view", [name for name in VIEWS if name not in ("lessons", "hoeffding")])
def test_each_view_draws_a_kernel_on_sparse_points_or_refuses(app, sparse_kernel, view):
    user = app(sparse_kernel, view=view, size=(120, 40))
    for keys in ("m", "m", "n . down", "r", "I i escape"):
        user.press(keys if user.app.controller.views.mode.follows_the_run else "")
        assert not user.sees("has a weight")


@pytest.mark.parametrize("view", FIGURES)
def test_each_figure_draws_a_kernel_on_sparse_points_or_refuses(cli, sparse_kernel, view):
    done = cli(f"run {sparse_kernel} --plot --figure f.svg --view {view}")
    assert done.status == (0 if Path("f.svg").exists() else 2)
    assert done.status == 0 or view not in ("main", "curve")


def test_a_kernel_on_sparse_points_is_traced_and_saved_as_on_dense_ones(cli, request):
    line = (
        "run reviews --kernel poly --test-fraction 0.2 --max-epochs 1 --save s.json --trace t.csv"
    )

    def outcome():
        report = cli(f"{line} --json").report
        scores = [row["score"] for row in csv.DictReader(Path("t.csv").read_text().splitlines())]
        return report["alpha"], scores, cli("run s.json --json").report["alpha"]

    dense = outcome()
    request.getfixturevalue("sparse_kernel")
    assert outcome() == dense
