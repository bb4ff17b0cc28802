"""The steering view: its numbers, its keys, and the run that carries on from it."""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.analysis.grading import Attempt, rounded_attempt
from perceptron_tui.core import numbered_columns
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Problem, Source

QUARTERS = st.integers(-20, 20).map(lambda k: Fraction(k, 4))  # exact as floats too


def steered(user):
    return user.app.controller.views.mode.state


@given(st.data(), st.integers(1, 4), st.booleans(), st.booleans())
def test_errors_gap_and_margin_equal_a_calculation_in_fractions(data, dim, bias, product):
    product = product and dim > 1
    point = st.lists(QUARTERS, min_size=dim, max_size=dim)
    rows = data.draw(st.lists(st.tuples(point, st.sampled_from([-1, 1])), min_size=1, max_size=8))
    w = [data.draw(QUARTERS) for _ in range(dim + product)]
    b = data.draw(QUARTERS) if bias else 0
    points, labels = (np.array(part, float) for part in zip(*rows))
    setup = Setup(no_bias=not bias, features="product" if product else "none")
    problem = Problem(setup, Source(Dataset("rows", points, labels, numbered_columns(dim))))
    attempt = Attempt(problem, np.array([*w, b] if bias else w, float))

    features = [([*x, x[0] * x[1]] if product else x, y) for x, y in rows]
    heights = [y * (sum(wj * xj for wj, xj in zip(w, x)) + b) for x, y in features]
    assert attempt.errors == sum(height <= 0 for height in heights)
    squares = sum(wj * wj for wj in w)
    for found, square in ((attempt.gap, squares), (attempt.margin, squares + b * b)):
        assert found == (pytest.approx(min(heights) / math.sqrt(square)) if square else None)


def test_rounding_the_runs_weights_changes_no_error():
    data = Dataset("far", np.array([[100000.0], [100001.0]]), np.array([-1.0, 1.0]), ("x1",))
    assert rounded_attempt(Problem(Setup(), Source(data)), np.array([1, -100000.5])).errors == 0


@pytest.mark.parametrize(
    "line", ["blobs", "blobs --dim 1", "line --dim 5", "xor --features product", "and --rate 0.5"]
)
def test_the_perceptron_carries_on_from_the_weights_shown_within_the_bound_shown(app, line):
    user = app(line).press("n v r < left up l")
    weights = steered(user).attempt.weights.tolist()
    assert user.sees(f"bias {weights[-1]:g}")
    state = user.press("p").state
    assert (state["weights"] + [state["bias"]], state["updates"]) == (weights, 0)
    shown = " ".join(user.screen.split()).split("updates ≤ ")[1].split()[0]
    state = user.press("r").state
    assert state["status"] == "converged"
    assert state["updates"] <= float(shown.rstrip(".").replace(",", ""))
    assert steered(user).attempt.errors == 0


def test_xor_keeps_a_best_so_far_and_gives_nothing_away(app):
    user = app("xor").press("v r t").enter("1 1 1")
    right = 4 - steered(user).attempt.errors
    user.press("l")
    assert {right, 4 - steered(user).attempt.errors} == {1, 3}
    assert user.press("t").enter("0 0 1").sees("best so far 3 of 4")
    assert user.sees("points right 2 of 4")
    assert "separable" not in user.screen
    assert user.press("u").sees("points right 3 of 4")
    assert user.press("h p").sees("The verdict is hidden")
    assert user.sees("best so far 3 of 4")
    assert user.press("f").sees("best so far 0 of 4")


def test_the_gap_is_not_the_margin_and_the_probe_shows_its_sum(app):
    Path("two.csv").write_text("9,-1\n11,1\n")
    user = app("two.csv").press("v r t").enter("1, -10")
    assert user.sees("Gap: 1/1 = 1,")
    assert user.sees("Margin: 1/10.05 ≈ 0.09950")
    assert user.press("tab t").enter("9.5").sees("score 1·9.5 + (-10) = -0.5, so -1")


def test_a_turn_and_a_slide_can_be_taken_back(app):
    user = app("blobs").press("n v r <")
    before = steered(user).attempt.weights.tolist()
    assert steered(user.press("< { left up")).attempt.weights.tolist() != before
    assert steered(user.press("down right } >")).attempt.weights.tolist() == before


def test_the_line_follows_the_mouse(app):
    user = app("blobs").press("n v r")
    user.do(lambda driver: driver.click(12, 4))
    assert user.screen.split("\n")[4][12] == "◆"
    user.do(lambda driver: driver.click(30, 4, 3))
    w1, w2, _ = steered(user).attempt.weights
    assert w1 == 0 != w2


@pytest.mark.parametrize(
    ("typed", "said"), [("1 2", "Give 3"), ("1 x 2", "not a number"), ("1 inf 2", "out of range")]
)
def test_wrong_weights_are_asked_for_again(app, typed, said):
    assert app("xor").press("v r t").enter(typed).sees(said)


@pytest.mark.parametrize(
    ("line", "said"),
    [("xor --kernel rbf", "This view needs weights"), ("iris --multiclass", "between two classes")],
)
def test_it_says_when_it_does_not_apply(app, line, said):
    assert app(line).press("v r < t tab p").sees(said)


def test_the_help_gives_the_arrows_only_the_meaning_that_they_have_here(app):
    main = app(size=(120, 50)).press("?")
    assert main.sees("n → next update") and main.sees("pan (also shift+arrows)")
    user = app(size=(120, 50), view="steer").press("?")
    assert user.sees("arrows slide") and user.sees("H J K L pan")
    assert user.sees("n next update") and user.sees("b previous update")
    assert not user.sees("shift+arrows")
