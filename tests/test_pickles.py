"""A pickle predicts as its model did, and holds no more of the training data than that needs."""

import copy
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context, linear_model
from sklearn.datasets import make_classification
from sklearn.pipeline import make_pipeline

from perceptron_tui import Perceptron

PICKLES = Path(__file__).parent / "fixtures" / "pickles"
EXPECTED = json.loads((PICKLES / "expected.json").read_text())
X, Y = make_classification(90, 4, n_classes=3, n_clusters_per_class=1, class_sep=2, random_state=0)


def stored(name):
    return pickle.loads((PICKLES / name).read_bytes())


def again(model):
    return pickle.loads(pickle.dumps(model))


def pegasos(w, x, y, epoch):
    return 0.99 * w + y * x * (y * (w @ x) < 1) / epoch


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_pickle_opens_whole(name):
    expected, model = EXPECTED[name], stored(name)
    assert model.get_params() == eval(expected["repr"]).get_params() | {"arithmetic": "float"}
    if "x" not in expected:
        assert not hasattr(model, "w")
        return
    x, gives = np.array(expected["x"]), expected["gives"]
    if hasattr(model, "feature_names_in_"):
        x = pd.DataFrame(x, columns=model.feature_names_in_)
    for _ in range(2):
        assert model.w is gives["w"] or model.w == pytest.approx(gives["w"], rel=1e-9)
        assert model.decision_function(x) == pytest.approx(gives["scores"], rel=1e-9)
        assert model.predict(x).tolist() == gives["labels"]
        assert model.classes_.tolist() == gives["classes"]
        assert (model.history.tolist(), model.alpha.tolist()) == (gives["history"], gives["alpha"])
        assert [model.status, model.steps, model.updates, model.n_features_in_] == gives["run"]
        model = again(model)


def test_a_multiclass_pickle_opens():
    p = stored("multiclass-v3.pickle")
    x, y = [[-2], [0], [2]], ["9", "10", "a"]
    assert (repr(p), p.status) == (
        "Perceptron(arithmetic='float', predictor='pocket')",
        "converged",
    )
    assert p.w.tolist() == [[0, 1], [-2, -1], [2, 0]]
    assert (p.classes_.tolist(), p.predict(x).tolist()) == (sorted(y), y)
    assert p.history.tolist() == Perceptron().fit(x, y).history.tolist()


def test_a_pickle_of_one_against_the_rest_opens():
    p = stored("one-vs-rest-v4.pickle")
    x, y = [[2, 0], [0, 2], [-1, -1]], ["a", "b", "c"]
    same = Perceptron(one_vs_rest=True, classes=["c", "a", "b"], arithmetic="float")
    assert p.get_params() == same.get_params()
    assert (p.status, p.updates, p.predict(x).tolist()) == ("converged", 3, y)
    assert p.weight_history[1:, [2, 0, 1]].tolist() == [  # by hand, for c, a and b
        [[-2, 0, -1], [2, 0, 1], [-2, 0, -1]],
        [[-2, 0, -1], [2, -2, 0], [-2, 2, 0]],
        [[-2, 0, -1], [3, -1, -1], [-1, 3, -1]],
    ]
    theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=3).fit(x, y)
    assert p.coef_.tolist() == theirs.coef_.tolist()
    assert p.decision_function(x).tolist() == theirs.decision_function(x).tolist()


def test_format_4_keeps_its_start_names_and_routing():
    p, x = stored("routed-v4.pickle"), pd.DataFrame({"size": [-2, 0, 2]})
    y, scores = ["9", "10", "a"], p.decision_function(x).tolist()
    assert p.feature_names_in_.tolist() == ["size"]
    assert p.weight_history[0].tolist() == p.init == [[3, 4], [1, 2], [5, 6]]
    assert p.fit(x, y).decision_function(x).tolist() == scores
    with config_context(enable_metadata_routing=True):
        assert make_pipeline(p).fit(x, y, steps=2)[0].steps == 2


def test_format_5_opens():
    p = stored("scaled-v5.pickle")
    assert (p.w.tolist(), p.predict([[0, 10], [2, 30]]).tolist()) == ([1, 1, -1], ["no", "yes"])
    assert (p.status, p.updates, p.history.tolist()) == ("converged", 3, [0.5, 0.5, 1])


@pytest.mark.parametrize("predictor", ["last", "pocket", "averaged", "voted"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"order": "shuffle", "init": "random", "update_margin": 1},
        {"one_vs_rest": True, "standardize": True, "scale_columns": "2", "start_row": 80},
        {"scale": "range", "add_feature": "1/(x1+5)", "no_bias": True},
        {"kernel": "rbf", "gamma": 0.5, "rate": 0.3},
        {"kernel": "poly", "max_steps": 0},
        {"batch": True},
        {"rule": "delta", "one_vs_rest": True},
        {"rule": pegasos, "one_vs_rest": True},
    ],
)
def test_a_pickle_predicts_as_its_model_did(options, classes, predictor):
    model = Perceptron(predictor=predictor, max_epochs=3, **options).fit(X, Y % classes)
    for p in (again(model), again(again(model))):
        assert p.decision_function(X) == pytest.approx(model.decision_function(X), rel=1e-12)
        assert p.predict(X).tolist() == model.predict(X).tolist()
        assert np.array_equal(p.w, model.w)
        for fact in ("status", "steps", "updates", "n_iter_"):
            assert getattr(p, fact) == getattr(model, fact)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("predictor", ["last", "pocket", "averaged"])
def test_plain_weights_take_no_row_with_them(predictor, form):
    x, y = make_classification(2000, 100, random_state=0)
    pickled = pickle.dumps(Perceptron(predictor=predictor, max_epochs=1).fit(form(x), y))
    assert len(pickled) < 3000
    assert not [row for row in x if row[0].tobytes() in pickled]


@pytest.mark.parametrize("options", [{"kernel": "rbf"}, {"predictor": "voted"}])
def test_a_kernel_or_a_vote_takes_only_the_rows_that_caused_updates(options):
    model = Perceptron(**options).fit(X, Y == 0, max_epochs=5)
    pickled = pickle.dumps(model)
    assert [row.tobytes() in pickled for row in X] == (model.alpha > 0).tolist()
    assert np.count_nonzero(model.alpha) < len(X) / 2


def test_what_needs_the_points_says_so():
    model = Perceptron(max_epochs=2).fit(X, Y == 0)
    for use in (
        lambda p: p.history,
        lambda p: p.alpha,
        lambda p: p.weight_history,
        Perceptron.plot,
    ):
        with pytest.raises(ValueError, match=r"needs the training points.* Fit again"):
            use(again(model))
    assert copy.deepcopy(model).history.tolist() == again(model).history.tolist()


def test_a_pickle_names_no_class_of_ours_but_perceptron():
    model = stored("standardised-v1.pickle")
    pickled = pickle.dumps(model)
    assert re.findall(rb"perceptron_tui[a-z_.]*", pickled) == [b"perceptron_tui.estimator"]
    with pytest.raises(ValueError, match="newer release"):
        model.__setstate__(model.__getstate__() | {"version": 99})
