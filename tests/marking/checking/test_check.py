"""`check` on functions whose faults are known, written without any of its code."""

import json
import os
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron as Peer

from perceptron_tui import check
from perceptron_tui.marking.checking.cases import MOST_ROWS, cases_for
from perceptron_tui.setup.options import Setup
from tests.marking.checking import mutation
from tests.marking.checking.trainers import TRAINERS, lists, until_converged


def trainer(
    is_due=lambda y, score: y * score <= 0,
    rate=1.0,
    bias_steps=lambda inputs: 1,
    rows=range,
    start=np.zeros,
    epochs_run=lambda epochs: epochs,
    result=lambda w, b: (w, b),
    number=float,
):
    def train(X, y, epochs):
        X, w, b = X.astype(number), start(X.shape[1]).astype(number), number(0)
        for _ in range(epochs_run(epochs)):
            for i in rows(len(X)):
                if is_due(y[i], w @ X[i] + b):
                    w = w + number(rate * y[i]) * X[i]
                    b = b + number(rate * y[i] * bias_steps(X.shape[1]))
        return result(w, b)

    return train


def ties_positive(y, score):
    return (1 if score >= 0 else -1) != y


def said(result):
    return " ".join(result.split())


@pytest.mark.parametrize("function", TRAINERS)
def test_differently_written_perceptrons_pass(function):
    result = check(function, **TRAINERS[function])
    assert result.passed and result, result


def test_scikit_learns_perceptron_matches():
    def train(X, y, epochs):
        peer = Peer(shuffle=False, tol=None, max_iter=epochs).fit(X, y)
        return peer.coef_, peer.intercept_

    assert check(train, labels=("no", "yes")).verdict == "match"


@settings(max_examples=8, phases=[Phase.generate])
@given(
    seed=st.integers(0, 2**32),
    rate=st.sampled_from([0.1, 0.3, 0.01, 1 / 3, 7]),
    number=st.sampled_from([float, np.float32]),
    digits=st.sampled_from([5, 20]),
)
def test_rounding_alone_never_fails(seed, rate, number, digits):
    train = trainer(rate=rate, number=number, result=lambda w, b: np.round([*w, b], digits))
    result = check(train, rate=rate, seed=seed)
    assert result.verdict == "match", result


@pytest.mark.parametrize("seed", range(4))
def test_the_cases_need_every_row_and_have_ties_in_both_classes(seed):
    needed, tied, cases = set(), set(), cases_for(Setup(seed=seed), True)
    for case in cases:
        w = np.zeros(case.inputs + 1)
        for step in range(case.epochs * len(case)):
            row = step % len(case)
            z = case.labels[row] * np.append(case.points[row], 1)
            if w @ z <= 0:
                needed.add(row)
                tied |= {case.labels[row]} if w.any() and w @ z == 0 else set()
                w += z
        assert not case.is_long or (case.problem.z @ w > 0).all()
    assert needed == set(range(MOST_ROWS)) and tied == {-1, 1}
    assert {case.inputs for case in cases} == {1, 2, 3, 4, 5}


@pytest.mark.parametrize(
    ("train", "verdict", "causes", "words"),
    [
        (trainer(rate=0.2), "convention", ["rate"], "only if you meant this: rate: the learning"),
        (trainer(rate=2), "convention", ["rate"], "y - prediction is 2 or -2"),
        (trainer(bias_steps=lambda _: 0), "bug", ["no-bias"], "the bias never changes"),
        (trainer(rows=lambda n: range(n - 1)), "bug", ["skips-row"], "the last row is never"),
        (trainer(rows=lambda n: range(1, n)), "bug", ["skips-row"], "the first row is never"),
        (trainer(lambda y, score: True), "bug", ["always-updates"], "every row causes"),
        (trainer(lambda y, score: y * score < 0), "incomplete", [], "never changes the weights"),
        (trainer(epochs_run=lambda e: e - 1), "incomplete", [], "one epoch too few"),
        (trainer(epochs_run=lambda e: min(e, 20)), "incomplete", [], "stops after 20 epochs"),
        (trainer(epochs_run=lambda e: 1000), "unexplained", [], "whatever the epochs"),
        (trainer(bias_steps=lambda inputs: inputs), "bug", ["bias-per-input"], "once for each"),
        (trainer(result=lambda w, b: ([*w[:-1], 0], b)), "unexplained", [], "no known bug"),
        (trainer(lambda y, score: y * score < 0.001), "unexplained", [], "no known bug"),
        (trainer(rows=lambda n: [i for i in range(n) if i != 11]), "unexplained", [], "no known"),
        (trainer(result=lambda w, b: (w.clip(-100, 100), b)), "unexplained", [], "no known bug"),
    ],
)
def test_a_fault_is_named_and_its_small_case_is_true(train, verdict, causes, words, cli):
    result = check(train)
    assert (result.passed, result.verdict, result.causes) == (False, verdict, causes)
    assert words in said(result) and result.isascii()
    assert all(len(line) <= 76 for line in result.splitlines()[:-1])

    code = re.search(r"(X = .*?)(train\(.*?\))", result, re.S)
    exec(code[1].replace("\n  ", "\n"), names := {"np": np, "train": train})
    yours, rules = map(json.loads, re.findall(r"(?:You return|The rule gives) +(.*)", result))
    assert np.hstack(eval(code[2], names)) == pytest.approx(yours) and yours != rules
    table, options = re.search(r"""'(.*)'(?:\)")? \| perceptron-tui - (.*)""", result).groups()
    Path("case.csv").write_text(table.replace("\\n", "\n"))
    run = cli(f"run case.csv {options} --json").report
    assert [*run["weights"], run["bias"]] == pytest.approx(rules)


