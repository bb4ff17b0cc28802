"""Formulas with no saved value, as a script writes them. They are a fault only where in use."""

from collections.abc import Iterable
from typing import NamedTuple

from perceptron_tui.support import InputError, listing


class UnsavedFormula(NamedTuple):
    cell: str  # such as C2
    line: int
    column: int  # from 1


def no_saved_value(formulas: Iterable[UnsavedFormula]) -> str:
    return f"value is saved for the formula in {listing((f.cell for f in formulas), most=4)}"


def refuse_formulas(name: str, formulas: Iterable[UnsavedFormula]) -> None:
    if formulas := list(formulas):
        raise InputError(
            f"{name}: no {no_saved_value(formulas)}. Open the workbook in a spreadsheet program, "
            "recalculate it and save it."
        )
