"""The region of weight space in which every point is right, in a slice through two weights."""

import numpy as np

from perceptron_tui.arrays import Bools, Floats


def slice_of(z: Floats, w: Floats, axes: tuple[int, int]) -> Floats:
    """Return each point's constraint (a, b, c): it is correct where a·across + b·up + c > 0."""
    others = w.copy()
    others[list(axes)] = 0
    return np.column_stack([z[:, axes], z @ others])


def solutions(walls: Floats, across: Floats, up: Floats) -> Bools:
    """Mark the grid cells that satisfy every constraint. The grid has a row for each `up`."""
    a, b, c = walls.T
    places = np.column_stack([across, np.ones(len(across))])

    def heights(chosen: Bools) -> Floats:
        """How far up each of these walls is, at each place across."""
        with np.errstate(all="ignore"):
            return places @ (np.array([a[chosen], c[chosen]]) / -b[chosen])

    floor = heights(b > 0).max(axis=1, initial=-np.inf)
    ceiling = heights(b < 0).min(axis=1, initial=np.inf)
    is_open = (np.outer(across, a[b == 0]) + c[b == 0] > 0).all(axis=1)
    return (up[:, None] > floor) & (up[:, None] < ceiling) & is_open
