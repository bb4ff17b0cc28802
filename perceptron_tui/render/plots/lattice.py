"""The round places at which a crosshair stops."""

import numpy as np

from perceptron_tui.render.numbers import nice_ceiling
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.support import Floats

_SMALL_DATA = 5  # while a cell spans no more than this, every whole number is a stop


class Lattice:
    """Along each axis, the multiples of 1, 2 or 5 times a power of ten: about one to a cell."""

    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        cells = plane.viewport.cell.tolist()
        self._step = np.array([1.0 if 1 < c <= _SMALL_DATA else nice_ceiling(c) for c in cells])

    def index(self, xy: Floats) -> Floats:
        """Of the nearest stop."""
        return np.round(xy / self._step)

    def _at(self, index: Floats) -> Floats:
        # Through decimal digits, so that three tenths are 0.3 and not 0.30000000000000004.
        return np.array([float(f"{value:.15g}") for value in index * self._step]) + 0.0

    def beside(self, xy: Floats, across: int, up: int) -> Floats:
        """The next stop in a direction, even from a place between two stops."""
        direction, place = np.array([across, up]), np.round(xy / self._step, 6)
        ahead = direction * (np.floor(direction * place) + 1)
        return self._at(np.where(direction, ahead, self.index(xy)))

    def in_cell(self, xy: Floats) -> Floats:
        """The roundest place in the same cell."""
        view, stop = self._plane.viewport, self._at(self.index(xy))
        return np.where(view.cells(stop) == view.cells(xy), stop, self._plane.snapped(xy))
