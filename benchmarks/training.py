"""Training, through public names only: the Perceptron class and the commands."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from sklearn import datasets, linear_model

from benchmarks.measure import Row, best_times, span
from perceptron_tui import Perceptron

Floats = NDArray[np.float64]


def sample(rows: int, dim: int, flip: float) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (rows, dim))
    y = np.sign(x @ random.normal(size=dim) + 0.2)
    return x, np.where(random.random(rows) < flip, -y, y)


def blobs(rows: int) -> tuple[Floats, Floats]:
    command = [sys.executable, "-m", "perceptron_tui", "generate", "blobs", "--n", str(rows)]
    table = np.loadtxt(subprocess.check_output(command).splitlines(), delimiter=",", skiprows=1)
    return table[:, :-1].copy(), table[:, -1]


def python_loop(x: Floats, y: Floats, epochs: int) -> None:
    rows, w, bias = list(zip(x.tolist(), y.tolist())), [0.0] * x.shape[1], 0.0
    for _ in range(epochs):
        for point, label in rows:
            score = bias
            for wj, xj in zip(w, point):
                score += wj * xj
            if label * score <= 0:
                w = [wj + label * xj for wj, xj in zip(w, point)]
                bias += label


def fit_ratios(x: Floats, y: Floats, with_loop: bool = False) -> list[float]:
    """Our time over scikit-learn's and a plain loop's, for the epochs that ours takes."""
    ours, rows = Perceptron(max_epochs=20), len(y)
    epochs = min(-(-ours.fit(x, y).steps // rows) + 1, 20)  # with the pass that finds no mistake
    theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=epochs)
    jobs = [partial(ours.fit, x, y), partial(theirs.fit, x, y)]
    if with_loop:
        jobs.append(partial(python_loop, x, y, epochs))
    first, *others = best_times(*jobs, repeats=15 if rows <= 1000 and not with_loop else 5)
    return [first / other for other in others]


def fit() -> Iterator[Row]:
    for (what, flip), dim in product((("separable", 0), ("noisy", 0.1)), (2, 10, 60)):
        ratios = [fit_ratios(*sample(rows, dim, flip))[0] for rows in (1000, 10_000, 100_000)]
        what = f"{what}, {dim} features, against scikit-learn"
        yield Row(what, span(ratios), "≤ 0.5×", max(ratios) <= 0.5)
    peer, loop = np.transpose([fit_ratios(*blobs(rows), True) for rows in (40, 200, 1000)]).tolist()
    yield Row("`blobs` of 40 to 1,000, against scikit-learn", span(peer), "< 1×", max(peer) < 1)
    yield Row("those `blobs`, against a Python loop", span(loop), "≤ 1×", max(loop) <= 1)


def fit_uncompiled() -> Iterator[Row]:
    shapes, loop = list(product((1000, 10_000), (2, 10, 60))), []
    for what, flip in (("separable", 0), ("noisy", 0.1)):
        with patch.dict(os.environ, PERCEPTRON_TUI_FAST="0"):
            ratios = [fit_ratios(*sample(rows, dim, flip), True) for rows, dim in shapes]
        loop += [against_loop for _, against_loop in ratios]
        yield Row(f"{what}, against scikit-learn", span([ratio for ratio, _ in ratios]))
    yield Row("both, against a Python loop", span(loop), "≤ 1×", max(loop) <= 1)


def fit_digits() -> Iterator[Row]:
    x, y = datasets.load_digits(return_X_y=True)
    for what, one_vs_rest, target in (
        ("multiclass", False, 1),
        ("one against the rest", True, 0.5),
    ):
        ratios = []
        for epochs in (5, 20, 100):
            ours = Perceptron(max_epochs=epochs, one_vs_rest=one_vs_rest).fit(x, y)
            theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=ours.n_iter_)
            first, second = best_times(partial(ours.fit, x, y), partial(theirs.fit, x, y))
            ratios.append(first / second)
        what = f"{what}, 5 to 100 epochs, against scikit-learn"
        yield Row(what, span(ratios), f"≤ {target}×", max(ratios) <= target)


def fit_own_rule() -> Iterator[Row]:
    def update(w: Floats, x: Floats, y: float) -> Floats:
        return w + y * x if y * (w @ x) <= 0 else w

    def bare_loop(x: Floats, y: Floats) -> None:
        rows, w = list(zip(np.column_stack([x, np.ones(len(x))]), y.tolist())), np.zeros(dim + 1)
        for _ in range(20):
            for point, label in rows:
                w = update(w, point, label)

    ratios = []
    for rows, dim in ((1000, 2), (5000, 10), (1000, 60)):
        x, y = sample(rows, dim, 0.1)
        ours = Perceptron(rule=update, max_epochs=20)
        first, second = best_times(partial(ours.fit, x, y), partial(bare_loop, x, y))
        ratios.append(first / second)
    yield Row(
        "a three-line rule, against a loop that calls it", span(ratios), "≤ 3×", max(ratios) <= 3
    )


def numpy_batch_perceptron(x: Floats, y: Floats, rate: float, epochs: int) -> Floats:
    w, bias = np.zeros(x.shape[1]), 0.0
    for _ in range(epochs):
        wrong = y * (x @ w + bias) <= 0
        labels = y[wrong]
        w += rate * (labels @ x[wrong])
        bias += rate * labels.sum()
    return np.append(w, bias)


def numpy_batch_delta(x: Floats, y: Floats, rate: float, epochs: int) -> Floats:
    w, bias = np.zeros(x.shape[1]), 0.0
    for _ in range(epochs):
        error = y - (x @ w + bias)
        w += rate * (error @ x)
        bias += rate * error.sum()
    return np.append(w, bias)


def fit_batch() -> Iterator[Row]:
    shapes = [(1000, 2), (1000, 60), (10_000, 10), (100_000, 2), (100_000, 10)]
    epochs = 200
    for rule, loop in (("perceptron", numpy_batch_perceptron), ("delta", numpy_batch_delta)):
        ratios = []
        for rows, dim in shapes:
            x, y = sample(rows, dim, 0.1)
            ours = Perceptron(rule=rule, batch=True, rate=0.1 / rows, max_epochs=epochs)
            theirs = partial(loop, x, y, 0.1 / rows, epochs)
            assert np.allclose(ours.fit(x, y).w, theirs()) and ours.updates == epochs
            first, second = best_times(partial(ours.fit, x, y), theirs)
            ratios.append(first / second)
        what = f"{rule}, {epochs} epochs of 1,000 to 100,000 rows, against a numpy loop"
        yield Row(what, span(ratios), "≤ 1.5×", max(ratios) <= 1.5)
