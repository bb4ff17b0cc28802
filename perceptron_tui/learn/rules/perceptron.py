"""The perceptron: after a mistake, w ← w + η·y·x."""

from typing import Any

from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.rules.rule import Rule


class PerceptronRule(Rule):
    def coefficient(self, score: Any, y: Any) -> Any:
        is_mistake = y * score <= self.threshold(y)  # the threshold is usually 0
        return y * is_mistake

    title = "the perceptron"
    meets = Need.PERCEPTRON
    term = "y"

    def when(self, margin: str) -> tuple[str, str]:
        if self.update_margin:
            test = f"{margin} ≤ {self.update_margin:g}"
            return f"If {test}", f"the rows with {test}"
        return "After a mistake", "its mistakes"
