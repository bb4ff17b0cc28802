"""Every rule, schedule and model that can go together, against one independent loop."""

import csv
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.datasets import load_digits, load_iris

from perceptron_tui import Perceptron
from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.core import numbered_columns
from perceptron_tui.core.rules.own import UserCode
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.opening import begin
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Frame, Source
from perceptron_tui.support import finish
from tests.helpers import at_end, labelled_points, opened, textbook

TWO, REST, MULTI = "two classes", "one against the rest", "multiclass"
COMBINATIONS = [
    *(
        ("perceptron", how, model)
        for how in ("online", "batch", "kernel")
        for model in (TWO, REST, MULTI)
    ),
    *(("delta", how, model) for how in ("online", "batch") for model in (TWO, REST)),
    *(("own", "online", model) for model in (TWO, REST, MULTI)),
]
THREE = "x1,x2,label\n0,2,a\n-1,3,a\n2,0,b\n3,1,b\n-2,-1,c\n-1,-3,c\n"


def forgetful(w, x, y):
    if w.ndim == 1:
        return 0.5 * w + y * x if y * (w @ x) <= 0 else w
    if (w @ x).argmax() != y:
        w = 0.5 * w
        w[y] += x
    return w


def oracle(x, labels, classes, rule, how, model, epochs, rate, margin):
    """The weights after each step. A kernel is its features, written out."""
    if how == "kernel":  # (a·b + 1)² + 1, as a dot product with a weight for each term
        outer = np.einsum("ij,ik->ijk", x, x).reshape(len(x), -1)
        points = np.column_stack([outer, x, x, np.ones((len(x), 2))])
    else:
        points = np.column_stack([x, np.ones(len(x))])
    w = np.zeros((1 if model == TWO else classes, points.shape[1]))
    history, waiting = [], np.zeros_like(w)
    for step in range(epochs * len(x)):
        point, label = points[step % len(x)], labels[step % len(x)]
        signs = [1 if label == k else -1 for k in ([1] if model == TWO else range(classes))]
        scores, c = w @ point, np.zeros(len(w))
        if rule == "own" and model == MULTI:
            w = forgetful(w.copy(), point, label)
        elif rule == "own":
            w = np.array([forgetful(own, point, y) for own, y in zip(w, signs)])
        elif rule == "delta":
            c = signs - scores
        elif model == MULTI:
            rival = max((k for k in range(classes) if k != label), key=lambda k: scores[k])
            if scores[label] - scores[rival] <= margin:
                c[label], c[rival] = 1, -1
        else:
            c = np.array([y if y * score <= margin else 0 for y, score in zip(signs, scores)])
        waiting += rate * np.outer(c, point)
        if how != "batch" or step % len(x) == len(x) - 1:
            w, waiting = w + waiting, np.zeros_like(w)
        history.append(w)
    return points, np.array(history)


def cursor_for(x, labels, classes, rule, how, model, **options):
    names, columns = tuple(map(str, range(classes))), numbered_columns(x.shape[1])
    data = Dataset("d", x, labels, columns, names, multiclass=True)
    if model == TWO:
        data = Dataset("d", x, 2.0 * labels - 1, columns)
    setup = Setup(
        rule=UserCode("forgetful", forgetful) if rule == "own" else rule,
        batch=how == "batch",
        kernel="poly" if how == "kernel" else "none",
        one_vs_rest=model == REST,
        **options,
    )
    return begin(setup, Source(data))


