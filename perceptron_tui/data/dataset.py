"""Labelled points, and where they came from."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_tui.core import is_sparse
from perceptron_tui.data.bag import Bag
from perceptron_tui.data.tables.layout import Layout
from perceptron_tui.support import Bools, Floats, InputError, Ints, batches, flag, quoted
from perceptron_tui.support.limits import MAX_CLASSES


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    points: Floats  # one row for each point; SparsePoints if they are mostly zeros
    labels: Floats  # +1 or -1; with `multiclass`, each class's number in `classes`
    columns: Sequence[str]
    classes: tuple[str, ...] = ("-1", "+1")  # their names in order: of two, the negative first
    notes: tuple[str, ...] = ()  # each decision taken for the user, in one line
    dropped_rows: int = 0
    target: Floats | None = None  # the hyperplane that labelled the points, if one did
    layout: Layout | None = None  # if it was read from a table
    multiclass: bool = False
    image: tuple[int, int] | None = None  # the width and height, if each point is a picture
    texts: Sequence[str] | None = None  # one for each row, if the points were made from text
    bag: Bag | None = None  # and what made them
    fixed: tuple[str, ...] = ()  # "classes" or "inputs", if they do not depend on the rows
    unfilled: Floats | None = None  # the points with NaN where a value has been filled in

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def dim(self) -> int:
        return self.points.shape[1]

    @property
    def positives(self) -> int | None:
        return None if self.multiclass else int((self.labels > 0).sum())

    @property
    def class_numbers(self) -> Ints:
        """The place of each row's class in `classes`."""
        return self.labels if self.multiclass else (self.labels > 0).astype(np.intp)

    def as_multiclass(self) -> "Dataset":
        return replace(self, labels=self.class_numbers, multiclass=True)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(f"{(len(self), self.dim + 1)}".encode())
        for block in self._blocks_to_hash():
            digest.update((block + 0.0).astype("<f8").tobytes())  # -0.0 becomes 0.0
        return digest.hexdigest()[:16]

    def _blocks_to_hash(self) -> Iterator[Floats]:
        if is_sparse(self.points):
            matrix = self.points.matrix
            yield from (matrix.data, matrix.indices, matrix.indptr, self.labels)
            return
        for first, stop in batches(0, len(self), 2**20 // (self.dim + 1)):
            yield np.column_stack([self.points[first:stop], self.labels[first:stop]])

    def subset(self, rows: Ints | Bools) -> "Dataset":
        texts = self.texts and [self.texts[row] for row in np.arange(len(self))[rows].tolist()]
        points, labels = self.points[rows], self.labels[rows]
        return replace(self, points=points, labels=labels, texts=texts, unfilled=None)


def are_numbers(classes: tuple[str, ...]) -> bool:
    return all(name.lstrip("+-").isdecimal() for name in classes)


def checked_classes(listed: list[str], present: Sequence[str]) -> list[str]:
    """The classes that the user has listed, which must include every label in the data."""
    if not 2 <= len(listed) <= MAX_CLASSES or len(set(listed) - {""}) < len(listed):
        raise InputError(f"{flag('classes')} takes from 2 to {MAX_CLASSES} different names.")
    if missing := [name for name in present if name not in listed]:
        raise InputError(
            f"The data have the label {quoted(missing[0])}, which {flag('classes')} lacks. "
            "List every class."
        )
    return listed


def word_rank(word: str) -> tuple[bool, str]:
    """Labels that are words rise alphabetically, whatever their case, with + last."""
    return word == "+", word.casefold()


def with_some_input(dataset: Dataset) -> Dataset:
    if dataset.dim == 0:
        raise InputError(
            f"No word of {dataset.name} is left to learn from. Check that --text names the column "
            "of texts, or drop fewer words with --min-docs and --stop-words."
        )
    return dataset
