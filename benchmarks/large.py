"""Text and real sizes, beside scikit-learn doing the same work for the same epochs."""

import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn import linear_model

from benchmarks.app import APP, END_OF_FRAME, THIRTY_A_SECOND, Link, p95
from benchmarks.measure import Row, best_times, ms
from benchmarks.mnist import digits
from benchmarks.training import sample
from perceptron_tui import Perceptron

_TABLE_SCRIPT = """
import sys, pandas
from sklearn.linear_model import Perceptron
table = pandas.read_csv(sys.argv[1])
x, y = table.iloc[:, :-1], table.iloc[:, -1]
print(Perceptron(shuffle=False, tol=None, max_iter=10).fit(x, y).score(x, y))
"""
_TEXT_SCRIPT = """
import sys, pandas
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Perceptron
table = pandas.read_csv(sys.argv[1])
x = CountVectorizer(binary=True, token_pattern=r"\\w+").fit_transform(table["text"])
y = table["label"]
print(Perceptron(shuffle=False, tol=None, max_iter=10).fit(x, y).score(x, y))
"""


def bags(texts: int, words: int = 100_000) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Texts of about 60 different words, as common as Zipf's law says, with noisy labels."""
    random = np.random.default_rng(0)
    chances = 1 / np.arange(10, words + 10)
    # A vocabulary is sorted by spelling, which scatters the common words across it.
    columns = random.choice(random.permutation(words), (texts, 64), p=chances / chances.sum())
    starts = np.arange(0, columns.size + 1, 64)
    x = sparse.csr_matrix((np.ones(columns.size), columns.ravel(), starts), (texts, words))
    x.sum_duplicates()
    x.data[:] = 1
    scores = x @ random.normal(size=words) + 4 * random.normal(size=texts)
    return x, (scores > np.median(scores)).astype(int)


def write_texts(path: Path, texts: int) -> None:
    x, y = bags(texts)
    lines = (" ".join(f"w{j}" for j in row) for row in np.split(x.indices, x.indptr[1:-1]))
    path.write_text("text,label\n" + "".join(f"{a},{b}\n" for a, b in zip(lines, y)))


def _against(what: str, ours: float, theirs: float, target: float) -> Row:
    return Row(what, f"{ours / theirs:.2f}× ({ms(ours)})", f"≤ {target}×", ours <= target * theirs)


def fit_text() -> Iterator[Row]:
    x, y = bags(25_000)
    plain = {"penalty": None, "learning_rate": "constant", "eta0": 1, "shuffle": False, "tol": None}
    for predictor in ("last", "averaged"):
        ours = Perceptron(max_epochs=10, predictor=predictor)
        theirs = linear_model.SGDClassifier(
            "perceptron", max_iter=10, average=predictor == "averaged", **plain
        )
        times = best_times(lambda m=ours: m.fit(x, y).coef_, partial(theirs.fit, x, y), repeats=9)
        yield _against(f"25,000 texts, {predictor} weights, against scikit-learn", *times, 0.5)

    def peak(x: sparse.csr_matrix, y: np.ndarray) -> int:
        tracemalloc.start()
        Perceptron(max_epochs=10).fit(x, y)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    more, fit = bags(250_000), Perceptron(max_epochs=10).fit
    large, small = best_times(partial(fit, *more), partial(fit, x, y))
    ratios = large / small, peak(*more) / peak(x, y)
    measured = "{:.1f}× the time, {:.1f}× the memory".format(*ratios)
    yield Row("ten times the texts", measured, "≤ 12×", max(ratios) <= 12)


def fit_mnist() -> Iterator[Row]:
    import mlpack  # a peer for this benchmark only

    pixels, y = digits()
    x = pixels.reshape(len(y), -1).astype(float)
    theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=5)
    models = {
        "one against the rest": Perceptron(max_epochs=5, one_vs_rest=True),
        "multiclass": Perceptron(max_epochs=5),
    }
    jobs = [partial(model.fit, x, y) for model in (*models.values(), theirs)]
    with_mlpack = partial(mlpack.perceptron, training=x, labels=y.astype(int), max_iterations=5)
    *times, peer, other_peer = best_times(*jobs, with_mlpack, repeats=3)
    yield _against("60,000 × 784, multiclass, against mlpack", times[1], other_peer, 0.5)
    for what, ours in zip(models, times):
        yield _against(f"60,000 × 784, {what}, against scikit-learn", ours, peer, 0.5)


def whole_runs() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        table, texts = Path(folder, "table.csv"), Path(folder, "texts.csv")
        header = ",".join([*(f"x{j + 1}" for j in range(10)), "label"])
        cells = np.column_stack(sample(100_000, 10, 0.1))
        np.savetxt(table, cells, "%.6g", ",", header=header, comments="")
        write_texts(texts, 25_000)
        run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, cwd=folder)
        for what, path, options, script, target in (
            ("a CSV of 100,000 × 10", table, [], _TABLE_SCRIPT, 0.5),
            ("25,000 texts", texts, ["--text", "text"], _TEXT_SCRIPT, 1),
        ):
            ours = [sys.executable, "-m", "perceptron_tui", "run", path, "--max-epochs", "10"]
            theirs = [sys.executable, "-c", script, path]
            times = best_times(partial(run, ours + options), partial(run, theirs), repeats=3)
            yield _against(f"`run` on {what}, against pandas and scikit-learn", *times, target)


def playing_text() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_texts(path := Path(folder, "texts.csv"), 25_000)
        with Link([*APP, str(path), "--text", "text"]) as link:
            link.until(b"update 0")
            link.during(2)
            waits = []
            for _ in range(40):
                link.send("n")
                waits.append(link.until(END_OF_FRAME))
                link.during(0.05)
            link.send(THIRTY_A_SECOND)
            link.during(0.5)
            fps, cpu, _ = link.watch(6)
    measured = f"{fps:.1f} frames a second, {cpu:.0%} of a core"
    yield Row("the app on 25,000 texts", measured, "≥ 28", fps >= 28)
    yield Row("its key to paint, p95", ms(p95(waits)), "≤ 50 ms", p95(waits) <= 0.05)
