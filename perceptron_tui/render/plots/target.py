"""The line that labelled generated data."""

import numpy as np

from perceptron_tui.arrays import Ints
from perceptron_tui.render.cells.canvas import Canvas, Span
from perceptron_tui.render.cells.theme import Ink, Theme
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Grid, zero_crossings


def shows_target(scene: Scene) -> bool:
    """It would give a hidden verdict away."""
    return scene.problem.train.target is not None and not scene.controls.hide_verdict


def target_key(theme: Theme) -> tuple[Span, ...]:
    return key(_dot(theme) * 2, Ink.ACCENT, "target")


def draw_target(plane: Plane, area: Canvas, scene: Scene) -> None:
    """One dot to a cell, so that it is told from the boundaries without colour."""
    patterns = scene.cached("target", plane, lambda: _crossings(plane))
    area.fill(patterns != 0, _dot(area.theme), Ink.ACCENT)


def _dot(theme: Theme) -> str:
    return ":" if theme.ascii else "·"


def _crossings(plane: Plane) -> Ints:
    target, scaling = plane.problem.train.target, plane.problem.scaling
    assert target is not None
    corners = Grid(plane.viewport, 4)  # enough for a straight line
    inputs = plane.inputs_at(corners.points)
    if scaling is not None:  # the target is in the data's own units
        inputs = inputs * scaling.unit + scaling.origin
    return zero_crossings(corners.spread(np.asarray(inputs @ target[:-1] + target[-1])))
