"""Two ways to learn many classes. Each class has its own weights, and the highest score wins."""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.models.model import NO_CLASS, Model, Update, room_from_thresholds
from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.core.rules.rule import TIES, Rule
from perceptron_tui.support import Floats, Ints, shorten


class ClassScores(Model):
    """A model with one score per class, along the last axis. A label is a class's index."""

    margin_name = "lead over the rival"

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.classes),)

    @property
    def vector_names(self) -> tuple[str, ...]:
        return self.classes

    @property
    def unmet(self) -> Unmet:
        return {Need.TWO_CLASSES: "one w between two classes, and here each class has its own"}

    @cached_property
    def one_hot(self) -> Floats:
        return np.eye(len(self.classes))

    @cached_property
    def _leave_out(self) -> Floats:
        return np.where(self.one_hot, -np.inf, 0.0)

    def numbers(self, labels: Any) -> Ints:
        return np.asarray(labels, np.intp)

    def label_name(self, label: Any) -> str:
        return shorten(self.classes[int(label)], 12)

    def vector_name(self, k: int) -> str:
        return f"w[{self.label_name(k)}]"

    def predict(self, scores: Any) -> Ints:
        """Predict the top class. A tie gives the first, or NO_CLASS if ties count as mistakes."""
        winner = scores.argmax(axis=-1)
        if self.tie not in ("mistake", "skip"):
            return winner
        sharing = (scores == scores.max(axis=-1, keepdims=True)).sum(axis=-1)
        return np.where(sharing == 1, winner, NO_CLASS)

    def rival(self, scores: Any, labels: Any) -> Any:
        return (scores + self._leave_out[labels]).argmax(axis=-1)

    def margin(self, scores: Any, labels: Any) -> Any:
        own = (scores * self.one_hot[labels]).sum(axis=-1)
        return own - (scores + self._leave_out[labels]).max(axis=-1)

    def targets(self, labels: Any) -> Any:
        return 2 * self.one_hot[labels] - 1

    def ballots(self, scores: Floats) -> Floats:
        return self.predict(scores)[..., None] == np.arange(len(self.classes))

    def room(self, scores: Floats, level: float) -> Floats:
        best = np.sort(scores, axis=-1)[..., -3:]
        room = room_from_thresholds(best[..., -1] - best[..., -2], level)
        if level:  # a correct point can update too, so a tie between rivals matters
            room = np.minimum(room, best[..., 1] - best[..., 0])
        return room


class Multiclass(ClassScores):
    """Applies the two-class rule to the point's own class and its rival, the best other class."""

    ties = ("mistake", "first")

    @property
    def rule_tie(self) -> str:
        return "negative" if self.tie == "first" else self.tie

    def coefficients(self, rule: Rule, scores: Any, labels: Any) -> Any:
        rival = self.rival(scores, labels)
        own_less_rival = self.one_hot[labels] - self.one_hot[rival]
        lead = (own_less_rival * scores).sum(axis=-1)
        y = np.sign(labels - rival)  # the later of the two classes is +1
        return (y * rule.coefficient(y * lead, y))[..., None] * own_less_rival

    def in_words(self, rule: Rule, change: str) -> str:
        gain = change.format(c="" if rule.term == "y" else f"{rule.term}·")
        when = rule.when(f"its {self.margin_name}")[0]
        return f"{when}, its own class's w gains {gain}, and the best other class's loses it."


class OneVsRest(ClassScores):
    """Trains an independent two-class learner for each class, on the same sequence of rows."""

    ties = (*TIES, "first")
    shape_for_users = ()

    @property
    def unmet(self) -> Unmet:
        learners = "a single learner, and one against the rest has one for each class"
        return super().unmet | {Need.ONE_LEARNER: learners}

    @property
    def rule_tie(self) -> str:
        return "mistake" if self.tie == "first" else self.tie

    def least_margin(self, scores: Any, labels: Any) -> Any:
        return (self.targets(labels) * scores).min(axis=-1)

    def applying(self, update: Update) -> Update:
        def update_each(w: Floats, x: Floats, label: int) -> Floats:
            ys = self.targets(label).tolist()
            return np.array([update(own.copy(), x.copy(), y) for own, y in zip(w, ys)])

        return update_each

    def room(self, scores: Floats, level: float) -> Floats:
        each = room_from_thresholds(scores, level).min(axis=-1)
        return np.minimum(super().room(scores, 0), each)

    def in_words(self, rule: Rule, change: str) -> str:
        each = "Each w takes y = +1 for its own class, and -1 for the rest."
        return f"{each} {super().in_words(rule, change)}"
