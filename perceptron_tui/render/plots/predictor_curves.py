"""The chart of one predictor's accuracy, step by step."""

from perceptron_tui.render.cells.canvas import Canvas
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.plotdata.curves import Role
from perceptron_tui.render.plotdata.predictors import predictor_curves
from perceptron_tui.render.plots.charts import ROLE_INKS, draw_curves
from perceptron_tui.render.plots.progress import caption, ceiling, level_key
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene

_GLYPHS = {Role.TRAINING: "─", Role.TEST: "•", Role.OTHER: "─"}


def why_no_results(scene: Scene) -> str | None:
    most = scene.comparison.most_updates
    if scene.frame.updates > most:
        return (
            f"On these data the app compares predictors up to {most:,} updates. Step back, or "
            "use perceptron-tui run with --predictor, which has no such limit."
        )
    return "Working them out…" if scene.predictors is None else None


def draw_predictor_curves(canvas: Canvas, scene: Scene, name: str, close_up: bool = False) -> None:
    """A close-up has the training curve alone, and so the room to show it near its ceiling."""
    results = scene.predictors
    assert results is not None
    curves = predictor_curves(results, name, scene.cursor.furthest, ceiling(scene), close_up)
    title = f"{name.capitalize()}: accuracy by step"
    legend = [key(_GLYPHS[one.role], ROLE_INKS[one.role], one.name) for one in curves.series]
    if close_up:
        title = f"{name.capitalize()}: {percent(results.of[name].grade.accuracy)}"
        legend = [caption("by step")]
    inside = canvas.panel(title, [*level_key(curves.level), *legend])
    scene.chart(f"predictor {name} {close_up}", inside, lambda area: draw_curves(area, curves))
