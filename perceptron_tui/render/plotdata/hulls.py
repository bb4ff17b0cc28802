"""Convex hulls in a plane. Unlike Qhull, this accepts a single point, or points on one line."""

import numpy as np

from perceptron_tui.arrays import Bools, Floats


def convex_hull(xy: Floats) -> Floats:
    """The corners in anticlockwise order, by quickhull."""
    first, last = xy[np.lexsort(xy.T[::-1])[[0, -1]]]
    if (first == last).all():
        return first[None]
    corners, edges = [], [(last, first, xy), (first, last, xy)]
    while edges:
        start, end, points = edges.pop()
        outwards = -_left_of(start, end, points)
        outside = points[outwards > 0]
        if len(outside):
            corner = points[outwards.argmax()]
            edges += [(corner, end, outside), (start, corner, outside)]
        else:
            corners.append(start)
    return np.array(corners)


def edges_of(corners: Floats) -> tuple[Floats, Floats]:
    """Where each edge starts, and where it ends."""
    return corners, np.roll(corners, -1, axis=0)


def is_inside(corners: Floats, xy: Floats) -> Bools:
    """Strictly inside, so a hull with no area holds nothing."""
    inside = np.ones(len(xy), bool)
    for start, end in zip(*edges_of(corners)):
        inside &= _left_of(start, end, xy) > 0
    return inside


def _left_of(start: Floats, end: Floats, xy: Floats) -> Floats:
    """Positive on the left of the edge, in proportion to the distance."""
    along, to = end - start, xy - start
    return along[0] * to[:, 1] - along[1] * to[:, 0]