@pytest.mark.parametrize("fast", ["1", "0"])
@pytest.mark.parametrize(("rule", "how", "model"), COMBINATIONS)
@settings(max_examples=20)
@given(st.data())
def test_each_combination_steps_rewinds_and_averages_as_a_plain_loop(fast, rule, how, model, data):
    x, _ = data.draw(labelled_points(dims=(1, 3), scales=(1, 2)))  # halves add up exactly
    classes = 2 if model == TWO else data.draw(st.integers(2, 4))
    labels = np.random.default_rng(data.draw(st.integers(0, 99))).integers(classes, size=len(x))
    rate = {"perceptron": data.draw(st.sampled_from([1, 0.5])), "delta": 2**-7, "own": 1}[rule]
    margin = data.draw(st.sampled_from([0, 1])) if rule == "perceptron" else 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERCEPTRON_TUI_FAST", fast)
        cursor = cursor_for(
            x, labels, classes, rule, how, model, rate=rate, update_margin=margin, max_epochs=5
        )
        frame = at_end(cursor)
        points, history = oracle(x, labels, classes, rule, how, model, 5, rate, margin)
        assume(frame.step)

        def agrees(scores, w):
            return np.allclose(scores.reshape(len(x), -1), points @ w.T, rtol=1e-12, atol=1e-12)

        assert agrees(frame.scores, history[-1])
        if how != "batch" and how != "kernel":
            changed = np.diff(history, axis=0, prepend=0).any(axis=(1, 2))
            assert frame.run.log.steps.tolist() == (np.flatnonzero(changed) + 1).tolist()
        for step in data.draw(st.permutations(range(1, frame.step + 1)))[:5]:
            assert agrees(Frame(frame.run, step).scores, history[step - 1])
        predictors = Predictors(frame.run, frame.problem.features)
        assert agrees(
            finish(predictors.at("averaged", frame.step)).scores, history[: frame.step].mean(0)
        )
        findings = Findings(frame.problem).solve_verdict()
        assert findings.bound is None or (rule == "perceptron" and frame.updates <= findings.bound)
        assert frame.status != "converged" or rule != "perceptron" or findings.separable


@pytest.mark.sweep
@pytest.mark.parametrize(("rule", "how", "model"), COMBINATIONS)
def test_each_combination_is_saved_traced_drawn_and_tested(cli, app, rule, how, model):
    Path("d.csv").write_text(THREE)
    Path("own.py").write_text(
        "from tests.core.test_combinations import forgetful\nupdate = forgetful\n"
    )
    own = "--rule own.py" if rule == "own" else ""
    options = " ".join([
        own or f"--rule {rule}",
        {"online": "", "batch": "--batch", "kernel": "--kernel poly"}[how],
        {TWO: "--positive a", REST: "--one-vs-rest", MULTI: "--multiclass"}[model],
    ])  # fmt: skip
    line = f"d.csv {options} --max-epochs 4 --test d.csv"
    files = "--save r.json --trace t.csv --history h.csv --classify d.csv --figure f.svg"
    report = cli(f"run {line} {files} --trace-with before,prediction,labels --json").report
    again = cli(f"run r.json {own} --json").report
    for field in ("updates", "steps", "weights", "class_weights", "test_accuracy", "alpha"):
        assert again[field] == report[field]
    trace = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert sum(row["update"] == "yes" for row in trace) == report["updates"] > 0
    assert report["history"][-1]["accuracy"] == report["accuracy"] == report["test_accuracy"]
    for more in ("--predictor voted --plot", "--predictor pocket --trace t.tex --updates-only"):
        assert cli(f"run {line} {more}").status == 0
    for command in ("compare", "analyze", "trials --trials 2"):
        assert cli(f"{command} {line}").status == 0
    views = " ".join(f"v {key} n" for key in "twaolpvdsegiur")
    shown = cli(f'{line} --headless --keys "e {views} esc 0 r" --json')
    assert (shown.status, shown.report["updates"]) == (0, report["updates"])


@pytest.mark.parametrize("load", [load_iris, load_digits])
def test_one_against_the_rest_is_scikit_learns_perceptron_to_the_bit(load):
    x, y = load(return_X_y=True)
    for labels in (y, y == 1):
        ours = Perceptron(one_vs_rest=True, max_epochs=7, arithmetic="float").fit(x, labels)
        theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=7).fit(x, labels)
        ours = pickle.loads(pickle.dumps(ours))
        assert ours.coef_.tolist() == theirs.coef_.tolist()
        assert ours.intercept_.tolist() == theirs.intercept_.tolist()
        assert ours.predict(x).tolist() == theirs.predict(x).tolist()


