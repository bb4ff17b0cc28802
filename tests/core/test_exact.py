"""The default arithmetic, against the same runs in fractions.Fraction."""

import pickle
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from perceptron_tui import Perceptron
from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.core import numbered_columns, sparse_points, update_steps
from perceptron_tui.core.rounding import parting_step
from perceptron_tui.core.units import denominator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.opening import begin
from perceptron_tui.setup.options import PREDICTORS, Setup
from perceptron_tui.setup.problem import Source
from perceptron_tui.support import finish
from tests.helpers import at_end, opened

TWO, REST, MULTI = "two classes", "one against the rest", "multiclass"


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(values)


class OnPaper:
    """The perceptron in fractions. With a kernel, the weights are a count for each row."""

    def __init__(self, x, labels, classes, model, options):
        self.x, self.labels, self.model, self.options = x, labels, model, options
        self.rate, self.margin = Fraction(options["rate"]), Fraction(options["update_margin"])
        self.vectors, self.points = 1 if model == TWO else classes, self.features(x)
        self.start = fractions(np.zeros((self.vectors, self.points.shape[1]), int))
        if "init" in options:
            self.start = fractions([row.split(",") for row in options["init"].split(";")])

    def features(self, x):
        scale, bias = Fraction(self.options.get("scale", 1)), not self.options["no_bias"]
        x = x / scale
        if "kernel" in self.options:
            gamma, coef0 = (Fraction(self.options[name]) for name in ("gamma", "coef0"))
            return (gamma * x.dot(self.x.T / scale) + coef0) ** 2 + bias
        if "features" in self.options:
            x = np.column_stack([x, x[:, 0] ** 2, x[:, 0] * x[:, 1], x[:, 1] ** 2])
        return np.column_stack([x, fractions(np.ones((len(x), int(bias)), int))])

    def change(self, w, row):
        scores, label, c = w.dot(self.points[row]), self.labels[row], [0] * self.vectors
        if self.model == MULTI:
            rival = max((k for k in range(len(c)) if k != label), key=lambda k: scores[k])
            if scores[label] - scores[rival] <= self.margin:
                c[label], c[rival] = 1, -1
        else:
            for k, score in enumerate(scores):
                y = 1 if label == (1 if self.model == TWO else k) else -1
                is_spared = self.options.get("tie") == "positive" and y > 0 and not self.margin
                c[k] = (
                    y
                    if y * score < self.margin or (y * score == self.margin and not is_spared)
                    else 0
                )
        point = self.points[row]
        if "kernel" in self.options:
            point = fractions(np.arange(len(point)) == row if point[row] else 0 * point)
        return self.rate * np.outer(fractions(c), point)

    def history(self, rows):
        w, waiting, after = self.start, 0 * self.start, []
        for row in rows:
            waiting = waiting + self.change(w, row)
            if not self.options.get("batch") or row == len(self.x) - 1:
                w, waiting = w + waiting, 0 * waiting
            after.append(w)
        return after

    def predictions(self, scores):
        """A class for each point, or -1 for a tie."""
        if self.model == TWO:
            at_zero = 1 if self.options.get("tie") == "positive" else -1
            return np.array([at_zero if s == 0 else int(s > 0) for (s,) in scores])
        takes_first = self.options.get("tie") == "positive"
        return np.array(
            [s.argmax() if takes_first or (s == s.max()).sum() == 1 else -1 for s in scores]
        )

    def predicted(self, predictor, history, x):
        points = self.features(x)
        if predictor == "voted":
            said = np.array([self.predictions(points.dot(w.T)) for w in history])
            votes = np.array([(said == k).sum(axis=0) for k in range(max(self.vectors, 2))]).T
            return self.predictions(np.diff(votes) if self.model == TWO else votes)

        def errors(w):
            return (self.predictions(self.points.dot(w.T)) != self.labels).sum()

        w = {
            "last": lambda: history[-1],
            "pocket": lambda: min([self.start, *history], key=errors),
            "averaged": lambda: sum(history) / len(history),
        }[predictor]()
        return self.predictions(points.dot(w.T))


