"""One point's score, term by term: what each word of a text counts for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.core import Need, Working, is_sparse
from perceptron_tui.core.vectors import dots
from perceptron_tui.data.bag import Bag
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, Ints


class Piece(NamedTuple):
    """A token, or what stands between two tokens."""

    text: str
    term: int | None  # its place among the reading's terms, if it is an input
    follows_a_space: bool


@dataclass(frozen=True, eq=False)
class Reading:
    """With many classes, a term's weight is that of one class less that of its rival."""

    text: str
    places: Ints  # of the point's non-zeros, among the inputs
    names: list[str]
    x: Floats
    before: Floats  # each term's weight
    after: Floats
    bias: float  # what it adds to the total, before any update
    scores: Any  # before any update
    sides: tuple[int, int]  # the classes that a weight below 0 and one above 0 count for
    wanted: int  # the sign that the total should have had, if this is a mistake; or else 0

    @cached_property
    def products(self) -> Floats:
        return self.before * self.x

    @cached_property
    def misleading(self) -> Ints:
        """The terms that pulled a mistake the wrong way, the strongest first."""
        pull = self.products * self.wanted
        return np.argsort(pull, kind="stable")[: np.count_nonzero(pull < 0)]

    @cached_property
    def by_size(self) -> Ints:
        return np.argsort(-np.abs(self.products), kind="stable")


def has_words(problem: Problem) -> bool:
    """Whether each weight is that of a word. Scaling makes the points dense."""
    has_texts = problem.train.texts is not None
    return has_texts and is_sparse(problem.features) and problem.has(Need.WEIGHTS)


def term_noun(problem: Problem) -> str:
    bag = problem.train.bag
    return "input" if bag is None else "word" if bag.ngrams == 1 else "term"


def non_zeros(problem: Problem, row: int) -> tuple[Ints, Floats]:
    assert is_sparse(problem.features)
    return problem.features.row(row)


def read_step(problem: Problem, step: Working) -> Reading:
    texts, model = problem.train.texts, problem.model
    places, x = non_zeros(problem, step.row)
    sides = (step.rival, step.label) if model.shape else (0, 1)
    wanted = (1 if model.shape else int(step.label)) * step.is_mistake
    text = texts[step.row] if texts else ""
    return _reading(problem, text, places, x, (step.before, step.after), step.score, sides, wanted)


def read_text(problem: Problem, text: str, state: Floats) -> Reading:
    """A text that has no label. Of many classes, the best is set against the second best."""
    bag, model = problem.train.bag, problem.model
    assert bag is not None
    point = bag.points([text], "The sentence")
    assert is_sparse(point)
    places, x = point.row(0)
    # The bias is added last, as it is in training, so that the two round alike.
    w = problem.space.shaped(state)
    scores = dots(w[..., places], x) if len(x) else np.zeros(model.shape)
    scores = scores + (w[..., -1] if problem.bias else 0)
    sides = 0, 1
    if model.shape:
        best = int(scores.argmax())
        sides = int(model.rival(scores, best)), best
    return _reading(problem, text, places, x, (state, state), scores, sides, 0)


def _reading(
    problem: Problem,
    text: str,
    places: Ints,
    x: Floats,
    states: tuple[Floats, Floats],
    scores: Any,
    sides: tuple[int, int],
    wanted: int,
) -> Reading:
    def weights(state: Floats, chosen: Any) -> Any:
        w = problem.space.vectors(state)[:, chosen]
        return w[sides[1]] - w[sides[0]] if problem.model.shape else w[0]

    names = [problem.train.columns[j] for j in places.tolist()]
    before, after = (weights(state, places) for state in states)
    bias = float(weights(states[0], -1)) if problem.bias else 0.0
    return Reading(text, places, names, x, before, after, bias, scores, sides, wanted)


def pieces(reading: Reading, bag: Bag) -> Iterator[Piece]:
    """The text as it was written, cut where the bag cuts it. It is read only as far as needed."""
    terms = {name: k for k, name in enumerate(reading.names)}
    lowered = reading.text.lower()
    # A few letters grow when they are lower-cased, and then the places would not match.
    text = reading.text if len(lowered) == len(reading.text) else lowered
    done = 0
    for token in bag.pattern(lowered).finditer(lowered):
        yield from _between(text, done, token.start())
        start, done = token.span()
        yield Piece(text[start:done], terms.get(token[0]), text[start - 1 : start].isspace())
    yield from _between(text, done, len(text))


def _between(text: str, start: int, stop: int) -> Iterator[Piece]:
    for mark in re.compile(r"\S+").finditer(text, start, stop):
        yield Piece(mark[0], None, text[mark.start() - 1 : mark.start()].isspace())
