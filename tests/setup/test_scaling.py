"""--scale, --scale-columns, a range for the random start, and the boundary as an equation."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from perceptron_tui import Perceptron
from perceptron_tui.analysis.report import lines_report
from tests.helpers import labelled_points, on_points, opened

TABLE = "id,height,colour,weight,y\na,150,red,50,1\nb,170,blue,80,-1\nc,190,green,70,1\n"


@given(labelled_points())
def test_a_range_is_scikit_learns_and_a_constant_column_becomes_0(data):
    problem = on_points(*data, scale="range").run.problem
    assert np.allclose(problem.inputs, MinMaxScaler().fit_transform(data[0]), atol=1e-12)


@given(labelled_points(dims=(2, 2)), st.sampled_from(["range", "4", None]), st.booleans())
def test_points_on_the_reported_line_score_0_in_the_files_units(data, scale, no_bias):
    problem = on_points(*data, scale=scale, no_bias=no_bias).run.problem
    w = np.array([1.5, -2.0, 0.5])[: len(problem.learner.start)]
    line = lines_report(problem, w)["line"]
    places = [[0, line["intercept"]], [3, 3 * line["slope"] + line["intercept"]]]
    inputs = problem.scaled(np.array([*places, [line["x1_intercept"], 0]]))
    assert np.allclose(inputs @ w[:2] + w[2:].sum(), 0)


def test_the_equation_by_hand(cli):
    # telltale ends at -3·x1 + 5·x2 + 2 = 0.
    assert "x2 = 0.6·x1 - 0.4" in cli("run telltale").out
    Path("upright.csv").write_text("2,0,1\n-2,0,-1\n")
    assert "x1 = -0.5" in cli("run upright.csv").out
    line = cli("run upright.csv --json").report["line"]
    assert line == {"slope": None, "intercept": None, "x1_intercept": -0.5}


@pytest.mark.parametrize(
    "setup",
    ["xor", "xor --features product", "seven-blobs", "three-blobs", "and --predictor voted"],
)
def test_there_is_no_line_unless_the_boundary_is_one(cli, setup):
    assert cli(f"run {setup} --max-epochs 2 --json").report["line"] is None


def test_the_target_line_splits_the_generated_labels(cli):
    line = cli("run line --seed 3 --json").report["target_line"]
    train = opened("line --seed 3").run.problem.train
    is_above = train.points[:, 1] > line["slope"] * train.points[:, 0] + line["intercept"]
    assert len(set(zip(is_above, train.labels))) == 2


@pytest.mark.parametrize("columns", ["weight", "4", "WEIGHT", "4-5"])
def test_columns_are_named_or_numbered_as_in_the_file(cli, columns):
    Path("t.csv").write_text(TABLE)
    problem = opened(f"t.csv --columns 2-4 --one-hot colour --scale 10 --scale-columns {columns}")
    inputs = problem.run.problem.inputs
    assert (inputs[:, 0].tolist(), inputs[:, -1].tolist()) == ([150, 170, 190], [5, 8, 7])
    assert set(inputs[:, 1:-1].ravel()) == {0, 1}


def test_test_points_follow_the_training_rows(cli):
    Path("train.csv").write_text("0,10,1\n4,30,-1\n")
    Path("test.csv").write_text("8,20,1\n-2,10,-1\n")
    problem = opened("train.csv --test test.csv --scale range").run.problem
    assert problem.test_features.tolist() == [[2, 0.5], [-0.5, 0]]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--scale range --standardize", "Keep one"),
        ("--scale 0", "a number above 0"),
        ("--scale-columns 1", "needs --scale or --standardize"),
        ("--scale 2 --scale-columns 3", "The inputs are the columns 1 (x1) and 2 (x2)"),
        ("--init random:1,0", "LOW below HIGH"),
        ("--init random:1", "LOW below HIGH"),
        ("--init random:0,nan", "LOW below HIGH"),
    ],
)
def test_bad_options_name_the_way_out(cli, options, said):
    result = cli(f"run and {options}")
    assert result.status == 2 and said in " ".join(result.err.split())


def test_a_range_stretches_the_usual_random_start():
    usual, narrow = (opened(f"digits --init random{end}").frame.state for end in ("", ":0,0.1"))
    assert np.allclose(narrow, (usual + 1) / 20)
    assert narrow.min() >= 0 and narrow.max() <= 0.1


def test_a_saved_run_keeps_its_scaling_and_its_start(app):
    Path("t.csv").write_text(TABLE)
    user = app("t.csv --columns 2,4 --scale range --scale-columns 4 --init random:2,3")
    before = user.press("n n w 1").enter("run.json").state
    after = app("run.json").state
    assert (after["weights"], after["line"]) == (before["weights"], before["line"])


def test_the_python_class_scales_like_a_pipeline_and_pickles():
    train = opened("penguins").run.problem.train
    x, y = train.points, train.labels
    for keywords, scaled in (
        ({"scale": "range"}, MinMaxScaler().fit_transform(x)),
        ({"scale": 8}, x / 8),
        (
            {"standardize": True, "scale_columns": "1"},
            np.column_stack([StandardScaler().fit_transform(x[:, :1]), x[:, 1:]]),
        ),
    ):
        model = pickle.loads(pickle.dumps(Perceptron(max_epochs=3, **keywords).fit(x, y)))
        assert np.allclose(model.w, Perceptron(max_epochs=3).fit(scaled, y).w)
        assert np.allclose(x @ model.coef_[0] + model.intercept_, model.decision_function(x))