@st.composite
def exercises(draw, how, model):
    def points(rows, unit):
        cells = st.lists(st.integers(-3, 3), min_size=2 * rows, max_size=2 * rows)
        return fractions(np.reshape(draw(cells), (rows, 2))) / unit

    def one_of(*values):
        return draw(st.sampled_from(values))

    n, classes, unit = draw(st.integers(2, 6)), 2 if model == TWO else 3, one_of(1, 10, 10, 100)
    labels = np.array(draw(st.lists(st.integers(0, classes - 1), min_size=n, max_size=n)))
    options = {
        "rate": one_of("1", "0.1", "0.3", "0.01"),
        "update_margin": one_of("0", "0", "0.1", "0.03", "0.3"),
        "no_bias": draw(st.booleans()),
    }
    if model != MULTI:
        options |= one_of({}, {"tie": "positive"})
    if how == "kernel":
        options |= {"kernel": "poly", "gamma": one_of("1", "0.1"), "coef0": one_of("1", "0.3", "0")}
    else:
        options |= {"batch": True} if how == "batch" else {"order": how}
        options |= one_of({}, {}, {"features": "quadratic"})
        if draw(st.booleans()):
            width = (5 if "features" in options else 2) + (not options["no_bias"])
            rows = range(1 if model == TWO else classes)
            start = [[one_of("0", "0.1", "-0.2", "0.7") for _ in range(width)] for _ in rows]
            options["init"] = ";".join(map(",".join, start))
    if unit == 1:
        options |= one_of({}, {"scale": "3"}, {"scale": "2.5"})
    return points(n, unit), labels, classes, options, points(12, 10 * unit)


@pytest.mark.parametrize("how", ["cyclic", "shuffle", "misclassified", "first", "batch", "kernel"])
@pytest.mark.parametrize("model", [TWO, REST, MULTI])
@settings(max_examples=max(settings().max_examples // 3, 1))
@given(st.data(), st.booleans(), st.sampled_from("10"))
def test_every_run_and_prediction_is_as_in_fractions(how, model, data, is_sparse, fast):
    x, labels, classes, options, new = data.draw(exercises(how, model))
    points = sparse_points(x.astype(float), "x") if is_sparse else x.astype(float)
    dataset = Dataset("d", points, labels, numbered_columns(2), tuple("abc"), multiclass=True)
    if model == TWO:
        dataset = Dataset("d", points, 2.0 * labels - 1, numbered_columns(2))
    setup = Setup(one_vs_rest=model == REST, max_epochs=6).with_texts(options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERCEPTRON_TUI_FAST", fast)
        frame = at_end(begin(setup, Source(dataset)))
        run, problem = frame.run, frame.problem
        paper = OnPaper(x, labels, classes, model, options)
        history = paper.history(run.rows(0, frame.step))
        states = [paper.start, *history]
        for step, w in enumerate(states):
            true = (w / paper.rate if how == "kernel" else w).astype(float).ravel()
            assert run.log.state(run.log.updates_by(step)).tolist() == true.tolist()
        is_due = [paper.change(states[-1], row).any() for row in range(len(x))]
        assert frame.is_settled == (not any(is_due))
        if how == "first":
            for w, row in zip(states, run.log.rows):
                assert not any(paper.change(w, earlier).any() for earlier in range(row))
        if how != "batch":
            assert all(step.is_due for step in update_steps(run, 0, frame.updates))
        for name, some in product(PREDICTORS if history else (), (x, new)):
            features = problem.feature_map(problem.scaled(some.astype(float)))
            predictors = Predictors(run, problem.features if some is x else features)
            scores = finish(predictors.at(name, frame.step)).scores
            assert (
                problem.model.predict(scores).tolist()
                == paper.predicted(name, history, some).tolist()
            )


def test_logic_gates_with_a_decimal_start_end_as_by_hand():
    x, differ = [[0, 0], [0, 1], [1, 0], [1, 1]], 0
    gates = [0, 0, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0], [1, 0, 0, 0]
    starts = product(("0.3", "-0.1", "0.5"), ("-0.1", "0.2"), ("-0.2", "0.4"))
    for labels, start, rate in product(gates, starts, ("0.1", "0.2", "0.05")):
        options = {"rate": rate, "update_margin": 0, "no_bias": False, "init": ",".join(start)}
        w = OnPaper(fractions(x), labels, 2, TWO, options).history([0, 1, 2, 3] * 40)[-1][0]
        assert Perceptron(**options).fit(x, labels).w.tolist() == w.astype(float).tolist()
        differ += not np.allclose(
            Perceptron(**options, arithmetic="float").fit(x, labels).w, w.astype(float)
        )
    assert differ > 10  # so the cases do test ties


@pytest.mark.parametrize("rate", [0.01, 0.3, 1 / 3, 1e-7])
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_from_zero_the_rate_changes_no_prediction(rate, form):
    random = np.random.default_rng(0)
    x, y = form((random.random((300, 40)) < 0.1) * 1.0), random.integers(3, size=300)
    for labels, name in product((y, y > 0), PREDICTORS):
        one, other = (
            Perceptron(rate=r, predictor=name, max_epochs=4).fit(x, labels) for r in (1, rate)
        )
        assert other.history.tolist() == one.history.tolist()
        assert pickle.loads(pickle.dumps(other)).predict(x).tolist() == one.predict(x).tolist()


def test_a_new_point_ties_whatever_rows_come_with_it():
    model = Perceptron(init=[0.1, 0.2, -0.03], max_steps=0).fit([[1, 1], [-1, -1]], [1, 0])
    scores = model.decision_function(
        [[0.1, 0.1], [np.pi, np.e], [0.1 + 1e-13, 0.1], [0.298, 0.001]]
    )
    assert scores[0] == scores[3] == 0 < scores[2]


def test_partial_fit_stays_exact():
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 0, 0, 1]
    model = Perceptron(rate=0.1, scale=None)
    for _ in range(10):
        model.partial_fit(x, y, classes=[0, 1])
    assert model.w.tolist() == [0.3, 0.2, -0.4]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, -200, 0], 1),
        ([0.5, 1.25], 100),
        ([1e-9, 3], 10**9),
        ([*[1] * 70_000, 0.1], 10),
        ([0.1 + 0.2], None),
        ([1, 1e-30], None),
        ([1.0000000000000002], None),
    ],
)
def test_only_short_decimals_have_a_denominator(values, expected):
    assert denominator(np.array(values, float)) == expected


