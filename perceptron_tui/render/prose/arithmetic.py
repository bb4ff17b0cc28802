"""One step's working as sentences, with the real numbers. Sparse points name their terms."""

import numpy as np

from perceptron_tui.core import NO_CLASS, TIES, Change, Terms, Working
from perceptron_tui.core.rounding import rounding_decided
from perceptron_tui.core.schedules import Sum
from perceptron_tui.render.cells import Ink, Paragraph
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
from perceptron_tui.render.plotdata.reading import Reading, non_zeros, term_noun
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, count, listing, quoted, shorten

_CELLS_A_TERM = 14  # at the least, so no line has room for more terms than this allows
_SCORES_SHOWN, _CHANGES_SHOWN = 3, 3
_NAME_WIDTH = 20


def working(problem: Problem, step: Working, width: int = 78) -> list[Paragraph]:
    size = problem.space.width
    for most in range(max(min(size, width // _CELLS_A_TERM), MAX_TERMS), MAX_TERMS - 2, -1):
        lines = [Paragraph(outcome_line(problem, step, most)), *update_lines(problem, step, most)]
        # Where terms are left out anyway, leave out one more rather than wrap.
        if size <= MAX_TERMS or all(len(line.text) <= width for line in lines):
            break
    if step.is_pending or step.batch or np.ndim(step.score):
        return lines
    if rounding_decided(problem, step):
        said = f"Rounding decided this step: on paper, y·score is {number(problem.rule.level)}."
        return [*lines, Paragraph(said, Ink.ACCENT)]
    return [*lines, Paragraph(_distance_line(problem, step), optional=True)]


def outcome_line(problem: Problem, step: Working, most: int = MAX_TERMS) -> str:
    if np.ndim(step.score):
        return f"{_scores_line(problem, step)}. {_winner(problem, step)}."
    total = score_as_sum(problem, step.terms, step.score, most, bool(step.counts))
    point = f"Row {step.row + 1:,}, y = {signed(step.label)}"
    return f"{point}: score {total}, {_outcome(problem, step)}."


def score_as_sum(
    problem: Problem,
    terms: Terms | None,
    score: float,
    most: int = MAX_TERMS,
    is_dual: bool = False,
) -> str:
    if terms is None:
        return rounded(score)
    name, [w], x, bias, is_complete, _ = terms
    has_categories = problem.train.layout and problem.train.layout.has_categories
    if is_dual and not len(x):
        return "0 (every α is 0)"
    if is_dual or (is_complete and not has_categories):
        return written_sum(w, x, bias, score, most)
    # Most inputs are 0, so the others are named. A text has many, so its largest come first.
    sizes = np.where(np.arange(len(x)) == bias, -1, np.abs(w * x))
    used = np.flatnonzero(x) if is_complete else np.argsort(-sizes, kind="stable")
    named = [
        f"{factor(w[j])}{'' if x[j] == 1 else f'·{factor(x[j])}'} [{shorten(name(j), 20)}]"
        for j in used[shown_terms(len(used), most)]
    ]
    total = " + ".join(abridged(named, most)) or "0"
    return f"{total} {equals(*w[used], *x[used], score)} {number(score)}"


def written_sum(w: Floats, x: Floats, bias: int | None, score: float, most: int = MAX_TERMS) -> str:
    """A bias stands alone, as it is times 1."""
    shown = shown_terms(len(w), most)
    terms = [
        (factor if j else number)(w[j]) + ("" if j == bias and x[j] == 1 else f"·{factor(x[j])}")
        for j in shown
    ]
    sign = equals(*w[shown], *x[shown], score)
    return f"{' + '.join(abridged(terms, most))} {sign} {number(score)}"


def update_lines(problem: Problem, step: Working, most: int = MAX_TERMS) -> list[Paragraph]:
    if step.is_pending:
        return [Paragraph("The update has not been made yet.")]
    if step.batch:
        return _batch_lines(problem, step, step.batch, most)
    if not step.updated:
        return [Paragraph(f"No update: {_what_stays(problem, step, most)}.")]
    terms, changes, is_many = step.terms, step.changes, np.ndim(step.score)
    if step.counts:
        said = [_counts_line(problem, step, *step.counts)]
    elif not (terms and changes):
        said = [f"The update changes the parameters of {problem.space.title}."]
    elif not (terms.is_complete or is_many):
        said = [update_sentence(terms, changes[0], most)]
    elif not terms.is_complete or len(changes) > _CHANGES_SHOWN or (problem.image and is_many):
        said = [_who_changed(problem, changes)]
    else:
        said = [_change_line(problem, change, most) for change in changes]
    return [Paragraph(line, Ink.STRONG) for line in said]


def _change_line(problem: Problem, change: Change, most: int) -> str:
    k, before, factors, x, after = change
    return f"{problem.model.vector_name(k)} ← {sum_of_vectors(before, factors, x, after, most)}."


def _what_stays(problem: Problem, step: Working, most: int) -> str:
    if step.terms and step.terms.is_complete and not np.ndim(step.score):
        return f"w stays {vector(step.terms.weights[0], most)}"
    return f"{problem.space.parameters} stays as it is"


def multiple_of(point: str, changes: list[Change]) -> str:
    sizes = {abs(change.size) for change in changes}
    if len(sizes) > 1:
        return f"multiples of {point}"
    return point if sizes == {1} else f"{rounded(min(sizes))} × {point}"


def _who_changed(problem: Problem, changes: list[Change]) -> str:
    """Without the arithmetic, where there would be too much of it."""
    names: dict[str, list[str]] = {}
    for change in changes:
        names.setdefault(change.verb, []).append(problem.model.vector_name(change.vector))
    point = multiple_of("this picture" if problem.image else "this point", changes)
    objects = {"gains": f" {point}", "loses": " it" if "gains" in names else f" {point}"}
    parts = (
        f"{listing(some, most=4)} {verb if len(some) == 1 else verb[:-1]}{objects.get(verb, '')}"
        for verb, some in names.items()
    )
    return f"{', and '.join(parts)}."


def _counts_line(problem: Problem, step: Working, old: Floats, new: Floats) -> str:
    assert step.terms is not None
    if len(old) == 1:
        each = f"Each term of a score is α·y times {step.terms.headings[1].strip('()')}."
        return f"Its α ← {old[0]:,.0f} + 1 = {new[0]:,.0f}. {each}"
    moved = (
        f"for {problem.model.label_name(k)} from {number(old[k])} to {number(new[k])}"
        for k in np.flatnonzero(old != new)
    )
    return f"This row's count goes {listing(moved, most=3)}."


def _batch_lines(problem: Problem, step: Working, batch: Sum, most: int) -> list[Paragraph]:
    """The sum that a batch builds up over an epoch, and the update that it ends in."""
    rows, waiting = batch.rows, "w is fixed until the epoch ends."
    if not len(rows):
        return [Paragraph("The sum is empty" + ("." if batch.is_complete else " so far."))]
    which = count(len(rows), "row")
    if len(rows) <= 5:
        which = f"{'rows' if len(rows) > 1 else 'row'} {listing((rows + 1).tolist())}"
    if not (step.terms and step.terms.is_complete):  # the sum is too long to write
        if batch.is_complete:
            return [Paragraph(f"The weights gain the epoch's sum over {which}.", Ink.STRONG)]
        return [Paragraph(f"So far the sum holds {which}. {waiting}")]
    before, totals, after = (
        problem.notation.weights(problem.space.vectors(w))
        for w in (step.before, batch.total(), step.after)
    )
    if len(totals) == 1:
        shown = totals[0][shown_terms(len(totals[0]), most)]
        which += f": Σ {problem.rule.term}·x {equals(*shown)} {vector(totals[0], most)}"
    if not batch.is_complete:
        said = Paragraph(f"So far the sum holds {which}.")
        return [said, Paragraph(waiting, Ink.FAINT, optional=True)]
    moved, rate = np.flatnonzero(totals.any(axis=1)).tolist() or [0], (problem.rule.rate,)
    lines = [f"The weights of {len(moved)} classes each gain their own sum."]
    if len(moved) <= _CHANGES_SHOWN:
        changes = (Change(k, before[k], rate, totals[k], after[k]) for k in moved)
        lines = [_change_line(problem, change, most) for change in changes]
    said = Paragraph(f"The epoch's sum is over {which}.")
    return [said, *(Paragraph(line, Ink.STRONG) for line in lines)]


def _outcome(problem: Problem, step: Working) -> str:
    tie, wrong = problem.rule.tie, step.is_mistake
    if step.error is not None:
        return f"so {stated('y - score', step.error)}"
    if step.is_due and not wrong:
        return f"correct, but {why_update(problem)}"
    if step.score == 0 and TIES[tie]:
        return f"which predicts {signed(TIES[tie])}: {'a mistake' if wrong else 'correct'}"
    if wrong and not step.is_due:
        if problem.space.is_zero_row[step.row]:
            return "a mistake, but this point is all zeros"
        is_skipped = step.score == 0 and tie == "skip"
        return "a mistake, but " + ("ties are skipped" if is_skipped else "w does not change")
    if step.score == 0:
        return "which is a mistake"
    return "a mistake" if wrong else "correct"


def why_update(problem: Problem) -> str:
    """On a point that is correct. If the rule gives no reason, it is one against the rest."""
    return problem.rule.why_right_points_update or "some class's own score has the wrong sign"


def _scores_line(problem: Problem, step: Working) -> str:
    """The best scores, and always the point's own class's."""
    shown = np.argsort(-step.score, kind="stable")[:_SCORES_SHOWN].tolist()
    if step.label not in shown:
        shown[-1] = step.label
    name = problem.model.label_name
    scores = [f"{name(k)}: {rounded(step.score[k])}" for k in shown]
    if len(shown) < len(step.score):
        scores.insert(-1 if step.label == shown[-1] else len(scores), "…")
    return f"Row {step.row + 1:,}, y = {name(step.label)}. Scores ({', '.join(scores)})"


def _winner(problem: Problem, step: Working) -> str:
    best = np.flatnonzero(step.score == step.score.max())
    if step.prediction == NO_CLASS:
        return "A tie is a mistake" if step.label in best else "Others tie: a mistake"
    winner = problem.model.label_name(step.prediction)
    wins = f"So {winner} is first" if len(best) > 1 else f"So {winner} wins"
    if step.is_mistake:
        return f"{wins}: a mistake"
    return f"{wins}, but {why_update(problem)}" if step.is_due else f"{wins}: correct"


def boundary_name(problem: Problem) -> str:
    return "line" if problem.is_a_line else "boundary"


def _distance_line(problem: Problem, step: Working) -> str:
    score, name = step.score_after, boundary_name(problem)
    start = f"Score now {'' if is_short(score) else '≈ '}{number(score)}"
    if not (step.terms and step.terms.is_complete):
        return f"{start}." if step.updated else ""
    if not (slope := problem.space.slope(step.after)):
        return f"{start}: there is no {name}, as all scores are equal."
    start = f"{start}, at" if step.updated else "The point is at"
    space = f"from the {name}" if problem.feature_map.is_identity else "in feature space"
    side = "its own side" if score * step.label > 0 else "the wrong side"
    side = side if score else f"the {name}"
    return f"{start} distance {abs(score) / slope:.3g} {space}, on {side}."


def with_sign(value: float) -> str:
    return f"{'' if is_short(value) else '≈'}{'+' if value > 0 else ''}{number(value)}"


def class_name(problem: Problem, k: int) -> str:
    return shorten(problem.train.classes[k], 12)


def named_terms(reading: Reading, terms: list[int], most: int) -> str:
    """For example: "good" (+2), "plot" (+1) and 3 more."""
    shown = [
        f"{quoted(shorten(reading.names[k], _NAME_WIDTH))} ({with_sign(reading.products[k])})"
        for k in terms[:most]
    ]
    return listing(shown + [f"{len(terms) - most:,} more"] * (len(terms) > most), most=most + 1)


def misled_sentence(problem: Problem, reading: Reading, most: int = 3) -> str:
    if len(reading.misleading):
        return f"Misled by {named_terms(reading, reading.misleading.tolist(), most)}."
    if reading.bias * reading.wanted < 0:
        return f"Misled by the {problem.notation.noun} alone."
    return f"No {term_noun(problem)} in it has a weight yet."


def total_sentence(problem: Problem, reading: Reading) -> str:
    """How the terms add up, and the class that this predicts."""
    total = float(reading.products.sum())
    winner = int(problem.model.predict(reading.scores))
    outcome = "a tie" if winner == NO_CLASS else class_name(problem, winner)
    name = "lead" if problem.model.shape else "score"
    terms = f"{term_noun(problem).capitalize()}s {with_sign(total)}"
    if problem.bias:
        weight = with_sign(reading.bias * problem.notation.constant)
        terms += f", {problem.notation.noun} {weight}"
    score = total + reading.bias if problem.model.shape else float(reading.scores)
    return f"{terms}: {name} {equals(score)} {number(score)}, so {outcome}."


def update_sentence(terms: Terms, change: Change, most: int) -> str:
    """For two classes: the weights that have changed, with the largest changes first."""
    before, after = change.before, change.after
    order = np.argsort(-np.abs(after - before), kind="stable")[: np.count_nonzero(after != before)]
    moves = [
        f"[{shorten(terms.name(k), _NAME_WIDTH)}] {rounded(before[k])} → {rounded(after[k])}"
        for k in order[: most - 1].tolist()
    ]
    if rest := len(order) - len(moves):
        moves.append(f"{rest:,} more")
    return f"Update: {listing(moves, most=most) or 'only the weights of other inputs change'}."


def its_terms(problem: Problem, row: int) -> str:
    return f"its {count(len(non_zeros(problem, row)[0]), term_noun(problem))}"
