"""Two Python training loops, used when the compiled loop is not available.

Each step has z = y·(x, 1), a threshold for w·z, and the change that the rule would make.
"""

from itertools import count

from perceptron_tui.core.vectors import dot
from perceptron_tui.support import Floats


def walk_in_the_plane(
    w: Floats, z: Floats, thresholds: Floats, changes: Floats, most: int
) -> list[int]:
    """Train exactly three weights. This is faster than `scan` when updates are frequent."""
    w1, w2, w3 = w.tolist()
    columns = z.T.tolist()
    c1, c2, c3 = columns if changes is z else changes.T.tolist()
    updates = []
    for step, z1, z2, z3, threshold in zip(count(), *columns, thresholds.tolist()):
        if w1 * z1 + w2 * z2 + w3 * z3 <= threshold:
            w1, w2, w3 = w1 + c1[step], w2 + c2[step], w3 + c3[step]
            updates.append(step)
            if len(updates) == most:
                break
    w[:] = w1, w2, w3
    return updates


def scan(
    w: Floats,
    z: Floats,
    thresholds: Floats,
    changes: Floats,
    most: int,
    rounding: float,
    steps_per_update: float,
) -> list[int]:
    """Train by scoring many points at once and skipping those safely above their threshold."""
    steps, weights = z.shape
    safe = thresholds + 2 * rounding
    window = int(3 * steps_per_update) + 128 // weights + 2
    updates: list[int] = []
    step = 0
    while step < steps:
        stop = step + window
        margins = z[step:stop].dot(w)
        suspects = margins <= safe[step:stop]
        first = int(suspects.argmax())
        if not suspects[first]:
            step = stop
            continue
        step += first
        if margins[first] < -rounding or dot(w.tolist(), z[step].tolist()) <= thresholds[step]:
            w += changes[step]
            updates.append(step)
            if len(updates) == most:
                break
        step += 1
    return updates
