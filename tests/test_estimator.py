import doctest
import inspect
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import config_context, exceptions, linear_model
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_digits, make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from perceptron_tui import Perceptron, estimator
from perceptron_tui.setup.options import OPTIONS
from tests.helpers import textbook

X, Y = make_classification(120, 5, random_state=0, class_sep=2)
X3, Y3 = make_classification(60, 4, n_classes=3, n_clusters_per_class=1, random_state=0)
PICKLES = Path(__file__).parent / "fixtures" / "pickles"


@given(st.integers(0, 10**6), st.integers(1, 30), st.integers(1, 12), st.sampled_from([0, 1]))
def test_the_weights_are_scikit_learns(seed, dim, epochs, noise):
    random = np.random.default_rng(seed)
    x = random.normal(size=(80, dim))
    y = x @ random.normal(size=dim) + noise * random.normal(size=80) > 0.2
    assume(0 < y.sum() < 80)
    theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=epochs).fit(x, y)
    ours = Perceptron().fit(x, y, max_epochs=epochs)
    assert ours.w.tolist() == [*theirs.coef_[0], *theirs.intercept_]
    assert ours.predict(x).tolist() == theirs.predict(x).tolist()


def test_it_works_in_scikit_learns_tools():
    model = Perceptron(max_epochs=20, add_feature=["x1*x2"])
    assert is_classifier(model)
    assert clone(model).get_params() == model.get_params()
    pipeline = make_pipeline(StandardScaler(), model)
    assert cross_val_score(pipeline, X, Y, cv=3, scoring="roc_auc").min() > 0.8
    search = GridSearchCV(model, {"predictor": ["averaged", "voted"], "rate": np.array([0.5, 1])})
    assert search.fit(X, Y).best_score_ > 0.8
    assert pickle.loads(pickle.dumps(search)).predict(X).tolist() == search.predict(X).tolist()


def test_history_is_the_accuracy_after_each_step():
    model = Perceptron().fit(X, Y, max_steps=200)
    y = 2 * Y - 1
    weights = np.array(textbook(X, y, np.arange(model.steps) % len(y))[0])
    accuracy = (y * (weights[:, :-1] @ X.T + weights[:, -1:]) > 0).mean(axis=1)
    assert model.history.tolist() == accuracy.tolist()


def test_data_frames_and_any_two_labels():
    frame = pd.DataFrame({"a": [1, 2, 8, 9], "b": [1, 0, 1, 0]})
    labels = pd.Series(["no", "no", "yes", "yes"])
    model = Perceptron(add_feature="a*b").fit(frame, labels)
    assert (model.predict(frame).tolist(), model.score(frame, labels)) == (list(labels), 1)
    with pytest.raises(ValueError, match="feature names should match"):
        model.predict(frame[["b", "a"]])


def test_changing_the_callers_array_does_not_change_the_model():
    x = X.copy()
    model = Perceptron(predictor="pocket").fit(x, Y, max_epochs=3)
    x[:] = 0
    assert model.score(X, Y) == model.history.max()


@pytest.mark.parametrize(
    ("options", "x", "y", "message"),
    [
        ({}, [[1], [2]], [1, 1], "two values"),
        ({}, [[1], [2], [3]], [1, 2, 2.5], "continuous"),
        ({}, [[1], [2], [3]], [1, 2, np.nan], "none missing"),
        ({}, [[1], [2], [3]], [1, 2, None], "none missing"),
        ({}, [[1], [2], [3]], ["a", "b", np.nan], "none missing"),
        ({}, [[1], [2], [3]], pd.array(["a", "b", None]), "none missing"),
        ({}, np.ones((101, 1)), range(101), "limit is 100"),
        ({}, [[1], [{}]], [1, 2], "table of real numbers"),
        ({}, np.array([[1j], [2]]), [1, 2], "Complex"),
        ({}, sparse.csr_array((2, 2_000_001)), [1, 2], "limit of 2,000,000 columns"),
        ({}, sparse.csr_array([[0, 0], [1, np.inf]]), [1, 2], r"X\[1\] has a missing"),
        ({"standardize": True}, sparse.eye_array(60, 2_000_000), [1, 2] * 30, "^standardize"),
        ({"rule": "delta", "multiclass": True}, [[1], [2]], [1, 2], "Use one_vs_rest"),
        ({"rule": "adam"}, [[1], [2]], [1, 2], "^rule takes"),
        ({"batch": True, "order": "random"}, [[1], [2]], [1, 2], "^batch adds"),
        ({"tie": "skip"}, [[1], [2], [3]], [1, 2, 3], "^tie skip"),
        ({"tie": "first"}, [[1], [2]], [1, 2], "Add multiclass"),
        ({"init": [0, 1]}, [[1], [2], [3]], [1, 2, 3], "row for each of the 3"),
        ({"init": [[0], [1, 2]]}, [[1], [2], [3]], [1, 2, 3], "one length"),
        ({"init": [1, 2, 3]}, [[1], [2]], [1, 2], "^init has 3 numbers"),
        ({"start_row": 3}, [[1], [2]], [1, 2], "^start_row 3"),
        ({}, [[1e200], [2]], [1, 2], "Use standardize"),
        ({}, [[1], [2]], [1, np.nan], "none missing"),
        ({}, [[1], [np.nan]], [1, 2], r"X\[1\]"),
        ({"kernel": "rbf"}, [[1], [np.inf]], [1, 2], r"X\[1\]"),
        ({}, [[1], [2, 3]], [1, 2], "inhomogeneous shape"),
        ({}, [1, 2], [1, 2], "Reshape your data"),
        ({}, [[1], [10**400]], [1, 2], "too large"),
        ({"add_feature": 3}, [[1], [2]], [1, 2], "^add_feature takes"),
        ({}, [[1], [2]], [1], "a label for each"),
        ({"update_margin": -1}, [[1], [2]], [1, 2], "^update_margin takes"),
    ],
)
def test_bad_input_is_a_value_error(options, x, y, message):
    with pytest.raises(ValueError, match=message) as caught:
        Perceptron(**options).fit(x, y)
    assert "--" not in str(caught.value)


