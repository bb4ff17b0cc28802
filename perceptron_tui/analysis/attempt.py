"""Weights that were chosen by hand, and how well they do on the training points."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import EPSILON, Bools, Floats


@dataclass(frozen=True, eq=False)
class Attempt:
    problem: Problem
    weights: Floats  # with the bias last

    @cached_property
    def scores(self) -> Floats:
        return self.problem.space.scores(self.weights)

    @cached_property
    def wrong(self) -> Bools:
        return self.problem.model.wrong(self.scores, self.problem.train.labels)

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @cached_property
    def worst_row(self) -> int:
        return int((self.problem.train.labels * self.scores).argmin())

    @property
    def least(self) -> float:
        """The least y·score."""
        return float(self.problem.train.labels[self.worst_row] * self.scores[self.worst_row])

    @property
    def length(self) -> float:
        return math.hypot(*self.weights)

    @property
    def length_without_bias(self) -> float:
        return math.hypot(*self.weights[: len(self.problem.feature_map)])

    @property
    def margin(self) -> float | None:
        """The smallest y·score divided by ‖w‖, bias included. δ is its largest possible value."""
        return self.least / self.length if self.length else None

    @property
    def gap(self) -> float | None:
        """The distance from the boundary to the worst point, negative if it is misclassified."""
        return self.least / self.length_without_bias if self.length_without_bias else None

    @cached_property
    def rounding_row(self) -> int | None:
        """A row whose score is so near 0 that rounding may have given it its sign."""
        sizes = np.abs(self.problem.z) @ np.abs(self.weights)
        close = (self.scores != 0) & (np.abs(self.scores) < len(self.weights) * EPSILON * sizes)
        return int(close.argmax()) if close.any() else None

    def beats(self, other: "Attempt") -> bool:
        """Whether this attempt misclassifies fewer points, or as many with a larger `gap`."""
        if self.errors != other.errors:
            return self.errors < other.errors
        return self.gap is not None and (other.gap is None or self.gap > other.gap)


def rounded_attempt(problem: Problem, weights: Floats) -> Attempt:
    """Round to 4 significant figures, or more if needed to misclassify the same points."""
    unrounded = Attempt(problem, weights)
    for figures in (4, 6, 9, 12):
        attempt = Attempt(problem, np.array([float(f"{w:.{figures}g}") for w in weights]))
        if (attempt.wrong == unrounded.wrong).all():
            return attempt
    return unrounded
