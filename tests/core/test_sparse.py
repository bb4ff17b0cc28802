"""Sparse points give the run that dense ones give, and are never made dense."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import linear_model
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from perceptron_tui import Perceptron
from perceptron_tui.core import schedules
from perceptron_tui.core.points import SparsePoints
from perceptron_tui.setup.options import PREDICTORS
from tests.helpers import at_end, opened, textbook


def shrinking(w, x, y):
    return 0.9 * w + y * x if y * (w @ x) <= 0 else w


LEARNERS = [
    (2, {}),
    (2, {"order": "misclassified", "update_margin": 1.0}),
    (2, {"order": "shuffle", "tie": "negative", "rate": 0.1, "init": "random"}),
    (2, {"batch": True}),
    (2, {"rule": "delta"}),
    (2, {"rule": "delta", "batch": True}),
    (2, {"rule": shrinking}),
    (2, {"kernel": "linear"}),
    (3, {}),
    (3, {"batch": True}),
    (3, {"order": "first", "tie": "first"}),
    (3, {"one_vs_rest": True}),
    (3, {"one_vs_rest": True, "rule": "delta"}),
    (3, {"one_vs_rest": True, "rule": shrinking}),
]


@pytest.fixture
def never_dense(monkeypatch):
    monkeypatch.setattr(SparsePoints, "dense", lambda *_: pytest.fail("It was made dense."))


def mostly_zeros(seed, classes, rows=14, columns=9, scale=7):
    dice = np.random.default_rng(seed)
    x = dice.integers(-3, 4, (rows, columns)) * (dice.random((rows, columns)) < 0.25)
    return x / scale, np.arange(rows) % classes


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(("classes", "options"), LEARNERS)
@settings(max_examples=8)
@given(seed=st.integers(0, 999), predictor=st.sampled_from(PREDICTORS), no_bias=st.booleans())
def test_a_sparse_run_is_the_dense_one(classes, options, is_compiled, seed, predictor, no_bias):
    # A batch adds in another order, so it gets quarters, whose sums are exact.
    x, y = mostly_zeros(seed, classes, scale=4 if options.get("batch") else 7)
    options = options | {"max_epochs": 5, "predictor": predictor, "no_bias": no_bias, "seed": seed}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SparsePoints, "dense", lambda *_: pytest.fail("It was made dense."))
        patch.setenv("PERCEPTRON_TUI_FAST", "1" if is_compiled else "0")
        dense, thin = (Perceptron(**options).fit(X, y) for X in (x, sparse.csr_array(x)))
        assert (thin.updates, thin.status) == (dense.updates, dense.status)
        is_exact = predictor in ("last", "pocket") and "batch" not in options
        if is_exact:
            assert thin.w.tolist() == dense.w.tolist()
            assert thin.history.tolist() == dense.history.tolist()
        scores = thin.decision_function(sparse.coo_array(x))
        assert np.allclose(scores, dense.decision_function(x), rtol=1e-9, atol=1e-12)


def test_unsorted_and_repeated_entries_are_added_up_and_the_callers_matrix_is_left_alone():
    x = sparse.csr_array(([1.0, 2.0, 3.0, -1.0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    assert Perceptron(max_steps=1).fit(x, [1, 0]).w.tolist() == [2, 0, 4, 1]
    assert x.indices.tolist() == [2, 0, 2, 1]


def test_it_follows_a_count_vectorizer_and_equals_scikit_learn(never_dense):
    texts = ["good film", "bad film", "not good", "not bad at all", "", "good good fun"]
    y = [1, 0, 0, 1, 0, 1]
    theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=7, fit_intercept=False)
    ours, theirs = (
        make_pipeline(CountVectorizer(ngram_range=(1, 2)), model).fit(texts, y)
        for model in (Perceptron(max_epochs=7, no_bias=True), theirs)
    )
    assert ours[-1].coef_.tolist() == theirs[-1].coef_.tolist()
    again = pickle.loads(pickle.dumps(ours))
    assert again.predict(["good fun", "bad film"]).tolist() == [1, 0]


@pytest.mark.parametrize("predictor", ["last", "averaged"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_million_columns_are_no_trouble(never_dense, classes, predictor):
    x = sparse.random_array((300, 1_000_000), density=2e-5, rng=0, format="csr")
    y = np.arange(300) % classes
    assert Perceptron(predictor=predictor, max_epochs=20).fit(x, y).score(x, y) > 0.95


def test_dense_and_sparse_points_can_be_given_to_either_model():
    x, y = mostly_zeros(1, 2)
    thin = sparse.csr_array(x)
    for options in ({}, {"standardize": True}, {"kernel": "rbf"}, {"features": "product"}):
        expected = Perceptron(max_epochs=3, **options).fit(x, y).decision_function(x)
        for fitted, asked in ((thin, x), (x, thin), (thin, thin)):
            model = Perceptron(max_epochs=3, **options).fit(fitted, y)
            assert np.allclose(model.decision_function(asked), expected)


@given(st.integers(0, 999))
def test_near_ties_in_long_rows_are_decided_by_the_plain_sum(seed):
    dice = np.random.default_rng(seed)
    x, y = dice.integers(-1, 2, (30, 24)) / 10, np.arange(30) % 2
    expected, _ = textbook(x, 2 * y - 1, list(range(30)) * 6, rate=0.1, bias=False)
    model = Perceptron(max_epochs=6, rate=0.1, no_bias=True, arithmetic="float")
    model.fit(sparse.csr_array(x), y)
    assert model.w.tolist() == expected[-1]


@pytest.mark.parametrize("setup", ["blobs --n 600", "three-blobs --n 600", "xor", "and --no-bias"])
def test_looking_at_the_first_rows_of_large_data_changes_no_run(setup, monkeypatch):
    usual = at_end(opened(setup))
    monkeypatch.setattr(schedules, "LARGE_DATA", 0)
    quick = at_end(opened(setup))
    assert (quick.status, quick.step, quick.updates) == (usual.status, usual.step, usual.updates)
