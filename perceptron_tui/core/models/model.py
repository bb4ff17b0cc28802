"""How scores become predictions, and how a rule for two classes applies to them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from perceptron_tui.core.needs import Unmet
from perceptron_tui.core.rules.rule import TIES, Rule
from perceptron_tui.support import Bools, Floats, Ints

NO_CLASS = -1  # what a tie predicts, if it counts as a mistake

Update = Callable[[Floats, Floats, Any], Floats]  # from w, x and y to the new w


@dataclass(frozen=True)
class Model(ABC):
    """Interprets scores. Its methods accept one point's scores, or arrays of many."""

    classes: tuple[str, ...]
    tie: str = "mistake"

    ties: ClassVar[tuple[str, ...]]  # the values of --tie that this model accepts
    margin_name: ClassVar[str] = "y·score"

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]:
        """The shape of one point's scores: () for a single score, or (number of classes,)."""

    @property
    @abstractmethod
    def vector_names(self) -> tuple[str, ...]:
        """What each vector of weights is called."""

    @property
    def unmet(self) -> Unmet:
        return {}

    @property
    def rule_tie(self) -> str:
        """What a score of 0 means to the rule."""
        return self.tie

    @abstractmethod
    def numbers(self, labels: Any) -> Ints:
        """Return the index of each label's class."""

    @abstractmethod
    def label_name(self, label: Any) -> str:
        """Format a label for display in a worked calculation."""

    @abstractmethod
    def predict(self, scores: Any) -> Ints:
        """Return the index of the predicted class, or NO_CLASS."""

    def wrong(self, scores: Any, labels: Any) -> Bools:
        return self.predict(scores) != labels

    @abstractmethod
    def rival(self, scores: Any, labels: Any) -> Any:
        """Return the index of the best-scoring other class. A tie gives the first."""

    @abstractmethod
    def margin(self, scores: Any, labels: Any) -> Any:
        """Return each point's margin, which is positive when its own class scores highest."""

    def least_margin(self, scores: Any, labels: Any) -> Any:
        """The margin that the perceptron's update depends on."""
        return self.margin(scores, labels)

    @abstractmethod
    def targets(self, labels: Any) -> Any:
        """For each score, +1 if it should be high and -1 if it should be low."""

    def coefficients(self, rule: Rule, scores: Any, labels: Any) -> Any:
        """For each vector of weights, the c in w ← w + η·c·x."""
        return rule.coefficient(scores, self.targets(labels))

    def applying(self, update: Update) -> Update:
        """Adapt a user's update function so that it takes all of the model's weights."""
        return update

    @property
    def shape_for_users(self) -> tuple[int, ...]:
        """The shape of the w given to a user's function, without its last axis."""
        return self.shape

    @abstractmethod
    def ballots(self, scores: Floats) -> Floats:
        """Return one vote for the predicted class, in an array shaped like the scores."""

    @abstractmethod
    def room(self, scores: Floats, level: float) -> Floats:
        """How far each point's scores are from changing its prediction or its update."""

    def vector_name(self, k: int) -> str:
        return "w"

    def in_words(self, rule: Rule, change: str) -> str:
        """The update as a sentence. `change` is η·c·x, with {c} where the coefficient goes."""
        return f"{rule.when('y·score')[0]}, w ← w + {change.format(c=rule.term + '·')}."


class TwoClasses(Model):
    """One vector of weights. Its score is above 0 for the class +1, and below for -1."""

    ties = tuple(TIES)
    shape = ()
    vector_names = ("w",)

    def numbers(self, labels: Any) -> Ints:
        return np.greater(labels, 0).astype(np.intp)

    def label_name(self, label: Any) -> str:
        return "+1" if label > 0 else "-1"

    def signs(self, scores: Any) -> Floats:
        """+1 or -1; or 0, which matches neither label, for a tie that counts as a mistake."""
        signs = np.sign(scores)
        return np.where(signs == 0, TIES[self.tie], signs) if TIES[self.tie] else signs

    def predict(self, scores: Any) -> Ints:
        signs = self.signs(scores)
        return np.where(signs == 0, NO_CLASS, signs > 0)

    def wrong(self, scores: Any, labels: Any) -> Bools:
        return self.signs(scores) != labels

    def rival(self, scores: Any, labels: Any) -> Any:
        return 1 - self.numbers(labels)

    def margin(self, scores: Any, labels: Any) -> Any:
        return labels * scores

    def targets(self, labels: Any) -> Any:
        return labels

    def ballots(self, scores: Floats) -> Floats:
        return self.signs(scores)

    def room(self, scores: Floats, level: float) -> Floats:
        return room_from_thresholds(scores, level)


def room_from_thresholds(scores: Floats, level: float) -> Floats:
    room = np.abs(scores)
    return np.minimum(room, np.abs(room - level)) if level else room
