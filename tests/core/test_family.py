"""The delta rule, batch updates, the order `first` and many classes, each against its own loop."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.linear_model import SGDRegressor

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.analysis.report import proof_report
from perceptron_tui.core import numbered_columns
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.opening import begin
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Source
from perceptron_tui.setup.saved import save_run
from perceptron_tui.support import finish
from tests.helpers import at_end, labelled_points, on_points, opened, textbook

both_loops = pytest.mark.parametrize("fast", ["1", "0"], indirect=True)


@pytest.fixture
def fast(request, monkeypatch):
    monkeypatch.setenv("PERCEPTRON_TUI_FAST", request.param)


def plain_sum(w, x):
    total = 0.0
    for wj, xj in zip(w, x):
        total += wj * xj
    return total


def on_classes(x, y, classes, **options):
    names = tuple(map(str, range(classes)))
    data = Dataset(
        "d", x, np.array(y, np.intp), numbered_columns(x.shape[1]), names, multiclass=True
    )
    return begin(Setup("d", **options), Source(data))


@st.composite
def classed_points(draw, separable=False):
    x, _ = draw(labelled_points(dims=(1, 3)))
    classes = draw(st.integers(2, 4))
    if separable:
        w = np.random.default_rng(draw(st.integers(0, 99))).normal(size=(x.shape[1] + 1, classes))
        return x, (x @ w[:-1] + 0.3 * w[-1]).argmax(axis=1), classes
    y = draw(st.lists(st.integers(0, classes - 1), min_size=len(x), max_size=len(x)))
    return x, np.array(y), classes


def textbook_multiclass(x, y, classes, rows, tie, rate, margin, bias):
    points = [[*point, *[1.0] * bias] for point in x.tolist()]
    w, history = [[0.0] * len(points[0]) for _ in range(classes)], []
    for row in rows:
        scores = [plain_sum(vector, points[row]) for vector in w]
        rival = max((k for k in range(classes) if k != y[row]), key=scores.__getitem__)
        if tie == "first" and not margin:
            is_mistake = scores.index(max(scores)) != y[row]
        else:
            is_mistake = scores[y[row]] - scores[rival] <= margin
        if is_mistake:
            w = list(w)
            w[y[row]] = [wj + rate * xj for wj, xj in zip(w[y[row]], points[row])]
            w[rival] = [wj - rate * xj for wj, xj in zip(w[rival], points[row])]
        history.append(np.ravel(w))
    return np.array(history)


multiclass_options = st.fixed_dictionaries({
    "tie": st.sampled_from(["mistake", "first"]),
    "rate": st.sampled_from([1.0, 0.1]),
    "update_margin": st.sampled_from([0.0, 0.0, 1.0]),
    "no_bias": st.booleans(),
    "order": st.sampled_from(["cyclic", "shuffle", "misclassified", "first"]),
})  # fmt: skip


@both_loops
@given(classed_points(), multiclass_options)
def test_many_classes_are_the_textbook_loop_bit_for_bit(fast, data, options):
    frame = at_end(on_classes(*data, max_epochs=8, arithmetic="float", **options))
    assume(frame.step)
    rule = options["tie"], options["rate"], options["update_margin"], not options["no_bias"]
    history = textbook_multiclass(*data, frame.run.rows(0, frame.step), *rule)
    assert frame.state.tolist() == history[-1].tolist()
    middle = frame.step // 2
    assert (
        frame.run.log.state(frame.run.log.updates_by(middle + 1)).tolist()
        == history[middle].tolist()
    )
    predictors = Predictors(frame.run, frame.problem.features)
    assert finish(predictors.at("averaged", frame.step)).state == pytest.approx(
        history.mean(axis=0)
    )


def test_the_average_and_the_pocket_of_a_long_run_of_many_classes():
    frame = at_end(opened("iris --multiclass --max-epochs 200 --arithmetic float"))
    data, predictors = frame.problem.train, Predictors(frame.run, frame.problem.features)
    history = textbook_multiclass(
        data.points, data.labels, 3, list(range(150)) * 200, "", 1, 0, True
    )
    assert frame.updates > 2 * frame.problem.learner.checkpoint_interval
    for step in (30_000, 17_001):
        averaged = finish(predictors.at("averaged", step)).state
        assert averaged == pytest.approx(history[:step].mean(axis=0))
    states = history[frame.run.log.steps - 1]
    scores = states.reshape(-1, 3, 3) @ np.column_stack([data.points, np.ones(150)]).T
    best = states[(scores.argmax(axis=1) != data.labels).sum(axis=1).argmin()]
    assert finish(predictors.at("pocket", 30_000)).state.tolist() == best.tolist()


@given(labelled_points(), st.sampled_from(["cyclic", "random", "misclassified"]), st.booleans())
def test_two_classes_make_the_plain_perceptrons_updates(data, order, no_bias):
    x, y = data
    options = {"order": order, "no_bias": no_bias, "max_epochs": 10, "rate": 0.1}
    plain, both = at_end(on_points(x, y, **options)), at_end(on_classes(x, y > 0, 2, **options))
    assert both.run.log.steps.tolist() == plain.run.log.steps.tolist()
    assert both.state.tolist() == [*(-plain.state), *plain.state]


@given(classed_points(separable=True), multiclass_options, st.sampled_from(["zero", "random"]))
def test_the_bound_and_the_proof_hold_for_many_classes(data, options, init):
    frame = at_end(on_classes(*data, init=init, max_epochs=300, **options))
    findings = Findings(frame.problem).solve()
    assert findings.separable or options["no_bias"]
    if findings.separable:
        assert frame.updates <= findings.bound
        chain = [proof_report(frame, findings)[k] for k in ("floor", "along", "length", "ceiling")]
        assert (np.diff(chain) > -1e-9).all()


@given(classed_points())
def test_the_verdict_on_many_classes_is_a_linear_programmes(data):
    from scipy.optimize import linprog

    x, y, classes = data
    pairs = [(i, r) for i in range(len(y)) for r in range(classes) if r != y[i]]
    unit = np.eye(classes)
    z = np.array([np.kron(unit[y[i]] - unit[r], np.append(x[i], 1)) for i, r in pairs])
    feasible = linprog(np.zeros(z.shape[1]), -z, -np.ones(len(z)), bounds=(None, None)).success
    verdict = Findings(on_classes(*data).run.problem).solve().verdict
    assert verdict.separable == feasible
    if not feasible:
        witness = z[[pairs.index(pair) for pair in zip(verdict.rows, verdict.rivals)]]
        assert np.abs(verdict.coefficients @ witness).max() < 1e-9


@both_loops
@given(labelled_points(), st.booleans())
def test_the_delta_rule_is_scikit_learns_sgd(fast, data, no_bias):
    x, y = data
    frame = at_end(on_points(x, y, rule="delta", max_epochs=30, no_bias=no_bias))
    theirs = SGDRegressor(
        penalty=None, learning_rate="constant", shuffle=False, tol=None, max_iter=30,
        fit_intercept=not no_bias,
    ).fit(x, y)  # fmt: skip
    assert frame.state == pytest.approx([*theirs.coef_, *theirs.intercept_][: len(frame.state)])
    replayed = frame.run.log.replay(0, frame.updates)[-1]
    assert replayed.tolist() == frame.state.tolist()


@given(labelled_points(scales=(1,)), st.sampled_from(["perceptron", "delta"]))
def test_batch_is_the_textbook_loop(data, rule):
    x, y = data
    rate, w, updates = 1 if rule == "perceptron" else 2**-10, np.zeros(x.shape[1] + 1), 0
    for _ in range(12):
        terms = []
        for phi, label in zip(np.column_stack([x, np.ones(len(y))]), y):
            score = plain_sum(w, phi)
            if rule == "delta" or label * score <= 0:
                terms.append((label - score if rule == "delta" else label) * phi)
        w, updates = w + rate * sum(terms), updates + bool(terms)
    frame = at_end(on_points(x, y, rule=rule, batch=True, rate=rate, max_epochs=12))
    assert frame.state == pytest.approx(w)
    assert frame.run.log.steps.tolist() == [len(y) * (k + 1) for k in range(updates)]


@given(
    labelled_points(separable=True), st.sampled_from(["zero", "random"]), st.sampled_from([0, 2])
)
def test_the_batch_bound_holds(data, init, margin):
    frame = at_end(on_points(*data, batch=True, init=init, update_margin=margin))
    assert frame.updates <= Findings(frame.problem).solve_verdict().bound


@both_loops
@pytest.mark.parametrize("batch", ["", "--batch"])
def test_a_run_diverges_above_the_safe_rate_and_not_below(cli, fast, batch):
    line = f"run iris --rule delta {batch} --max-epochs 100 --json --rate"
    blown = cli(f"{line} 1 --keep-going").report
    assert (blown["status"], blown["bound"]) == ("diverged", None)
    before = cli(f"{line} 1 --max-updates {blown['updates'] - 1}").report
    assert max(map(abs, before["weights"])) <= 1e100 < max(map(abs, blown["weights"]))
    assert cli(f"{line} {0.99 * blown['safe_rate']}").report["status"] == "limit"


@given(labelled_points())
def test_order_first_takes_the_first_row_that_is_due(data):
    x, y = data
    w = [0.0] * (x.shape[1] + 1)
    for _ in range(20):
        history, updates = textbook(x, y, range(len(y)), start=w)
        w = history[updates[0] - 1] if updates else w
    ours = on_points(x, y, order="first", max_updates=20, arithmetic="float")
    assert at_end(ours).state.tolist() == w


@pytest.mark.parametrize(
    ("line", "length"), [("xor --batch", 1), ("xor --multiclass", 4), ("xor --order first", 4)]
)
def test_cycles_are_found(line, length):
    assert at_end(opened(line)).cycle.length == length


@pytest.mark.parametrize(
    "line",
    [
        *("iris --multiclass --tie first --test-fraction 0.2", "digits", "digits --positive 3"),
        *("iris --rule delta --batch --standardize", "iris --rule delta --rate 1"),
        "circles --order first",
    ],
)
def test_a_saved_run_goes_on_alike(line):
    cursor = opened(f"{line} --max-epochs 4")
    finish(cursor.to_update(2))
    save_run(cursor.frame, "run.json")
    again = opened("run.json")
    assert again.run.problem.image == cursor.run.problem.image
    assert at_end(again).state.tolist() == at_end(cursor).state.tolist()


def test_the_digits_are_scikit_learns():
    train, theirs = opened("digits").run.problem.train, load_digits()
    assert (train.points == theirs.data).all() and (train.labels == theirs.target).all()
