"""The panel under the picture while an update is taken in two beats.

The first beat works out the score of the mistaken point. The second adds the point to the weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_tui.core import NO_CLASS, Change, Need, Terms, Working
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, padded
from perceptron_tui.render.cells.canvas import wrap
from perceptron_tui.render.numbers import is_short, rounded, signed, stated
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import (
    boundary_name,
    class_name,
    its_terms,
    multiple_of,
    why_update,
)
from perceptron_tui.render.prose.sentences import next_keys, state_sentence
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, count, listing, shorten

_NOTES_WIDTH = 26  # at the least, beside the table
_MOST_TERMS = 12


class TableLine(NamedTuple):
    name: str
    values: Floats
    score: float | None = None
    ink: Ink = Ink.TEXT
    adds_up: bool = False  # its values add up to its score


def has_beat(scene: Scene) -> bool:
    """Where an update does not add one point to w, the usual caption tells it."""
    step = scene.frame.visit
    if step is None or step.is_pending:
        return step is not None
    return scene.cursor.is_after_second_beat and not step.batch and bool(step.changes)


def draw_beat(canvas: Canvas, scene: Scene) -> None:
    problem, frame = scene.problem, scene.frame
    step = frame.pending or frame.visit
    assert step is not None
    canvas = padded(canvas)
    if frame.pending is not None:
        headline = _what_is_wrong(canvas, scene, step)
        meaning = _what_the_score_means(canvas, scene, step)
        to_press = f"Press m again to {_what_comes_next(scene, step)}.", "Press m again to update."
    else:
        row = f"row {step.row + 1:,}"
        if scene.shows_words:
            row = its_terms(problem, step.row).replace("its", f"{row}'s")
        done = _changes_in_words(problem, step, row, "added", "subtracted", "changed")
        headline = f"The update {done}."
        meaning = _what_came_of_it(scene, step)
        to_press = (next_keys(frame),) * 2

    below = canvas.part(y=canvas.write_paragraphs([Paragraph(headline, Ink.STRONG)]))
    if below.height >= 3 and (terms := step.terms):
        lines = (_score_lines if frame.pending else _update_lines)(problem, step, terms)
        # A few terms are shown in full, even if that leaves the notes little room.
        table = below.part(width=below.width - (_NOTES_WIDTH if len(terms.inputs) > 4 else 18))
        letters = 12 if scene.shows_words else 8
        used = _draw_table(table, terms, lines[: max(below.height - 1, 3)], letters)
        below = below.part(x=used + 3)
    is_roomy = len(wrap(to_press[0], below.width)) < max(below.height, 3)
    hint = Paragraph(to_press[0 if is_roomy else 1], Ink.ACCENT, optional=frame.pending is None)
    below.write_paragraphs([Paragraph(meaning, optional=frame.pending is not None), hint])


def _score_lines(problem: Problem, step: Working, terms: Terms) -> list[TableLine]:
    weights, x, (weight_name, point_name) = terms.weights, terms.inputs, terms.headings
    if len(weights) == 1:
        return [
            TableLine(weight_name, weights[0]),
            TableLine(f"× {point_name}", x, ink=Ink.ACCENT),
            TableLine("product", weights[0] * x, step.score, Ink.STRONG, adds_up=True),
        ]
    changed = problem.space.vectors(step.before != step.after).any(axis=1)
    classes = dict.fromkeys([step.label, step.rival, *np.flatnonzero(changed).tolist()])
    return [
        TableLine(point_name, x, ink=Ink.ACCENT),
        *(TableLine(problem.model.vector_name(k), weights[k], step.score[k]) for k in classes),
    ]


def _update_lines(problem: Problem, step: Working, terms: Terms) -> list[TableLine]:
    scores, name = step.score_after, problem.model.vector_name
    if len(terms.weights) > 1:
        return [
            TableLine("point", terms.inputs, ink=Ink.ACCENT),
            *(TableLine(f"new {name(c.vector)}", c.after, scores[c.vector]) for c in step.changes),
        ]
    [change] = step.changes
    size, what = abs(change.size), "change"
    if change.factors and is_short(size):
        what = "point" if size == 1 else f"{rounded(size)}·point"
    return [
        TableLine("weights", change.before, step.score),
        TableLine(f"{'+' if change.size > 0 else '-'} {what}", size * change.x, ink=Ink.ACCENT),
        TableLine("= new", change.after, scores, Ink.STRONG),
    ]


def _draw_table(canvas: Canvas, of: Terms, lines: Sequence[TableLine], letters: int) -> int:
    """Draw as many of the largest terms as fit, and return the table's width."""
    largest = of.largest_first()
    for shown in range(min(len(largest), _MOST_TERMS), -1, -1):
        terms, rest = sorted(largest[:shown].tolist()), largest[shown:]
        rows = [["", *(shorten(of.name(j), 12 if j == of.bias else letters) for j in terms)]]
        rows[0] += ["others", "score"] if len(rest) else ["score"]
        for line in lines:
            row = [line.name, *(rounded(line.values[j]) for j in terms)]
            if len(rest):
                row.append(rounded(line.values[rest].sum()) if line.adds_up else "…")
            rows.append([*row, "" if line.score is None else rounded(line.score)])
        width = sum(max(map(canvas.measure, column)) + 2 for column in zip(*rows)) - 2
        if width <= canvas.width:
            break
    # Where a line is missing, the heading is the one to go.
    table = Canvas.blank(canvas.width, len(rows), canvas.theme)
    table.write_table(rows, [line.ink for line in lines])
    height = min(canvas.height, len(rows))
    canvas.part(height=height).paste(table.part(y=len(rows) - height))
    return min(width, canvas.width)


