"""A row's score as a sum with one term for each row that has caused an update."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.arrays import Floats, Ints
from perceptron_tui.learn.needs import Need
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.simulation.run import Run

MAX_REPLAYED = 20_000  # updates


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
    similarities = space.similarity(problem.features[rows], problem.features[row])
    start, score = (
        float(np.atleast_1d(space.score(state, row))[own])
        for state in (problem.learner.start, frame.state)
    )
    terms = problem.rule.rate * counts[rows] * similarities
    return ScoreTerms(row, rows, counts[rows], similarities, terms, start, score)
