"""One update as arrows: the old w, the point at its tip, and the new w."""

import numpy as np

from perceptron_tui.core import Change, Need, Working
from perceptron_tui.core.working import step_at
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, braille
from perceptron_tui.render.numbers import number
from perceptron_tui.render.plots.scatter import free_places
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Viewport, Window
from perceptron_tui.support import Floats

_AT_FIRST = "Each update adds the mistaken point to w, or subtracts it. Press m twice to see how."


def can_show_turn(scene: Scene) -> bool:
    return scene.problem.has(Need.WEIGHTS | Need.DENSE) and not scene.shows_images


def in_one_plane(old: Floats, change: Floats) -> Floats:
    """Both vectors in two dimensions, with their lengths and the angle between them kept."""
    both = np.array([old, change])
    if len(old) <= 2:
        return np.pad(both, [(0, 0), (0, 2 - len(old))])
    first = old if old.any() else change
    unit = first / np.linalg.norm(first)
    along = both @ unit
    return np.column_stack([along, np.linalg.norm(both - np.outer(along, unit), axis=1)])


def draw_turn(canvas: Canvas, scene: Scene) -> None:
    frame = scene.frame
    step = step_at(frame.run, frame.run.log.step_of(frame.updates))
    if step is None or not step.changes or step.terms is None:
        said = _AT_FIRST if step is None else "The last update left w as it was."
        inside = canvas.panel("Why does the line turn?")
        inside.part(1).write_paragraphs([Paragraph(said, Ink.FAINT)])
        return
    change, bias = step.changes[0], step.terms.bias
    old, new = (w if bias is None else np.delete(w, bias) for w in (change.before, change.after))
    title = f"Why update {step.updates:,} turned {scene.problem.model.vector_name(change.vector)}"
    legend = "the plane of w and the point" if len(old) > 2 else "╌ the line is square to w"
    inside = canvas.panel(title, [[(legend, Ink.FAINT)]])
    words = Canvas.blank(inside.width - 1, 4, canvas.theme)
    used = words.write_paragraphs([Paragraph(_in_words(canvas, scene, step, change))])
    picture, below = inside.above(inside.height - used)
    below.part(1).paste(words.part(height=below.height))
    if picture.height > 2 and (new - old).any():
        scale = max(np.abs(old).max(), np.abs(new).max())
        old, added = in_one_plane(old / scale, (new - old) / scale)
        _draw_arrows(picture, old, added, _change_name(change))


def _change_name(change: Change) -> str:
    if not change.factors:
        return "change"
    times = "" if abs(change.size) == 1 else f"{number(abs(change.size))}·"
    return f"{'+' if change.size > 0 else '-'} {times}point"


def _in_words(canvas: Canvas, scene: Scene, step: Working, change: Change) -> str:
    problem, said = scene.problem, "The change moved the tip of w."
    if change.factors and change.size > 0:
        said = "Adding the point pulls w towards it."
    elif change.factors:
        said = "Subtracting the point pushes w away from it."
    if step.terms is None or (j := step.terms.bias) is None or change.after[j] == change.before[j]:
        return said
    moved = change.after[j] - change.before[j]
    gains = moved * problem.notation.constant > 0
    shapes = scene.classes.shapes(canvas.theme)[0]
    side = shapes[change.vector % len(shapes) if problem.model.shape else int(gains)]
    more = "less" if problem.model.shape and not gains else "more"
    how = f"{'rose' if moved > 0 else 'fell'} by {number(abs(moved))}"
    return f"{said} The {problem.notation.noun} {how}, so {more} counts as {side}."


def _draw_arrows(canvas: Canvas, old: Floats, change: Floats, name: str) -> None:
    origin, new = np.zeros(2), old + change
    corners = np.array([origin, old, new])
    room = np.array([0.3, 0.16]) * np.ptp(corners, axis=0).max()
    window = Window(tuple(corners.min(axis=0) - room), tuple(corners.max(axis=0) + room))
    view = Viewport(window, canvas.width, canvas.height)
    if new.any():
        across = 100 * new[::-1] * [1, -1] / np.abs(new).max()
        canvas.dots(braille.dashed(view.strokes(-across, across)), Ink.FRAME)
    arrows = [
        ("old w", origin, old, Ink.FAINT),
        (name, old, new, Ink.ACCENT),
        ("new w", origin, new, Ink.STRONG),
    ]
    if not old.any():
        arrows = [(f"w = {name.removeprefix('+ ')}", origin, new, Ink.STRONG)]
    arrows = [arrow for arrow in arrows if (arrow[1] != arrow[2]).any()]
    for _, start, end, ink in arrows:
        canvas.dots(view.strokes(start, end), ink)
    for _, start, end, ink in arrows:
        heading = (end - start) / np.abs((end - start) / view.cell).max()  # one cell long
        x, y = view.cells(end - heading * bool(start.any())).tolist()  # two arrows share a tip
        canvas.put(x, y, braille.arrow_head(heading[0], heading[1], canvas.theme.ascii), ink)
    x, y = view.cells(origin).tolist()
    canvas.put(x, y, "0", Ink.TEXT)
    for text, start, end, ink in arrows:
        _label(canvas, view.locate(0.45 * start + 0.55 * end), text, ink)


def _label(canvas: Canvas, near: Floats, text: str, ink: Ink) -> None:
    """In the free place that is nearest to the arrow."""
    length = canvas.measure(text)
    is_free = (canvas.chars == ord(" ")) | (canvas.ink == Ink.FRAME.value)
    if len(places := free_places(is_free, length)):
        across = np.abs(places[:, 1] + length / 2 - near[0])
        y, x = places[(across + 3 * np.abs(places[:, 0] + 0.5 - near[1])).argmin()].tolist()
        canvas.write(x, y, text, ink)
