"""Weights whose bias, or threshold, keeps the value that it started with."""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.support import Bools, Floats, Ints


class FixedBias(Primal):
    is_bias_fixed = True

    @property
    def unmet(self) -> Unmet:
        return {Need.PERCEPTRON: "a bias that learns, and this one is fixed"}

    def updated(self, state: Floats, row: int, c: Any) -> Floats:
        new = super().updated(state, row, c)
        self.vectors(new)[:, -1] = self.vectors(state)[:, -1]
        return new

    def summed(self, rows: Ints, c: Floats) -> Floats:
        total = super().summed(rows, c)
        self.vectors(total)[:, -1] = 0
        return total

    @cached_property
    def is_zero_row(self) -> Bools:
        return np.count_nonzero(self.features[:, : self.width - 1], axis=1) == 0

    def in_words(self, eta: str, x: str) -> str:
        return f"{super().in_words(eta, x)} The constant's weight stays as it is."
