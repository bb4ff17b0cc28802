"""Kesler's construction: reduces many classes to a two-class problem, so its theory applies.

A point φ of class y gives one z for each other class r: φ in y's place, and -φ in r's. Then w·z is
the score of y minus the score of r.
"""

import math
from dataclasses import replace

import numpy as np

from perceptron_tui.support import Floats, Ints
from perceptron_tui.theory.margin import Verdict, decide

MAX_KESLER_CELLS = 25_000_000


def rows_and_rivals(labels: Ints, classes: int) -> tuple[Ints, ...]:
    return np.nonzero(labels[:, None] != np.arange(classes))


def kesler(phi: Floats, labels: Ints, classes: int) -> tuple[Floats, Ints, Ints]:
    """The z's, and the row and the rival class of each."""
    rows, rivals = rows_and_rivals(labels, classes)
    z = np.zeros((len(rows), classes, phi.shape[1]))
    z[np.arange(len(rows)), labels[rows]] = phi[rows]
    z[np.arange(len(rows)), rivals] = -phi[rows]
    return z.reshape(len(rows), -1), rows, rivals


def why_too_large(cells: int, classes: int) -> str | None:
    if cells * classes * (classes - 1) <= MAX_KESLER_CELLS:
        return None
    return f"the analysis of many classes has a limit of {MAX_KESLER_CELLS:,} cells"


def decide_multiclass(phi: Floats, labels: Ints, classes: int) -> Verdict:
    if reason := why_too_large(phi.size, classes):
        radius = math.sqrt(2 * np.einsum("ij,ij->i", phi, phi).max())
        return Verdict(None, radius, reason=reason)
    z, rows, rivals = kesler(phi, labels, classes)
    return by_rows(decide(z), rows, rivals)


def by_rows(verdict: Verdict, rows: Ints, rivals: Ints) -> Verdict:
    """Translate a verdict's indices of z's into data rows and their rival classes."""
    used = list(verdict.rows)
    return replace(verdict, rows=tuple(rows[used].tolist()), rivals=tuple(rivals[used].tolist()))