def _class_name(canvas: Canvas, scene: Scene, label: float) -> str:
    """Its shape in the picture, if the picture has points."""
    classes, model = scene.classes, scene.problem.model
    shape = classes.shapes(canvas.theme)[0][int(classes.numbers(np.array(label)))]
    if not scene.problem.has(Need.DENSE):
        return class_name(scene.problem, int(model.numbers(label)))
    if scene.shows_images:
        return f"class {model.label_name(label)}"
    return f"{shape} {model.label_name(label)}" if model.shape else shape


def _what_is_wrong(canvas: Canvas, scene: Scene, step: Working) -> str:
    problem, model = scene.problem, scene.problem.model
    own, line = _class_name(canvas, scene, step.label), boundary_name(problem)
    start = f"Row {step.row + 1:,} is {own}"
    if problem.has(Need.DENSE) and not (model.shape or scene.shows_images):
        start += f" (y = {signed(step.label)})"
    if not scene.frame.has_boundary and scene.shows_words:
        return f"{start}, but all the weights are still 0."
    if not scene.frame.has_boundary:
        zeros = "weights" if step.terms else "scores"
        return f"{start}, but there is no {line} yet: all the {zeros} are 0."
    if not step.is_mistake:
        return f"{start}. The prediction is right, but {why_update(problem)}."
    if model.shape:
        if step.prediction == NO_CLASS:
            return f"{start}, but no one class has the highest score."
        return f"{start}, but the weights predict {_class_name(canvas, scene, step.prediction)}."
    other = _class_name(canvas, scene, -step.label)
    if scene.shows_words:
        if step.score == 0:
            return f"{start}, but its score is exactly 0."
        return f"{start}, but the weights predict {other}."
    if step.score == 0:
        return f"{start}, but it lies exactly on the {line}."
    return f"{start}, but the {line} puts it on the {other} side."


def _what_the_score_means(canvas: Canvas, scene: Scene, step: Working) -> str:
    if step.error is not None:
        return f"The rule learns from {stated('y - score', step.error)}."
    if np.ndim(step.score):
        return "The highest score wins."
    if step.score == 0:
        return f"A score of 0 counts as {'a mistake' if step.is_mistake else 'right'} here."
    side = _class_name(canvas, scene, step.score)
    return f"A score {'above' if step.score > 0 else 'below'} 0 predicts {side}."


def _what_comes_next(scene: Scene, step: Working) -> str:
    problem = scene.problem
    if step.batch:
        return f"update w by the sum over {count(len(step.batch.rows), 'row')}"
    if step.counts:
        return "add 1 to this row's count α"
    point = its_terms(problem, step.row) if scene.shows_words else "this point"
    return _changes_in_words(problem, step, point, "add", "subtract", "change")


def _what_came_of_it(scene: Scene, step: Working) -> str:
    frame = scene.frame
    was_wrong, is_wrong = step.is_mistake, frame.wrong[step.row]
    now = f"{'still' if was_wrong == is_wrong else 'now'} {'wrong' if is_wrong else 'right'}"
    state = state_sentence(frame, None if scene.controls.hide_verdict else scene.findings)
    is_under_way = frame.status == "paused" and frame.cycle is None
    return f"Row {step.row + 1:,} is {now}. {state}" if is_under_way else state


def _changes_in_words(
    problem: Problem, step: Working, point: str, add: str, subtract: str, change: str
) -> str:
    """For example, "add this point to w[a] and subtract it from w[b]"."""

    def target(some: list[Change]) -> str:
        names = [problem.model.vector_name(one.vector) for one in some]
        return listing(names, most=3) if some and np.ndim(step.score) else "the weights"

    changed = step.changes
    if not changed or not all(one.factors for one in changed):
        return f"{change} {target(changed)}"
    point = multiple_of(point, changed)
    parts = []
    if gaining := [one for one in changed if one.verb == "gains"]:
        parts.append(f"{add} {point} to {target(gaining)}")
    if losing := [one for one in changed if one.verb == "loses"]:
        again = "it" if step.terms and step.terms.is_complete else "the same"
        parts.append(f"{subtract} {again if gaining else point} from {target(losing)}")
    return " and ".join(parts)
