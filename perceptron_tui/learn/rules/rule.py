"""The base class of update rules. Training, rewinding and the screen all use its methods."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.needs import Need, Unmet

TIES = {"mistake": 0.0, "positive": 1.0, "negative": -1.0, "skip": 0.0}  # what score 0 predicts


@dataclass(frozen=True)
class Rule:
    """A point x ends in the constant 1. Its label is y = ±1, and its score is w·x."""

    rate: float = 1.0
    tie: str = "mistake"
    update_margin: float = 0.0

    # These defaults promise no bound or proof. A subclass's values are used only while its
    # code is unchanged: see catalogue.py.
    title: ClassVar[str] = "a rule that has been changed"
    usual_rate: ClassVar[float] = 1.0
    meets: ClassVar[Need] = Need.NOTHING
    term: ClassVar[str] = "c"  # how the screen writes the coefficient

    def coefficient(self, score: Any, y: Any) -> Any:
        """The c in w ← w + η·c·x. It is 0 if the point causes no update."""
        raise NotImplementedError

    def update(self, w: Floats, x: Floats, c: float) -> Floats:
        return w + self.rate * c * x

    def threshold(self, y: Any) -> Any:
        """The largest y·score that is a mistake. Courses differ on a score of exactly 0."""
        if self.update_margin > 0 or self.tie == "mistake":
            return self.update_margin
        tie_updates = (y != TIES[self.tie]) & (self.tie != "skip")
        return np.where(tie_updates, 0.0, -math.ulp(0.0))  # "≤ the float below 0" means "< 0"

    def when(self, margin: str) -> tuple[str, str]:
        """Say which points update, in two forms: to start a sentence, and after "summed over"."""
        return "With c from the rule's code", "every row"

    @property
    def refuses(self) -> dict[str, str]:
        """The options this rule rejects, with reasons. "order" means misclassified or first."""
        refused = {} if Need.PERCEPTRON in self.meets else {"kernel": "has no dual form here"}
        return refused if self.adds_the_point else refused | {"batch": "has no batch form"}

    @property
    def adds_the_point(self) -> bool:
        """Whether `update` is still w + η·c·x."""
        return True

    @property
    def version(self) -> str | None:
        """A hash that tells a saved run if its rule has changed. None for a built-in rule."""
        return None

    @property
    def unmet(self) -> Unmet:
        wanted = {Need.PERCEPTRON: "the perceptron rule", Need.LOSS: "the delta rule"}
        return {
            need: f"{rule}, and this run uses {self.title}"
            for need, rule in wanted.items()
            if need not in self.meets
        }
