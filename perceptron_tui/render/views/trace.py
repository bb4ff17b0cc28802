"""The working as a table, one line for each step or each update."""

import numpy as np

from perceptron_tui.core import Need, Working, is_sparse, update_steps
from perceptron_tui.core.working import steps
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, padded
from perceptron_tui.render.numbers import abridged, number, shown_terms, vector
from perceptron_tui.render.plotdata.reading import non_zeros
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.views.main import step_paragraphs
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import listing, shorten

FIRST_LINE = 2  # below the frame and the header


def page_length(height: int) -> int:
    return max(height - FIRST_LINE - 1, 1)


def lines_shown(scene: Scene, height: int) -> list[Working]:
    """The lines around the current step."""
    run, frame, room = scene.cursor.run, scene.frame, page_length(height)
    if scene.controls.updates_only:
        here, last, lines = frame.updates, scene.furthest_update, update_steps
    else:
        here, last, lines = frame.step, scene.cursor.furthest, steps
    first = max(min(here - 1 - room // 2, last - room), 0)
    return list(lines(run, first, min(first + room, last)))


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    lines = lines_shown(scene, canvas.height)
    title = "Trace of " + ("the updates" if scene.controls.updates_only else "every step")
    inside = padded(canvas.panel(title, [caption("press w to save it with every digit")]))
    for most in (12, 8, 6, 5, 4, 3):
        rows = [_header(scene), *(_cells(scene, step, most) for step in lines)]
        if sum(max(map(inside.measure, column)) + 1 for column in zip(*rows)) <= inside.width + 1:
            break
    inside.write_table(rows, [Ink.TEXT if step.updated else Ink.FAINT for step in lines])
    for y, step in enumerate(lines, 1):
        if step.number == scene.frame.step:
            inside.select(y)
    if not lines:
        inside.write(0, 2, "The table fills as the run goes. Press n, or r for all of it.")
    return step_paragraphs(scene)


def _header(scene: Scene) -> list[str]:
    problem = scene.problem
    if problem.model.shape:
        rival = [] if _lists_sums(scene) else ["rival", "its score"]
        return ["step", *_row_header(scene), *rival, "update"]
    new = "their new w" if scene.shows_words else "new w" if problem.has(Need.WEIGHTS) else "new α"
    return ["step", *_row_header(scene), "update", *[new] * problem.has(Need.LINEAR)]


def _lists_sums(scene: Scene) -> bool:
    """A batch's update is not about the last row of its epoch."""
    return scene.controls.updates_only and not scene.problem.has(Need.ONLINE)


def _row_header(scene: Scene) -> list[str]:
    x = "x" if scene.problem.has(Need.DENSE) else "non-zeros"
    return ["rows summed"] if _lists_sums(scene) else ["row", x, "y", "score"]


def _point(problem: Problem, row: int, most: int) -> str:
    if not is_sparse(problem.features):
        return vector(problem.features[row], most)
    places, x = non_zeros(problem, row)
    terms = [
        shorten(problem.train.columns[places[k]], 12) + ("" if x[k] == 1 else f":{number(x[k])}")
        for k in shown_terms(len(x), most)
    ]
    return f"({', '.join(abridged(terms, most))})"


def _new_state(step: Working, most: int) -> list[str]:
    if step.counts:
        return [number(step.counts[1][0])]
    if (terms := step.terms_of(step.after)) is None:
        return []
    is_listed = terms.is_complete | (np.arange(len(terms.inputs)) != terms.bias)
    return [vector(terms.weights[0][is_listed], most)]


def _cells(scene: Scene, step: Working, most: int) -> list[str]:
    problem, name = scene.problem, scene.problem.model.label_name
    update = f"{step.updates:,}" if step.updated else "no"
    about = [f"{step.row + 1:,}", _point(problem, step.row, most), name(step.label)]
    if is_many := np.ndim(step.score):
        about += [number(step.score[step.label]), name(step.rival), number(step.score[step.rival])]
    else:
        about.append(number(step.score))
    if _lists_sums(scene) and step.batch:
        about = [listing((step.batch.rows + 1).tolist(), most=most)]
    elif not problem.has(Need.ONLINE) and step.is_due:
        update = f"sum, {update}" if step.updated else "sum"
    return [f"{step.number:,}", *about, update, *([] if is_many else _new_state(step, most))]
