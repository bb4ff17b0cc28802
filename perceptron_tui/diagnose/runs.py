"""Where one run may end and the next begin, in the printout of a program that trains again."""

from itertools import islice

import numpy as np

from perceptron_tui.diagnose.hypothesis import layouts
from perceptron_tui.diagnose.printout import Printout
from perceptron_tui.diagnose.reference import Reference

_MOST_ENDS = 4  # each costs a whole diagnosis


def possible_ends(reference: Reference, printout: Printout) -> list[int]:
    """The lengths that its first run could have."""
    problem, rows, error = reference.problem, printout.rows, printout.noise + printout.rounding
    restarts = (np.abs(rows - rows[0]) <= error).all(axis=1)
    restarts |= (np.abs(rows - problem.learner.start) <= error).all(axis=1)
    ends = (np.flatnonzero(restarts[2:]) + 2).tolist()[:1]
    for layout in layouts(reference.hypothesis, problem):
        z = -problem.z if layout.swapped_labels else problem.z
        separating = (
            i + 1
            for i, (w, slack) in enumerate(zip(layout.as_ours(rows), layout.as_ours(error)))
            if i and w.any() and (z @ w + np.abs(z) @ np.abs(slack) >= 0).all()
        )
        ends += islice(separating, _MOST_ENDS)
    return list(dict.fromkeys([*sorted(ends)[:_MOST_ENDS], *ends[:1], len(rows)]))
