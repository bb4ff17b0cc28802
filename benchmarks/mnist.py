"""Data with the size and the look of MNIST, made here because the real files need a download.

python -m benchmarks.mnist FOLDER    writes them there, as IDX and as CSV
"""

from __future__ import annotations

import gzip
import struct
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Bytes = NDArray[np.uint8]

ROWS = 60_000
SIDE = 28
DIGITS = Path(__file__).parent.parent / "datasets" / "digits.csv"
INK = 20  # as in MNIST, the digit fills a box of this side, and the border is blank
SHIFT = 2
FAINTEST = 118  # fainter pixels become 0, which leaves about 19% that are not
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


if __name__ == "__main__":
    write_files(Path(sys.argv[1]))
