"""The neuron and weight space agree with the engine."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.render.cells import Canvas, Ink, Theme
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.render.plotdata.weight_space import WeightSpace
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.neuron import wires_of
from perceptron_tui.render.plots.viewport import Viewport, Window
from perceptron_tui.render.views.weight_space import region_in
from tests.helpers import at_end, labelled_points, on_points, opened


@settings(max_examples=60)
@given(labelled_points(dims=(1, 3), rows=(1, 6), separable=True), st.integers(0, 9))
def test_a_place_is_in_the_region_of_solutions_exactly_if_it_has_no_errors(data, steps):
    frame = at_end(on_points(*data, max_steps=steps))
    problem, view = frame.problem, Viewport(Window((-7.01, -7.3), (7.7, 7.02), False), 9, 5)
    region = region_in(view, WeightSpace(frame, (0, 1)))
    for (row, column), is_inside in np.ndenumerate(region):
        w = frame.state.copy()
        w[:2] = view.centre_of((column + 0.5) / 2 - 0.5, (row + 0.5) / 4 - 0.5)
        margins = problem.train.labels * problem.space.scores(w)
        assert is_inside == (margins > 0).all() or np.abs(margins).min() < 1e-9


def test_xor_has_no_region_and_a_converged_run_is_inside_its_own(app):
    user = app("xor", view="weight-space").press("n n n n")
    assert user.sees("None of them gets every row right") and ":::" not in user.screen
    assert "::" in app("blobs --gap 1", view="weight-space").press("r").screen


@pytest.mark.parametrize("most", [3, 6, 20])
def test_the_wires_add_up_to_the_score(most):
    frame = at_end(opened("seven-blobs --max-updates 5"))
    wires = wires_of(frame.problem, frame.state, frame.visit, most)
    terms = [float(re.split("[=≈]", wire.weight)[-1]) for wire in wires]
    assert len(wires) == min(most, 8)
    assert sum(terms) == pytest.approx(frame.visit.score, abs=0.1)


def test_an_added_feature_is_a_third_wire_and_each_change_is_on_its_own(app):
    user = app("xor", view="neuron").press("f n n")
    assert re.search(r"x1·x2 = -1 •[┄─━]+ × 1 = -1 .*\n.* w ← 1 \+ 1 = 2", user.screen)
    assert user.sees("Σ = 0") and user.sees("Output tie, label -1:")


@given(st.integers(3, 30), st.lists(st.integers(0, 100), min_size=1, max_size=3))
def test_no_marker_or_level_sits_in_a_row_that_names_another_value(height, values):
    canvas = Canvas.blank(30, height, Theme())
    chart = Chart(canvas, Axis(0, 10), Axis(0, 1, label=percent))
    chart.level(values[0] / 100, Ink.SECOND)
    for x, value in enumerate(values[1:]):
        chart.mark(x, value / 100, Ink.ACCENT)
    for value in values:
        label = "".join(map(chr, canvas.chars[chart.row(value / 100), :4])).strip()
        assert label in ("", f"{value}%")


def test_the_two_charts_share_an_axis_that_a_key_changes(app):
    user = app("seven-blobs").press("n n n n n n")
    for unit in ("step", "update", "epoch"):
        ticks = [line[49:] for line in user.screen.split("\n") if re.match(r"  +0  +\d", line[49:])]
        assert len(ticks) == 2 and ticks[0] == ticks[1]
        assert user.screen.count(f"by {unit}") == 2
        user.press("a")


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("run penguins --max-epochs 3", "With a higher --max-epochs it must converge"),
        ("run or --no-bias", "With a bias the data are separable"),
        ("run and", "9 epochs if you count a final pass with no updates"),
        ("run line --dim 784 --n 20", "--json has all 784 numbers"),
    ],
)
def test_words_for_a_beginner(cli, line, phrase):
    assert phrase in " ".join(cli(line).out.split())


@pytest.mark.parametrize(("tie", "test"), [("positive", "≥ 0 ?"), ("negative", "> 0 ?")])
def test_the_neuron_tests_the_sum_as_the_rule_for_ties_does(app, tie, test):
    assert app(f"and --tie {tie}").press("n v u").sees(test)


@pytest.mark.parametrize("data", ["iris", "penguins", "penguins --standardize"])
def test_the_neuron_cuts_names_before_numbers(app, data):
    wires = [line for line in app(data).press("n n v u").screen.splitlines() if "• " in line]
    assert len(wires) == 3
    assert not any("…" in line.partition("•")[2] for line in wires)


def test_weight_space_says_when_the_old_weights_were_on_another_slice(app):
    assert app("and").press("r v i i").sees("a slice with bias = -4. Only the weights in it")


def test_the_wall_shown_is_that_of_the_next_mistake_and_w_is_not_past_it(app):
    user = app("blobs").press("v i tab")
    for _ in range(5):
        frame = user.app.session.scene.frame
        space = WeightSpace(frame, (0, 1))
        assert not space.remark and space.path[-1].tolist() == user.state["weights"]
        assert space.wall.normal @ space.path[-1] + space.wall.offset <= 1e-12
        assert user.press("m").state["pending_row"] == space.wall.row + 1
        user.press("m")
    assert user.state["status"] == "converged" and not user.sees("wall of row")


def test_points_that_are_all_misclassified_are_all_hollow(app):
    picture = "".join(line[:48] for line in app("xor").press("r").screen.splitlines()[4:16])
    assert [picture.count(shape) for shape in "△○▲●"] == [2, 2, 0, 0]
