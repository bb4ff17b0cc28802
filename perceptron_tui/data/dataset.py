"""Labelled points, and where they came from."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.arrays import Bools, Floats, Ints
from perceptron_tui.data.bag import Bag
from perceptron_tui.data.limits import MAX_CLASSES, MAX_COLUMNS
from perceptron_tui.data.sparse import is_sparse
from perceptron_tui.data.tables.layout import Layout
from perceptron_tui.errors import InputError, flag
from perceptron_tui.text import quoted
from perceptron_tui.work import batches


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
        return replace(self, points=self.points[rows], labels=self.labels[rows], texts=texts)


def numbered_columns(dim: int) -> Sequence[str]:
    return tuple(_Numbered(dim)) if dim <= MAX_COLUMNS else _Numbered(dim)


@dataclass(frozen=True)
class _Numbered(Sequence[str]):
    """x1, x2 and so on. Writing out a million names would take longer than training."""

    dim: int

    def __len__(self) -> int:
        return self.dim

    def __iter__(self) -> Iterator[str]:
        return (f"x{number}" for number in range(1, self.dim + 1))

    def __getitem__(self, j: Any) -> Any:
        numbers = range(1, self.dim + 1)[j]
        return [f"x{number}" for number in numbers] if isinstance(j, slice) else f"x{numbers}"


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
