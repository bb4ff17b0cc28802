"""Textbooks' worked examples, run with the options that the manual gives for them."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui import Perceptron
from tests.helpers import at_end, labelled_points, on_points, opened

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "conventions.md"

HAGAN = "--tie positive"
FAUSETT = "--update-margin 0.2"
RASCHKA_2015 = "--tie positive --rate 0.2 --max-epochs 10 --arithmetic float"
RASCHKA_2022 = "--tie positive --rate 0.1 --max-epochs 10 --init=0.01624345,-0.00611756,0"

HAGAN_POINTS = [[2, 2], [1, -2], [-2, 2], [-1, 1]]
HAGAN_TARGETS = [0, 1, 0, 1]
HAGAN_TABLE = "2,2,0\n1,-2,1\n-2,2,0\n-1,1,1\n"
FAUSETT_TABLE = "1,1,1\n1,0,-1\n0,1,-1\n0,0,-1\n"
LI_HANG_TABLE = "3,3,1\n4,3,1\n1,1,-1\n"


def error_correction(x, targets, rate, epochs, low=0, tie=1, start=None):
    """w ← w + η(y - ŷ)x, where the labels are `low` and 1, and a score of 0 predicts `tie`."""
    w = [0.0] * (len(x[0]) + 1) if start is None else list(start)
    for _ in range(epochs):
        for point, target in zip(x, targets):
            point, score = [*map(float, point), 1.0], 0.0
            for wj, xj in zip(w, point):
                score += wj * xj
            output = tie if score == 0 else 1 if score > 0 else low
            w = [wj + rate * (target - output) * xj for wj, xj in zip(w, point)]
    return w


def weights(report):
    return [*report["weights"], report["bias"]]


def traced(*columns):
    with open("trace.csv", encoding="utf-8") as file:
        return [tuple(float(row[name]) for name in columns) for row in csv.DictReader(file)]


@pytest.mark.parametrize("options", [HAGAN, FAUSETT, RASCHKA_2015, RASCHKA_2022])
def test_these_are_the_options_in_the_manual(options):
    assert f"`{options}`" in MANUAL.read_text(encoding="utf-8")


@pytest.mark.parametrize(("low", "factor"), [(0, 1), (-1, 2)])
@given(
    data=labelled_points(),
    rate=st.sampled_from([1.0, 0.1, 0.25]),
    tie=st.sampled_from(["positive", "negative"]),
)
def test_error_correction_doubles_the_rate_only_with_signed_labels(low, factor, data, rate, tie):
    x, y = data
    targets = [1 if label > 0 else low for label in y]
    theirs = error_correction(x, targets, rate, 10, low, 1 if tie == "positive" else low)
    ours = at_end(on_points(x, y, tie=tie, rate=factor * rate, max_epochs=10, arithmetic="float"))
    assert ours.state.tolist() == theirs


def test_hagans_four_points(cli):
    report = cli(f"run - {HAGAN} --json", HAGAN_TABLE).report
    assert weights(report) == error_correction(HAGAN_POINTS, HAGAN_TARGETS, 1, 4) == [-2, -3, 1]
    assert (report["status"], report["updates"], report["steps"]) == ("converged", 3, 6)


@pytest.mark.parametrize(("epochs", "outputs"), [(1, [0, 0, 1, 1]), (4, [0, 1, 0, 1])])
def test_matlabs_outputs_on_hagans_points(epochs, outputs):
    model = Perceptron(tie="positive", max_epochs=epochs).fit(HAGAN_POINTS, HAGAN_TARGETS)
    assert model.predict(HAGAN_POINTS).tolist() == outputs


def test_fausetts_and_table(cli):
    report = cli(f"run - {FAUSETT} --trace trace.csv --json", FAUSETT_TABLE).report
    first_epoch = [(0, 1, 1, 1), (2, 0, 1, 0), (1, 0, 0, -1), (-1, 0, 0, -1)]
    second_epoch = [(-1, 1, 1, 0), (1, 0, 1, -1), (0, 0, 0, -2), (-2, 0, 0, -2)]
    assert traced("score", "w1", "w2", "bias")[:8] == first_epoch + second_epoch
    assert weights(report) == [2, 3, -4]
    # The tenth epoch, which changes nothing, is not counted.
    assert (report["status"], report["epochs"]) == ("converged", 9)


@pytest.mark.parametrize(("start", "updates"), [("0.2", 1), ("0.21", 0)])
def test_the_edge_of_fausetts_band_is_undecided(cli, start, updates):
    done = cli(f"run - {FAUSETT} --no-bias --init={start} --json", "1,1\n-1,-1\n")
    assert done.report["updates"] == updates


def test_li_hangs_example_2_1(cli):
    report = cli("run - --trace trace.csv --updates-only --json", LI_HANG_TABLE).report
    assert traced("row", "w1", "w2", "bias") == [
        (1, 3, 3, 1),
        (3, 2, 2, 0),
        (3, 1, 1, -1),
        (3, 0, 0, -2),
        (1, 3, 3, -1),
        (3, 2, 2, -2),
        (3, 1, 1, -3),
    ]
    assert report["status"] == "converged"


def test_li_hangs_other_order(cli):
    Path("order.txt").write_text("1\n3\n3\n3\n2\n3\n3\n3\n1\n3\n3\n")
    report = cli("run - --order-file order.txt --json", LI_HANG_TABLE).report
    assert (report["status"], report["updates"], weights(report)) == ("converged", 11, [2, 1, -5])


def test_li_hangs_example_2_2_in_the_dual(cli):
    assert cli("run - --kernel linear --json", LI_HANG_TABLE).report["alpha"] == [2, 0, 5]


def test_raschkas_iris(cli):
    report = cli(f"run iris {RASCHKA_2015} --json").report
    assert weights(report) == pytest.approx([-0.68, 1.82, -0.4], abs=1e-12)
    # The sixth epoch, which changes nothing, is not counted.
    assert (report["status"], report["epochs"]) == ("converged", 5)


def test_raschkas_inseparable_iris(cli):
    data = "iris --columns 2,4 --positive versicolor --negative virginica"
    options = "--tie positive --rate 0.02 --max-epochs 25 --arithmetic float"
    assert cli(f"run {data} {options} --json").report["errors"] == 43


def test_raschkas_later_book_has_a_seeded_start_and_labels_of_0_and_1(cli):
    iris = opened("iris").frame.problem.train
    start = [*np.random.RandomState(1).normal(0, 0.01, 2), 0]
    theirs = error_correction(iris.points, (iris.labels > 0).astype(int), 0.1, 10, start=start)
    assert weights(cli(f"run iris {RASCHKA_2022} --json").report) == pytest.approx(theirs, abs=1e-8)
