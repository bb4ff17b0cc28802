"""The working as a table, one line for each step or each update."""

from perceptron_tui.learn.needs import Need
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import abridged, number, shown_terms, vector
from perceptron_tui.render.plotdata.reading import non_zeros
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.views.main import step_paragraphs
from perceptron_tui.render.views.view import padded
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.trace import Step, is_due, steps, update_steps
from perceptron_tui.text import listing, shorten

FIRST_LINE = 2  # below the frame and the header


def page_length(height: int) -> int:
    return max(height - FIRST_LINE - 1, 1)


def lines_shown(scene: Scene, height: int) -> list[Step]:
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
    return [
        "step",
        *_row_header(scene),
        "update",
        "their new w" if scene.shows_words else "new w" if problem.has(Need.WEIGHTS) else "new α",
    ]


def _lists_sums(scene: Scene) -> bool:
    """A batch's update is not about the last row of its epoch."""
    return scene.controls.updates_only and not scene.problem.has(Need.ONLINE)


def _row_header(scene: Scene) -> list[str]:
    x = "non-zeros" if scene.shows_words else "x"
    return ["rows summed"] if _lists_sums(scene) else ["row", x, "y", "score"]


def _point(problem: Problem, row: int, most: int) -> str:
    if problem.has(Need.DENSE):
        return vector(problem.features[row], most)
    places, x = non_zeros(problem, row)
    terms = [
        shorten(problem.train.columns[places[k]], 12) + ("" if x[k] == 1 else f":{number(x[k])}")
        for k in shown_terms(len(x), most)
    ]
    return f"({', '.join(abridged(terms, most))})"


def _new_state(problem: Problem, step: Step, most: int) -> str:
    if not problem.has(Need.DENSE):
        return vector(step.after[non_zeros(problem, step.row)[0]], most)
    if problem.has(Need.WEIGHTS):
        return vector(problem.notation.weights(step.after), most)
    return number(abs(step.after[step.row]))


def _cells(scene: Scene, step: Step, most: int) -> list[str]:
    problem, name = scene.problem, scene.problem.model.label_name
    update = f"{step.updates:,}" if step.updated else "no"
    if problem.model.shape:
        other = int(problem.model.rival(step.score, step.label))
        score, end = step.score[step.label], [name(other), number(step.score[other])]
    else:
        score, end = step.score, [_new_state(problem, step, most)]
    about = [
        f"{step.row + 1:,}",
        _point(problem, step.row, most),
        name(step.label),
        number(score),
    ]
    if _lists_sums(scene):
        about = [
            listing((problem.learner.summed_rows(step.before, step.row) + 1).tolist(), most=most)
        ]
        end = [] if problem.model.shape else end
    elif not problem.has(Need.ONLINE) and is_due(problem, step):
        update = f"sum, {update}" if step.updated else "sum"
    return [
        f"{step.number:,}",
        *about,
        *([*end, update] if problem.model.shape else [update, *end]),
    ]
