"""How a course writes the weights: with the bias last, the bias first, or a threshold.

The engine always keeps the bias last. A notation moves that weight or changes its sign, and does
the same to the point's constant 1. So w·x and w + η·y·x hold for the numbers that are shown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from perceptron_tui.support import Floats, exact

T = TypeVar("T")


class _Style(NamedTuple):
    is_first: bool
    constant: int  # the input that the extra weight multiplies
    noun: str
    short_noun: str
    symbol: str


_STYLES = {
    "bias-last": _Style(False, 1, "bias", "bias", "bias"),
    "bias-first": _Style(True, 1, "bias", "bias", "w0"),
    "threshold": _Style(False, -1, "threshold", "θ", "threshold"),
}
NOTATIONS = tuple(_STYLES)


@dataclass(frozen=True)
class Notation:
    name: str
    features: Sequence[str]
    bias: bool  # without one, every notation writes the same numbers

    def weights(self, w: Floats) -> Floats:
        """As they are shown. The last axis holds one vector, or several end to end."""
        return self._rolled(self._signed(w), 1)

    def point(self, x: Floats) -> Floats:
        """As it is shown, given its features followed by the constant 1."""
        return self.weights(x)

    def read(self, shown: Floats) -> Floats:
        """The engine's weights for those that were shown or typed. It undoes `weights`."""
        return self._signed(self._rolled(shown, -1))

    def arranged(self, features: Sequence[T], extra: T) -> list[T]:
        """One item for each feature, with `extra` in the place of the bias, if there is one."""
        if not self.bias:
            return list(features)
        return [extra, *features] if self._style.is_first else [*features, extra]

    @cached_property
    def names(self) -> list[str]:
        """Of the shown weights: each feature's name, and "bias" or "threshold"."""
        return self.arranged(self.features, self.noun)

    @property
    def symbols(self) -> list[str]:
        """Of the shown weights: w1, w2 and so on, and "bias", "w0" or "threshold"."""
        numbered = [f"w{j + 1}" for j in range(len(self.features))]
        return self.arranged(numbered, self._style.symbol)

    @property
    def place(self) -> int | None:
        """Where the bias or the threshold is among the shown weights."""
        if not self.bias:
            return None
        return 0 if self._style.is_first else len(self.features)

    @property
    def noun(self) -> str:
        return self._style.noun

    @property
    def short_noun(self) -> str:
        return self._style.short_noun

    @property
    def constant(self) -> int:
        return self._style.constant

    @property
    def end(self) -> str:
        """Which of the shown weights the bias or the threshold is."""
        return "first" if self._style.is_first else "last"

    @property
    def x(self) -> str:
        """The point in a formula, such as (x, 1)."""
        return f"({', '.join(self.arranged(['x'], str(self.constant)))})" if self.bias else "x"

    @property
    def _style(self) -> _Style:
        return _STYLES[self.name]

    def _rows(self, w: Floats) -> Floats:
        return w.reshape(-1, len(self.features) + 1)

    def _signed(self, w: Floats) -> Floats:
        if not self.bias or self.constant == 1:
            return w
        rows = self._rows(w).astype(float)
        rows[:, -1] = 0.0 - rows[:, -1]  # plain negation would write a 0 as -0
        return rows.reshape(w.shape)

    def _rolled(self, w: Floats, by: int) -> Floats:
        if not self.bias or not self._style.is_first:
            return w
        return np.roll(self._rows(w), by, axis=1).reshape(w.shape)


def rewritten(row: str, old: str, new: str) -> str:
    """Typed weights that include a bias, such as "1,2,3", as the notation `new` writes them."""
    shown = np.array([float(part) for part in row.split(",")])
    features = [""] * (len(shown) - 1)
    w = Notation(old, features, bias=True).read(shown)
    return ",".join(map(exact, Notation(new, features, bias=True).weights(w)))
