"""The panel under the picture while an update is taken in two beats.

The first beat works out the score of the mistaken point. The second adds the point to the weights.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.models.model import NO_CLASS
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.cells.canvas import Canvas, Paragraph, wrap
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import is_short, rounded, signed, stated
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import (
    boundary_name,
    similarities,
    vector_name,
    why_update,
)
from perceptron_tui.render.prose.sentences import next_keys, state_sentence
from perceptron_tui.render.prose.words import class_name, its_terms, row_terms
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.trace import Change, Step, changes, shown_changes
from perceptron_tui.text import count, listing, shorten

_NOTES_WIDTH = 26  # at the least, beside the table
_MOST_TERMS = 12


class TableLine(NamedTuple):
    name: str
    values: Floats
    score: float | None = None
    ink: Ink = Ink.TEXT
    adds_up: bool = False  # its values add up to its score


def has_beat(scene: Scene) -> bool:
    """A kernel or a batch does not add one point to w, so the usual caption tells its update."""
    adds_a_point = scene.problem.has(Need.WEIGHTS | Need.ONLINE)
    return scene.frame.pending is not None or (scene.cursor.is_after_second_beat and adds_a_point)


def draw_beat(canvas: Canvas, scene: Scene) -> None:
    problem, frame = scene.problem, scene.frame
    step = frame.pending or frame.visit
    assert step is not None
    canvas = canvas.part(1, 0, canvas.width - 2)
    names, weights, x = _terms(problem, step)
    if frame.pending is not None:
        headline = _what_is_wrong(canvas, scene, step)
        lines = _score_lines(problem, step, weights, x)
        meaning = _what_the_score_means(canvas, scene, step)
        to_press = f"Press m again to {_what_comes_next(scene, step)}.", "Press m again to update."
    else:
        row = f"row {step.row + 1:,}"
        if scene.shows_words:
            row = its_terms(problem, step.row).replace("its", f"{row}'s")
        done = _changes_in_words(problem, step, row, "added", "subtracted", "changed")
        headline, lines = f"The update {done}.", _update_lines(problem, step)
        meaning = _what_came_of_it(scene, step)
        to_press = (next_keys(frame),) * 2

    below = canvas.part(y=canvas.write_paragraphs([Paragraph(headline, Ink.STRONG)]))
    if below.height >= 3:
        sizes = np.abs(weights * x).sum(axis=0) + 1e-9 * np.abs(x)
        if problem.bias and problem.has(Need.WEIGHTS):
            sizes[0 if problem.notation.place == 0 else -1] = math.inf
        # A few terms are shown in full, even if that leaves the notes little room.
        table = below.part(width=below.width - (_NOTES_WIDTH if len(names) > 4 else 18))
        used = _draw_table(table, names, lines[: max(below.height - 1, 3)], sizes)
        below = below.part(x=used + 3)
    is_roomy = len(wrap(to_press[0], below.width)) < max(below.height, 3)
    hint = Paragraph(to_press[0 if is_roomy else 1], Ink.ACCENT, optional=frame.pending is None)
    below.write_paragraphs([Paragraph(meaning, optional=frame.pending is not None), hint])


def _terms(problem: Problem, step: Step) -> tuple[Sequence[str], Floats, Floats]:
    """Each term's name, each vector's weight for it, and its value at the point."""
    weights = problem.space.vectors(step.before)
    if not problem.has(Need.DENSE):
        names, weights, x = row_terms(problem, step.row, weights)
        return [shorten(name, 12) for name in names], weights, x
    if problem.has(Need.WEIGHTS):
        notation = problem.notation
        names = notation.arranged(_shortened(notation.features), notation.noun)
        return names, notation.weights(weights), problem.shown_point(step.row)
    used = np.flatnonzero(weights.any(axis=0))
    names = _shortened(f"row {row + 1:,}" for row in used.tolist())
    return names, problem.rule.rate * weights[:, used], similarities(problem, used, step.row)


def _shortened(names: Iterable[str]) -> list[str]:
    return [shorten(name, 8) for name in names]


def _score_lines(problem: Problem, step: Step, weights: Floats, x: Floats) -> list[TableLine]:
    weight_name, point_name = "weights", "× point"
    if not problem.has(Need.WEIGHTS):
        weight_name, point_name = "η·α·y", "× (K + 1)" if problem.bias else "× K"
    if not problem.model.shape:
        return [
            TableLine(weight_name, weights[0]),
            TableLine(point_name, x, ink=Ink.ACCENT),
            TableLine("product", weights[0] * x, step.score, Ink.STRONG, adds_up=True),
        ]
    changed = (problem.space.vectors(step.before) != problem.space.vectors(step.after)).any(axis=1)
    rival = int(problem.model.rival(step.score, step.label))
    classes = dict.fromkeys([step.label, rival, *np.flatnonzero(changed).tolist()])
    return [
        TableLine(point_name.removeprefix("× "), x, ink=Ink.ACCENT),
        *(TableLine(vector_name(problem, k), weights[k], step.score[k]) for k in classes),
    ]


def _shown_changes(problem: Problem, step: Step) -> list[Change]:
    """Of sparse points, only the terms that `_terms` names."""
    if problem.has(Need.DENSE):
        return shown_changes(problem, step)

    def shown(values: Floats) -> Floats:
        return row_terms(problem, step.row, values)[1]

    return [
        one._replace(before=shown(one.before), x=shown(one.x), after=shown(one.after))
        for one in changes(problem, step)
    ]


def _update_lines(problem: Problem, step: Step) -> list[TableLine]:
    scores, changed = problem.space.score(step.after, step.row), _shown_changes(problem, step)
    if problem.model.shape:
        return [
            TableLine("point", _terms(problem, step)[2], ink=Ink.ACCENT),
            *(
                TableLine(f"new {vector_name(problem, c.vector)}", c.after, scores[c.vector])
                for c in changed
            ),
        ]
    [change] = changed
    size = math.prod(change.factors)
    what = "change"
    if change.factors and is_short(size):
        what = "point" if abs(size) == 1 else f"{rounded(abs(size))}·point"
    name = f"{'+' if size > 0 else '-'} {what}"
    return [
        TableLine("weights", change.before, step.score),
        TableLine(name, abs(size) * change.x, ink=Ink.ACCENT),
        TableLine("= new", change.after, scores, Ink.STRONG),
    ]


def _draw_table(
    canvas: Canvas, names: Sequence[str], lines: Sequence[TableLine], sizes: Floats
) -> int:
    """Draw as many of the largest terms as fit, and return the table's width."""
    largest = np.argsort(-sizes, kind="stable")
    for shown in range(min(len(names), _MOST_TERMS), -1, -1):
        terms, rest = sorted(largest[:shown].tolist()), largest[shown:]
        rows = [["", *(names[j] for j in terms)]]
        rows += [[line.name, *(rounded(line.values[j]) for j in terms)] for line in lines]
        if len(rest):
            rows[0].append("others")
            for row, line in zip(rows[1:], lines):
                row.append(rounded(line.values[rest].sum()) if line.adds_up else "…")
        rows[0].append("score")
        for row, line in zip(rows[1:], lines):
            row.append("" if line.score is None else rounded(line.score))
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
    if scene.shows_words:
        return class_name(scene.problem, int(model.numbers(label)))
    if scene.shows_images:
        return f"class {model.label_name(label)}"
    return f"{shape} {model.label_name(label)}" if model.shape else shape


