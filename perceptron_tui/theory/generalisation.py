"""How far a measured error can be from the true one."""

import math

import numpy as np

from perceptron_tui.support import Floats

_SQUARE = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
Polygon = list[tuple[float, float]]


def hoeffding_bound(n: int, epsilon: float) -> float:
    """Bound P(|test error - E_out| > ε) for a hypothesis fixed before the test set is drawn."""
    return 2 * math.exp(-2 * epsilon**2 * n)


def hoeffding_sample_size(epsilon: float, confidence: float) -> int:
    return math.ceil(min(math.log(2 / (1 - confidence)) / 2 / epsilon / epsilon, 1e18))


def hoeffding_gap(n: int, risk: float) -> float:
    """The ε at which Hoeffding's bound equals `risk`."""
    return math.sqrt(math.log(2 / risk) / (2 * n))


def growth(n: int, dim: int) -> int:
    """Bound the growth function m(N): the number of ways that hyperplanes can label n points."""
    return sum(math.comb(n, i) for i in range(dim + 2))


def log10_vc_bound(n: int, epsilon: float, dim: int) -> float:
    """Return log₁₀ of the VC bound 4·m(2N)·exp(-ε²N/8) on P(|E_in - E_out| > ε)."""
    return math.log10(4 * growth(2 * n, dim)) - epsilon**2 * n / 8 / math.log(10)


def vc_gap(n: int, risk: float, dim: int) -> float:
    """The ε at which the VC bound equals `risk`."""
    return math.sqrt(8 / n * (math.log(4 * growth(2 * n, dim)) - math.log(risk)))


def disagreement(a: Floats, b: Floats) -> float:
    """The share of the square [-1, 1]² that two lines (w1, w2, bias) label differently."""
    if not np.any(a) or not np.any(b):
        return 1.0  # a score of 0 everywhere is wrong everywhere
    return (_area(_clip(_clip(_SQUARE, a), -b)) + _area(_clip(_clip(_SQUARE, -a), b))) / 4


def _clip(polygon: Polygon, line: Floats) -> Polygon:
    """The part of a convex polygon on the line's positive side."""
    w1, w2, bias = line.tolist()
    kept = []
    for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1]):
        here, there = w1 * x0 + w2 * y0 + bias, w1 * x1 + w2 * y1 + bias
        if here > 0:
            kept.append((x0, y0))
        if (here > 0) != (there > 0):
            share = here / (here - there)
            kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    return kept


def _area(polygon: Polygon) -> float:
    edges = zip(polygon, polygon[1:] + polygon[:1])
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges)) / 2