def test_one_against_the_rest_needs_each_class_to_be_separable_from_the_others(cli):
    line = "-2,a\n0,b\n2,c\n"
    assert cli("analyze - --multiclass --json", line).report["separable"]
    report = cli("analyze - --one-vs-rest --json", line).report
    assert (report["separable"], report["witness"]["class"]) == (False, "b")
    assert report["witness"]["coefficients"] == pytest.approx([0.25, 0.5, 0.25])
    each = [cli(f"run - --positive {k} --json", THREE).report["bound"] for k in "abc"]
    report = cli("run - --one-vs-rest --json", THREE).report
    assert (report["bound"], report["proof"]) == (pytest.approx(sum(each)), None)


@pytest.mark.parametrize("how", ["--multiclass", "--one-vs-rest"])
@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_a_kernels_verdict_for_many_classes_is_the_same_by_either_route(
    cli, monkeypatch, how, kernel
):
    line = f"run - {how} --kernel {kernel} --json"
    spelled_out = cli(line, THREE).report
    monkeypatch.setattr("perceptron_tui.theory.kernel_margin._MAX_SPELLED_OUT", 0)
    by_gram = cli(line, THREE).report
    assert by_gram["updates"] <= by_gram["bound"] == pytest.approx(spelled_out["bound"])
    if proof := by_gram["proof"]:
        assert proof["floor"] <= proof["along"] <= proof["length"] <= proof["ceiling"]
        assert proof["along"] == pytest.approx(spelled_out["proof"]["along"])
    monkeypatch.setattr("perceptron_tui.theory.kernel_margin.MAX_GRAM_ROWS", 2)
    by_the_run = cli(line, THREE).report
    assert by_the_run["separable"] and by_the_run["margin"] <= by_gram["margin"]


def test_an_exam_question_gives_three_vectors_and_one_point(cli):
    line = 'run - --classes c,a,b --no-bias --init="0,1;-1,2;3,1" --max-steps 1 --json'
    report = cli(line, "x1,x2,label\n-2,3,c\n").report
    assert report["class_weights"] == [[-2, 4], [1, -1], [3, 1]]
    model = Perceptron(classes=list("cab"), no_bias=True, init=[[-1, 2], [3, 1], [0, 1]])
    assert model.fit([[-2, 3]], ["c"], max_steps=1).w.tolist() == [[1, -1], [3, 1], [-2, 4]]
    assert "--classes lacks" in cli("run - --classes a,b", THREE).err
    with pytest.raises(ValueError, match="classes lacks"):
        model.fit([[1, 1]], ["d"])


def test_the_verdict_on_a_few_wide_rows_takes_memory_as_the_data_do():
    x = np.random.default_rng(0).normal(size=(12, 2500))
    problem = cursor_for(x, np.arange(12) % 4, 4, "perceptron", "online", MULTI).run.problem
    tracemalloc.start()
    findings = Findings(problem).solve_verdict()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert findings.separable and findings.verdict.margin_is_best
    assert peak < 50e6  # the weights squared would take 800 MB


def test_a_batch_trace_of_updates_lists_the_rows_that_were_summed(cli):
    cli("run and --batch --max-epochs 3 --trace t.csv --updates-only")
    cli("run and --batch --max-epochs 3 --trace all.csv")
    updates, steps = (
        list(csv.DictReader(Path(n).read_text().splitlines())) for n in ("t.csv", "all.csv")
    )
    for epoch, update in enumerate(updates):
        rows = [row["row"] for row in steps[4 * epoch :][:4] if row["in sum"] == "yes"]
        assert update["rows summed"] == ("all" if len(rows) == 4 else " ".join(rows))
    assert {update["rows summed"] for update in updates} != {"all"}


def test_the_sum_so_far_holds_the_visited_row_and_no_later_one():
    cursor = opened("xor --batch")
    for step in (1, 2, 4):
        finish(cursor.to_step(step))
        assert cursor.frame.summed_rows.tolist() == list(range(step))