def test_using_it_before_fitting_says_so():
    with pytest.raises(ValueError, match=r"[Cc]all .?fit"):
        Perceptron().predict([[1]])


def test_every_argument_is_a_setup_option():
    assert set(inspect.signature(Perceptron).parameters) <= set(OPTIONS)


def test_the_docstring_is_true():
    assert doctest.testmod(estimator) == (0, 2)


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from perceptron_tui import Perceptron as P; P().fit([[1], [2]], [0, 1])", "textual"),
        ("from perceptron_tui import check", "textual sklearn"),
        (
            "from perceptron_tui.cli.main import main; main(['run', 'xor', '--plot'])",
            "textual openpyxl sklearn",
        ),
        ("from perceptron_tui.cli.main import main; main(['--help'])", "textual scipy sklearn"),
        ("import perceptron_tui.tui.live", "scipy openpyxl sklearn"),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, absent):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
    done = subprocess.run([sys.executable, "-c", report + code], capture_output=True, check=True)
    loaded = set(done.stdout.decode(errors="replace").split())
    assert "numpy" in loaded
    assert not loaded & set(absent.split())


@pytest.mark.parametrize(("minus", "plus"), [("-", "+"), ("-1", "+1"), ("no", "Yes"), ("9", "10")])
def test_the_weights_follow_the_app_and_the_metrics_follow_scikit_learn(minus, plus):
    x, y = np.arange(20.0)[:, None] - 9.5, np.repeat([minus, plus], 10)
    p = Perceptron().fit(x, y)
    assert p.w[0] > 0
    assert p.predict([[-5], [5]]).tolist() == [minus, plus]
    assert p.classes_.tolist() == np.unique(y).tolist()
    assert cross_val_score(Perceptron(), x, y, scoring="roc_auc").tolist() == [1] * 5


@pytest.mark.parametrize("options", [{}, {"one_vs_rest": True}])
def test_scikit_learns_contract(options):
    results = check_estimator(Perceptron(max_epochs=30, **options), on_fail=None, on_skip=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(r["status"] == "passed" for r in results) > 50


def test_any_two_labels_are_classes():
    x = [[1], [2]]
    for y in ([0.5, 1.5], [1, np.inf], np.array([1, "a"], object)):
        model = Perceptron().fit(x, y)
        assert (model.w.tolist(), model.score(x, y)) == ([2, -3], 1)
    assert Perceptron(init=[[2], [-3]]).fit(x, [0, 1]).updates == 0


def test_the_score_is_the_accuracy_of_predict():
    x, y = [[1, 1], [1, -1], [-1, -1], [-1, 1]], [1, 0, 1, 0]
    model = Perceptron().fit(x, y, max_epochs=1)
    assert (model.w.tolist(), model.score(x, y)) == ([0, 0, 0], 0.5)
    assert model.score(x, [7, 0, 7, 7]) == 0.25  # a label that fit did not see is wrong


@pytest.mark.parametrize("classes", [None, ["a", "9", "10"]])
def test_every_row_of_weights_follows_classes_(classes):
    y = np.array(["9", "10", "a"])[Y3]
    p = Perceptron(classes=classes, max_epochs=2).fit(X3, y)
    assert p.w.tolist() == np.column_stack([p.coef_, p.intercept_]).tolist()
    assert p.weight_history[-1].tolist() == p.w.tolist()
    again = Perceptron(classes=classes, init=p.w, max_steps=0).fit(X3, y)
    assert again.decision_function(X3).tolist() == p.decision_function(X3).tolist()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("x", "y"), [(X, Y), (X3, Y3)])
