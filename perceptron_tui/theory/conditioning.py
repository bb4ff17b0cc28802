"""Changes coordinates so that a solver's tolerances mean the same for every dataset."""

import numpy as np

from perceptron_tui.arrays import EPSILON, Floats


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
