"""The chart of one predictor's accuracy, step by step."""

import math
from dataclasses import replace

import numpy as np

from perceptron_tui.render.cells.canvas import Canvas
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plotdata.predictors import accuracy_curves
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.progress import ACCURACY_AXIS, caption, ceiling_key, draw_ceiling
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.timeline import count_axis
from perceptron_tui.render.prose.numbers import percent

_STYLES = {"training": ("◆", Ink.PLUS), "test": ("t", Ink.MINUS), "last": ("─", Ink.FRAME)}


def why_no_results(scene: Scene) -> str | None:
    most = scene.comparison.most_updates
    if scene.frame.updates > most:
        return (
            f"On these data the app compares predictors up to {most:,} updates. Step back, or "
            "use perceptron-tui run with --predictor, which has no such limit."
        )
    return "Working them out…" if scene.predictors is None else None


def draw_curves(canvas: Canvas, scene: Scene, name: str, close_up: bool = False) -> None:
    """A close-up has the training curve alone, and so the room to show it near its ceiling."""
    assert scene.predictors is not None
    curves = accuracy_curves(scene.predictors, name)[: 1 if close_up else 2]
    title = f"{name.capitalize()}: accuracy by step"
    legend = [key(*_STYLES[curve.name], curve.name) for curve in curves]
    if close_up:
        title = f"{name.capitalize()}: {percent(curves[0].accuracies[-1])}"
        legend = [caption("by step")]
    # The ceiling limits a line on the training points. A vote can bend, and a test can be lucky.
    has_ceiling = name != "voted" and curves[-1].name != "test"
    inside = canvas.panel(title, [*(ceiling_key(scene) if has_ceiling else []), *legend])
    # At step 0 the accuracy is usually 0, which would squeeze the rest into a line or two.
    shown = np.s_[1:] if scene.predictors.step else np.s_[:]

    def draw(area: Canvas) -> None:
        lowest = min(min(curve.accuracies[shown]) for curve in curves)
        axis = replace(ACCURACY_AXIS, low=min(math.floor(10 * lowest) / 10, 0.8))
        chart = Chart(area, count_axis(scene.cursor.furthest), axis)
        if has_ceiling:
            draw_ceiling(chart, scene)
        for curve in sorted(curves, key=lambda curve: curve.name != "last"):
            ink, is_test = _STYLES[curve.name][1], curve.name == "test"
            # The test curve is dashed, so that the training curve shows where the two coincide.
            chart.curve(curve.steps[shown], curve.accuracies[shown], ink, dashed=is_test)
        for curve in curves:
            if curve.name != "last":
                glyph, ink = _STYLES[curve.name]
                chart.mark(curve.steps[-1], curve.accuracies[-1], ink, glyph)

    scene.chart(f"predictor {name} {close_up}", inside, draw)