def test_partial_fit_is_scikit_learns(x, y, form):
    ours, theirs = Perceptron(one_vs_rest=y is Y3), linear_model.Perceptron(shuffle=False)
    for rows in [[0], *np.array_split(np.arange(len(y)), 7) * 2]:
        ours.partial_fit(form(x[rows]), y[rows], classes=np.unique(y))
        theirs.partial_fit(x[rows], y[rows], classes=np.unique(y))
        assert ours.coef_.tolist() == theirs.coef_.tolist()
        assert ours.intercept_.tolist() == theirs.intercept_.tolist()
        ours = pickle.loads(pickle.dumps(ours))


@pytest.mark.parametrize(
    "options", [{}, {"init": "random"}, {"features": "quadratic", "scale": 2, "rate": 0.5}]
)
def test_partial_fit_goes_on_from_fit(options):
    model = Perceptron(**options).fit(X3, Y3, max_epochs=2).partial_fit(X3, Y3)
    assert model.w.tolist() == Perceptron(**options).fit(X3, Y3, max_epochs=3).w.tolist()


@pytest.mark.parametrize(
    "options",
    [
        *({"standardize": True}, {"scale": "range"}, {"init": "regression"}, {"order": "shuffle"}),
        *({"start_row": 2}, {"kernel": "rbf"}, {"predictor": "averaged"}),
        {"rule": lambda w, x, y, step: w + y * x / step},
    ],
)
def test_partial_fit_refuses_what_it_cannot_honour(options):
    with pytest.raises(ValueError, match=f"This {min(options)} .* call fit"):
        Perceptron(**options).partial_fit(X, Y, classes=[0, 1])


def test_partial_fit_keeps_its_classes_and_features():
    with pytest.raises(ValueError, match="needs every class"):
        Perceptron().partial_fit(X, Y)
    model = Perceptron().partial_fit(X, Y, classes=[0, 1])
    w = model.w.tolist()
    with pytest.raises(ValueError, match="must stay as they were"):
        model.partial_fit(X, Y, classes=[0, 1, 2])
    with pytest.raises(ValueError, match="label"):
        model.partial_fit(X, Y + 1)
    with pytest.raises(ValueError, match="features has changed"):
        model.set_params(features="product").partial_fit(X, Y)
    assert model.w.tolist() == w


def test_fit_imports_little_of_the_package():
    code = (
        "import sys; from perceptron_tui import Perceptron; Perceptron().fit([[1], [2]], [0, 1]);"
        "print(*(m.__file__ for n, m in sys.modules.items() if n.startswith('perceptron_tui')"
        " and hasattr(m, '__file__')), sep='\\n')"
    )
    paths = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert 1000 < sum(Path(path).read_bytes().count(b"\n") for path in paths) <= 6000


def test_the_error_before_fitting_is_scikit_learns():
    with pytest.raises(exceptions.NotFittedError):
        Perceptron().predict([[1]])
    for name in ("coef_", "intercept_", "n_iter_", "feature_names_in_"):
        assert not hasattr(Perceptron(), name)


def through_json(model):
    return Perceptron(**json.loads(json.dumps(model.get_params())))


@pytest.mark.parametrize("copied", [clone, through_json, lambda p: pickle.loads(pickle.dumps(p))])
def test_each_rule_has_its_own_default_rate(copied):
    def first_bias(model):
        return copied(model).set_params(rule="delta").fit([[1], [2]], [1, 0], max_steps=1).w[-1]

    assert copied(Perceptron()).rate is None
    assert first_bias(Perceptron()) == 0.01
    assert first_bias(Perceptron(rate=1.0)) == 1
    assert first_bias(pickle.loads((PICKLES / "plain-v1.pickle").read_bytes())) == 0.01


def test_the_delta_rule_is_scikit_learns_sgd():
    theirs = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", shuffle=False, tol=None, max_iter=3
    ).fit(X, 2 * Y - 1)
    ours = Perceptron(rule="delta", max_epochs=3).fit(X, Y)
    assert ours.w == pytest.approx([*theirs.coef_, *theirs.intercept_])
    assert (ours.alpha, ours.n_iter_) == (None, 3)


