"""The comparison of predictors agrees with what `run --json` reports."""

import re

import pytest

from perceptron_tui.analysis.grading import graders
from perceptron_tui.analysis.history import PredictorComparison
from perceptron_tui.render.cells import Theme
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.plotdata.progress import predictor_curves
from perceptron_tui.setup.options import PREDICTORS
from perceptron_tui.support import finish
from tests.helpers import at_end, opened

SPLIT = "overlapping-blobs --test-fraction 0.3"


@pytest.mark.parametrize("name", PREDICTORS)
def test_each_point_of_the_curves_is_a_run_that_stopped_there(cli, name):
    cursor = opened(f"{SPLIT} --max-steps 140")
    at_end(cursor)
    results = finish(PredictorComparison(cursor.run, *graders(cursor.run)).results(140, None))
    training, test = predictor_curves(results, name, 140, None).series
    assert (training.name, test.name, test.xs[-1]) == ("training", "test", 140)
    for i in (3, 17, -1):
        report = cli(f"run {SPLIT} --max-steps {test.xs[i]} --predictor {name} --json").report
        assert training.ys[i] == pytest.approx(report["accuracy"])
        assert test.ys[i] == pytest.approx(report["test_accuracy"])


def test_the_arrows_choose_whose_confusion_matrix_is_shown(app, cli):
    line = f"run {SPLIT} --max-epochs 2 --json --predictor"
    reports = {name: cli(f"{line} {name}").report for name in PREDICTORS}
    user = app(SPLIT, view="held-out").press("e e")
    assert user.sees("Last on test points") and not user.sees("Confusion matrix")
    user.press("tab")
    for name, report in reports.items():
        matrix = (
            "is +1 {true_positive} {false_negative} ",
            "is -1 {false_positive} {true_negative} ",
        )
        assert all(user.sees(row.format(**report["test_confusion"])) for row in matrix)
        assert user.sees(f"{name} {percent(report['accuracy'])} {percent(report['test_accuracy'])}")
        user.press("down")
    assert user.state["view"] == "held-out"


@pytest.mark.parametrize(
    "setup",
    [
        "iris --multiclass",
        "iris --one-vs-rest",
        "xor-clusters --kernel rbf",
        "blobs --batch",
        "blobs --rule delta",
        "digits",
        "seven-blobs",
        "line --dim 1",
    ],
)
def test_a_large_terminal_shows_everything_for_every_model(app, setup):
    user = app(f"{setup} --test-fraction 0.3", (120, 40), Theme(ascii=True), view="predictors")
    for keys in ("n n", "down", "down", "m h"):
        screen = user.press(keys).screen
        assert screen.isascii() and "Confusion matrix" in screen and "* test" in screen
        assert re.search(r"voted +[\d.]+% +[\d.]+%", screen) and "Counting" not in screen


def test_without_test_points_it_compares_on_the_training_points(app):
    user = app("overlapping-blobs", view="held-out").press("e e")
    assert user.sees("best on the 100 training points") and user.sees("Press % to hold out")
    assert user.sees(f"pocket {percent(user.state['accuracies']['pocket'])}")


def test_past_the_limit_of_comparison_the_last_weights_are_still_tested(app, monkeypatch):
    monkeypatch.setattr("perceptron_tui.analysis.history.MAX_COMPARED_UPDATES", 2)
    user = app(SPLIT, view="predictors").press("e")
    assert user.sees("Last on test points") and user.sees("up to 2 updates")
