"""Where the weights live: written out (primal), or as a sum over the rows (dual)."""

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

    width: int  # of one vector
    magnitude: float  # the largest feature

    def __init__(self, features: Floats, bias: bool, model: Model, rule: Rule) -> None:
        self.features = features  # without the constant
        self.bias, self.model, self.rule = bias, model, rule

    @property
    def unmet(self) -> Unmet:
        return {}

    def vectors(self, state: Floats) -> Floats:
        """A row for each vector."""
        return state.reshape(-1, self.width)

    def shaped(self, state: Floats) -> Floats:
        """As `vectors`, but a single vector stays flat. It also takes a stack of states."""
        return state.reshape(*state.shape[:-1], *self.model.shape, self.width)

    @abstractmethod
    def score(self, state: Floats, row: int) -> Any:
        """One row's scores, added up in index order."""

    @abstractmethod
    def scorer(self, features: Floats) -> Scorer:
        """Scores many points at once. Where rounding could matter, it adds as `score` does."""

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
        """What the rows add to the state, given each one's total coefficient."""

    @abstractmethod
    def replay(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        """The state, then one more for each row's update. `c` has a coefficient for every row."""

    def after(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        return self.replay(state, rows, c)[-1].copy()

    @abstractmethod
    def similarity(self, a: Floats, b: Floats) -> Floats:
        """K(a, b) of matching rows, plus 1 for the constant feature."""

    @cached_property
    def is_zero_row(self) -> Bools:
        """Without a bias, a point that is all zeros can change nothing, so it is never due."""
        return self._zero_rows()

    @abstractmethod
    def _zero_rows(self) -> Bools: ...

    @abstractmethod
    def length(self, state: Floats) -> float:
        """‖w‖, bias included."""
