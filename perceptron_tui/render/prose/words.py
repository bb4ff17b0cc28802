"""The arithmetic of sparse points, which names each term in place of counting it off."""

import numpy as np

from perceptron_tui.core import NO_CLASS, Change, Terms
from perceptron_tui.render.numbers import equals, is_short, number, rounded
from perceptron_tui.render.plotdata.reading import Reading, non_zeros, term_noun
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import count, listing, quoted, shorten

_NAME_WIDTH = 20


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