def test_a_late_fault_is_shrunk():
    result = check(trainer(rows=lambda n: range(min(n, 6))))
    assert len(json.loads(re.search(r"y = np.array\((.*)\)", result)[1])) == 7
    assert "# 1 epoch" in result


def test_a_small_case_keeps_the_functions_own_conventions():
    train = trainer(ties_positive, 0.5, lambda _: 0, result=lambda w, b: (b, w))
    result = check(train)
    assert result.causes == ["tie", "rate", "bias-first", "no-bias"]
    assert "--tie positive --rate 0.5" in result


def test_only_allowed_conventions_pass():
    train = trainer(ties_positive, result=lambda w, b: (-b, w))
    result = check(train)
    assert result.passed and result.causes == ["tie", "bias-first", "negated-bias"]
    assert not check(train, allow=()) and not check(train, allow=["tie"])
    assert check(train, tie="positive", allow="bias-first, negated-bias")


def test_the_keywords_that_a_report_suggests_make_it_pass():
    train = trainer(ties_positive, rate=0.25, bias_steps=lambda _: 4)
    keywords = re.search(r"add (.*?) to check", said(check(train)))[1]
    assert eval(f"check(train, {keywords})", {"check": check, "train": train}), keywords


def in_a_batch(X, y, epochs):
    z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
    for _ in range(epochs):
        w += z[z @ w <= 0].sum(axis=0)
    return w


@pytest.mark.parametrize(("of", "divisor"), [("rows", len), ("mistakes", np.sum)])
def test_the_mean_of_a_batch_is_a_convention(of, divisor):
    def train(X, y, epochs):
        z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
        for _ in range(epochs):
            if (is_wrong := z @ w <= 0).any():
                w += z[is_wrong].sum(axis=0) / divisor(is_wrong)
        return w

    result = check(train, batch=True)
    assert (result.passed, result.causes) == (False, ["batch-mean"]) and of in result
    assert check(train, batch=True, allow="batch-mean")


def picking(choose):
    def train(X, y):
        z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
        while len(wrong := np.flatnonzero(z @ w <= 0)):
            w += z[choose(wrong)]
        return w

    return train


@pytest.mark.parametrize(
    ("train", "keywords"),
    [
        (trainer(bias_steps=lambda _: 0, result=lambda w, b: w), {"no_bias": True}),
        (trainer(lambda y, score: y * score <= 1), {"update_margin": 1}),
        (trainer(start=np.ones), {"init": [1, 1, 0]}),
        (trainer(rows=np.random.default_rng(1).permutation), {"order": "shuffle"}),
        (trainer(rows=lambda n: random.choices(range(n), k=n)), {"order": "random"}),
        (in_a_batch, {"batch": True}),
        (picking(min), {"order": "first"}),
        (picking(random.Random(1).choice), {"order": "misclassified"}),
    ],
)
def test_a_setup_passes_only_when_it_is_declared(train, keywords):
    assert check(train, **keywords).verdict == "match"
    assert not check(train)


@pytest.mark.parametrize(
    ("train", "cause", "way_out"),
    [
        (trainer(start=np.random.default_rng(0).random), "start", "at 0"),
        (trainer(rows=np.random.default_rng(0).permutation), "order", 'order="shuffle"'),
        (picking(min), "order", 'order="first"'),
    ],
)
def test_a_start_or_order_of_its_own_is_unchecked(train, cause, way_out):
    result = check(train, allow=["start", "order"])
    assert (result.passed, result.verdict, result.causes) == (False, "unchecked", [cause])
    assert way_out in said(result)


