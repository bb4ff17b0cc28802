"""How the weights are stored: explicitly (primal), or as a sum over the rows (dual)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

from perceptron_tui.arrays import Bools, Floats, Ints
from perceptron_tui.learn.models.model import Model
from perceptron_tui.learn.needs import Unmet
from perceptron_tui.learn.rules.rule import Rule

# Scores some fixed points, for one state or for a stack of states.
Scorer = Callable[[Floats], Floats]


class Space(ABC):
    """A state is one flat array, which holds the model's vectors end to end.

    The space keeps no state of its own, so any moment of a run can be revisited.
    """

    width: int  # the length of one weight vector
    magnitude: float  # the largest absolute value of a feature

    def __init__(self, features: Floats, bias: bool, model: Model, rule: Rule) -> None:
        self.features = features  # without the constant
        self.bias, self.model, self.rule = bias, model, rule

    @property
    def unmet(self) -> Unmet:
        return {}

    def vectors(self, state: Floats) -> Floats:
        """Reshape a state into a matrix with one row for each weight vector."""
        return state.reshape(-1, self.width)

    def shaped(self, state: Floats) -> Floats:
        """As `vectors`, but a single vector stays flat. It also takes a stack of states."""
        return state.reshape(*state.shape[:-1], *self.model.shape, self.width)

    @abstractmethod
    def score(self, state: Floats, row: int) -> Any:
        """One row's scores, added up in index order."""

    @abstractmethod
    def scorer(self, features: Floats) -> Scorer:
        """Return a function that scores these points. Near a tie, it rounds as `score` does."""

    @cached_property
    def scores(self) -> Scorer:
        return self.scorer(self.features)

    @abstractmethod
    def scores_of(self, state: Floats, rows: Ints) -> Floats: ...

    @abstractmethod
    def updated(self, state: Floats, row: int, c: Any) -> Floats:
        """The state after this row's update, given a coefficient for each vector."""

    @abstractmethod
    def change(self, c: Floats) -> Floats:
        """Return the total change to the state, given the sum of each row's coefficients."""

    @abstractmethod
    def replay(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        """Return the state, then the state after each update. `c` holds every row's coefficient."""

    def after(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        return self.replay(state, rows, c)[-1].copy()

    @abstractmethod
    def similarity(self, a: Floats, b: Floats) -> Floats:
        """Compute K(a, b) row by row, plus 1 if there is a bias."""

    @cached_property
    def is_zero_row(self) -> Bools:
        """Which rows are all zeros. Without a bias, such a row can never change the weights."""
        return self._zero_rows()

    @abstractmethod
    def _zero_rows(self) -> Bools: ...

    @abstractmethod
    def length(self, state: Floats) -> float:
        """‖w‖, bias included."""
