"""The largest weights, by name: in two columns of bars, or in a line for each of many classes."""

import numpy as np

from perceptron_tui.analysis.report import top_weights
from perceptron_tui.render.cells import Canvas, Ink
from perceptron_tui.render.plotdata.reading import term_noun
from perceptron_tui.render.plots.bars import bar
from perceptron_tui.render.plots.images import most_relevant
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scatter import class_ink
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.words import class_name, with_sign
from perceptron_tui.support import Floats, Ints, count, shorten

_NAME_WIDTH = 16
_CELLS_A_WORD = 6  # at the least, with its weight


def draw_top_words(
    canvas: Canvas, scene: Scene, state: Floats, before: Floats | None = None, title: str = ""
) -> None:
    """An arrow marks each weight that differs from what it was `before`."""
    problem = scene.problem
    noun, dim = term_noun(problem), problem.train.dim
    legend = [caption(f"of {count(dim, noun)}")]
    if before is not None:
        legend.append(caption("↑↓ just changed"))
    now, before = (
        problem.space.vectors(one)[:, :dim] for one in (state, state if before is None else before)
    )
    inside = canvas.panel(title or f"Which {noun}s count most?", legend)
    inside = inside.part(1, 0, inside.width - 2)
    if inside.height < 2:
        return
    if problem.model.shape:
        _draw_classes(inside, scene, now, before)
        return
    sides = top_weights(now[0], inside.height - 1)
    largest = max(np.abs(now[0, places]).max(initial=0) for places in sides)
    half = (inside.width - 1) // 2
    for k, x, places in zip((1, 0), (0, inside.width - half), sides):
        column = inside.part(x, width=half)
        column.write(0, 0, class_name(problem, k), class_ink(k - 0.5))
        _draw_bars(column.part(y=1), scene, places, now[0], before[0], largest)


def _arrow(now: float, before: float) -> str:
    return "↑" if now > before else "↓" if now < before else ""


def _draw_bars(
    canvas: Canvas, scene: Scene, places: Ints, w: Floats, before: Floats, largest: float
) -> None:
    if not len(places):
        canvas.write(0, 0, "none yet", Ink.FAINT)
        return
    values = [with_sign(w[j]) for j in places]
    digits = max(map(canvas.measure, values))
    # The names have a fixed width, so that the bars stay still as words come and go.
    start = max(min(canvas.width - digits - 2, _NAME_WIDTH, max(canvas.width * 3 // 5, 12)), 1)
    bars = canvas.part(start + digits + 2)
    for y, (j, value) in enumerate(zip(places.tolist(), values)):
        arrow, ink = _arrow(w[j], before[j]), class_ink(w[j])
        name = scene.problem.train.columns[j]
        canvas.part(width=start).write(0, y, name, Ink.ACCENT if arrow else Ink.TEXT)
        end = canvas.write(start + 1 + digits - canvas.measure(value), y, value, ink)
        canvas.write(end, y, arrow, Ink.ACCENT)
        bars.write(0, y, bar(bars, bars.width * (abs(w[j]) / largest)), ink)


def _draw_classes(canvas: Canvas, scene: Scene, now: Floats, before: Floats) -> None:
    problem = scene.problem
    changed = np.flatnonzero((now != before).any(axis=1)).tolist()
    classes = most_relevant(len(now), canvas.height, dict.fromkeys(changed))
    lines = canvas.height // len(classes)
    for i, k in enumerate(classes):
        block = canvas.part(y=i * lines, height=lines)
        x, y = block.write(0, 0, f"{class_name(problem, k)}:", scene.classes.ink(k)) + 1, 0
        places, _ = top_weights(now[k], max(lines * canvas.width // _CELLS_A_WORD, 1))
        for j in places.tolist():
            name, arrow = (
                shorten(problem.train.columns[j], _NAME_WIDTH),
                _arrow(now[k, j], before[k, j]),
            )
            value = f" {with_sign(now[k, j])}"
            if x + block.measure(name + value + arrow) > block.width:
                x, y = 2, y + 1
            if y == lines:
                break
            spans = [(name, Ink.TEXT), (value, Ink.FAINT), (arrow, Ink.ACCENT)]
            x = block.write_spans(x, y, spans) + 2
