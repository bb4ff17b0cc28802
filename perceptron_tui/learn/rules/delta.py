"""The delta rule (Adaline, LMS): right or wrong, w ← w + η·(y - score)·x."""

from typing import Any

from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.rules.rule import Rule


class DeltaRule(Rule):
    def coefficient(self, score: Any, y: Any) -> Any:
        return y - score

    title = "the delta rule"
    usual_rate = 0.01
    meets = Need.LOSS
    term = "(y - score)"

    def when(self, margin: str) -> tuple[str, str]:
        return "Right or wrong", "every row"

    @property
    def refuses(self) -> dict[str, str]:
        reasons = {"order": "updates on every row", "update_margin": "updates at any margin"}
        return super().refuses | reasons
