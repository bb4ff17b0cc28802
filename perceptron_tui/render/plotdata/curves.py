"""A chart of curves, as both the terminal and the figures draw it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from perceptron_tui.render.numbers import compact, nice_ceiling, nice_ticks
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import Floats


class Role(Enum):
    """What a series means. Each back end has one colour and one stroke for each role."""

    TRAINING = auto()
    TEST = auto()
    OTHER = auto()  # shown faintly, for comparison
    PINNED = auto()  # of the run that this one is compared with
    COST = auto()  # updates or loss
    LIMIT = auto()  # a bound, or the best that is possible
    UPPER_LIMIT = auto()  # where there are two
    LENGTH = auto()
    ALONG = auto()


# These often run along another curve, which shows through their gaps.
DASHED_ROLES = (Role.TEST, Role.PINNED, Role.LENGTH, Role.LIMIT)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False  # with `low` at 0, the scale is log(1 + value)
    label: Callable[[float], str] = compact
    whole: bool = False
    name_the_top: bool = False  # or a bound of 260 would lie in the row named 100

    def share(self, values: Any) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        low, high, values = self.low, self.high, np.minimum(np.maximum(values, self.low), self.high)
        if self.log:
            low, high, values = (np.log10(v + (self.low == 0)) for v in (low, high, values))
        return (values - low) / ((high - low) or 1)

    def ticks(self, most: int) -> list[float]:
        if not self.log:
            most = min(most, int(self.high - self.low)) if self.whole else most
            return nice_ticks(self.low, self.high, most) if self.high > self.low else [self.low]
        first = math.ceil(math.log10(self.low)) if self.low else 1
        last = math.floor(math.log10(self.high) + 1e-9)
        powers = range(last, first - 1, -max(math.ceil((last - first + 1) / max(most, 1)), 1))
        return ([] if self.low else [0.0]) + [10.0**power for power in reversed(powers)]


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    role: Role
    xs: Sequence[float]
    ys: Sequence[float]
    now: tuple[float, float] | None = None  # the point that belongs to the moment shown


@dataclass(frozen=True)
class Level:
    name: str
    y: float


@dataclass(frozen=True, eq=False)
class Curves:
    x: Axis
    y: Axis
    series: Sequence[Series]
    level: Level | None = None
    now: float | None = None  # set if the curves go on past the moment shown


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