def test_a_batch_run_can_diverge():
    model = Perceptron(rule="delta", batch=True, rate=1.0).fit(X, Y)
    assert len(model.history) == model.steps
    for p in (model, pickle.loads(pickle.dumps(model))):
        assert (p.status, p.steps) == ("diverged", p.updates * len(Y))
        assert p.history[-1] == p.score(X, Y)


@pytest.mark.parametrize("predictor", ["last", "pocket", "averaged", "voted"])
def test_many_classes_run_as_they_do_in_a_file(cli, predictor):
    ranked = ["9", "10", "a"]
    y = np.array(ranked)[Y3]
    pd.DataFrame(X3, columns=list("abcd")).assign(label=y).to_csv("a.csv", index=False)
    report = cli(f"run a.csv --multiclass --max-epochs 5 --predictor {predictor} --json").report
    model = Perceptron(predictor=predictor, max_epochs=5).fit(X3, y)
    assert (model.alpha, len(model.history)) == (None, model.steps)
    for p in (model, pickle.loads(pickle.dumps(model))):
        assert report["data"]["classes"] == ranked
        assert p.classes_.tolist() == ["10", "9", "a"]
        assert (p.updates, p.alpha, len(p.history)) == (report["updates"], None, p.steps)
        assert p.score(X3, y) == report["accuracy"]
        assert p.classes_[p.decision_function(X3).argmax(axis=1)].tolist() == p.predict(X3).tolist()
        if predictor != "voted":
            assert p.w[[1, 0, 2], :-1].tolist() == report["class_weights"]
            assert p.w[[1, 0, 2], -1].tolist() == report["class_biases"]
        if predictor == "pocket":
            assert p.history.max() == p.score(X3, y)


def test_init_has_a_row_for_each_class_and_ties_go_to_the_first():
    x, y, init = [[1], [2], [3]], ["a", "B", "c"], [[0, 1], [0, 1], [0, 0]]
    model = Perceptron(init=init, max_steps=0).fit(x, y)
    assert (model.w.tolist(), model.predict([[1]]).tolist()) == (init, ["a"])
    assert model.score(x, y) == 1 / 3


def test_numbers_and_words_can_be_classes_together():
    x, y = [[-2], [0], [2]], np.array(["a", 10, 9], object)
    assert Perceptron().fit(x, y).predict(x).tolist() == y.tolist()


@pytest.mark.parametrize("labels", [[0, 1, 1], ["+", "-", "-"], ["9", "10", "a"]])
@pytest.mark.parametrize("option", ["standardize", "no_bias", "multiclass", "keep_going"])
def test_coef_and_intercept_give_the_decision_function(labels, option):
    x, y = 3 * X3 + 5, np.array(labels)[Y3]
    p = Perceptron(max_epochs=4, predictor="averaged", **{option: True}).fit(x, y)
    rows = 3 if len(p.classes_) == 3 else 1
    assert (p.coef_.shape, p.intercept_.shape) == ((rows, 4), (rows,))
    assert (x @ p.coef_.T + p.intercept_).squeeze() == pytest.approx(p.decision_function(x))


@pytest.mark.parametrize(
    "options", [{"predictor": "voted"}, {"kernel": "rbf"}, {"features": "quadratic"}]
)
def test_a_curved_boundary_has_no_coef(options):
    assert not hasattr(Perceptron(max_epochs=1, **options).fit(X, Y), "coef_")


def test_feature_names_are_those_of_the_latest_fit():
    model = Perceptron(max_epochs=1).fit(pd.DataFrame(X3, columns=list("abcd")), Y3)
    assert model.feature_names_in_.tolist() == list("abcd")
    assert not hasattr(model.fit(X3, Y3), "feature_names_in_")


def test_sparse_input_gives_the_same_run():
    x, y = load_digits(return_X_y=True)
    dense, thin = (Perceptron(max_epochs=1).fit(form, y) for form in (x, sparse.csr_array(x)))
    assert dense.w.tolist() == thin.w.tolist()
    assert thin.score(sparse.coo_matrix(x), y) == dense.score(x, y)


def test_metadata_routing():
    with config_context(enable_metadata_routing=True):
        plain = make_pipeline(StandardScaler(), Perceptron(max_epochs=2))
        assert cross_val_score(plain, X, Y, cv=2, params={}).min() > 0.8
        model = Perceptron().set_fit_request(max_steps="steps")
        model = pickle.loads(pickle.dumps(clone(model.set_score_request(sample_weight=True))))
        pipeline = make_pipeline(model).fit(X, Y, steps=7)
        assert model.steps == 7
        assert pipeline.score(X, Y, sample_weight=model.predict(X) != Y) == 0
