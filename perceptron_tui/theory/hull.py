"""The point of a convex hull that is nearest the origin.

With the z's as columns over a row of ones, and the target (0, …, 0, 1), this is non-negative
least squares. scipy's `nnls` cannot go on from an earlier answer, which a large dataset needs,
and in scipy 1.15 it stops short of the optimum. So here is Lawson and Hanson's method, on
scipy's QR updates.
"""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.support import EPSILON, Floats, Ints

MAX_WORK = 4 * 10**9  # rows brought in × weights²
_WIDE = 1000  # weights


@dataclass(frozen=True, eq=False)
class Nearest:
    rows: Ints
    mixture: Floats  # the coefficients of those rows, which sum to 1
    direction: Floats  # from the origin towards the point
    gave_up: bool


def nearest_point(z: Floats, scale: float) -> Nearest:
    """Find the nearest point by adding the most promising rows in batches, until none helps."""
    dim = z.shape[1]
    if dim > max(len(z), _WIDE):
        # The solver needs dim² memory, so with few rows, solve in the subspace that they span.
        basis, small = np.linalg.qr(z.T)
        found = nearest_point(np.ascontiguousarray(small.T), scale)
        return replace(found, direction=basis @ found.direction)
    support = _Support(dim)
    batch = max(2 * dim, 64)
    allowance = min(MAX_WORK // dim**2, 200 * batch)
    while allowance > 0:
        pull = support.pull(z, scale)
        pull[support.rows] = 0
        rows = np.flatnonzero(pull > support.tolerance)
        if len(rows) > batch:
            rows = rows[_largest(pull[rows], batch)]
        brought_in, candidates, untried = 0, z[rows] / scale, np.ones(len(rows), bool)
        while untried.any() and brought_in < min(allowance, batch // 2):
            pull = support.pull(candidates, 1) * untried
            best = int(pull.argmax())
            if pull[best] <= support.tolerance:
                break
            untried[best] = False
            brought_in += support.bring_in(int(rows[best]), candidates[best])
        allowance -= brought_in
        if not brought_in:
            break
    order = np.argsort(support.rows)
    mixture = support.shares[order] / support.shares.sum()
    return Nearest(np.array(support.rows)[order], mixture, -support.residual[:-1], allowance <= 0)


def _largest(values: Floats, count: int) -> Ints:
    """Find the indices of the largest values. Ties go to the earliest, unlike `argpartition`."""
    least = np.partition(values, -count)[-count]
    above = np.flatnonzero(values > least)
    return np.append(above, np.flatnonzero(values == least)[: count - len(above)])


class _Support:
    """The active rows, their coefficients (`shares`), and the QR factors of their columns."""

    def __init__(self, dim: int) -> None:
        self.rows: list[int] = []
        self.shares: Floats = np.empty(0)
        self._q, self._r = np.eye(dim + 1, order="F"), np.empty((dim + 1, 0), order="F")
        self._note_residual()

    def _note_residual(self) -> None:
        # Compute it from Q, because subtraction would lose precision when the margin is small.
        spare = self._q[:, len(self.rows) :]
        self.residual = spare @ spare[-1]
        length = float(np.linalg.norm(self.residual))
        self.tolerance = 8 * EPSILON * length if length > 4 * EPSILON else np.inf

    def pull(self, z: Floats, scale: float) -> Floats:
        """How fast each row would shrink the residual."""
        return z @ (self.residual[:-1] / scale) + self.residual[-1]

    def bring_in(self, row: int, z: Floats) -> bool:
        """Add a row, and drop any whose coefficient falls to 0. Return False if it cannot help."""
        from scipy.linalg import qr_insert

        used, column = len(self.rows), np.append(z, 1)
        self._q, self._r = qr_insert(
            self._q, self._r, column, used, "col", overwrite_qru=True, check_finite=False
        )
        self.rows.append(row)
        self.shares = np.append(self.shares, 0)
        if abs(self._r[used, used]) <= 4 * EPSILON or (ideal := self._ideal_shares())[-1] <= 0:
            self._drop(used)
            return False
        while (falling := np.flatnonzero(ideal <= 0)).size:
            reach = self.shares[falling] / (self.shares[falling] - ideal[falling] + 1e-300)
            self.shares += reach.min() * (ideal - self.shares)
            self._drop(int(falling[reach.argmin()]))
            ideal = self._ideal_shares()
        self.shares = ideal
        self._note_residual()
        return True

    def _ideal_shares(self) -> Floats:
        """Solve least squares for the active rows, allowing negative coefficients."""
        from scipy.linalg.lapack import dtrtrs

        return dtrtrs(self._r, self._q[-1, : len(self.rows)], lda=len(self._q))[0]

    def _drop(self, place: int) -> None:
        from scipy.linalg import qr_delete

        self._q, self._r = qr_delete(
            self._q, self._r, place, 1, "col", overwrite_qr=True, check_finite=False
        )
        del self.rows[place]
        self.shares = np.delete(self.shares, place).clip(0)


def whiten(z: Floats) -> tuple[Floats, Floats]:
    """Return z·B, whose columns are uncorrelated and of size about 1, and the matrix B.

    If u separates z·B, then B·u separates z.
    Directions in which the data vary by no more than rounding are left out.
    """
    constant, centre = z[:, -1], np.zeros(z.shape[1] - 1)
    if (np.abs(constant) == 1).all():  # with a bias, moving the origin changes nothing
        centre = np.median(z[:, :-1] * constant[:, None], axis=0)
        z = np.column_stack([z[:, :-1] - np.outer(constant, centre), constant])
    sizes = np.abs(z).max(axis=0)
    sizes[sizes < 1e-150] = 1
    z = z / sizes
    _, spreads, axes = np.linalg.svd(np.linalg.qr(z, mode="r"), full_matrices=False)
    real = spreads > 32 * EPSILON * spreads[0]
    rotation = axes[real].T * (len(z) ** 0.5 / spreads[real])
    back = rotation * (1 / sizes)[:, None]
    back[-1] = np.append(-centre, 1) / sizes @ rotation
    return z @ rotation, back
