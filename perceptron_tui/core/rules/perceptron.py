"""The perceptron: after a mistake, w ← w + η·y·x."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_tui.core.needs import Need
from perceptron_tui.core.rules.rule import TIES, Rule


@dataclass(frozen=True)
class PerceptronRule(Rule):
    update_margin: float = 0.0

    def coefficient(self, score: Any, y: Any) -> Any:
        is_mistake = y * score <= self.threshold(y)  # the threshold is usually 0
        return y * is_mistake

    def threshold(self, y: Any) -> Any:
        """The largest y·score that causes an update. Courses differ on a score of exactly 0."""
        if self.update_margin > 0 or self.tie == "mistake":
            return self.update_margin
        tie_updates = (y != TIES[self.tie]) & (self.tie != "skip")
        return np.where(tie_updates, 0.0, -math.ulp(0.0))  # "≤ the float below 0" means "< 0"

    title = "the perceptron"
    meets = Need.PERCEPTRON
    term = "y"

    def when(self, margin: str) -> tuple[str, str]:
        if self.update_margin:
            test = f"{margin} ≤ {self.update_margin:g}"
            return f"If {test}", f"the rows with {test}"
        return "After a mistake", "its mistakes"

    @property
    def why_right_points_update(self) -> str | None:
        return f"within the margin of {self.update_margin:g}" if self.update_margin else None