@pytest.mark.parametrize(
    "line",
    ["line", "blobs --standardize", "blobs --init random", "and --rule delta", "xor --kernel rbf"],
)
def test_what_is_no_short_decimal_stays_in_floating_point(line):
    exact, floats = (
        at_end(opened(f"{line} --rate 0.1 --max-epochs 9 {more}"))
        for more in ("", "--arithmetic float")
    )
    assert exact.state.tolist() == floats.state.tolist()
    assert parting_step(exact.run, exact.step) is None


def test_a_cycle_is_found_at_a_decimal_rate(cli):
    Path("d.csv").write_text("0.1,1\n0.7,-1\n0.9,1\n")
    one, tenth = (cli(f"run d.csv --rate {rate} --json").report for rate in (1, 0.1))
    assert one["cycle_length"] == tenth["cycle_length"] > 1


@pytest.mark.parametrize(("arithmetic", "other"), [("exact", "float"), ("float", "exact")])
def test_the_summary_says_where_the_two_part(cli, arithmetic, other):
    def last_words(line, stdin=""):
        lines = cli(f"run {line} --arithmetic {arithmetic}", stdin).out.splitlines()
        return [line for line in lines if f"--arithmetic {other}" in line]

    # By hand, w is (0.2, 0.1, -0.2) from step 12, and row 3 is (1, 0).
    assert "step 15." in last_words("and --rate 0.1")[0]
    assert "step" in last_words("reviews --rate 0.01")[0]
    assert "accuracy" in last_words("- --predictor averaged", "-3,1,1\n1,-1,-1\n-1,-2,-1\n")[0]
    assert not last_words("and") + last_words("and --rate 0.5")
