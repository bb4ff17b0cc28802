"""Scores that follow the updates give just what scoring afresh gives."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from perceptron_tui import Perceptron
from perceptron_tui.core.fast import running


def points(seed, classes, kind):
    """Few distinct values, so that ties are common."""
    random = np.random.default_rng(seed)
    x = random.integers(-2, 3, (40, 6)) * (random.random((40, 6)) < 0.5)
    x = {"whole": x * 1.0, "tenths": x / 10, "thirds": x / 3}[kind]
    return x, np.arange(40) % classes


def results(x, y, options):
    found = []
    for predictor in ("pocket", "voted"):
        model = Perceptron(predictor=predictor, max_epochs=8, **options).fit(x, y)
        found += [model.decision_function(x), model.decision_function(x[:9] / 2), model.history]
    return found


@pytest.mark.parametrize("kind", ["whole", "tenths", "thirds"])
@pytest.mark.parametrize("classes, store", [(2, csr_array), (3, csr_array), (4, np.array)])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rate": 0.1, "order": "misclassified"},
        {"order": "first", "update_margin": 1},
        {"order": "misclassified", "rate": 0.3, "arithmetic": "float", "tie": "skip"},
        {"order": "misclassified", "one_vs_rest": True},
    ],
)
def test_running_scores_change_no_result(monkeypatch, kind, classes, store, options):
    x, y = points(classes, classes, kind)
    if classes > 2 and "tie" in options:
        options = options | {"tie": "first"}
    if classes == 2:
        options = options | {"one_vs_rest": False}
    afresh = results(store(x), y, options)
    starts = []
    start = running.RunningScores.start
    monkeypatch.setattr(running.RunningScores, "start", lambda *a: starts.append(start(*a)))
    monkeypatch.setattr(running, "_LEAST_PRODUCTS", 0)
    monkeypatch.setattr(running, "_LEAST_INPUTS", 0)
    for ours, expected in zip(results(store(x), y, options), afresh, strict=True):
        np.testing.assert_array_equal(ours, expected)
    assert starts


@pytest.mark.parametrize("kind", ["whole", "tenths", "thirds"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_a_kernel_gives_the_same_run_on_sparse_points(monkeypatch, kind, classes, kernel):
    monkeypatch.setattr("perceptron_tui.setup.problem._CELLS_PLOTTED", 0)
    x, y = points(1, classes, kind)
    dense, sparse = (
        Perceptron(kernel=kernel, max_epochs=6).fit(store(x), y) for store in (np.array, csr_array)
    )
    assert sparse.updates == dense.updates > 10
    np.testing.assert_allclose(sparse.decision_function(x), dense.decision_function(x), atol=1e-9)


def test_a_kernel_takes_points_too_wide_to_write_out():
    x = csr_array((np.ones(400), np.arange(400) * 2000, np.arange(401)), (400, 1_000_000))
    y = np.arange(400) % 2
    assert Perceptron(kernel="poly").fit(x, y).score(x, y) == 1
