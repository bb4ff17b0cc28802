"""The dual form: which rows make up the score?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_tui.core import LinearSpace, Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, padded
from perceptron_tui.render.numbers import abridged, equals, factor, number, rounded, vector
from perceptron_tui.render.plots.charts import draw_signed_bar
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.views.view import Placeholder, two_panels, verdict_paragraph
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.support import Floats, Ints, count, shorten

MAX_REPLAYED = 20_000  # updates
_TITLE = "Which rows make up the score?"
_PANEL_WIDTH, _FIGURES_WIDTH = 44, 32
_CELLS_A_POINT = 6  # with fewer, a number could belong to any of its neighbours
_MOST_TERMS = 20  # more row numbers would bury the points


class ReplayedCounts:
    """Many classes with ordinary weights keep no counts, so we find them from the run's updates."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._state = run.problem.learner.start
        self._coefficients = np.zeros((0, len(run.problem.model.vector_names)))

    def after(self, updates: int) -> Floats:
        """For each class and each row, how often the class gained the row, less its losses."""
        problem, rows = self._run.problem, self._run.log.rows[:updates]
        found = []
        for row in rows[len(self._coefficients) :].tolist():
            found.append(problem.learner.coefficient(problem.space.score(self._state, row), row))
            self._state = problem.space.updated(self._state, row, found[-1])
        if found:
            self._coefficients = np.vstack([self._coefficients, found])
        by_class = self._coefficients[:updates].T
        return np.array([np.bincount(rows, c, len(problem)) for c in by_class])


@dataclass(frozen=True, eq=False)
class ScoreTerms:
    """score = start + Σ terms, where each term is η · count · similarity."""

    row: int  # the one that is scored; with many classes, for its own class
    rows: Ints  # those in the sum
    counts: Floats  # α·y, for two classes
    similarities: Floats
    terms: Floats
    start: float  # what the first weights add
    score: float

    def largest(self, most: int) -> Ints:
        """The places of the largest terms, in the order of their rows."""
        return np.sort(np.argsort(-np.abs(self.terms), kind="stable")[: max(most, 0)])


