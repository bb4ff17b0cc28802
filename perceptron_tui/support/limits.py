"""How large a table may be."""

from perceptron_tui.support.errors import InputError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 100
MAX_CELLS = 100_000_000
MAX_SPARSE_COLUMNS = 2_000_000
MAX_NON_ZEROS = 50_000_000


def check_shape(name: str, rows: int, columns: int) -> None:
    _check(name, rows, MAX_ROWS, "rows")
    _check(name, columns, MAX_COLUMNS, "columns")
    check_cells(name, rows * columns)


def check_cells(name: str, cells: int) -> None:
    _check(name, cells, MAX_CELLS, "cells (rows × columns)")


def fits_densely(rows: int, columns: int) -> bool:
    return columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS


def check_sparse_shape(name: str, rows: int, columns: int, non_zeros: int) -> None:
    _check(name, rows, MAX_ROWS, "rows")
    _check(name, columns, MAX_SPARSE_COLUMNS, "columns")
    _check(name, non_zeros, MAX_NON_ZEROS, "values that are not 0")


def _check(name: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit:,} {unit}. Use fewer.")
