"""The perceptron as a neuron: inputs, weights on their wires, the sum, and the output."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.models.model import NO_CLASS
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import equals, factor, number, signed, stated
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Viewport, Window
from perceptron_tui.render.views.main import step_paragraphs
from perceptron_tui.render.views.view import padded
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.trace import Step
from perceptron_tui.text import count, shorten

_OUTPUT_WIDTH = 30
_NARROWEST_FAN = 4


@dataclass(frozen=True)
class Wire:
    source: str  # the input, with its value
    weight: str
    change: str = ""


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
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
    rows = _spread(len(wires), inside.height)
    _draw_wires(left.part(width=left.width - fan), wires, rows)
    draw_outputs = _draw_classes if problem.model.shape else _draw_sum
    _draw_fan(left.part(x=left.width - fan), rows, draw_outputs(right, problem, step))
    return step_paragraphs(scene)


def _legend(problem: Problem, step: Step | None) -> str:
    if step is None:
        return "Press n for the first point"
    if not problem.model.shape:
        return "input × weight, and under it any change"
    own, other = (
        problem.model.label_name(k)
        for k in (step.label, problem.model.rival(step.score, step.label))
    )
    return f"on each wire: the weights of {own} | of the rival, {other}"


def wires_of(
    problem: Problem, state: Floats, step: Step | None, most: int, letters: int = 12
) -> list[Wire]:
    """If there is no room for all, the largest terms, then one wire for the rest, and the bias."""
    notation = problem.notation
    names = notation.arranged([shorten(name, letters) for name in notation.features], notation.noun)
    before, after = (state, state) if step is None else (step.before, step.after)
    before, after = (notation.weights(w.reshape(-1, len(names))) for w in (before, after))
    x = np.ones(len(names)) if step is None else problem.shown_point(step.row)
    classes = [0]
    if problem.model.shape and step is not None:
        classes = [step.label, int(problem.model.rival(step.score, step.label))]
    terms = before[classes] * x

    def wire(j: int) -> Wire:
        if step is None:
            return Wire(names[j], "" if problem.model.shape else f"× {factor(before[0, j])}")
        source = number(x[j])
        if j != notation.place:
            source = f"{names[j]} {equals(x[j])} {source}"
        if problem.model.shape:
            weights = (f"× {factor(before[k, j])}" for k in classes)
            changes = (_change(after[k, j] - before[k, j]) for k in classes)
            return Wire(source, " | ".join(weights), " | ".join(changes) if step.updated else "")
        old, new = before[0, j], after[0, j]
        weight = f"× {factor(old)} {equals(x[j], old, terms[0, j])} {number(terms[0, j])}"
        change = f"w ← {number(old)} {_change(new - old)} {equals(old, new)} {number(new)}"
        return Wire(source, weight, change if step.updated else "")

    if len(names) <= most:
        return [wire(j) for j in range(len(names))]
    sizes = np.abs(terms).sum(axis=0) + 1e-9 * np.abs(x)
    largest = np.argsort(-sizes, kind="stable")
    shown, rest = np.split(largest[largest != notation.place], [max(most - 1 - problem.bias, 0)])
    totals = terms[:, rest].sum(axis=1)
    total = "" if step is None else " | ".join(stated("sum", value) for value in totals)
    others = Wire(count(len(rest), "other"), total)
    wires = [*map(wire, sorted(shown.tolist())), others]
    return wires if notation.place is None else notation.arranged(wires, wire(notation.place))


def _change(amount: float) -> str:
    return f"{'-' if amount < 0 else '+'} {number(abs(amount))}"


def _spread(wires: int, height: int) -> list[int]:
    """A row for each wire, centred, with at least one free row below it."""
    spacing = min(max((height - 2) // max(wires - 1, 1), 2), 4 if height < 20 else 6)
    first = max((height - 1 - spacing * (wires - 1)) // 2, 0)
    return [first + spacing * i for i in range(wires)]


def _width_of(canvas: Canvas, wires: list[Wire]) -> int:
    sources, weights = zip(*((canvas.measure(w.source), canvas.measure(w.weight)) for w in wires))
    return max(sources) + max(weights) + 4


def _draw_wires(canvas: Canvas, wires: list[Wire], rows: list[int]) -> None:
    start = max(canvas.measure(wire.source) for wire in wires) + 1
    longest = max(canvas.measure(text) for wire in wires for text in (wire.weight, wire.change))
    middle = start + max((canvas.width - start - longest) // 2, 2)
    for wire, y in zip(wires, rows):
        canvas.part(width=start - 1).write_right(y, wire.source, Ink.PLUS)
        canvas.part(x=start, y=y, height=1).fill(np.s_[:], "─", Ink.FAINT)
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


def _draw_sum(canvas: Canvas, problem: Problem, step: Step | None) -> list[int]:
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
    said, is_wrong = (
        float(problem.model.ballots(step.score)),
        problem.model.wrong(step.score, step.label),
    )
    output = signed(said) if said else "tie"
    canvas.write(x, y, output, Ink.WRONG if is_wrong else Ink.SECOND)
    lines = [Paragraph(f"Output {output}, label {signed(step.label)}:")]
    lines.append(Paragraph("a mistake", Ink.WRONG) if is_wrong else Paragraph("right", Ink.SECOND))
    if problem.has(Need.LOSS):
        lines.append(
            Paragraph(f"It learns from {stated('y - Σ', step.label - step.score)}", Ink.FAINT)
        )
    canvas.part(1, y + 3).write_paragraphs(lines)
    return [y]


def _draw_classes(canvas: Canvas, problem: Problem, step: Step | None) -> list[int]:
    """An output for each class, or for those with the best scores. Gives their rows."""
    shown = list(range(len(problem.train.classes)))
    if step is not None:
        shown.sort(key=lambda k: (k != step.label, -step.score[k]))
    shown = sorted(shown[: canvas.height])
    spacing = min(max((canvas.height - 1) // max(len(shown) - 1, 1), 1), 4)
    first = max((canvas.height - 1 - spacing * (len(shown) - 1)) // 2, 0)
    rows = [first + spacing * i for i in range(len(shown))]
    winner = NO_CLASS if step is None else int(problem.model.predict(step.score))
    for k, y in zip(shown, rows):
        name = shorten(problem.model.label_name(k), 10)
        text = f" Σ {name}" if step is None else f" {stated(f'Σ {name}', step.score[k])}"
        x = canvas.write(0, y, text, Ink.STRONG if k == winner else Ink.TEXT)
        if k == winner:
            x = canvas.write(x, y, " wins", Ink.SECOND if step and k == step.label else Ink.WRONG)
        if step is not None and k == step.label:
            canvas.write(x, y, " ← y", Ink.ACCENT)
    return rows
