"""Sparse files with too many columns to write out. Their inputs are one sparse matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_tui.core import sparse_points
from perceptron_tui.data.formats.libsvm import dense_columns
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.tables.layout import Layout
from perceptron_tui.support import Floats, InputError
from perceptron_tui.support.limits import check_shape


def wide_points(table: Table) -> Floats:
    assert table.matrix is not None
    if (faults := np.flatnonzero(np.isinf(table.matrix.data))).size:
        row = int(np.searchsorted(table.matrix.indptr, faults[0], "right")) - 1
        raise InputError(
            f"{table.place(row)}: a value is infinite. Correct it, or write NA to drop the row."
        )
    return sparse_points(table.matrix, table.name)


def as_wide_as(table: Table, layout: Layout, names: Sequence[str]) -> Table:
    """A test file in the form of the training file, which has these inputs: wide, or not."""
    from scipy.sparse import coo_array, csr_array

    if not layout.is_wide:
        if table.matrix is None:
            return table
        check_shape(table.name, len(table), layout.width - 1)
        columns = dense_columns(table.matrix[:, : layout.width].toarray().T)
        return replace(table, columns=[*table.columns, *columns], matrix=None)
    if not table.sparse:
        raise InputError(f"{table.name} is not sparse, as the training file is. Use its format.")
    matrix = table.matrix
    if matrix is None:
        matrix = np.array([c.values for c in table.columns[1:]]).reshape(-1, len(table)).T
    entries, dim = coo_array(matrix), len(names)
    places = entries.col + table.first_index - (layout.first_index or 0)
    if table.matrix_names is not None:
        own = {name: j for j, name in enumerate(names)}
        places = np.array([own.get(name, -1) for name in table.matrix_names])[entries.col]
    is_known = (places >= 0) & (places < dim)  # any other input has no weight
    known = entries.data[is_known], (entries.row[is_known], places[is_known])
    matrix = csr_array(known, (len(table), dim))
    return replace(table, columns=table.columns[:1], matrix=matrix, matrix_names=names)
