"""How a model's parameters are stored, and how they score a point.

A new kind of model needs only `width`, `scorer` and `updated`. It then claims nothing, and views
that need more are refused.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.core.features import Kernel
from perceptron_tui.core.models.model import Model
from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.rules.rule import Rule
from perceptron_tui.core.units import Units
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.support import Bools, Floats, Ints

# Scores some fixed points, for one state or for a stack of states.
# In a space with `units`, a mean of states is followed by its number of steps.
Scorer = Callable[..., Floats]


class Terms(NamedTuple):
    """One point's scores as sums, in the run's notation. Each term is a weight times an input."""

    name: Callable[[int], str]
    weights: Floats  # a row for each score
    inputs: Floats
    bias: int | None = None  # which term it is
    is_complete: bool = False  # whether every weight of the model has a term
    headings: tuple[str, str] = "weights", "point"

    def largest_first(self, scores: Any = slice(None)) -> Ints:
        """The terms by their size in these scores. The bias, which is always shown, leads."""
        sizes = np.abs(self.weights[scores] * self.inputs).sum(axis=0) + 1e-9 * np.abs(self.inputs)
        return np.argsort(
            -np.where(np.arange(len(sizes)) == self.bias, np.inf, sizes), kind="stable"
        )


class Space(ABC):
    """A state is one flat array, which holds the model's vectors end to end.

    The space keeps no state of its own, so any moment of a run can be revisited.
    """

    width: int  # the length of one vector
    title = "this model"
    parameters = "every parameter"
    when_blank = "score = 0"  # why there is no boundary at the start
    is_bias_fixed = False
    kernel: Kernel | None = None
    units: Units | None = None  # if there are any, ties are as on paper

    def __init__(self, features: Floats, bias: bool, model: Model, rule: Rule) -> None:
        self.features = features  # without the constant
        self.bias, self.model, self.rule = bias, model, rule
        self.magnitude = max(magnitude(features), float(bias))

    @abstractmethod
    def scorer(self, features: Floats) -> Scorer:
        """Return a function that scores these points. Near a tie, it rounds as `score` does."""

    @abstractmethod
    def updated(self, state: Floats, row: int, c: Any) -> Floats:
        """The state after this row's update, given a coefficient for each vector."""

    @property
    def unmet(self) -> Unmet:
        return {
            Need.WEIGHTS: f"one weight for each feature, which {self.title} does not have",
            Need.LINEAR: f"a score of the form w·x, which {self.title} does not have",
        }

    def vectors(self, state: Floats) -> Floats:
        """Reshape a state into a matrix with one row for each vector."""
        return state.reshape(-1, self.width)

    def shaped(self, state: Floats) -> Floats:
        """As `vectors`, but a single vector stays flat. It also takes a stack of states."""
        return state.reshape(*state.shape[:-1], *self.model.shape, self.width)

    @cached_property
    def scores(self) -> Scorer:
        return self.scorer(self.features)

    def scores_of(self, state: Floats, rows: Ints) -> Floats:
        return self.scorer(self.features[rows])(state)

    def score(self, state: Floats, row: int) -> Any:
        """One row's scores. It is these that decide whether the row causes an update."""
        return self.scores_of(state, np.array([row]))[0]

    def terms(self, state: Floats, row: int, notation: Notation) -> Terms | None:
        """None if the score is no such sum."""
        return None

    def counts(self, state: Floats, row: int) -> Floats | None:
        """The row's count for each score, if the state holds counts in place of weights."""
        return None

    def in_words(self, eta: str, x: str) -> str:
        """One point's update as a sentence."""
        return f"{self.rule.when('y·score')[0]}, {self.title} changes its parameters."

    @cached_property
    def is_zero_row(self) -> Bools:
        """Which rows are all zeros. Without a bias, such a row can never change the weights."""
        return np.zeros(len(self.features), bool)

    def length(self, state: Floats) -> float:
        """‖w‖, bias included."""
        return float(np.linalg.norm(state))

    def slope(self, state: Floats) -> float:
        """What to divide a score by, to get a distance from the boundary. It is 0 if none does."""
        return 0.0


class LinearSpace(Space):
    """A score is w·φ(x), and an update adds a multiple of φ(x) to w."""

    when_blank = "w = 0"

    @property
    def unmet(self) -> Unmet:
        return {}

    @abstractmethod
    def similarity(self, a: Floats, b: Floats) -> Floats:
        """Compute K(a, b) row by row, plus 1 if there is a bias."""

    @abstractmethod
    def change(self, c: Floats) -> Floats:
        """Return the total change to the state, given the sum of each row's coefficients."""

    @abstractmethod
    def replay(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        """Return the state, then the state after each update. `c` holds every row's coefficient."""

    def after(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        return self.replay(state, rows, c)[-1].copy()
