"""Reading, solving and seeking, with no screen."""

import random
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from scipy.optimize import nnls

from benchmarks.measure import Row, best_times, ms
from perceptron_tui.analysis.hoeffding import Design, Study
from perceptron_tui.analysis.trials import run_trials
from perceptron_tui.data.builtin.catalogue import generate
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.source import load_source
from perceptron_tui.support import finish
from perceptron_tui.theory.fewest_errors import fewest_errors
from perceptron_tui.theory.margin import decide
from tests.helpers import on_points, opened


def loading() -> Iterator[Row]:
    def times(rows: int, dim: int, repeats: int) -> list[float]:
        data = generate("line", n=rows, dim=dim)
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "data.csv"))
            np.savetxt(path, np.column_stack([data.points, data.labels]), "%.6g", ",")
            ours, theirs = partial(open_data, path, {}), partial(np.loadtxt, path, delimiter=",")
            return best_times(ours, theirs, repeats=repeats)

    ours, theirs = times(100_000, 2, 7)
    yield Row(
        "100,000 rows, against `loadtxt`",
        f"{ours / theirs:.1f}× ({ms(ours)})",
        "≤ 3×",
        ours <= 3 * theirs,
    )
    for rows, dim in ((1_000_000, 2), (10_000, 1000)):
        ours, theirs = times(rows, dim, 2)
        yield Row(f"{rows:,} rows of {dim:,}", f"{ours / theirs:.1f}× ({ms(ours)})")


def solvers() -> Iterator[Row]:
    for dim, target, repeats in ((2, 1, 5), (50, 5, 1)):
        z = opened(f"line --n 100000 --dim {dim}").run.problem.z
        system, goal = np.vstack([z.T, np.ones(len(z))]), np.append(np.zeros(dim + 1), 1)
        ours, plain = best_times(partial(decide, z), partial(nnls, system, goal), repeats=repeats)
        measured = f"{plain / ours:.1f}× faster ({ms(ours)})"
        yield Row(
            f"margin of 100,000×{dim}, against one `nnls`",
            measured,
            f"≥ {target}×",
            plain >= target * ours,
        )
    data = generate("line", n=2000, flip=0.1)
    angles = np.random.default_rng(0).random((2000, 2000))
    ours, sorting = best_times(
        partial(fewest_errors, data.points, data.labels), angles.argsort, repeats=2
    )
    measured = f"{ms(ours)} ({ours / sorting:.0f}× its 2,000 sorts)"
    yield Row("fewest errors of 2,000 points", measured, "about 1 s", ours < 1.2)


def experiments() -> Iterator[Row]:
    study = Study(Design())
    finish(study.carry_out())
    (a, b, c), lines = (
        study.sample.target.tolist(),
        [t.weights.tolist() for t in study.learners.values()],
    )

    def plain_tests() -> None:
        errors = [0, 0]
        for _ in range(1000 * 1322):
            x1, x2 = random.uniform(-1, 1), random.uniform(-1, 1)
            label = a * x1 + b * x2 + c > 0
            for i, (w1, w2, bias) in enumerate(lines):
                errors[i] += (w1 * x1 + w2 * x2 + bias > 0) != label

    ours, plain = best_times(lambda: finish(Study(Design()).carry_out()), plain_tests, repeats=3)
    measured = f"{plain / ours:.0f}× faster ({ms(ours)})"
    yield Row(
        "the default study, against a Python loop",
        measured,
        "≥ 20×, < 1 s",
        plain >= 20 * ours and ours < 1,
    )

    # The size of the NTU homework file, and about its margin.
    data = load_source(Setup("line", n=400, dim=4, gap=0.03)).dataset
    problem = on_points(data.points, data.labels, order="shuffle-once").run.problem
    x, shuffler = np.column_stack([data.points, np.ones(400)]), np.random.default_rng(0)

    def textbook_trials() -> None:
        for _ in range(2000):
            order, w, clean = shuffler.permutation(400), np.zeros(5), False
            while not clean:
                clean = True
                for i in order:
                    if data.labels[i] * np.dot(w, x[i]) <= 0:
                        w += data.labels[i] * x[i]
                        clean = False

    ours, plain = best_times(lambda: finish(run_trials(problem, 2000)), textbook_trials, repeats=2)
    measured = f"{plain / ours:.1f}× faster ({ms(ours)})"
    yield Row("2,000 trials, against the numpy loop", measured, "≥ 3×", plain >= 3 * ours)


def seeking() -> Iterator[Row]:
    for dim in (2, 60):
        cursor = opened(f"line --n 200 --dim {dim} --flip 0.3 --max-updates 1e6")
        tracemalloc.start()
        finish(cursor.to_limit())
        kept = tracemalloc.get_traced_memory()[0] / cursor.frame.updates
        tracemalloc.stop()
        assert cursor.frame.updates == 10**6
        times = []
        for update in np.random.default_rng(0).integers(10**6, size=200).tolist():
            began = perf_counter()
            finish(cursor.to_update(update))
            assert cursor.frame.errors >= 0 and cursor.frame.visit is not None
            times.append(perf_counter() - began)
        what, whole = f"a million updates, {dim} features", 8 * (dim + 1)
        yield Row(f"{what}: slowest seek", ms(max(times)), "≤ 20 ms", max(times) <= 0.02)
        yield Row(
            "bytes kept for each", f"{kept:.0f} (its weights take {whole})", "≤ 32", kept <= 32
        )
