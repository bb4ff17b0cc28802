"""A boundary held at one place, by which it is slid and about which it is turned."""

import math
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.viewport import zero_crossings
from perceptron_tui.support import Floats


@dataclass(frozen=True, eq=False)
class Handle:
    """It is not rounded, so that a turn and a turn back give the same weights."""

    place: Floats
    slope: Floats  # the weights of the picture's two inputs

    @classmethod
    def on(cls, plane: Plane, weights: Floats) -> "Handle":
        """Where the boundary is nearest the middle. If none is in view, at the middle."""
        view, slope = plane.viewport, np.zeros(2)
        slope[: plane.dim] = weights[_inputs(plane)]
        place = (view.low + view.high) / 2
        if not plane.problem.bias:
            place = np.zeros(2)
        elif len(cells := np.argwhere(zero_crossings(plane.field(weights)))):
            away = (cells + 0.5 - [view.height / 2, view.width / 2]) * [2, 1]
            row, column = cells[np.hypot(*away.T).argmin()]
            place = view.centre_of(column, row)
        return cls(place, slope if np.abs(slope).max() > 1e-100 else np.array([1.0, 0.0]))

    def turned(self, plane: Plane, degrees: float) -> "Handle":
        """Anticlockwise, as the screen shows it."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        x, y = self.slope * _square(plane)
        return replace(self, slope=[cos * x - sin * y, sin * x + cos * y] / _square(plane))

    def turned_to(self, plane: Plane, xy: Floats) -> "Handle":
        """By the smaller turn that points the line at a place."""
        (x, y), (dx, dy) = self.slope * _square(plane), (xy - self.place) / _square(plane)
        degrees = math.degrees(math.atan2(dy, dx) - math.atan2(y, x))
        return self.turned(plane, degrees % 180 - 90)

    def applied(self, plane: Plane, weights: Floats) -> Floats:
        """New weights for the picture's inputs and the bias, as round as the eye allows."""
        weights, square = weights.copy(), _square(plane)
        rise = math.hypot(*(self.slope * square))  # of the score, over one column
        for j, slope, size in zip(_inputs(plane), self.slope, square):
            weights[j] = _rounded(slope, rise / size / 60)
        if plane.problem.bias:
            with np.errstate(all="ignore"):
                score = plane.features_at(self.place[None])[0] @ weights[:-1]
            weights[-1] = _rounded(-score, rise / 4)
        return weights


def _inputs(plane: Plane) -> list[int]:
    return list(plane.axes[: plane.dim])


def _square(plane: Plane) -> Floats:
    """The size of a square on the screen, one column wide."""
    return plane.viewport.cell / [1, 2]


def _rounded(value: float, precision: float) -> float:
    return round(float(value), -math.floor(math.log10(precision))) + 0.0
