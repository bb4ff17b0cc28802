"""What a pinned run adds to the picture, the charts and the caption."""

from dataclasses import replace

import numpy as np

from perceptron_tui.analysis.grading import Grader
from perceptron_tui.analysis.history import AccuracyHistory
from perceptron_tui.core.models.space import Scorer
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, Span, braille, key
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.plotdata.curves import Curves, Role
from perceptron_tui.render.plotdata.points import unscaled
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Grid
from perceptron_tui.render.prose.settings import differences
from perceptron_tui.support import finish, shorten

PINNED_INK = Ink.TEXT


def pinned_keys(scene: Scene) -> list[tuple[Span, ...]]:
    return [key("P", PINNED_INK, "pinned")] if scene.pinned else []


def draw_pinned_boundary(plane: Plane, area: Canvas, pinned: Scene) -> None:
    """It is dashed and lettered. Where it runs along the other boundary, only its letters show."""
    if not pinned.frame.has_boundary:
        return
    problem = pinned.problem

    def make() -> tuple[Grid, Scorer]:
        grid = Grid(plane.viewport, 4 if problem.is_flat else 3000)
        inputs = problem.scaled(unscaled(plane.problem, plane.inputs_at(grid.points)))
        return grid, problem.space.scorer(problem.feature_map(inputs))

    with np.errstate(all="ignore"):
        grid, scores = pinned.cached("grid", plane, make)
        field = grid.spread(scores(pinned.frame.state)).clip(-1e300, 1e300)
    patterns = plane.classes.crossings(field)
    area.dots(braille.dashed(patterns, 3) * (area.ink != Ink.STRONG.value), PINNED_INK)
    cells = np.argwhere(patterns.T)
    cells = cells[plane.is_clear(cells)]
    for x, y in cells[len(cells) // 6 :: len(cells) // 3 + 1].tolist():
        area.put(x, y, "P", PINNED_INK)


def with_pinned(curves: Curves, pinned: Curves) -> Curves:
    """The other run's main curve, on axes that hold both."""
    series = next(one for one in pinned.series if one.role in (Role.TRAINING, Role.COST))
    x = max(curves.x, pinned.x, key=lambda axis: axis.high)
    y = curves.y if max(series.ys) <= curves.y.high else pinned.y
    return replace(curves, x=x, y=y, series=[replace(series, role=Role.PINNED), *curves.series])


def race_table(canvas: Canvas, scene: Scene, pinned: Scene) -> list[Paragraph]:
    runs = {"this run": (scene, pinned), "pinned (P)": (pinned, scene)}
    rows = [["", "updates", "training", *["test"] * bool(scene.on_test), " " * 9]]
    room = canvas.width - 4 - sum(len(heading) + 2 for heading in rows[0]) - 2
    for name, (one, other) in runs.items():
        said = differences(one.problem.setup, other.problem.setup)
        label = shorten(f"{name}: {said}" if said else name, room)
        frame = one.frame
        state = frame.status if frame.status != "paused" else "repeats" if frame.cycle else ""
        rows.append([label, f"{frame.updates:,}", *_accuracies(one), state])
    widths = [max(map(canvas.measure, column)) for column in zip(*rows)]
    widths[1:-1] = (max(width, 6) for width in widths[1:-1])
    lines = (
        "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), state]).rstrip()
        for name, *numbers, state in rows
    )
    return list(map(Paragraph, lines, (Ink.FAINT, Ink.STRONG, PINNED_INK)))


def _accuracies(scene: Scene) -> list[str]:
    """Those of the run's predictor. While it plays, only the last weights are quick to score."""
    name, frame = scene.problem.setup.predictor, scene.frame
    pairs = [(scene.history, scene.on_train), (scene.test_history, scene.on_test)]

    def one(history: AccuracyHistory, grader: Grader) -> str:
        if name == "last" and history.nearest(frame.updates) == frame.updates:
            return percent(history.at(frame.updates))
        if name == "last" or scene.controls.activity:
            return "…"
        return percent(finish(grader.predictor(name, frame.step)).accuracy)

    return [one(history, grader) for history, grader in pairs if history and grader]