def score_terms(frame: Frame, replayed: ReplayedCounts) -> ScoreTerms | None:
    """Of the visited row, or of the first if there is none. None if it would take too long."""
    problem, space = frame.problem, frame.problem.space
    row = 0 if frame.visit is None else frame.visit.row
    own = int(problem.train.labels[row]) if problem.model.shape else 0
    if not problem.model.shape:
        counts = frame.alpha * problem.train.labels
    elif not problem.has(Need.WEIGHTS):
        counts = space.vectors(frame.state)[own]
    elif frame.updates <= MAX_REPLAYED:
        counts = replayed.after(frame.updates)[own]
    else:
        return None
    rows = np.flatnonzero(counts)
    assert isinstance(space, LinearSpace)
    similarities = space.similarity(problem.features[rows], problem.features[row])
    start, score = (
        float(np.atleast_1d(space.score(state, row))[own])
        for state in (problem.learner.start, frame.state)
    )
    terms = problem.rule.rate * counts[rows] * similarities
    return ScoreTerms(row, rows, counts[rows], similarities, terms, start, score)


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    frame, problem = scene.frame, scene.problem
    left, right = two_panels(canvas, scene, canvas.width - max(_PANEL_WIDTH, canvas.width * 2 // 5))
    replayed = scene.cached("replayed", None, lambda: ReplayedCounts(frame.run))
    terms = scene.cached(
        "terms", (frame.step, frame.pending is None), lambda: score_terms(frame, replayed)
    )
    if terms is None:
        why = f"With many classes and a linear kernel, this needs at most {MAX_REPLAYED:,} updates."
        Placeholder(_TITLE, f"{why} Press k for another kernel.").draw(right)
        draw_run(left, scene)
        return [verdict_paragraph(scene)]
    shown = _draw_sum(right, scene, terms)
    _draw_points(left, scene, np.union1d(terms.rows[shown], [terms.row]))

    rows = count(len(terms.rows), "row")
    answer = (
        f"Only the rows that caused updates make up a score: {rows} so far. Each adds one term."
    )
    said = [Paragraph(answer, optional=True), Paragraph(_explanation(problem))]
    if problem.has(Need.WEIGHTS) and not problem.model.shape and len(terms.rows):
        said.append(Paragraph(_weights_as_sum(scene, terms.rows), optional=True))
    return [*said, verdict_paragraph(scene)._replace(optional=True)]


def _draw_points(canvas: Canvas, scene: Scene, rows: Ints) -> None:
    """The rows that the table names have their numbers here, unless the picture is crowded."""
    visit = scene.frame.visit
    picture = draw_run(canvas, scene, numbered=False)
    if len(scene.problem) * _CELLS_A_POINT > picture.area.chars.size:
        return
    for row in rows:
        is_ringed = visit is not None and row == visit.row
        picture.plane.tag(picture.area, row, str(row + 1), Ink.ACCENT, 2 if is_ringed else 1)


def _kernel_name(problem: Problem) -> str:
    return "(K + 1)" if problem.bias else "K"


def _explanation(problem: Problem) -> str:
    rate = "" if problem.rule.rate == 1 else "η·"
    kernel = "its dot product with" if problem.has(Need.WEIGHTS) else "its kernel value with"
    first, counted = "α counts a row's updates.", "α·y"
    if problem.model.shape:
        first, counted = "A row's count is the class's gains of it, minus its losses.", "count"
    return (
        f"{first} K is {kernel} the row being scored. "
        f"Each row adds the term {rate}{counted}·{_kernel_name(problem)} to the score."
    )


def _draw_sum(canvas: Canvas, scene: Scene, terms: ScoreTerms) -> Ints:
    """A line for each term that fits, then all the rest, then the total. Gives their places."""
    problem = scene.problem
    used = caption(f"{len(terms.rows):,} of {count(len(problem), 'row')} in the sum")
    inside = padded(canvas.panel(_TITLE, [used]))
    rest = [("the starting weights", terms.start)] if problem.learner.start.any() else []
    room = min(inside.height - 3 - len(rest), _MOST_TERMS)
    shown = terms.largest(room if len(terms.rows) <= room else room - 1)
    if left_out := len(terms.rows) - len(shown):
        rest.append((count(left_out, "other row"), float(np.delete(terms.terms, shown).sum())))

    values = [*terms.terms[shown], *(value for _, value in rest)]
    texts = ["term", *map(rounded, values), "", rounded(terms.score)]
    table, bars = inside.beside(min(inside.width, _FIGURES_WIDTH + 6 * bool(problem.model.shape)))
    names = table.part(width=table.width - max(map(table.measure, texts)) - 1)
    _write_factors(names, scene, terms, shown)
    for y, (name, _) in enumerate(rest, 1 + len(shown)):
        names.write(0, y, name)
    for y, text in enumerate(texts):
        table.write_right(y, text, Ink.STRONG if y > len(values) else Ink.TEXT if y else Ink.FAINT)
    table.write(0, len(values) + 1, "─" * table.width, Ink.FRAME)
    names.write(0, len(values) + 2, _score_name(problem, terms.row), Ink.STRONG)
    _draw_bars(bars.part(1, 1), [*values, None, terms.score])
    return shown


def _write_factors(canvas: Canvas, scene: Scene, terms: ScoreTerms, shown: Ints) -> None:
    problem, rows = scene.problem, terms.rows[shown]
    labels, is_many = problem.train.labels[rows], bool(problem.model.shape)
    counts = terms.counts[shown] if is_many else np.abs(terms.counts[shown])
    table = [["row", "y", "count" if is_many else "α", _kernel_name(problem).strip("()")]]
    table += [
        [f"{row + 1:,}", shorten(problem.model.label_name(y), 7), f"{times:,.0f}", rounded(k)]
        for row, y, times, k in zip(rows, labels, counts, terms.similarities[shown])
    ]
    canvas.write_table(table, [scene.classes.ink(y) for y in labels])


def _score_name(problem: Problem, row: int) -> str:
    name = f"score of row {row + 1:,}"
    if problem.model.shape:
        name += f" for {problem.model.label_name(problem.train.labels[row])}"
    return name


def _draw_bars(canvas: Canvas, values: Sequence[float | None]) -> None:
    """To the right for a term that raises the score, and to the left for one that lowers it."""
    half = (canvas.width - 1) // 2
    largest = max(abs(value or 0) for value in values) or 1
    for y, value in enumerate(values):
        if value is not None and half > 0:
            draw_signed_bar(canvas, half, y, half * (value / largest))


def _weights_as_sum(scene: Scene, used: Ints) -> str:
    frame, problem = scene.frame, scene.problem
    shown = problem.notation.weights
    rows = used if len(used) <= 4 else used[[0, 1, 2, -1]]
    weights = frame.alpha[rows] * problem.train.labels[rows]
    terms = [f"{factor(a)}·{vector(problem.shown_point(row))}" for a, row in zip(weights, rows)]
    total = " + ".join(abridged(terms, 3))
    if problem.rule.rate != 1:
        total = f"{number(problem.rule.rate)}·({total})"
    formula = "η Σ α·y·x"
    if problem.learner.start.any():
        formula, total = f"start + {formula}", f"{vector(shown(problem.learner.start))} + {total}"
    sign = equals(*frame.state[:50], *problem.features[rows, :4].ravel())
    return f"w = {formula} = {total} {sign} {vector(shown(frame.state))}."
