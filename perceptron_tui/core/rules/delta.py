"""The delta rule (Adaline, LMS): right or wrong, w ← w + η·(y - score)·x."""

from typing import Any

from perceptron_tui.core.needs import Need
from perceptron_tui.core.rules.rule import Rule


class DeltaRule(Rule):
    def coefficient(self, score: Any, y: Any) -> Any:
        return y - score

    title = "the delta rule"
    usual_rate = 0.01
    meets = Need.LOSS
    term = "(y - score)"

    def when(self, margin: str) -> tuple[str, str]:
        return "Right or wrong", "every row"

    why_right_points_update = "its score is not yet y"

    @property
    def refuses(self) -> dict[str, str]:
        return super().refuses | {"order": "updates on every row"}
