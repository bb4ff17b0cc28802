"""How a view's room is shared among its panels, one of which may have all of it."""

from dataclasses import replace
from typing import NamedTuple

from perceptron_tui.render.cells.canvas import Canvas
from perceptron_tui.render.plots.scene import Scene

_OFF_SCREEN = -(10**6)  # so that no click can land on a hidden panel


class ThreePanels(NamedTuple):
    left: Canvas
    top: Canvas
    bottom: Canvas


def columns(canvas: Canvas) -> tuple[Canvas, Canvas]:
    return canvas.beside(canvas.width - max(canvas.width * 2 // 5, 28))


def halves(canvas: Canvas) -> tuple[Canvas, Canvas]:
    return canvas.above(canvas.height // 2)


def enlarged(canvas: Canvas, chosen: int | None, *panels: Canvas) -> list[Canvas]:
    """The chosen panel gets the whole canvas, and the others are drawn out of sight."""
    if chosen is None:
        return list(panels)
    return [canvas if i == chosen % len(panels) else _hidden(p) for i, p in enumerate(panels)]


def two_panels(canvas: Canvas, scene: Scene, left_width: int | None = None) -> list[Canvas]:
    pair = columns(canvas) if left_width is None else canvas.beside(left_width)
    return enlarged(canvas, scene.controls.enlarged_panel, *pair)


def three_panels(canvas: Canvas, scene: Scene, top_height: int | None = None) -> ThreePanels:
    left, right = columns(canvas)
    pair = halves(right) if top_height is None else right.above(top_height)
    return ThreePanels(*enlarged(canvas, scene.controls.enlarged_panel, left, *pair))


def _hidden(panel: Canvas) -> Canvas:
    return replace(Canvas.blank(panel.width, panel.height, panel.theme), left=_OFF_SCREEN)
