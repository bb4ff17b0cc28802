"""Weight space: each point is a wall, and the weights walk until they are inside all of them."""

import numpy as np

from perceptron_tui.analysis.history import sample
from perceptron_tui.arrays import Bools, Floats
from perceptron_tui.render.cells import braille
from perceptron_tui.render.cells.braille import arrow_head
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink, Paper
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scatter import class_ink, key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import GUTTER, Viewport, Window
from perceptron_tui.render.prose.arithmetic import working
from perceptron_tui.render.prose.numbers import nice_ceiling, stated
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import Placeholder
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.text import count
from perceptron_tui.theory.solutions import slice_of, solutions

MAX_ROWS = 20_000
_ALL_WALLS_UP_TO, _NEAREST_WALLS = 8, 3
_PATH_DRAWN, _PATH_MARKED = 200, 6  # updates


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    problem, frame = scene.problem, scene.frame
    left, right = two_panels(canvas, scene, canvas.width * 11 // 20)
    draw_run(right, scene, "Points")
    if reason := why_no_weight_space(problem):
        Placeholder("Weight space", reason).draw(left)
        return []
    axes = weight_axes(scene)
    names = [weight_name(problem, j) for j in axes]
    legend = [key(":", Ink.SECOND, "solutions"), key("─", Ink.ACCENT, "this row's wall")]
    legend += [key("•", Ink.FAINT, "path"), key("─", Ink.WRONG, "update")]
    inside = left.panel(f"Weight space  → {names[0]}  ↑ {names[1]}", legend)
    walls, path = slice_of(problem.z, frame.state, axes), recent_path(scene)[:, axes]
    view = viewport_of(scene, inside)
    view.label_axes(inside)
    area = inside.part(GUTTER, 0, view.width, view.height)
    region = region_in(view, walls)
    _shade(area, region)
    _draw_walls(area, view, scene, walls, path[-1])
    _draw_path(area, view, path, bool(frame.visit and frame.visit.updated))
    lines = [p for p in working(problem, frame.visit) if p.ink is Ink.STRONG] if frame.visit else []
    return [*lines, Paragraph(_explanation(scene, axes, bool(region.any())), Ink.SECOND)]


def why_no_weight_space(problem: Problem) -> str | None:
    if len(problem.learner.start) < 2:
        return "One weight makes no plane. Keep the bias, or use two inputs."
    if len(problem) > MAX_ROWS:
        return f"The picture has a limit of {MAX_ROWS:,} walls, one for each row."
    return None


def weight_axes(scene: Scene) -> tuple[int, int]:
    return scene.axes if scene.problem.train.dim > 1 else (0, 1)


def weight_name(problem: Problem, j: int) -> str:
    return "bias" if j == len(problem.feature_map) else f"w{j + 1}"


def recent_path(scene: Scene) -> Floats:
    log, now = scene.cursor.run.log, scene.frame.updates
    first = max(now - _PATH_DRAWN, 0)
    return log.replay(first, now)


def viewport_of(scene: Scene, inside: Canvas) -> Viewport:
    """It holds the origin and the path so far, and grows by round steps so as to stay still."""
    log, axes, furthest = scene.cursor.run.log, weight_axes(scene), scene.furthest_update
    marks = sample(furthest, 16)
    seen = scene.cached("reach", tuple(marks), lambda: np.array([log.state(k) for k in marks]))
    places = np.vstack([seen, recent_path(scene), 0 * seen[:1]])[:, axes]
    step = scene.problem.rule.rate * np.abs(scene.problem.features[:200]).max()
    unit = nice_ceiling(max(np.abs(places).max() / 4, step / 2, 1e-100))
    (x0, y0), (x1, y1) = (
        np.floor(places.min(axis=0) / unit - 0.6),
        np.ceil(places.max(axis=0) / unit + 0.6),
    )
    window = Window((x0 * unit, y0 * unit), (x1 * unit, y1 * unit))
    return Viewport(window, inside.width - GUTTER, inside.height - 1)


def region_in(view: Viewport, walls: Floats) -> Bools:
    """For each braille dot, whether its weights get every point right."""
    across = view.low[0] + (np.arange(2 * view.width) + 0.5) * view.cell[0] / 2
    up = view.high[1] - (np.arange(4 * view.height) + 0.5) * view.cell[1] / 4
    return solutions(walls, across, up)


def _shade(area: Canvas, region: Bools) -> None:
    """Whole cells are shaded. A region thinner than a cell shows by its dots."""
    patterns = braille.patterns(region)
    area.dots(patterns, Ink.SECOND)
    area.fill(patterns == 255, ":", Ink.SECOND)
    if area.theme.shades:
        area.paper[patterns != 0] = Paper.PLUS


def _draw_walls(area: Canvas, view: Viewport, scene: Scene, walls: Floats, w: Floats) -> None:
    """The walls nearest to w, each numbered on the side where its point is right."""
    lengths = np.hypot(walls[:, 0], walls[:, 1])
    rows = np.flatnonzero(lengths > 1e-150)
    normals, middle = walls[rows, :2] / lengths[rows, None], (view.low + view.high) / 2
    offsets = walls[rows, 2] / lengths[rows]
    nearest = np.argsort(np.abs(normals @ w + offsets), kind="stable").tolist()
    if len(walls) > _ALL_WALLS_UP_TO:
        nearest = nearest[:_NEAREST_WALLS]
    visited = np.flatnonzero(rows == scene.frame.visit.row).tolist() if scene.frame.visit else []
    reach = float(np.hypot(*(view.high - view.low)))
    tags: list[tuple[int, int, str, Ink]] = []
    for i in [*(i for i in nearest if i not in visited), *visited]:
        foot = middle - (normals[i] @ middle + offsets[i]) * normals[i]
        along = normals[i][::-1] * [1, -1]
        ink = Ink.ACCENT if i in visited else class_ink(scene.problem.train.labels[rows[i]])
        patterns = view.strokes(foot - reach * along, foot + reach * along)
        if i not in visited:  # dashed, so that the path stands out
            patterns[np.indices(patterns.shape).sum(axis=0) % 2 == 0] = 0
        area.dots(patterns, ink)
        places = (
            foot
            + np.outer(np.linspace(0.5, 0, 30) * reach, along)
            + 2.5 * view.cell[0] * normals[i]
        )
        cells = view.cells(places)
        cells = cells[view.shows(cells) & view.shows(cells + np.array([3, 0]))]
        tags += [(x, y, str(rows[i] + 1), ink) for x, y in cells[:1].tolist()]
    for x, y, text, ink in tags:
        near = area.chars[y, max(x - 1, 0) : x + len(text) + 1]
        if not ((near >= ord("0")) & (near <= ord("9"))).any():  # two numbers would read as one
            area.write(x, y, text, ink)


def _draw_path(area: Canvas, view: Viewport, path: Floats, has_just_moved: bool) -> None:
    origin, w = np.zeros(2), path[-1]
    if len(path) > 1:
        area.dots(view.strokes(path[:-1], path[1:]), Ink.FRAME)
    for x, y in view.cells(path[-_PATH_MARKED:]).tolist():
        area.put(x, y, "•", Ink.FAINT)
    if has_just_moved:
        area.dots(view.strokes(origin, path[-2]), Ink.TEXT)
    area.dots(view.strokes(origin, w), Ink.STRONG)
    if has_just_moved:
        area.dots(view.strokes(path[-2], w), Ink.WRONG)
        _arrow_head(area, view, path[-2], w)
        _label(area, view, path[-2], "•", "old w", Ink.TEXT, away_from=w)
    x, y = view.cells(origin).tolist()
    area.put(x, y, "+", Ink.FAINT)
    _label(area, view, w, "◆", "w", Ink.STRONG, away_from=path[-2] if has_just_moved else origin)


def _arrow_head(area: Canvas, view: Viewport, start: Floats, end: Floats) -> None:
    """Half way along, so that it hides neither end."""
    across, up = (end - start) / (view.cell / [1, 2])
    if np.hypot(across, up) > 3:
        x, y = view.cells((start + end) / 2).tolist()
        area.put(x, y, arrow_head(across, up, area.theme.ascii), Ink.WRONG)


def _label(
    area: Canvas, view: Viewport, place: Floats, mark: str, text: str, ink: Ink, away_from: Floats
) -> None:
    x, y = view.cells(place).tolist()
    area.write(x + 1 if place[0] >= away_from[0] else max(x - len(text), 0), y, text, ink)
    area.put(x, y, mark, ink)


def _explanation(scene: Scene, axes: tuple[int, int], has_region: bool) -> str:
    problem, w = scene.problem, scene.frame.state
    others = [j for j in range(len(w)) if j not in axes]
    said = "Each row is a wall, with its number on its correct side."
    if len(problem) > _ALL_WALLS_UP_TO:
        said = "Each row is a wall; the nearest are drawn, numbered on their correct side."
    if scene.findings.separable is False and not scene.controls.hide_verdict:
        said = f"No weights satisfy every row. {said}"
    elif not has_region:
        said = f"No solution is in view. {said}"
    if len(others) == 1:
        level = stated(weight_name(problem, others[0]), w[others[0]])
        old = scene.frame.previous_state
        if old is not None and old[others[0]] != w[others[0]]:
            had = stated(weight_name(problem, others[0]), old[others[0]])
            return f"{said} This slice has {level}. Old w had {had}, and other walls."
        return f"{said} This slice has {level}; the path is projected onto it."
    if others:
        return (
            f"{said} This slice fixes {count(len(others), 'other weight')}; the path is projected."
        )
    return said