def test_the_delta_rules_trace_can_be_checked_by_hand(cli):
    cli(
        "run - --rule delta --rate 0.5 --max-steps 1 --trace t.csv --trace-with labels",
        "2,0\n1,1\n",
    )
    (row,) = csv.DictReader(Path("t.csv").read_text().splitlines())
    assert (row["label"], row["y"], row["w1"]) == ("0", "-1", "-1")


def test_a_loss_that_has_grown_points_to_the_rate(cli):
    assert "or less is safe" in cli("run iris --rule delta --batch --max-epochs 10").out
    assert "safe" not in cli("run iris --rule delta --rate 0.0001 --max-epochs 10").out


def test_the_app_names_the_rows_that_a_batch_summed(app):
    # By hand: w is 0, then (0, 0, -2), then (1, 1, -1).
    user = app("and --batch")
    assert user.press("n").sees("sum is over rows 1, 2, 3 and 4: Σ y·x = (0, 0, -2).")
    assert user.press("n").sees("sum is over row 4: Σ y·x = (1, 1, 1).")
    assert user.press("n").sees("sum is over rows 2 and 3: Σ y·x = (-1, -1, -2).")
    table = "4 1, 2, 3 and 4 1 (0, 0, -2) 8 4 2 (1, 1, -1) 12 2 and 3 3 (0, 0, -3)"
    assert user.press("v t tab").sees(f"rows summed update new w {table}")


def test_the_app_counts_the_rows_of_a_long_sum(app):
    Path("d.csv").write_text("".join(f"{x},{1 - x % 2}\n" for x in range(1, 8)))
    assert app("d.csv --batch").press("n").sees("sum is over 7 rows: Σ y·x = (-4, -1).")


@pytest.mark.parametrize("tie", ["mistake", "positive", "negative", "skip"])
def test_ties_govern_each_learner_against_the_rest(tie):
    x, labels = np.array([[2.0, 0], [0, 2], [-1, -1], [1, 1]]), np.array([0, 1, 2, 1])
    start = [1, -1, 0]  # from 0, skipping ties would never learn
    cursor = cursor_for(
        x,
        labels,
        3,
        "perceptron",
        "online",
        REST,
        tie=tie,
        init="1,-1,0;1,-1,0;1,-1,0",
        max_epochs=3,
    )
    each = [
        textbook(x, np.where(labels == k, 1, -1), [0, 1, 2, 3] * 3, tie, start=start)[0][-1]
        for k in range(3)
    ]
    assert at_end(cursor).state.reshape(3, 3).tolist() == each


def test_each_class_against_the_rest_has_its_own_start_and_margin(cli):
    starts = {"a": "1,2,3", "b": "-4,0,1", "c": "0,9,-2"}
    each = [cli(f"run - --positive {k} --init={w} --json", THREE).report for k, w in starts.items()]
    report = cli(f"run - --one-vs-rest --init={';'.join(starts.values())} --json", THREE).report
    assert report["bound"] == pytest.approx(sum(one["bound"] for one in each))
    assert report["margin"] == pytest.approx(min(one["margin"] for one in each))


def test_a_converged_run_proves_the_margin_of_its_own_weights_and_no_more(monkeypatch):
    monkeypatch.setattr("perceptron_tui.theory.kesler.MAX_KESLER_CELLS", 1)
    Path("d.csv").write_text(THREE)
    frame = at_end(opened("d.csv --multiclass"))
    findings = Findings(frame.problem).solve()
    assert findings.separable is None
    findings.learn_from(frame)
    data, w = frame.problem.train, frame.state.reshape(3, 3)
    leads = [
        (w[label] - w[rival]) @ [*point, 1]
        for point, label in zip(data.points, data.labels)
        for rival in {0, 1, 2} - {label}
    ]
    verdict = findings.verdict
    assert (verdict.separable, verdict.margin_is_best) == (True, False)
    assert verdict.margin == pytest.approx(min(leads) / np.linalg.norm(w))
    assert verdict.radius == pytest.approx((2 * (3**2 + 1**2 + 1)) ** 0.5)
