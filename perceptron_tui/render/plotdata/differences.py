"""How far each test set's error was from the training error, as histograms."""

import math

import numpy as np

from perceptron_tui.arrays import Floats, Ints
from perceptron_tui.experiments.hoeffding import Study

_PAST_EPSILON = 1.4  # the axis goes on past ε, so that it can be seen when nothing lies there


def difference_histograms(study: Study, most_bins: int) -> tuple[Floats, dict[str, Ints]]:
    """The bins' edges, and each learner's number of test sets in each bin.

    A bin holds whole multiples of 1/N, the only differences there can be. No bin holds both a
    difference that is over ε and one that is not.
    """
    n, epsilon = study.design.n, study.design.epsilon
    widest = max(int(tested.gap_counts.max()) for tested in study.learners.values())
    span = max(widest + 1, math.ceil(_PAST_EPSILON * epsilon * n) + 1)
    per_bin = math.ceil(span / max(most_bins - 1, 1))
    first_over = int(np.count_nonzero(np.arange(span) / n <= epsilon))
    shift = -first_over % per_bin
    bins = math.ceil((span + shift) / per_bin)
    edges = (np.arange(bins + 1) * per_bin - shift).clip(min=0) - 0.5
    heights = {
        name: np.bincount((tested.gap_counts + shift) // per_bin, minlength=bins)
        for name, tested in study.learners.items()
    }
    return edges / n, heights
