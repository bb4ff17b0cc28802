"""Where someone's weights first leave a correct run: what changed, and what should have."""

import numpy as np

from perceptron_tui.marking.diagnose.printout import Printout
from perceptron_tui.marking.diagnose.program import Program
from perceptron_tui.marking.diagnose.search import Explanation
from perceptron_tui.render.numbers import equals, number, signed, vector
from perceptron_tui.render.prose.arithmetic import score_as_sum
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, count

_TERMS = 8


def what_was_right(closest: Explanation) -> str:
    rows, noun = closest.outcome.rows_checked, closest.hypothesis.printed.removesuffix("s")
    if not rows:
        return "The first change is already wrong."
    first = f"The first {count(rows, noun)} are" if rows > 1 else f"The first {noun} is"
    return f"{first} right{', given that:' if closest.causes else '.'}"


def side_by_side(problem: Problem, printout: Printout, found: Explanation) -> list[list[str]]:
    """A table, in which the bias is last however it was printed."""
    outcome, w = found.outcome, found.outcome.last.w
    rows = [["Expected", f"No update: no point would cause one at w = {vector(w, _TERMS)}."]]
    if outcome.next_row is not None:
        rows = _expected(problem, found, outcome.next_row)
    if outcome.unexplained is None:
        return [*rows, ["Yours", "The weights end here."]]
    theirs = found.hypothesis.as_ours(printout.rows[outcome.unexplained])
    return [*rows, [f"Yours, line {printout.lines[outcome.unexplained]:,}", _sum(w, theirs)]]


def _expected(problem: Problem, found: Explanation, row: int) -> list[list[str]]:
    hypothesis, last = found.hypothesis, found.outcome.last
    program = Program(problem, hypothesis, last.w)
    if hypothesis.printed == "epochs":
        *_, end = program.moves(last)
        while end.step % len(program.order):
            *_, end = program.moves(end)
        return [[f"Expected, epoch {program.epochs_done(end):,}", _sum(last.w, end.w)]]
    after, label = last.w + program.changes[row], float(program.labels[row])
    score = label * float(program.z[row] @ last.w)
    total = score_as_sum(problem, problem.space.terms(last.w, row, problem.notation), score)
    which = "Expected, for example" if hypothesis.any_order else "Expected"
    return [
        [which, f"Row {row + 1:,}, y = {signed(label)}: score {total}."],
        ["", _sum(last.w, after)],
    ]


def _sum(before: Floats, after: Floats) -> str:
    change = np.round(after - before, 12)
    sign = equals(*before[:_TERMS], *change[:_TERMS], *after[:_TERMS])
    return (
        f"w ← {vector(before, _TERMS)} + {vector(change, _TERMS)} {sign} {vector(after, _TERMS)}."
    )


def what_changed(problem: Problem, printout: Printout, closest: Explanation) -> str:
    """The first wrong change, in terms of the rows."""
    hypothesis, outcome, i = closest.hypothesis, closest.outcome, closest.outcome.unexplained
    if i is None or hypothesis.printed != "updates":
        return ""
    program, w = Program(problem, hypothesis, outcome.last.w), outcome.last.w
    change = hypothesis.as_ours(printout.rows[i]) - w
    tolerance = 2 * printout.noise[i].max() + min(
        2 * printout.rounding[i].max(), hypothesis.rate / 4
    )
    is_same = np.abs(program.changes - change) <= tolerance + 1e-9 * np.abs(change).max()
    if is_same.all(axis=1).any():
        row = int(is_same.all(axis=1).argmax())
        margin = float(program.z[row] @ w)
        if program.due(outcome.last)[1][row]:
            return f"That is row {row + 1:,}'s update, but it was not that row's turn."
        return (
            f"That is row {row + 1:,}'s update, but that row was right already: y·score "
            f"{equals(margin)} {number(margin)}. Check the test for a mistake."
        )
    if outcome.next_row is None:
        return ""
    row = outcome.next_row
    expected = program.changes[row]
    factor = float(change @ expected / (expected @ expected))
    if (np.abs(factor * expected - change) <= tolerance + 1e-9 * np.abs(change).max()).all():
        return (
            f"That is {number(round(factor, 3))} times the right change. Check what multiplies x."
        )
    if is_same[row].sum() >= max(len(w) - 1, 1):
        name = problem.weight_names[int(is_same[row].argmin())]
        part = "the bias" if name == "bias" else f"the weight of {name}"
        return f"Only the change to {part} is wrong."
    return (
        "No single row gives that change. Check that the program uses these data, unscaled, and "
        "that it prints after each update."
    )


def rounding_remark(problem: Problem, printout: Printout, found: Explanation) -> str:
    """Why a rate such as 0.1 can change the number of updates."""
    rows, rate = found.hypothesis.as_ours(printout.rows[:1000]), found.hypothesis.rate
    rows = rows[rows.any(axis=1)]
    has_tie = (np.abs(rows @ problem.z[:1000].T) < 1e-9 * rate).any()
    if not has_tie or not rate * 1024 % 1 or found.hypothesis.bugs:
        return ""
    return (
        f"Some scores are 0, and at a rate of {number(rate)} rounding can put those on either "
        "side. So the number of updates may differ from that at a rate of 1."
    )
