"""Points that are mostly zeros, such as bags of words. Only the non-zeros are stored."""

from functools import cached_property
from typing import Any, TypeGuard, cast

import numpy as np

from perceptron_tui.support import Bools, Floats, InputError, Ints
from perceptron_tui.support.limits import MAX_CELLS, check_sparse_shape


class SparsePoints:
    """Stands in for a 2-D array of points, as far as its length, shape and rows go.

    Anything else that numpy is asked to do with it makes it dense, or is refused if it is too big.
    """

    ndim = 2

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix  # a scipy csr_array, with sorted indices and no repeats
        self.shape: tuple[int, int] = matrix.shape
        self.size: int = matrix.nnz  # what one pass over the points costs

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def by_column(self) -> Any:
        return self.matrix.T.tocsr()

    @cached_property
    def squared_lengths(self) -> Floats:
        return self.matrix.multiply(self.matrix).sum(axis=1)

    def row(self, row: int) -> tuple[Ints, Floats]:
        """The columns of the row's non-zeros, in order, and their values."""
        first, stop = self.matrix.indptr[row : row + 2]
        return self.matrix.indices[first:stop], self.matrix.data[first:stop]

    def __getitem__(self, rows: Any) -> Any:
        """One row comes as an ordinary array, and several stay sparse."""
        if isinstance(rows, tuple):
            return self.dense("This")[rows]
        if not isinstance(rows, int | np.integer):
            return SparsePoints(self.matrix[rows])
        point = np.zeros(self.shape[1])
        columns, values = self.row(int(rows) % len(self))
        point[columns] = values
        return point

    def dense(self, subject: str) -> Floats:
        """`subject` is what needs them so, for the message if they are too big."""
        if self.shape[0] * self.shape[1] > MAX_CELLS:
            raise InputError(
                f"{subject} needs every zero written out, and {self.shape[0]:,} rows of "
                f"{self.shape[1]:,} inputs are over the limit of {MAX_CELLS:,} cells. "
                "Do without it, or use fewer rows or inputs."
            )
        return self.matrix.toarray()

    def __array__(self, dtype: Any = None, copy: Any = None) -> Floats:
        return np.asarray(self.dense("This"), dtype)

    def parts(self) -> dict[str, Any]:
        """All that `from_parts` needs, as plain arrays."""
        matrix = self.matrix
        arrays = {"values": matrix.data, "columns": matrix.indices, "starts": matrix.indptr}
        return {**arrays, "width": self.shape[1]}


def is_sparse(points: object) -> TypeGuard[SparsePoints]:
    return isinstance(points, SparsePoints)


def gram(a: Floats, rows: Ints, b: Floats) -> Floats:
    """The dot product of these rows of a with each point of b. Sparse ones add in index order."""
    if not (is_sparse(a) and is_sparse(b)):
        return a[rows] @ b.T
    if len(rows) != 1:
        return (a.matrix[rows] @ b.by_column).toarray()
    # For one row, scipy's checks take longer than the product.
    (columns, values), holders = a.row(rows[0]), b.by_column
    stops = holders.indptr[columns + 1]
    counts = stops - holders.indptr[columns]
    places = np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())
    products = holders.data.take(places) * np.repeat(values, counts)
    return np.bincount(holders.indices.take(places), products, len(b))[None].astype(float)


def sparse_points(matrix: Any, name: str, copy: bool = False) -> Floats:
    """From any scipy matrix, or an array. The result goes wherever an array of points does."""
    from scipy.sparse import csr_array

    check_sparse_shape(name, matrix.shape[0], matrix.shape[1], getattr(matrix, "nnz", 0))
    matrix = csr_array(matrix, dtype=float, copy=copy)
    matrix.indices, matrix.indptr = (
        np.asarray(part, np.int32) for part in (matrix.indices, matrix.indptr)
    )
    matrix.sum_duplicates()  # which also sorts each row, so that it adds up as a dense one does
    return cast(Floats, SparsePoints(matrix))


def from_parts(parts: dict[str, Any], name: str) -> Floats:
    """Raises ValueError if the parts do not fit together."""
    from scipy.sparse import csr_array

    starts, columns = (np.array(parts[key], np.int32) for key in ("starts", "columns"))
    shape = len(starts) - 1, int(parts["width"])
    matrix = csr_array((np.array(parts["values"], float), columns, starts), shape=shape)
    matrix.check_format(full_check=True)
    return sparse_points(matrix, name)


def side_by_side(left: Floats, right: Floats, name: str) -> Floats:
    """Sparse points, with the columns of an array after their own."""
    from scipy.sparse import csr_array, hstack

    if right.shape[1] == 0:
        return left
    assert is_sparse(left)
    return sparse_points(hstack([left.matrix, csr_array(right)]), name)


def rows_with_gaps(points: Floats) -> Bools:
    """Which rows hold a NaN."""
    if is_sparse(points):
        return np.isnan(points.matrix @ np.zeros(points.shape[1]))
    return np.asarray(np.isnan(points).any(axis=1))


def are_equal(a: Floats, b: Floats) -> bool:
    if is_sparse(a) and is_sparse(b):
        return a.shape == b.shape and (a.matrix != b.matrix).nnz == 0
    return a.shape == b.shape and np.array_equal(a, b)


def stored_values(points: Floats) -> Floats:
    """Every value that may not be 0."""
    return points.matrix.data if is_sparse(points) else points
