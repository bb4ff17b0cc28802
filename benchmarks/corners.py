"""Whole commands on pictures and on text, beside plain scripts. The worst ratio comes first."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from benchmarks.large import write_texts
from benchmarks.measure import Row, ms
from benchmarks.mnist import write_files

_PICTURES = """
import gzip, numpy as np
x = np.frombuffer(gzip.open("train-images-idx3-ubyte.gz").read(), "u1", offset=16).reshape(-1, 784)
y = np.frombuffer(gzip.open("train-labels-idx1-ubyte.gz").read(), "u1", offset=8).astype(int)
x, n = np.column_stack([x, np.ones(len(y))]), len(y)
"""
_ONE_AGAINST_THE_REST = """
from sklearn.linear_model import Perceptron
print(Perceptron(shuffle=False, tol=None, max_iter=2).fit(x, y).score(x, y))
"""
_POCKET = """
w, updates = np.zeros((10, 785)), []
for i in np.tile(np.arange(n), 2):
    if (rival := (w @ x[i]).argmax()) != y[i]:
        w[y[i]] += x[i]; w[rival] -= x[i]; updates.append((i, rival))
scores, fewest = np.zeros((10, n)), n
for first in range(0, len(updates), 256):
    some = updates[first : first + 256]
    for (i, rival), products in zip(some, x[[i for i, _ in some]] @ x.T):
        scores[y[i]] += products; scores[rival] -= products
        fewest = min(fewest, (scores.argmax(axis=0) != y).sum())
"""
_MISCLASSIFIED = """
scores, random = np.zeros((10, n)), np.random.default_rng(0)
for _ in range(1000):
    guesses = scores.argmax(axis=0)
    i = random.choice(np.flatnonzero(guesses != y))
    products = x @ x[i]
    scores[y[i]] += products; scores[guesses[i]] -= products
"""
_KERNEL = """
import numpy as np, pandas
from sklearn.feature_extraction.text import CountVectorizer
table = pandas.read_csv("texts.csv")
x = CountVectorizer(binary=True).fit_transform(table["text"])
y, by_column, scores = 2 * table["label"].to_numpy() - 1, x.T.tocsr(), np.zeros(len(table))
for i in np.tile(np.arange(len(y)), 5):
    if y[i] * scores[i] <= 0:
        scores += y[i] * (((x[i] @ by_column).toarray()[0] + 1.0) ** 2 + 1)
"""
_IDX = "train-images-idx3-ubyte.gz --label-file train-labels-idx1-ubyte.gz"
_RUN = f"run {_IDX} --multiclass --max-epochs 2"
_TEXTS = "texts.csv --text text"
_EPOCH = f"run {_TEXTS} --max-epochs 1"
# What is timed, its command, the script or command to beat, and the target.
_CELLS = [
    ("one against the rest", _RUN.replace("multiclass", "one-vs-rest"), _ONE_AGAINST_THE_REST, 0.5),
    ("the pocket of ten classes", f"{_RUN} --predictor pocket", _POCKET, 1),
    ("the votes of ten classes", f"{_RUN} --predictor voted", _POCKET, 1.5),
    ("misclassified order", f"{_RUN} --order misclassified --max-steps 1000", _MISCLASSIFIED, 1),
    ("a kernel on text", f"run {_TEXTS} --kernel poly --max-epochs 5", _KERNEL, 0.7),
    ("`compare` on text, against `run`", f"compare {_TEXTS}", f"run {_TEXTS}", 5),
    ("a trace of text, against `run`", f"{_EPOCH} --trace trace.csv", _EPOCH, 2),
    ("`--save` of pictures, against `run`", f"{_RUN} --save saved.json", _RUN, 2),
]  # fmt: skip


def _seconds(work: str, folder: str) -> float:
    """Of a script, or of one of our commands."""
    script = _PICTURES * ("pandas" not in work) + work
    words = ["-c", script] if "\n" in work else ["-m", "perceptron_tui", *work.split()]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    began = perf_counter()
    subprocess.run(
        [sys.executable, *words], cwd=folder, env=one_thread, capture_output=True, check=True
    )
    return perf_counter() - began


def corners() -> Iterator[Row]:
    found = []
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), 10_000)
        write_texts(Path(folder, "texts.csv"), 4000)
        for what, command, peer, target in _CELLS:
            ours, theirs = _seconds(command, folder), _seconds(peer, folder)
            measured = f"{ours / theirs:.2f}× ({ms(ours)})"
            row = Row(what, measured, f"≤ {target}×", ours <= target * theirs)
            found.append((ours / theirs / target, row))
    yield from (row for _, row in sorted(found, reverse=True))
