"""The perceptron as a neuron: inputs, weights on their wires, the sum, and the output."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.core import NO_CLASS, Working
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, padded
from perceptron_tui.render.numbers import equals, factor, number, signed, stated
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Viewport, Window
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, count, shorten

_OUTPUT_WIDTH = 30
_NARROWEST_FAN = 4
_STROKES = ("┄", Ink.FAINT), ("─", Ink.TEXT), ("━", Ink.STRONG)


@dataclass(frozen=True)
class Wire:
    source: str  # the input, with its value
    weight: str
    change: str = ""
    size: float = 0.0  # of its weight


def draw_neuron(canvas: Canvas, scene: Scene) -> None:
    problem, step = scene.problem, scene.frame.visit
    title = "Neuron" if step is None else f"Neuron, on row {step.row + 1:,}"
    inside = padded(canvas.panel(title, [caption(_legend(problem, step))]))
    output_width = min(_OUTPUT_WIDTH + max(inside.width - 80, 0) // 4, inside.width * 2 // 5)
    left, right = inside.beside(inside.width - output_width)
    for letters in (12, 8, 4):  # names give way before numbers do
        wires = wires_of(problem, scene.frame.state, step, max(inside.height // 2, 2), letters)
        if (spare := left.width - _width_of(left, wires)) >= _NARROWEST_FAN:
            break
    fan = max(min(left.width // 5, spare, 24), _NARROWEST_FAN)
    spacing = max((inside.height - 2) // max(len(wires) - 1, 1), 2)  # a free row under each wire
    rows = _centred(len(wires), min(spacing, 4 if inside.height < 20 else 6), inside.height)
    _draw_wires(left.part(width=left.width - fan), wires, rows)
    draw_outputs = _draw_classes if problem.model.shape else _draw_sum
    _draw_fan(left.part(x=left.width - fan), rows, draw_outputs(right, problem, step))


def _legend(problem: Problem, step: Working | None) -> str:
    if step is None:
        return "a thicker wire has a larger weight"
    if not np.ndim(step.score):
        return "input × weight, and under it any change"
    own, other = map(problem.model.label_name, (step.label, step.rival))
    return f"on each wire: the weights of {own} | of the rival, {other}"


def wires_of(
    problem: Problem, state: Floats, step: Working | None, most: int, letters: int = 12
) -> list[Wire]:
    """If there is no room for all, the largest terms, then one wire for the rest, and the bias."""
    terms = step.terms if step else problem.space.terms(state, 0, problem.notation)
    assert terms is not None
    if step is None:
        terms = terms._replace(inputs=np.ones(len(terms.inputs)))
    w, x, is_many = terms.weights, terms.inputs, len(terms.weights) > 1
    classes = [step.label, step.rival] if step and is_many else [0]
    after = dict(enumerate(w)) | {c.vector: c.after for c in (step.changes if step else [])}

    def wire(j: int) -> Wire:
        name = terms.name(j) if j == terms.bias else shorten(terms.name(j), letters)
        weights = " | ".join(f"× {factor(w[k, j])}" for k in classes)
        size = abs(w[classes[0], j])
        if step is None:
            return Wire(name, "" if is_many else weights, size=size)
        source = number(x[j]) if j == terms.bias else f"{name} {equals(x[j])} {number(x[j])}"
        changes = " | ".join(_change(after[k][j] - w[k, j]) for k in classes)
        if not is_many:
            old, new, product = w[0, j], after[0][j], w[0, j] * x[j]
            weights += f" {equals(x[j], old, product)} {number(product)}"
            changes = f"w ← {number(old)} {changes} {equals(old, new)} {number(new)}"
        return Wire(source, weights, changes if step.updated else "", size)

    if len(x) <= most:
        return [wire(j) for j in range(len(x))]
    largest = terms.largest_first(classes)[problem.bias :]
    shown, rest = np.split(largest, [max(most - 1 - problem.bias, 0)])
    totals = (w[classes] * x)[:, rest].sum(axis=1)
    total = "" if step is None else " | ".join(stated("sum", value) for value in totals)
    wires = [*map(wire, sorted(shown.tolist())), Wire(count(len(rest), "other"), total)]
    return wires if terms.bias is None else problem.notation.arranged(wires, wire(terms.bias))


def _change(amount: float) -> str:
    return f"{'-' if amount < 0 else '+'} {number(abs(amount))}"


def _centred(lines: int, spacing: int, height: int) -> list[int]:
    first = max((height - 1 - spacing * (lines - 1)) // 2, 0)
    return [first + spacing * i for i in range(lines)]


def _width_of(canvas: Canvas, wires: list[Wire]) -> int:
    sources, weights = zip(*((canvas.measure(w.source), canvas.measure(w.weight)) for w in wires))
    return max(sources) + max(weights) + 4


def _draw_wires(canvas: Canvas, wires: list[Wire], rows: list[int]) -> None:
    start = max(canvas.measure(wire.source) for wire in wires) + 1
    longest = max(canvas.measure(text) for wire in wires for text in (wire.weight, wire.change))
    largest = max(wire.size for wire in wires) or 1
    middle = start + max((canvas.width - start - longest) // 2, 2)
    for wire, y in zip(wires, rows):
        canvas.part(width=start - 1).write_right(y, wire.source, Ink.PLUS)
        stroke, ink = _STROKES[round(2 * wire.size / largest + 0.1)]
        canvas.part(x=start, y=y, height=1).fill(np.s_[:], stroke, ink)
        canvas.put(start, y, "•", Ink.PLUS)
        if wire.weight:
            canvas.write(middle - 1, y, f" {wire.weight} ", Ink.STRONG)
        x = max(min(middle, canvas.width - canvas.measure(wire.change)), 0)
        canvas.write(x, y + 1, wire.change, Ink.WRONG)


def _draw_fan(canvas: Canvas, rows: list[int], outputs: list[int]) -> None:
    """Every wire runs to every output. Many outputs share one junction, or it would be a blot."""
    width, height = canvas.width, canvas.height
    if not canvas.chars.size:
        return
    view = Viewport(Window((0, -height), (width, 0), equal_scale=False), width, height)
    starts, ends = [(0.0, -y - 0.4) for y in rows], [(float(width), -y - 0.4) for y in outputs]
    pairs = [(start, end) for start in starts for end in ends]
    if len(pairs) > 12:
        junction = (width / 2, -height / 2)
        pairs = [(start, junction) for start in starts] + [(junction, end) for end in ends]
    segments = np.array(pairs)
    canvas.dots(view.strokes(segments[:, 0], segments[:, 1]), Ink.FAINT)


def _draw_sum(canvas: Canvas, problem: Problem, step: Working | None) -> list[int]:
    """The sum, the threshold and the output. Gives the row at which the wires arrive."""
    y = (canvas.height - 1) // 2
    total = "Σ" if step is None else stated("Σ", step.score)
    x = 0
    for text in (total, "≥ 0 ?" if problem.model.predict(0.0) > 0 else "> 0 ?"):
        width = canvas.measure(text) + (4 if canvas.width >= _OUTPUT_WIDTH - 2 else 2)
        inside = canvas.part(x, y - 1, width, 3).panel("")
        canvas.part(x + 1, y - 1, width - 2, 1).fill(np.s_[:], "─", Ink.FRAME)
        inside.write((inside.width - canvas.measure(text)) // 2, 0, text, Ink.STRONG)
        x += width
        canvas.put(x, y, "─", Ink.FAINT)
        x += 1
    if step is None:
        canvas.write(x, y, "±1", Ink.TEXT)
        return [y]
    is_wrong = step.is_mistake
    output = "tie" if step.prediction == NO_CLASS else signed(step.prediction)
    canvas.write(x, y, output, Ink.WRONG if is_wrong else Ink.SECOND)
    lines = [Paragraph(f"Output {output}, label {signed(step.label)}:")]
    lines.append(Paragraph("a mistake", Ink.WRONG) if is_wrong else Paragraph("right", Ink.SECOND))
    if step.error is not None:
        lines.append(Paragraph(f"It learns from {stated('y - Σ', step.error)}", Ink.FAINT))
    canvas.part(1, y + 3).write_paragraphs(lines)
    return [y]


def _draw_classes(canvas: Canvas, problem: Problem, step: Working | None) -> list[int]:
    """An output for each class, or for those with the best scores. Gives their rows."""
    shown = list(range(len(problem.train.classes)))
    if step is not None:
        shown.sort(key=lambda k: (k != step.label, -step.score[k]))
    shown = sorted(shown[: canvas.height])
    spacing = min(max((canvas.height - 1) // max(len(shown) - 1, 1), 1), 4)
    rows = _centred(len(shown), spacing, canvas.height)
    winner = NO_CLASS if step is None else step.prediction
    for k, y in zip(shown, rows):
        name = shorten(problem.model.label_name(k), 10)
        text = f" Σ {name}" if step is None else f" {stated(f'Σ {name}', step.score[k])}"
        x = canvas.write(0, y, text, Ink.STRONG if k == winner else Ink.TEXT)
        if k == winner:
            x = canvas.write(x, y, " wins", Ink.SECOND if step and k == step.label else Ink.WRONG)
        if step is not None and k == step.label:
            canvas.write(x, y, " ← y", Ink.ACCENT)
    return rows
