"""The lift's three axes: edges of its box, with their names and some values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink
from perceptron_tui.render.numbers import compact, nice_ticks
from perceptron_tui.render.plots.viewport import GUTTER, Viewport
from perceptron_tui.render.views.lift_geometry import Box, Camera
from perceptron_tui.support import Floats

_UPRIGHT = 2  # the axis of the third feature
_BASE = np.array([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]], float)


@dataclass(frozen=True, eq=False)
class Edge:
    axis: int
    start: Floats  # the end with the lower value
    end: Floats

    def at(self, share: float) -> Floats:
        return self.start + share * (self.end - self.start)


def axis_edges(box: Box, camera: Camera, rise: float) -> list[Edge]:
    """The two edges of the base that are lowest on the screen, and the upright one on the left."""
    x, y, _ = _BASE[Camera(camera.turn, camera.tilt or 1).project(_BASE)[:, 1].argmin()]
    left = _BASE[camera.project(_BASE)[:, 0].argmin()]
    ends = [[[-1, y, -1], [1, y, -1]], [[x, -1, -1], [x, 1, -1]], [left, left * [1, 1, -1]]]
    return [Edge(axis, *box.flattened(np.array(two), rise)) for axis, two in enumerate(ends)]


def label_axes(
    area: Canvas,
    view: Viewport,
    camera: Camera,
    box: Box,
    edges: Sequence[Edge],
    names: Sequence[str],
) -> None:
    """It comes last, and covers no point. The names go first, since room is short."""
    for edge, name in zip(edges, names):
        size = area.measure(name)
        if edge.axis == _UPRIGHT:
            x, y = view.cells(camera.project(edge.end)).tolist()
            places = [(max(x - size // 2, 0), y - 1), (x + 2, y), (0, 0)]
        else:
            x, y = _outside(view, camera, edge, 0.5, size)
            x = max(min(x, area.width - size), 0)
            places = [(x, y + 1), (x, y), (x, y - 1), (x, area.height - 1)]
        for x, y in places:
            if _is_free(area, x, y, size):
                area.write(x, y, name, Ink.TEXT)
                break
    for edge, _ in reversed(list(zip(edges, names))):
        columns, rows = np.abs(camera.project(edge.end - edge.start)) / view.cell
        most = int(max(columns / 6, rows / 2.5))
        for share, text in _ticks(box, edge.axis, min(most, 5 if edge.axis == _UPRIGHT else 3)):
            x, y = _outside(view, camera, edge, share, len(text))
            if _is_free(area, x, y, len(text)):
                area.write(x, y, text, Ink.FAINT)


def _outside(
    view: Viewport, camera: Camera, edge: Edge, share: float, size: int
) -> tuple[int, int]:
    """Where a text of that size begins, to be beside the edge and away from the box."""
    x, y = view.cells(camera.project(edge.at(share))).tolist()
    across, up = np.abs(camera.project(edge.end - edge.start)) / view.cell
    if edge.axis == _UPRIGHT:
        return x - size - 1, y
    if across > 6 * up:
        return x - size // 2, y + 1
    is_on_the_left = camera.project(edge.at(0.5))[0] < 0
    return (x - size if is_on_the_left else x + 1), y + 1


def _ticks(box: Box, axis: int, most: int) -> list[tuple[float, str]]:
    """How far along the edge each is, and its label, if that is short and true."""
    low, span = box.centre[axis] - box.half[axis], 2 * box.half[axis]
    if most < 1 or not low + span > low:
        return []
    return [
        ((tick - low) / span, compact(tick))
        for tick in nice_ticks(low, low + span, max(most, 3))
        if abs(float(f"{tick:.4g}") - tick) < span / 1000 and len(compact(tick)) < GUTTER
    ]


def _is_free(area: Canvas, x: int, y: int, size: int) -> bool:
    if not (0 <= x <= area.width - size and 0 <= y < area.height):
        return False
    under = area.chars[y, x : x + size]
    around = area.chars[y, max(x - 1, 0) : x + size + 1]
    runs_into_a_word = any(chr(code).isalnum() for code in around.tolist())
    return bool(np.isin(under, [ord(" "), ord(".")]).all()) and not runs_into_a_word
