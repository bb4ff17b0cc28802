"""Weight space: the region of solutions, the path of w, and the wall that w is behind."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.render.numbers import stated
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Bools, Floats, count

MAX_ROWS = 20_000
_UPDATES_DRAWN = 30  # a longer path is a tangle


@dataclass(frozen=True, eq=False)
class Wall:
    """One row is right where normal·w + offset > 0."""

    row: int
    normal: Floats  # of length 1
    offset: float

    def nearest(self, place: Floats) -> Floats:
        return place - (self.normal @ place + self.offset) * self.normal

    def ends(self, middle: Floats, reach: float) -> Floats:
        """Two points on it, one on each side of the place that is nearest to `middle`."""
        return self.nearest(middle) + reach * np.outer([-1, 1], self.normal[::-1] * [1, -1])


class WeightSpace:
    """The plane of two weights. Any others are held at their present values."""

    def __init__(self, frame: Frame, axes: tuple[int, int]) -> None:
        self._frame, problem = frame, frame.problem
        self._notation = notation = problem.notation
        shift = int(notation.place == 0)
        # Both count among the weights as they are shown.
        self.axes = (axes[0] + shift, axes[1] + shift) if problem.train.dim > 1 else (0, 1)
        self.names = [notation.symbols[j] for j in self.axes]
        z, others = notation.point(problem.z), notation.weights(frame.state).copy()
        others[list(self.axes)] = 0
        # Each point's (a, b, c): it is correct where a·across + b·up + c > 0.
        self._walls = np.column_stack([z[:, self.axes], z @ others])
        states = frame.run.log.replay(max(frame.updates - _UPDATES_DRAWN, 0), frame.updates)
        # Weights outside this slice had other walls, so the path begins where it entered the slice.
        held = np.delete(notation.weights(states), self.axes, axis=1)
        outside = np.flatnonzero((held != held[-1]).any(axis=1))
        self.path = self.places(states[outside.max(initial=-1) + 1 :])
        self.first_update = frame.updates + 1 - len(self.path)
        self.wall = self._wall_in_the_way()

    def places(self, states: Floats) -> Floats:
        """Where these weights are in the plane."""
        return self._notation.weights(states)[:, self.axes]

    def _wall_in_the_way(self) -> Wall | None:
        """Of the row at which the run has stopped, or else the next row that is misclassified."""
        frame, lengths = self._frame, np.hypot(self._walls[:, 0], self._walls[:, 1])
        rows = np.flatnonzero(frame.wrong & (lengths > 1e-150))
        if not len(rows):
            return None
        first = 0 if frame.visit is None else frame.visit.row + (frame.pending is None)
        row = int(rows[np.searchsorted(rows, first) % len(rows)])
        a, b, c = self._walls[row] / lengths[row]
        return Wall(row, np.array([a, b]), c)

    def solutions(self, across: Floats, up: Floats) -> Bools:
        """Which weights on this grid get every point right. It has a row for each of `up`."""
        a, b, c = self._walls.T
        places = np.column_stack([across, np.ones(len(across))])

        def heights(chosen: Bools) -> Floats:
            """How far up each of these walls is, at each place across."""
            with np.errstate(all="ignore"):
                return places @ (np.array([a[chosen], c[chosen]]) / -b[chosen])

        floor = heights(b > 0).max(axis=1, initial=-np.inf)
        ceiling = heights(b < 0).min(axis=1, initial=np.inf)
        is_open = (np.outer(across, a[b == 0]) + c[b == 0] > 0).all(axis=1)
        return (up[:, None] > floor) & (up[:, None] < ceiling) & is_open

    @property
    def remark(self) -> str:
        """What the picture leaves out. It is empty if there are only two weights."""
        w = self._notation.weights(self._frame.state)
        others = [j for j in range(len(w)) if j not in self.axes]
        if not others:
            return ""
        held = f"{count(len(others), 'other weight')} as they are now"
        if len(others) == 1:
            held = stated(self._notation.symbols[others[0]], w[others[0]])
        return f"This is a slice with {held}. Only the weights in it are drawn."


def why_no_weight_space(problem: Problem) -> str | None:
    if len(problem.learner.start) < 2:
        return f"One weight makes no plane. Keep the {problem.notation.noun}, or use two inputs."
    if len(problem) > MAX_ROWS:
        return f"The picture has a limit of {MAX_ROWS:,} walls, one for each row."
    return None
