"""The horizontal axis that the charts of a run share."""

from perceptron_tui.render.numbers import nice_ceiling
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.simulation.frame import Frame


def count_axis(furthest: float) -> Axis:
    return Axis(0, nice_ceiling(max(furthest, 10)), whole=True)


class Timeline:
    def __init__(self, frame: Frame, furthest: int, unit: str = "step") -> None:
        """The charts run to the step `furthest`. `unit` is "step", "update" or "epoch"."""
        self.frame, self.furthest, self.unit = frame, furthest, unit
        self._log, self._rows = frame.run.log, len(frame.problem)
        self.last_update = self._log.updates_by(furthest)
        self.now, self.end = self.at(frame.step), self.at(furthest)
        self.axis = count_axis(self.end)
        if self.unit == "epoch":
            self.axis = Axis(0, nice_ceiling(max(self.end, 1)), whole=True)

    def at(self, step: int) -> float:
        if self.unit == "update":
            return self._log.updates_by(step)
        return step / self._rows if self.unit == "epoch" else step

    def series(self, updates: list[int], values: list[float]) -> tuple[list[float], list[float]]:
        """Values at some updates, as a curve. Each holds until the next, if none is skipped."""
        xs, ys = [self.at(self._log.step_of(update)) for update in updates], values
        if self.unit != "update" and updates[-1] == len(updates) - 1:
            xs = [x for pair in zip(xs, [*xs[1:], self.end]) for x in pair]
            return xs, [y for y in ys for _ in range(2)]
        return [*xs, self.end], [*ys, ys[-1]]
