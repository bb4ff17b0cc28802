"""The pictures of hulls and slack agree with scipy, with hand calculation and with the verdict."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, Delaunay

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.render.cells import Theme
from perceptron_tui.render.plotdata.separation import (
    convex_hull,
    is_inside,
    separation_plot,
    slack_plot,
)
from perceptron_tui.render.plots.classes import classes_of
from perceptron_tui.render.plots.plane import project
from tests.helpers import on_points, opened

SETUPS = [
    "blobs",
    "xor",
    "overlapping-blobs",
    "overlapping-blobs --features quadratic",
    "xor --features product",
    "xor --kernel rbf",
    "or --no-bias",
    "line --dim 1",
    "line --dim 1 --flip 0.2",
    "line --dim 5 --kernel rbf --n 30",
    "seven-blobs",
    "line --dim 5 --flip 0.2",
    "seven-blobs --multiclass",
    "seven-blobs --one-vs-rest",
    "iris --multiclass",
    "iris --one-vs-rest",
    "three-blobs",
    "three-blobs --one-vs-rest",
    "blobs --batch",
    "blobs --rule delta --flip 0.1",
]


def solved(cursor):
    problem = cursor.run.problem
    classes = classes_of(problem.train, problem.model)
    return Findings(problem).solve(), project(problem.inputs, problem.train.labels, classes, (0, 1))


def hulls_meet(first, second):
    """Whether some average of one's corners is an average of the other's."""
    sums = np.repeat(np.eye(2), [len(first), len(second)], axis=1)
    equations = np.vstack([np.vstack([first, -second]).T, sums])
    return linprog(sums[0], A_eq=equations, b_eq=[*np.zeros(first.shape[1]), 1, 1]).success


@given(st.integers(0, 10**6), st.integers(3, 200))
def test_a_hull_and_its_inside_are_scipys(seed, rows):
    points, others = np.random.default_rng(seed).normal(size=(2, rows, 2))
    expected, corners = points[ConvexHull(points).vertices], convex_hull(points)
    assert corners.tolist() == np.roll(expected, -expected[:, 0].argmin(), axis=0).tolist()
    assert (is_inside(corners, others) == (Delaunay(points).find_simplex(others) >= 0)).all()


@pytest.mark.parametrize(
    ("points", "corners"),
    [([[1, 2], [1, 2]], [[1, 2]]), ([[1, 1], [2, 2], [0, 0]], [[0, 0], [2, 2]])],
)
def test_a_hull_may_have_no_area(points, corners):
    found = convex_hull(np.array(points, float))
    assert found.tolist() == corners
    assert not is_inside(found, np.array([[1.0, 1.0], [1.0, 2.0], [0.0, 1.0]])).any()


@pytest.mark.parametrize("setup", SETUPS)
def test_hulls_meet_exactly_if_nothing_separates_the_data(setup):
    findings, inputs = solved(opened(setup))
    plot, dim = separation_plot(findings, inputs), findings.problem.train.dim
    hulls = [corners[:, :dim] for corners in plot.hulls.values()]
    for i, first in enumerate(hulls):
        assert all(hulls_meet(first, second) != findings.separable for second in hulls[:i])
        assert findings.separable or hulls_meet(first, plot.meeting[None, :dim])
    assert (plot.state is not None) == findings.separable


@pytest.mark.parametrize("setup", ["xor --features product", "xor --kernel rbf", "or --no-bias"])
def test_hulls_that_would_contradict_the_verdict_are_left_out(setup):
    assert separation_plot(*solved(opened(setup))).hulls == {}


def test_xor_meets_in_the_middle():
    findings, inputs = solved(opened("xor"))
    assert separation_plot(findings, inputs).meeting == pytest.approx(inputs.mean(axis=0))


@pytest.mark.parametrize("setup", ["seven-blobs", "seven-blobs --multiclass"])
def test_many_inputs_are_placed_by_score_with_the_nearest_at_the_margin(cli, setup):
    findings, inputs = solved(opened(setup))
    across = np.abs(separation_plot(findings, inputs).xy[:, 0])
    margin = cli(f"analyze {setup} --json").report["margin"]
    assert across.min() == pytest.approx(margin)
    assert across[list(findings.verdict.rows)] == pytest.approx(margin, rel=1e-4)


def test_slack_by_hand():
    """The least slack has w = 1 and b = 0, and the stray -1 at 2 is 3 from its margin at -1."""
    x, y = [-1] * 3 + [1] * 3 + [2], [-1] * 3 + [1] * 3 + [-1]
    findings, inputs = solved(on_points(x, y))
    plot = slack_plot(findings.problem, findings.slack, inputs)
    assert plot.rows.tolist() == [6]
    assert plot.ends[0] == pytest.approx([-1, inputs[6, 1]])


@pytest.mark.parametrize("setup", ["overlapping-blobs", "line --dim 5 --flip 0.2"])
def test_each_slack_line_ends_on_its_margin_and_they_add_up(cli, setup):
    findings, inputs = solved(opened(setup))
    plot, w = slack_plot(findings.problem, findings.slack, inputs), findings.slack.weights
    w = w if plot.across == "input" else np.array([1, 0, 0])
    assert plot.ends @ w[:2] + w[2] == pytest.approx(findings.problem.train.labels[plot.rows])
    lengths = np.linalg.norm(plot.ends - plot.xy[plot.rows], axis=1)
    total = cli(f"analyze {setup} --json").report["min_slack"]
    assert lengths.sum() * np.linalg.norm(w[:2]) == pytest.approx(total)


@pytest.mark.parametrize("setup", SETUPS)
def test_both_names_give_the_verdict_unless_it_is_hidden(app, setup):
    user = app(setup, size=(120, 40), theme=Theme(ascii=True), view="evidence").press("m")
    separable = user.state["separable"]
    for keys, name in ("", "evidence"), ("v s", "slack"):
        assert user.press(keys).state["view"] == name
        assert (user.sees("Yes"), user.sees("No: ") or user.sees("No. ")) == (
            separable,
            not separable,
        )
        assert user.screen.isascii()
    hidden = user.press("h").screen
    assert not any(word in hidden for word in ("Hulls", "hulls", "separator", "slack", "Witness"))


def test_each_name_opens_its_own_face_and_tab_turns_it(app):
    user = app("overlapping-blobs", view="evidence")
    assert user.sees("Hulls overlap") and user.sees("Least slack") and not user.sees("dual a")
    assert user.press("tab").sees("dual a") and user.state["view"] == "evidence"
    assert user.press("v s").sees("dual a") and not user.sees("Hulls overlap")
    assert user.press("tab").sees("Hulls overlap") and user.state["view"] == "slack"