def test_labels_that_are_not_shuffled_with_their_points_fail():
    rows = np.random.default_rng(0).permutation
    assert not check(lambda X, y, epochs: lists(X[rows(len(X))], y, epochs), order="shuffle")


def until_errors_cancel(X, y, epochs):
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        total = 0
        for x, label in zip(X, y):
            error = label - (w @ x > 0)
            w, total = w + error * x, total + error
        if total == 0:
            break
    return w


@pytest.mark.parametrize("seed", range(3))
def test_stopping_early_is_not_taken_for_another_order(seed):
    keywords = {"no_bias": True, "labels": (0, 1), "init": [0, 0], "seed": seed}
    assert check(until_errors_cancel, **keywords).verdict == "unexplained"
    assert not check(until_errors_cancel, order="shuffle", **keywords)


def test_half_steps_at_ties_in_a_random_order():
    def train(X, y):
        points, w = np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
        while len(wrong := np.flatnonzero(np.sign(points @ w) != y)):
            i = random.choice(wrong)
            w += (y[i] - np.sign(points[i] @ w)) * points[i]
        return w

    assert check(train, order="misclassified").causes == ["tie", "rate"]


def test_code_for_two_inputs_passes_with_the_start_that_the_report_suggests():
    assert check(two_inputs_only, init=[0, 0, 0]).verdict == "match"


def test_weights_that_are_kept_between_calls_never_pass():
    kept = {}
    train = trainer(start=lambda d: kept.get(d, np.zeros(d)))

    def remembering(X, y, epochs):
        kept[X.shape[1]], b = train(X, y, epochs)
        return kept[X.shape[1]], b

    assert check(remembering).verdict == "unchecked"


def test_a_function_may_print_and_spoil_its_arguments(capsys):
    def train(X, y, lr=1.0, n_iter=10):
        print("epochs", n_iter)
        weights = lr * np.array(lists(X, y, n_iter))
        X[:], y[:] = 0, 0
        return weights

    assert check(train).verdict == "match"
    assert capsys.readouterr().out == ""


def two_inputs_only(X, y, epochs):
    w = np.zeros(2)
    return np.dot(X, w)[0] + lists(X, y, epochs)


def endless(X, y):
    while True:
        until_converged(X, y)


@pytest.mark.parametrize(
    ("train", "words"),
    [
        (two_inputs_only, ": return np.dot(X, w)[0] + lists(X, y, epochs)"),
        (two_inputs_only, "If it is meant for 2 inputs only, add init=[0, 0, 0] to check."),
        (lambda X, y, epochs: None, "returned nothing"),
        (lambda X, y, epochs: "w", "returned 'w'"),
        (lambda X, y, epochs: X[0], "no_bias=True"),
        (lambda X, y, epochs: [*X[0], 0, [3, 1]], "returned 5 numbers for 2 inputs"),
        (lambda X, y, epochs: (X[0] / 0, 0), "NaN or infinite"),
        (lambda X, y, epochs: sys.exit(), "raised SystemExit"),
        (endless, "stopped after 0.5 s"),
    ],
)
def test_errors_are_reported_with_the_call(train, words):
    result = check(train, timeout=0.5 if train is endless else 60)
    assert (result.passed, result.verdict) == (False, "error")
    assert words in said(result) and "X = np.array(" in result


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"rate": -1}, "rate"),
        ({"tie": "skip"}, "cannot learn"),
        ({"init": "random"}, "where they start"),
        ({"init": [1]}, "1 to 5 weights"),
        ({"labels": (1, 1)}, "negative label"),
        ({"allow": ["no-bias"]}, "a bug never passes"),
        ({"timeout": 0}, "seconds"),
    ],
)
def test_the_markers_own_mistakes_raise(keywords, words):
    with pytest.raises(ValueError, match=words):
        check(lists, **keywords)


def test_a_result_shows_its_whole_report_in_a_failed_assert_and_survives_pickling():
    Path("test_it.py").write_text(
        "from perceptron_tui import check\n"
        "def test_it():\n"
        "    result = check(lambda X, y, epochs: (X[0], 0))\n"
        "    assert result.passed, result\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "test_it.py"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.run(command, capture_output=True, text=True, env=environment).stdout
    result = pickle.loads(pickle.dumps(check(lambda X, y, epochs: (X[0], 0))))
    assert not result and repr(result) == str(result)
    assert all(line.strip() in printed for line in result.splitlines())


@pytest.mark.sweep
@pytest.mark.parametrize("part", range(4))
def test_a_mutant_passes_only_if_it_still_is_a_perceptron(part):
    for source, train, keywords in random.Random(part).sample(list(mutation.all_mutants()), 10):
        result = check(train, **keywords)
        assert result.passed == mutation.is_a_perceptron(train, result, **keywords), source
