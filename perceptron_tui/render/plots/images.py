"""Data whose points are pictures: each class's weights as a picture too, beside the visited one."""

from collections.abc import Collection

import numpy as np

from perceptron_tui.core import Working
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, key
from perceptron_tui.render.cells.pixels import STRONG_SHARE, draw_pixels, has_tones, zoomed
from perceptron_tui.render.cells.theme import TONE_STEPS
from perceptron_tui.render.numbers import number, rounded, signed
from perceptron_tui.render.plotdata.points import class_means
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.tiling import Tiling, pages_with_means, tiling, tiling_with_means
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, count, shorten

_WITHIN_SCALE = 0.95  # of the weights that are not 0
_STROKE_SHARE = 0.45  # of the darkest mean; without tones, fainter pixels would fill the loops
_RAMP = np.arange(-TONE_STEPS, TONE_STEPS + 1, 2)


def change_marks(step: Working | None) -> dict[int, tuple[str, Ink]]:
    """A word and an ink for each vector of weights that this step changed."""
    inks = {"gains": Ink.PLUS, "loses": Ink.MINUS, "moves": Ink.ACCENT}
    return {c.vector: (c.verb, inks[c.verb]) for c in step.changes} if step else {}


def most_relevant(classes: int, room: int, changed: Collection[int]) -> list[int]:
    """The first classes, but always those that the step concerns."""
    return sorted(sorted(range(classes), key=lambda k: k not in changed)[: max(room, 0)])


def draw_images(canvas: Canvas, scene: Scene) -> None:
    """The current weights, and what the visited picture has just done to them.

    Each class's mean is beside its weights if all of them fit.
    """
    title = "Each class's weights" if scene.problem.model.shape else "Weights"
    pages = mean_pages(canvas, scene.problem)
    draw_page(canvas, scene, title, pages[0] if len(pages) == 1 else None)


def mean_pages(canvas: Canvas, problem: Problem) -> tuple[range, ...]:
    """The groups of classes that fit this canvas beside their means."""
    return pages_with_means(_room(canvas), problem.image, len(problem.model.vector_names))


def draw_page(canvas: Canvas, scene: Scene, title: str, page: range | None) -> None:
    """One of `mean_pages`, or with None the weights alone."""
    problem, visit = scene.problem, scene.frame.visit
    vectors = len(problem.model.vector_names)
    if page is None:
        tiles = tiling(_room(canvas), problem.image, vectors, with_visited=True)
    else:  # a short last page keeps the layout of the first
        size = len(mean_pages(canvas, problem)[0])
        tiles = tiling_with_means(_room(canvas), problem.image, size)
    if tiles is not None and not tiles.has_headings:
        title = f"{_visited_name(problem, visit)}, and the weights"
    inside = _draw_weights(canvas, problem, scene.frame.state, title, tiles, visit, page)
    if tiles is not None:
        _draw_visited(inside, problem, tiles, visit)
        if page is not None:
            _draw_means(inside, scene, tiles, page)


def draw_weight_images(canvas: Canvas, problem: Problem, state: Floats, title: str) -> None:
    """Any other weights, on their own."""
    vectors = len(problem.model.vector_names)
    tiles = tiling(_room(canvas), problem.image, vectors, with_visited=False)
    _draw_weights(canvas, problem, state, title, tiles)


def _room(canvas: Canvas) -> tuple[int, int]:
    return canvas.width - 2, canvas.height - 2


def _draw_means(inside: Canvas, scene: Scene, tiles: Tiling, page: range) -> None:
    def make() -> Floats:
        means = zoomed(_pictures(scene.problem, class_means(scene.problem.train)), tiles.zoom)
        return means - min(means.min(), 0)  # below 0 they would take the colour of a weight

    means = scene.cached("means", tiles.zoom, make)
    largest = float(means.max()) * (1 if has_tones(inside.theme) else _STROKE_SHARE / STRONG_SHARE)
    for mean, (x, y) in zip(means[page], tiles.places):
        draw_pixels(inside.part(x, y), mean, largest, grey=True)


def _pictures(problem: Problem, rows: Floats) -> Floats:
    assert problem.image is not None
    width, height = problem.image
    return rows[:, : width * height].reshape(-1, height, width)


