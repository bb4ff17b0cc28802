"""Ways to build a run, and a perceptron written without any of the package's code."""

import os
import shlex
import shutil

import numpy as np
import pytest
from hypothesis import strategies as st

from perceptron_tui.core import numbered_columns
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.arguments import parse_setup
from perceptron_tui.setup.opening import begin, open_data
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Source
from perceptron_tui.support import finish
from tests.systems import split


def opened(line):
    return open_data(*parse_setup(shlex.join(split(line))))


def on_points(x, y, **options):
    x = np.array(x, float).reshape(len(y), -1)
    dataset = Dataset("points", x, np.array(y, float), numbered_columns(x.shape[1]))
    return begin(Setup("points", **options), Source(dataset))


def at_end(cursor):
    finish(cursor.to_limit())
    return cursor.frame


def textbook(x, y, rows, tie="mistake", rate=1.0, margin=0.0, start=None, bias=True):
    """The weights after each visit, and the steps (from 1) that changed them."""
    points = [[*map(float, point), *[1.0] * bias] for point in x]
    w = [0.0] * len(points[0]) if start is None else list(start)
    history, updates = [], []
    for step, row in enumerate(rows, 1):
        score = 0.0
        for wj, xj in zip(w, points[row]):
            score += wj * xj
        if margin:
            update = y[row] * score <= margin
        elif score == 0:
            update = {"mistake": True, "skip": False, "positive": y[row] < 0}.get(tie, y[row] > 0)
        else:
            update = y[row] * score < 0
        if update and any(points[row]):
            w = [wj + rate * y[row] * xj for wj, xj in zip(w, points[row])]
            updates.append(step)
        history.append(w)
    return history, updates


@st.composite
def labelled_points(draw, dims=(1, 4), rows=(2, 12), separable=False, scales=(1, 10, 7)):
    """Points on a coarse grid, so that ties, repeats and collinear points are common."""
    dim, n = draw(st.integers(*dims)), draw(st.integers(*rows))
    grid = st.lists(st.integers(-4, 4), min_size=dim, max_size=dim)
    whole = np.array(draw(st.lists(grid, min_size=n, max_size=n)), float)
    if separable:
        y = np.where(whole @ draw(grid) + draw(st.integers(-3, 3)) + 0.5 > 0, 1.0, -1.0)
    else:
        y = np.array(draw(st.lists(st.sampled_from([-1.0, 1.0]), min_size=n, max_size=n)))
    return whole / draw(st.sampled_from(scales)), y


rule_options = st.fixed_dictionaries(
    {
        "order": st.sampled_from(["cyclic", "shuffle-once", "shuffle", "random", "misclassified"]),
        "tie": st.sampled_from(["mistake", "positive", "negative", "skip"]),
        "rate": st.sampled_from([1.0, 0.1, 2.0]),
        "update_margin": st.sampled_from([0.0, 0.0, 1.0]),
        "init": st.sampled_from(["zero", "zero", "random", "regression"]),
        "no_bias": st.booleans(),
        "seed": st.integers(0, 99),
    }
)


def tool(name):
    """The path of a program. Without it the test is skipped, except in CI."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"needs {name}")
    return path


def sampled(cases, every):
    """Parameters of which only one in `every` runs without --sweeps."""
    return [
        pytest.param(c, marks=[pytest.mark.sweep] * bool(i % every)) for i, c in enumerate(cases)
    ]
