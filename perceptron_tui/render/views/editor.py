"""The editor: a crosshair on the points, with the verdict following each edit."""

from dataclasses import dataclass, field

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, key, padded
from perceptron_tui.render.numbers import at_most, nice_ceiling, signed, vector
from perceptron_tui.render.plotdata.curves import Axis, count_axis
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.legend import foot_keys
from perceptron_tui.render.plots.plane import Lattice, Plane, project, window_around
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import ROOM_TO_EDIT, Window
from perceptron_tui.render.views.view import (
    Placeholder,
    three_panels,
    verdict_is_open,
    verdict_paragraph,
)
from perceptron_tui.support import Floats, Ints

_KEYS = [
    ("arrows", "move the crosshair"),
    ("p m", "add a plus, a minus"),
    ("tab", "the next point"),
    ("enter", "pick up, put down"),
    ("l delete", "flip label, delete"),
    ("t", "type in a table"),
    ("u < >", "undo, zoom out, in"),
]


@dataclass(eq=False)
class EditorState:
    """Where the user is in the editor. The window stays put while points move."""

    window: Window
    crosshair: Floats
    row: int | None = None  # the point under the crosshair
    holding: bool = False
    bounds: list[float | None] = field(default_factory=list)  # after each edit

    @classmethod
    def over(cls, scene: Scene) -> "EditorState":
        dataset = scene.problem.source.dataset
        xy = project(dataset.points, dataset.labels, scene.classes, scene.axes)
        window = window_around(xy, dataset.dim, ROOM_TO_EDIT)
        return cls(window, np.add(window.low, window.high) / 2)


def _panels(canvas: Canvas, scene: Scene) -> list[Canvas]:
    return three_panels(canvas, scene, max(canvas.height - len(_KEYS) - 2, 5))


def plane_in(canvas: Canvas, scene: Scene, window: Window) -> Plane:
    """The plane that `draw` shows on this canvas."""
    problem, dataset = scene.problem, scene.problem.source.dataset
    inside = _panels(canvas, scene)[0].inside
    size = inside.width, inside.height
    return scene.cached(
        "editor",
        (window, size, scene.axes),
        lambda: Plane(problem, dataset.points, dataset.labels, scene.axes, window, size, True),
    )


def cell_at(canvas: Canvas, scene: Scene, plane: Plane, x: int, y: int) -> Ints:
    """The plane's cell at a place on the screen."""
    area = plane.area(_panels(canvas, scene)[0].inside)
    return np.array([x - area.left, y - area.top])


def draw(canvas: Canvas, scene: Scene, state: EditorState) -> list[Paragraph]:
    frame, dataset = scene.frame, scene.problem.source.dataset
    left, top, bottom = _panels(canvas, scene)
    plane = plane_in(canvas, scene, state.window)
    u = scene.findings.separator if verdict_is_open(scene) else None
    lines = []
    legend = list(foot_keys(left, plane))
    if frame.has_boundary:
        lines.append(("w", plane.field(frame.state), Ink.STRONG))
        legend.append(key("w", Ink.STRONG, "now"))
    if u is not None:
        lines.append(("u", plane.field(u), Ink.SECOND))
        legend.append(key("u", Ink.SECOND, "best separator"))
    area = plane.open(left.panel(f"Editor  {plane.title}", legend))
    if frame.has_boundary:
        plane.shade(area, lines[0][1])
    plane.number_line(area)
    plane.lettered_boundaries(area, lines)
    plane.points(area)
    x, y = plane.viewport.cells(state.crosshair).tolist()
    if state.row is None:
        for dx, glyph in enumerate("[ ]", -1):
            area.put(x + dx, y, glyph, Ink.ACCENT)
        spot = Lattice(plane).in_cell(state.crosshair)[: plane.dim]
        said = f"The crosshair is at {vector(spot)}. A click moves it; a second adds a point."
    else:
        plane.ring(area, state.row, "<>" if state.holding else "[]", Ink.ACCENT)
        point, label = vector(dataset.points[state.row]), signed(dataset.labels[state.row])
        doing = "The arrows move it." if state.holding else "Press enter to pick it up, or drag it."
        said = f"Point {state.row + 1:,} is {point}, y = {label}. {doing}"

    _draw_bounds(top, scene, state.bounds)
    inside = padded(bottom.panel("Keys"))
    for line, (keys, meaning) in enumerate(_KEYS):
        inside.write(0, line, keys, Ink.ACCENT)
        inside.write(9, line, meaning)
    hidden = [Paragraph(f"A {plane.hidden}.", Ink.FAINT, optional=True)] if plane.hidden else []
    return [Paragraph(said), *hidden, verdict_paragraph(scene)]


def _draw_bounds(canvas: Canvas, scene: Scene, bounds: list[float | None]) -> None:
    if why := scene.problem.why_not("The bound", Need.BOUND):
        Placeholder("No bound", why).draw(canvas)
        return
    if scene.controls.hide_verdict or scene.controls.held_back:
        canvas.panel("Bound hidden")
        return
    bound = scene.findings.bound
    title = "No bound" if scene.findings.verdict else "Bound"
    unbounded = [key("x", Ink.WRONG, "no bound")] if None in bounds else []
    inside = canvas.panel(
        f"Bound: updates ≤ {at_most(bound)}" if bound else title,
        [*unbounded, caption("by edit" if unbounded else "by edit, log scale")],
    )
    known = [(edit, bound) for edit, bound in enumerate(bounds) if bound]
    top = nice_ceiling(max([100.0, *(min(bound, 1e300) for _, bound in known)]))
    chart = Chart(inside, count_axis(len(bounds)), Axis(1, top, log=True))
    for edit, value in enumerate(bounds[-200:], max(len(bounds) - 200, 0)):
        chart.mark(edit, value or top, Ink.SECOND if value else Ink.WRONG, "•" if value else "x")