def _draw_weights(
    canvas: Canvas,
    problem: Problem,
    state: Floats,
    title: str,
    tiles: Tiling | None,
    visit: Working | None = None,
    page: range | None = None,
) -> Canvas:
    if tiles is None:
        inside = canvas.panel(title)
        inside.write_paragraphs([Paragraph("No room for the pictures.", Ink.FAINT)])
        return inside
    rows = problem.space.vectors(state)
    changed = change_marks(visit)
    named = {*changed, *([visit.label, visit.prediction, visit.rival] if visit else [])}
    shown = page or most_relevant(len(rows), len(tiles.places), named)
    pictures = zoomed(_pictures(problem, rows), tiles.zoom)
    largest = _full_scale(pictures)
    if len(shown) < len(rows):
        some = f"{len(shown)} of {len(rows)} classes"
        full = f"{title}  {some}"
        title = full if canvas.measure(full) + 4 <= canvas.width else some
    inside = _panel(canvas, title, largest, _remarks(problem, tiles, visit))
    for k, picture, (x, y) in zip(shown, pictures[shown], tiles.places):
        draw_pixels(inside.part(x + tiles.weights_offset, y), picture, largest)
        tile = inside.part(x, width=tiles.tile_width)
        if tiles.has_headings:
            name = shorten(problem.model.vector_names[k], 12)
            _write_heading(tile, y - 1, name, changed.get(k))
        if tiles.has_scores and visit is not None:
            scores = np.atleast_1d(visit.score)
            text = f"scored {rounded(scores[k])}"
            if len(scores) > 1 or len(text) > tile.width:
                text = rounded(scores[k])
            ink = Ink.STRONG if scores[k] == scores.max() else Ink.FAINT
            tile.write(tiles.weights_offset, y + (len(picture) + 1) // 2, text, ink)
    return inside


def _full_scale(pictures: Floats) -> float:
    """The size that gets the strongest tone. A few outliers pass it, or all else would be dim."""
    sizes = np.sort(np.abs(pictures[pictures != 0]))
    return float(f"{sizes[int(_WITHIN_SCALE * len(sizes))]:.2g}") if len(sizes) else 0.0


def _write_heading(tile: Canvas, y: int, name: str, change: tuple[str, Ink] | None) -> None:
    if change is None:
        tile.write(0, y, name, Ink.STRONG)
        return
    verb, ink = change
    tile.fill(y, " ", ink)
    tile.write(0, y, f"{shorten(name, tile.width - len(verb) - 1)} {verb}", ink)
    tile.select(y)


def _remarks(problem: Problem, tiles: Tiling, visit: Working | None) -> list[str]:
    remarks = ["left: mean"] if tiles.weights_offset else []
    if tiles.zoom < 1:
        remarks.append(f"averaged over {tiles.zoom.denominator}×{tiles.zoom.denominator} pixels")
    if tiles.has_scores and visit is not None and problem.model.shape:
        remarks.append("below: score before the update" if visit.updated else "below: score")
    hidden = ["added features"] if len(problem.feature_map) > problem.train.dim else []
    if problem.bias:
        hidden.append(problem.notation.noun)
    return [*remarks, f"{' and '.join(hidden)} not drawn"] if hidden else remarks


def _panel(canvas: Canvas, title: str, largest: float, remarks: list[str]) -> Canvas:
    """A frame, with the scale of the colours at its foot."""
    notes = list(map(caption, remarks))
    if not largest:
        return canvas.panel(title, [caption("all 0"), *notes])
    if not has_tones(canvas.theme):
        strong = number(STRONG_SHARE * largest)
        scale = key("█", Ink.PLUS, f"for ≥ {strong}"), key(":", Ink.MINUS, f"against ≤ -{strong}")
        return canvas.panel(title, [*scale, *notes])
    low = f"≤ -{number(largest)} against "
    text = f"{low}{' ' * len(_RAMP)} for ≥ {number(largest)}"
    inside = canvas.panel(title, [caption(text), *notes])
    if len(text) + 2 <= inside.width:
        ramp = canvas.part(2 + len(low), canvas.height - 1)
        draw_pixels(ramp, np.array([_RAMP, _RAMP], float), TONE_STEPS)
    return inside


def _visited_name(problem: Problem, visit: Working | None) -> str:
    if visit is None:
        return "No row in hand"
    return f"Row {visit.row + 1:,}, y = {problem.model.label_name(visit.label)}"


def _draw_visited(inside: Canvas, problem: Problem, tiles: Tiling, visit: Working | None) -> None:
    """As the rule sees it: with --standardize, as z-scores."""
    pixels = np.zeros(problem.train.dim) if visit is None else problem.inputs[visit.row]
    picture = zoomed(_pictures(problem, pixels[None])[0], tiles.visited_zoom)
    x, y = tiles.visited_place
    draw_pixels(inside.part(x, y), picture, float(np.abs(picture).max()), grey=True)
    height, width = (len(picture) + 1) // 2, picture.shape[1]
    row, _, label = _visited_name(problem, visit).partition(", ")
    if tiles.visited_is_above:
        inside.write(x + width + 2, y + (height - 1) // 2, row, Ink.ACCENT)
        inside.write(x + width + 2, y + (height + 1) // 2, label, Ink.ACCENT)
    elif tiles.has_headings:
        is_a_tile = x >= tiles.places[0][0]
        column = inside.part(x, width=inside.width if is_a_tile else tiles.places[0][0] - x - 1)
        if column.measure(f"{row}, {label}") <= column.width or y + height == inside.height:
            column.write(0, y - 1, _visited_name(problem, visit), Ink.ACCENT)
        else:
            column.write(0, y - 1, row, Ink.ACCENT)
            column.write(0, y + height, label, Ink.ACCENT)


def draw_samples(canvas: Canvas, dataset: Dataset) -> None:
    """The first few points of a dataset, each under its label."""
    assert dataset.image is not None
    width, height = dataset.image
    inside = canvas.panel(f"{count(len(dataset), 'picture')}, {width}×{height}")
    tiles = tiling((inside.width, inside.height), dataset.image, min(len(dataset), 10), False)
    if tiles is None:
        return
    for point, label, (x, y) in zip(dataset.points, dataset.labels, tiles.places):
        picture = zoomed(point.reshape(height, width), tiles.zoom)
        draw_pixels(inside.part(x, y), picture, float(np.abs(picture).max()), grey=True)
        name = dataset.classes[int(label)] if dataset.multiclass else signed(label)
        inside.part(x, width=tiles.tile_width).write(0, y - 1, name, Ink.STRONG)