def _what_is_wrong(canvas: Canvas, scene: Scene, step: Step) -> str:
    problem, model = scene.problem, scene.problem.model
    own, line = _class_name(canvas, scene, step.label), boundary_name(problem)
    start = f"Row {step.row + 1:,} is {own}"
    if not (model.shape or scene.shows_images or scene.shows_words):
        start += f" (y = {signed(step.label)})"
    if not scene.frame.has_boundary and scene.shows_words:
        return f"{start}, but all the weights are still 0."
    if not scene.frame.has_boundary:
        return f"{start}, but there is no {line} yet: all the weights are 0."
    if not model.wrong(step.score, step.label):
        why = "its score is not yet y" if problem.has(Need.LOSS) else why_update(problem)
        return f"{start}. The prediction is right, but {why}."
    if model.shape:
        winner = int(model.predict(step.score))
        if winner == NO_CLASS:
            return f"{start}, but no one class has the highest score."
        return f"{start}, but the weights predict {_class_name(canvas, scene, winner)}."
    other = _class_name(canvas, scene, -step.label)
    if scene.shows_words:
        if step.score == 0:
            return f"{start}, but its score is exactly 0."
        return f"{start}, but the weights predict {other}."
    if step.score == 0:
        return f"{start}, but it lies exactly on the {line}."
    return f"{start}, but the {line} puts it on the {other} side."


def _what_the_score_means(canvas: Canvas, scene: Scene, step: Step) -> str:
    problem = scene.problem
    if problem.has(Need.LOSS) and not problem.model.shape:
        return f"The rule learns from {stated('y - score', step.label - step.score)}."
    if problem.model.shape:
        return "The highest score wins."
    if step.score == 0:
        is_wrong = problem.model.wrong(step.score, step.label)
        return f"A score of 0 counts as {'a mistake' if is_wrong else 'right'} here."
    side = _class_name(canvas, scene, step.score)
    return f"A score {'above' if step.score > 0 else 'below'} 0 predicts {side}."


def _what_comes_next(scene: Scene, step: Step) -> str:
    problem = scene.problem
    if not problem.has(Need.ONLINE):
        return f"update w by the sum over {count(len(scene.frame.summed_rows), 'row')}"
    if not problem.has(Need.WEIGHTS):
        return "add 1 to this row's count α"
    point = its_terms(problem, step.row) if scene.shows_words else "this point"
    return _changes_in_words(problem, step, point, "add", "subtract", "change")


def _what_came_of_it(scene: Scene, step: Step) -> str:
    frame = scene.frame
    was_wrong, is_wrong = scene.problem.model.wrong(step.score, step.label), frame.wrong[step.row]
    now = f"{'still' if was_wrong == is_wrong else 'now'} {'wrong' if is_wrong else 'right'}"
    state = state_sentence(frame, None if scene.controls.hide_verdict else scene.findings)
    is_under_way = frame.status == "paused" and frame.cycle is None
    return f"Row {step.row + 1:,} is {now}. {state}" if is_under_way else state


def _changes_in_words(
    problem: Problem, step: Step, point: str, add: str, subtract: str, change: str
) -> str:
    """For example, "add this point to w[a] and subtract it from w[b]"."""

    def target(some: list[Change]) -> str:
        names = [vector_name(problem, one.vector) for one in some]
        return listing(names, most=3) if problem.model.shape else "the weights"

    changed = changes(problem, step)
    if not changed or not all(one.factors for one in changed):
        return f"{change} {target(changed)}"
    sizes = {abs(math.prod(one.factors)) for one in changed}
    if sizes != {1}:
        point = f"{rounded(min(sizes))} × {point}" if len(sizes) == 1 else f"multiples of {point}"
    parts = []
    if gaining := [one for one in changed if one.verb == "gains"]:
        parts.append(f"{add} {point} to {target(gaining)}")
    if losing := [one for one in changed if one.verb == "loses"]:
        again = "it" if problem.has(Need.DENSE) else "the same"
        parts.append(f"{subtract} {again if gaining else point} from {target(losing)}")
    return " and ".join(parts)
