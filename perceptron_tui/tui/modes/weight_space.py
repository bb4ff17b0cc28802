"""Weight space's offer of an example in which its picture is exact."""

from functools import partial

from perceptron_tui.simulation.opening import open_data
from perceptron_tui.tui.modes.mode import Key, Mode
from perceptron_tui.tui.saving import unless_unsaved

# These points take five updates, w never lands on a wall, and the solutions are easy to see.
_EXAMPLE = {"seed": 309, "no_bias": True}


class WeightSpaceMode(Mode):
    hints = [("tab", "example")]
    caption_lines = 5

    def keys(self) -> list[Key]:
        open_example = partial(unless_unsaved, self.host, self._open_example)
        return [Key(("tab",), open_example, "an example with only two weights")]

    def _open_example(self) -> None:
        notation = self.session.problem.notation
        cursor = open_data("paper", _EXAMPLE | {"notation": notation.name})
        self.session.open(cursor, f"Six points and no {notation.noun}, so w has two weights.")
        self.session.controls.reset_picture()
