"""The base class of update rules. Training, rewinding and the screen all use its methods."""

from dataclasses import dataclass
from typing import Any, ClassVar

from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.support import Floats

TIES = {"mistake": 0.0, "positive": 1.0, "negative": -1.0, "skip": 0.0}  # what score 0 predicts


@dataclass(frozen=True)
class Rule:
    """A point x ends in the constant 1. Its label is y = ±1, and its score is w·x.

    Each field of a rule is filled from the option of the same name.
    """

    rate: float = 1.0
    tie: str = "mistake"

    title: ClassVar[str] = "a rule that has been changed"
    usual_rate: ClassVar[float] = 1.0
    term: ClassVar[str] = "c"  # how the screen writes the coefficient
    # catalogue.py tries the rule's code, and withdraws these two claims if they are not true.
    meets: ClassVar[Need] = Need.NOTHING
    adds_the_point: ClassVar[bool] = True  # `update` is w + η·c·x

    def coefficient(self, score: Any, y: Any) -> Any:
        """The c in w ← w + η·c·x. It is 0 if the point causes no update."""
        raise NotImplementedError

    def update(self, w: Floats, x: Floats, c: float) -> Floats:
        return w + self.rate * c * x

    def threshold(self, y: Any) -> Any:
        """The y·score at which the rule changes its mind, if it has one."""
        return 0.0

    @property
    def level(self) -> float:
        """The γ of the bounds: how far a point can be on its own side and still cause an update."""
        return max(float(self.threshold(1.0)), 0.0)

    def when(self, margin: str) -> tuple[str, str]:
        """Say which points update, in two forms: to start a sentence, and after "summed over"."""
        return "With c from the rule's code", "every row"

    @property
    def why_right_points_update(self) -> str | None:
        """The end of a sentence that begins "correct, but". None if only mistakes update."""
        return "this rule still updates w"

    @property
    def refuses(self) -> dict[str, str]:
        """The options this rule rejects, with reasons. "order" means misclassified or first."""
        refused = {} if Need.PERCEPTRON in self.meets else {"kernel": "has no dual form here"}
        return refused if self.adds_the_point else refused | {"batch": "has no batch form"}

    @property
    def unmet(self) -> Unmet:
        wanted = {Need.PERCEPTRON: "the perceptron rule", Need.LOSS: "the delta rule"}
        return {
            need: f"{rule}, and this run uses {self.title}"
            for need, rule in wanted.items()
            if need not in self.meets
        }
