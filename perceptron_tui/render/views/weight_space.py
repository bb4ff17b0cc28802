"""Weight space: each point is a wall, and the weights walk until they are inside all of them."""

import numpy as np

from perceptron_tui.analysis.history import sample
from perceptron_tui.render.cells import Canvas, Ink, Paper, Paragraph, braille, key
from perceptron_tui.render.numbers import nice_ceiling
from perceptron_tui.render.plotdata.weight_space import Wall, WeightSpace, why_no_weight_space
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import GUTTER, Viewport, Window
from perceptron_tui.render.views.view import Placeholder, two_panels
from perceptron_tui.support import Bools, Floats

_NUMBERED_UP_TO = 9  # updates


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    left, right = two_panels(canvas, scene, canvas.width * 3 // 5)
    draw_run(right, scene, "Points")
    if reason := why_no_weight_space(scene.problem):
        Placeholder("Weight space", reason).draw(left)
        return []
    space = WeightSpace(scene.frame, scene.axes)
    legend = [key(":", Ink.SECOND, "solutions")]
    if len(space.path) > 1:
        legend.append(key("─", Ink.STRONG, "path of w"))
    if space.wall is not None:
        legend.append(key("─", Ink.WRONG, f"wall of row {space.wall.row + 1:,}"))
    inside = left.panel(f"Where must w go?  → {space.names[0]}  ↑ {space.names[1]}", legend)
    view = _viewport(scene, space, inside)
    view.label_axes(inside)
    area = inside.part(GUTTER, 0, view.width, view.height)
    region = region_in(view, space)
    _shade(area, region)
    if space.wall is not None:
        area.dots(view.strokes(*space.wall.ends(*_middle_and_reach(view))), Ink.WRONG)
    _draw_path(area, view, space)
    if space.wall is not None:
        _name_correct_side(area, view, space.wall)
    return _explanation(scene, space, bool(region.any()))


def _viewport(scene: Scene, space: WeightSpace, inside: Canvas) -> Viewport:
    """It holds the origin and the path so far, and grows by round steps so as to stay still."""
    log, marks = scene.cursor.run.log, sample(scene.furthest_update, 16)
    seen = scene.cached("reach", tuple(marks), lambda: np.array([log.state(k) for k in marks]))
    places = np.vstack([space.places(seen), space.path, np.zeros(2)])
    step = scene.problem.rule.rate * np.abs(scene.problem.features[:200]).max()
    unit = nice_ceiling(max(np.abs(places).max() / 8, step / 4, 1e-100))
    x0, y0 = unit * np.floor(places.min(axis=0) / unit - 0.9)
    x1, y1 = unit * np.ceil(places.max(axis=0) / unit + 0.9)
    return Viewport(Window((x0, y0), (x1, y1)), inside.width - GUTTER, inside.height - 1)


def _middle_and_reach(view: Viewport) -> tuple[Floats, float]:
    return (view.low + view.high) / 2, float(np.hypot(*(view.high - view.low)))


def region_in(view: Viewport, space: WeightSpace) -> Bools:
    """For each braille dot, whether its weights get every point right."""
    across = view.low[0] + (np.arange(2 * view.width) + 0.5) * view.cell[0] / 2
    up = view.high[1] - (np.arange(4 * view.height) + 0.5) * view.cell[1] / 4
    return space.solutions(across, up)


def _shade(area: Canvas, region: Bools) -> None:
    """Whole cells are shaded. A region thinner than a cell shows by its dots."""
    patterns = braille.patterns(region)
    area.dots(patterns, Ink.SECOND)
    area.fill(patterns == 255, ":", Ink.SECOND)
    if area.theme.shades:
        area.paper[patterns == 255] = Paper.PLUS


def _name_correct_side(area: Canvas, view: Viewport, wall: Wall) -> None:
    """An arrow on the wall points to the side on which its row is right."""
    middle, reach = _middle_and_reach(view)
    arrow = braille.arrow_head(wall.normal[0], wall.normal[1], area.theme.ascii)
    for share in (0.25, -0.25, 0.15, -0.15, 0.05, -0.05):
        x, y = view.cells(wall.ends(middle, share * reach)[0]).tolist()
        text = f"{arrow} correct" if wall.normal[0] >= 0 else f"correct {arrow}"
        start = x + 2 if wall.normal[0] >= 0 else x - 1 - len(text)
        if abs(wall.normal[1]) > 0.8:
            start, y = x - len(text) // 2, y - int(np.sign(wall.normal[1]))
        cells = area.chars[max(y, 0) : y + 1, max(start, 0) : start + len(text)]
        if cells.size == len(text) and np.isin(cells, (ord(" "), ord(":"))).all():
            area.write(start, y, text, Ink.WRONG)
            return


def _draw_path(area: Canvas, view: Viewport, space: WeightSpace) -> None:
    path = space.path
    if len(path) > 1:
        area.dots(view.strokes(path[:-1], path[1:]), Ink.FRAME)
        area.dots(view.strokes(path[-2], path[-1]), Ink.STRONG)
    is_short = space.first_update + len(path) - 1 <= _NUMBERED_UP_TO
    for update, (x, y) in enumerate(view.cells(path[:-1]).tolist()):
        if is_short or update == len(path) - 2:
            area.put(x, y, str(space.first_update + update) if is_short else "•", Ink.TEXT)
    x, y = view.cells(path[-1]).tolist()
    is_going_left = len(path) > 1 and path[-1, 0] < path[-2, 0]
    area.put(x + (-1 if is_going_left else 1), y, "w", Ink.ACCENT)
    area.put(x, y, "◆", Ink.ACCENT)


def _explanation(scene: Scene, space: WeightSpace, has_region: bool) -> list[Paragraph]:
    said = ", and w must reach a shaded one to get every row right."
    if scene.findings.separable is False and not scene.controls.hide_verdict:
        said = ". None of them gets every row right."
    elif not scene.frame.errors:
        said = ". w has reached those that get every row right."
    elif not has_region:
        said = ". None in view gets every row right."
    paragraphs = [Paragraph(f"Each place is a choice of weights{said}")]
    if space.wall is not None:
        row = f"row {space.wall.row + 1:,}"
        behind = f"w misclassifies {row}, so it is behind that row's wall."
        if scene.frame.scores[space.wall.row] == 0:
            behind = f"w is exactly on the wall of {row}. That row scores 0, and is misclassified."
        paragraphs.append(Paragraph(behind))
    if space.remark:
        paragraphs.append(Paragraph(space.remark, Ink.FAINT))
        if scene.controls.interactive:
            example = "Press tab for an example with two weights, where the picture is exact."
            paragraphs.append(Paragraph(example, Ink.FAINT, optional=True))
    return paragraphs
