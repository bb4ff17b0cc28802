"""The largest weights, for when there are too many to show them all."""

import numpy as np

from perceptron_tui.arrays import Floats, Ints


def top_weights(w: Floats, most: int) -> tuple[Ints, Ints]:
    """The places of the most positive weights, and of the most negative ones."""
    return _largest(w, most), _largest(-w, most)


def _largest(w: Floats, most: int) -> Ints:
    """Only those above 0: the largest first, and equal ones in the order of the inputs."""
    places = np.flatnonzero(w > 0)
    if len(places) > most:  # sorting a whole vocabulary would slow every frame
        places = places[w[places] >= np.partition(w[places], -most)[-most]]
    return places[np.argsort(-w[places], kind="stable")[:most]]
