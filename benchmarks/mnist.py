"""Data with the size and the look of MNIST, made here because the real files need a download.

python -m benchmarks.mnist FOLDER    writes them there, as IDX and as CSV
"""

from __future__ import annotations

import gzip
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from benchmarks.app import END_OF_FRAME, THIRTY_A_SECOND, Link, p95
from benchmarks.measure import Row, ms
from tests.terminal import APP

Bytes = NDArray[np.uint8]

ROWS = 60_000
SIDE = 28
DIGITS = Path(__file__).parent.parent / "datasets" / "digits.csv"
INK = 20  # as in MNIST, the digit fills a box of this side, and the border is blank
SHIFT = 2
FAINTEST = 118  # fainter pixels become 0, which leaves about 18% that are not (MNIST has 19%)
MISLABELLED = 0.02  # so that no class can be separated from the others


def digits(rows: int = ROWS, seed: int = 0) -> tuple[Bytes, Bytes]:
    """Images, one in each row of 784 pixels, and their labels from 0 to 9.

    They are the 8×8 handwritten digits, enlarged, shifted and with noise.
    """
    table = np.loadtxt(DIGITS, delimiter=",", skiprows=1)
    small = table[:, :-1].reshape(-1, 8, 8) * (255 / 16)
    large = ndimage.zoom(small, (1, INK / 8, INK / 8), order=1).astype(np.float32)
    random = np.random.default_rng(seed)
    chosen = random.integers(len(table), size=rows)
    corners = (SIDE - INK) // 2 + random.integers(-SHIFT, SHIFT + 1, size=(rows, 2))
    images = np.zeros((rows, SIDE, SIDE), dtype=np.uint8)
    for image, source, (top, left) in zip(images, chosen, corners, strict=True):
        ink = large[source] * random.normal(1, 0.2, (INK, INK))
        image[top : top + INK, left : left + INK] = np.where(ink < FAINTEST, 0, ink.clip(0, 255))
    labels = table[chosen, -1].astype(np.uint8)
    wrong = random.random(rows) < MISLABELLED
    labels[wrong] = random.integers(10, size=wrong.sum())
    return images.reshape(rows, -1), labels


def write_idx(path: Path, array: Bytes) -> None:
    header = struct.pack(f">2xBB{array.ndim}I", 8, array.ndim, *array.shape)
    path.write_bytes(gzip.compress(header + array.tobytes(), compresslevel=1))


def write_files(folder: Path, rows: int = ROWS) -> dict[str, list[str]]:
    """Write the data in each format, and return the arguments that open each."""
    images, labels = digits(rows)
    image_file = folder / "train-images-idx3-ubyte.gz"
    label_file = folder / "train-labels-idx1-ubyte.gz"
    table = folder / "mnist_train.csv"
    write_idx(image_file, images.reshape(rows, SIDE, SIDE))
    write_idx(label_file, labels)
    np.savetxt(table, np.column_stack([labels, images]), fmt="%d", delimiter=",")
    return {"IDX": [str(image_file), "--label-file", str(label_file)], "CSV": [str(table)]}


# A child's peak starts from its parent's size, so a small process stands between them.
_PEAK = (
    "import resource, subprocess, sys; "
    "print(subprocess.run(sys.argv[1:], capture_output=True).returncode, "
    "resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _peak(*words: str, status: int = 0) -> tuple[float, float]:
    """The most megabytes that the command held at once, and its seconds."""
    began = perf_counter()
    code, kilobytes = subprocess.check_output([sys.executable, "-c", _PEAK, *APP, *words]).split()
    assert int(code) == status, f"{words} ended with status {int(code)}"
    return int(kilobytes) * 1024 / 1e6, perf_counter() - began


def mnist_memory() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for kind, data in write_files(Path(folder)).items():
            for model in ("--multiclass", "--one-vs-rest"):
                peak, seconds = _peak("run", *data, model, "--max-epochs=2")
                what = f"peak of `run {model}`, 60,000 × 784 as {kind}, 2 epochs"
                yield Row(what, f"{peak:.0f} MB ({ms(seconds)})", "≤ 800 MB", peak <= 800)
        saved = str(Path(folder, "saved.json"))
        for what, words in (
            ("`--save`", [*data, "--multiclass", "--max-epochs=2", "--save", saved]),
            ("opening that run", [saved]),
        ):
            peak, seconds = _peak("run", *words)
            yield Row(f"peak of {what}", f"{peak:.0f} MB ({ms(seconds)})", "≤ 800 MB", peak <= 800)
        bomb = Path(folder, "large.csv.gz")
        bomb.write_bytes(gzip.compress((b"0," * 999 + b"1\n") * 1000) * 250)
        peak, seconds = _peak("run", str(bomb), status=2)
        yield Row("refusing a gzip file of 250,000,000 cells", f"{peak:.0f} MB ({ms(seconds)})")


def mnist_app() -> Iterator[Row]:
    def delays(link: Link, presses: int) -> float:
        times = []
        for _ in range(presses):
            link.send("h")
            times.append(link.until(b"your guess"))
            link.send("h")
            link.during(0.1)
        return p95(times)

    with tempfile.TemporaryDirectory() as folder:
        data = write_files(Path(folder))["IDX"]
        with Link([*APP, *data, "--multiclass"]) as link:
            link.until(b"update 0")
            link.during(1.5)
            link.send(THIRTY_A_SECOND)
            link.during(0.5)
            fps, cpu, _ = link.watch(6)
            playing = delays(link, 20)
            link.send(" ")
            link.during(1)
            steps = []
            for _ in range(20):
                link.send("n")
                steps.append(link.until(END_OF_FRAME))
                link.during(0.4)
            link.send("p")
            link.until(b"Standardise")
            link.send("\x1b[F\r")  # the last entry
            link.until(b"Applying")
            changing = delays(link, 5)
    measured = f"{fps:.1f} frames a second, {cpu:.0%} of a core"
    yield Row("60,000 × 784 in ten classes at 120×40", measured, "≥ 28", fps >= 28)
    waits = {"while it plays": playing, "for one update": p95(steps), "while scaling": changing}
    for what, wait in waits.items():
        yield Row(f"key to paint {what}, p95", ms(wait), "≤ 50 ms", wait <= 0.05)


if __name__ == "__main__":
    write_files(Path(sys.argv[1]))
