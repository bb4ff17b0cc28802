"""One step's arithmetic, with the real numbers."""

import numpy as np

from perceptron_tui.arrays import Floats, Ints
from perceptron_tui.learn.models.model import NO_CLASS
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.notation import Notation
from perceptron_tui.learn.rules.rule import TIES
from perceptron_tui.learn.schedules import Batch
from perceptron_tui.render.cells.canvas import Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import (
    MAX_TERMS,
    abridged,
    equals,
    factor,
    is_short,
    number,
    rounded,
    shown_terms,
    signed,
    stated,
    sum_of_vectors,
    vector,
)
from perceptron_tui.render.prose.words import row_terms, update_sentence
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.rounding import rounding_decided
from perceptron_tui.simulation.trace import Step, changes, is_due, shown_changes
from perceptron_tui.text import count, listing, shorten

_CELLS_A_TERM = 14  # at the least, so no line has room for more terms than this allows
_SCORES_SHOWN, _CHANGES_SHOWN = 3, 3


def working(problem: Problem, step: Step, width: int = 78) -> list[Paragraph]:
    size = problem.space.width if problem.has(Need.WEIGHTS) else 0
    for terms in range(max(min(size, width // _CELLS_A_TERM), MAX_TERMS), MAX_TERMS - 2, -1):
        lines = [Paragraph(outcome_line(problem, step, terms)), *update_lines(problem, step, terms)]
        # Where terms are left out anyway, leave out one more rather than wrap.
        if size <= MAX_TERMS or all(len(line.text) <= width for line in lines):
            break
    if step.is_pending or not problem.has(Need.ONLINE | Need.TWO_CLASSES):
        return lines
    if rounding_decided(problem, step):
        tie = number(problem.rule.update_margin)
        return [
            *lines,
            Paragraph(f"Rounding decided this step: the exact y·score is {tie}.", Ink.ACCENT),
        ]
    return [*lines, Paragraph(_distance_line(problem, step), optional=True)]


def outcome_line(problem: Problem, step: Step, most: int = MAX_TERMS) -> str:
    if np.ndim(step.score):
        return f"{_scores_line(problem, step)}. {_winner(problem, step)}."
    return f"{score_line(problem, step, most)}, {_outcome(problem, step)}."


def vector_name(problem: Problem, k: int) -> str:
    return f"w[{problem.model.label_name(k)}]" if problem.model.shape else "w"


def score_line(problem: Problem, step: Step, most: int = MAX_TERMS) -> str:
    start = f"Row {step.row + 1:,}, y = {signed(step.label)}: score"
    if not problem.has(Need.WEIGHTS):
        return f"{start} {dual_sum(problem, np.abs(step.before), step.row, step.score)}"
    if not problem.has(Need.DENSE):
        return f"{start} {_sparse_sum(problem, step, most)}"
    notation = problem.notation
    w, x = notation.weights(step.before), problem.shown_point(step.row)
    if problem.train.layout and problem.train.layout.has_categories:
        return f"{start} {_named_sum(notation.names, w, x, np.flatnonzero(x), step.score, most)}"
    shown = shown_terms(len(w), most)
    terms = [(factor(w[j]) if j else number(w[j])) + times(notation, x, j) for j in shown]
    sign = equals(*w[shown], *x[shown], step.score)
    return f"{start} {' + '.join(abridged(terms, most))} {sign} {number(step.score)}"


def times(notation: Notation, x: Floats, j: int) -> str:
    """What follows the shown weight j in a score. A bias stands alone, as it is times 1."""
    return "" if j == notation.place and x[j] == 1 else f"·{factor(x[j])}"


def _sparse_sum(problem: Problem, step: Step, most: int) -> str:
    """The largest terms come first, since a text has more of them than a line can hold."""
    names, w, x = row_terms(problem, step.row, step.before)
    sizes = np.abs(w * x)
    if problem.bias:
        sizes[0 if problem.notation.place == 0 else -1] = -1
    return _named_sum(names, w, x, np.argsort(-sizes, kind="stable"), step.score, most)


def _named_sum(names: list[str], w: Floats, x: Floats, used: Ints, score: float, most: int) -> str:
    """Most inputs are 0, so the others are named instead of counted off."""
    terms = []
    for j in used[shown_terms(len(used), most)]:
        product = factor(w[j]) if x[j] == 1 else f"{factor(w[j])}·{factor(x[j])}"
        terms.append(f"{product} [{shorten(names[j], 20)}]")
    total = " + ".join(abridged(terms, most)) or "0"
    return f"{total} {equals(*w[used], *x[used], score)} {number(score)}"


def similarities(problem: Problem, rows: Ints, row: int) -> Floats:
    """K(xᵢ, x) + 1 of some rows with one row. Without a kernel, K is the dot product."""
    return problem.space.similarity(problem.features[rows], problem.features[row])


def dual_sum(problem: Problem, alpha: Ints, row: int, score: float) -> str:
    """The score as η Σ α y (K + 1), over the rows with α > 0."""
    used = np.flatnonzero(alpha)
    if not len(used):
        return "0 (every α is 0)"
    if len(used) > MAX_TERMS + 1:
        used = np.append(used[:MAX_TERMS], used[-1])
    weights, values = alpha[used] * problem.train.labels[used], similarities(problem, used, row)
    total = " + ".join(abridged([f"{factor(a)}·{factor(k)}" for a, k in zip(weights, values)]))
    if problem.rule.rate != 1:
        total = f"{number(problem.rule.rate)}·({total})"
    return f"{total} {equals(*values, problem.rule.rate, score)} {number(score)}"


def update_lines(problem: Problem, step: Step, most: int = MAX_TERMS) -> list[Paragraph]:
    if step.is_pending:
        return [Paragraph("The update has not been made yet.")]
    if not problem.has(Need.ONLINE):
        return _batch_lines(problem, step, most)
    if not step.updated:
        return [Paragraph(f"No update: {_what_stays(problem, step, most)}.")]
    if not problem.has(Need.WEIGHTS):
        return [Paragraph(_counts_line(problem, step), Ink.STRONG)]
    if not problem.has(Need.DENSE):
        many = problem.model.shape
        said = _who_changed(problem, step) if many else update_sentence(problem, step, most)
        return [Paragraph(said, Ink.STRONG)]
    changed = shown_changes(problem, step)
    if len(changed) > _CHANGES_SHOWN or (problem.image and problem.model.shape):
        return [Paragraph(_who_changed(problem, step), Ink.STRONG)]
    return [
        Paragraph(
            f"{vector_name(problem, k)} ← {sum_of_vectors(before, factors, x, after, most)}.",
            Ink.STRONG,
        )
        for k, before, factors, x, after in changed
    ]


def _what_stays(problem: Problem, step: Step, most: int) -> str:
    if not problem.has(Need.WEIGHTS):
        return "every α stays as it is"
    if problem.model.shape:
        return "every class keeps its weights"
    if not problem.has(Need.DENSE):
        return "every weight stays as it is"
    return f"w stays {vector(problem.notation.weights(step.before), most)}"


def _who_changed(problem: Problem, step: Step) -> str:
    """Without the arithmetic, where there would be too much of it."""
    names: dict[str, list[str]] = {}
    for change in changes(problem, step):
        names.setdefault(change.verb, []).append(vector_name(problem, change.vector))
    point = "this picture" if problem.image else "this point"
    sizes = {abs(float(np.prod(change.factors))) for change in changes(problem, step)}
    if sizes != {1}:
        point = f"{number(min(sizes))} × {point}" if len(sizes) == 1 else f"a multiple of {point}"
    objects = {"gains": f" {point}", "loses": " it" if "gains" in names else f" {point}"}
    parts = (
        f"{listing(some, most=4)} {verb if len(some) == 1 else verb[:-1]}{objects.get(verb, '')}"
        for verb, some in names.items()
    )
    return f"{', and '.join(parts)}."


def _counts_line(problem: Problem, step: Step) -> str:
    old, new = (problem.space.vectors(state)[:, step.row] for state in (step.before, step.after))
    kernel = "K + 1" if problem.bias else "K"
    if len(old) == 1:
        alpha = int(abs(old[0]))
        return f"Its α ← {alpha:,} + 1 = {alpha + 1:,}. Each term of a score is α·y times {kernel}."
    moved = (
        f"for {problem.model.label_name(k)} from {number(old[k])} to {number(new[k])}"
        for k in np.flatnonzero(old != new)
    )
    return f"This row's count goes {listing(moved, most=3)}."


def _batch_lines(problem: Problem, step: Step, most: int) -> list[Paragraph]:
    """The sum that a batch builds up over an epoch, and the update that it ends in."""
    learner, is_last = problem.learner, step.row == len(problem) - 1
    assert isinstance(learner, Batch)
    rows, c = learner.asked(step.before)
    rows, c = rows[rows <= step.row], c[rows <= step.row]
    if not len(rows):
        return [Paragraph("The sum is empty" + ("." if is_last else " so far."))]
    which = count(len(rows), "row")
    if len(rows) <= 5:
        which = f"{'rows' if len(rows) > 1 else 'row'} {listing((rows + 1).tolist())}"
    if not problem.has(Need.DENSE):  # the sum is too long to write, and the picture shows w
        if is_last:
            return [Paragraph(f"The weights gain the epoch's sum over {which}.", Ink.STRONG)]
        return [Paragraph(f"So far the sum holds {which}. w is fixed until the epoch ends.")]
    totals, sums = problem.space.vectors(learner.space.summed(rows, c)), ""
    written = problem.notation.weights
    totals = written(totals)
    if len(totals) == 1:
        shown = totals[0][shown_terms(len(totals[0]), most)]
        sums = f": Σ {problem.rule.term}·x {equals(*shown)} {vector(totals[0], most)}"
    if not is_last:
        waiting = Paragraph("w is fixed until the epoch ends.", Ink.FAINT, optional=True)
        return [Paragraph(f"So far the sum holds {which}{sums}."), waiting]
    before, after = (written(problem.space.vectors(w)) for w in (step.before, step.after))
    moved = np.flatnonzero(totals.any(axis=1)).tolist() or [0]
    lines = [
        f"{vector_name(problem, k)} ← "
        f"{sum_of_vectors(before[k], [problem.rule.rate], totals[k], after[k], most)}."
        for k in moved[: _CHANGES_SHOWN + 1]
    ]
    if len(moved) > _CHANGES_SHOWN:
        lines = [f"The weights of {len(moved)} classes each gain their own sum."]
    said = Paragraph(f"The epoch's sum is over {which}{sums}.")
    return [said, *(Paragraph(line, Ink.STRONG) for line in lines)]


def _outcome(problem: Problem, step: Step) -> str:
    rule, wrong = problem.rule, bool(problem.model.wrong(step.score, step.label))
    if problem.has(Need.LOSS):
        return f"so {stated('y - score', step.label - step.score)}"
    if is_due(problem, step) and not wrong:
        return f"correct, but {why_update(problem)}"
    if step.score == 0 and TIES[rule.tie]:
        return f"which predicts {signed(TIES[rule.tie])}: {'a mistake' if wrong else 'correct'}"
    if wrong and not is_due(problem, step):
        if problem.space.is_zero_row[step.row]:
            return "a mistake, but this point is all zeros"
        is_skipped = step.score == 0 and rule.tie == "skip"
        return "a mistake, but " + ("ties are skipped" if is_skipped else "w does not change")
    if step.score == 0:
        return "which is a mistake"
    return "a mistake" if wrong else "correct"


def why_update(problem: Problem) -> str:
    """On a point that is correct."""
    if margin := problem.rule.update_margin:
        return f"within the margin of {number(margin)}"
    if problem.has(Need.PERCEPTRON):  # so it is one against the rest
        return "some class's own score has the wrong sign"
    return "this rule still updates w"


def _scores_line(problem: Problem, step: Step) -> str:
    """The best scores, and always the point's own class's."""
    shown, name = (
        np.argsort(-step.score, kind="stable")[:_SCORES_SHOWN].tolist(),
        problem.model.label_name,
    )
    if step.label not in shown:
        shown[-1] = step.label
    scores = [f"{name(k)}: {rounded(step.score[k])}" for k in shown]
    if len(shown) < len(step.score):
        scores.insert(-1 if step.label == shown[-1] else len(scores), "…")
    return f"Row {step.row + 1:,}, y = {name(step.label)}. Scores ({', '.join(scores)})"


def _winner(problem: Problem, step: Step) -> str:
    winner = int(problem.model.predict(step.score))
    best = np.flatnonzero(step.score == step.score.max())
    if winner == NO_CLASS:
        return "A tie is a mistake" if step.label in best else "Others tie: a mistake"
    wins = f"So {problem.model.label_name(winner)} {'is first' if len(best) > 1 else 'wins'}"
    if winner != step.label:
        return f"{wins}: a mistake"
    return f"{wins}, but {why_update(problem)}" if is_due(problem, step) else f"{wins}: correct"


def boundary_name(problem: Problem) -> str:
    is_line = problem.is_flat and problem.train.dim == 2 and problem.has(Need.TWO_CLASSES)
    return "line" if is_line else "boundary"


def _distance_line(problem: Problem, step: Step) -> str:
    score = problem.space.score(step.after, step.row)
    start = f"Score now {'' if is_short(score) else '≈ '}{number(score)}"
    if not problem.has(Need.WEIGHTS | Need.DENSE):
        return f"{start}." if step.updated else ""
    name = boundary_name(problem)
    length = float(np.linalg.norm(step.after[: len(problem.feature_map)]))
    if length == 0:
        return f"{start}: there is no {name}, as all scores are equal."
    start = f"{start}, at" if step.updated else "The point is at"
    space = f"from the {name}" if problem.feature_map.is_identity else "in feature space"
    side = (
        "its own side" if score * step.label > 0 else "the wrong side" if score else f"the {name}"
    )
    return f"{start} distance {abs(score) / length:.3g} {space}, on {side}."
