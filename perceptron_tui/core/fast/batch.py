"""Batch learning with two classes, with less work in each epoch."""

from functools import cached_property

import numpy as np

from perceptron_tui.core.needs import Need
from perceptron_tui.core.schedules import LARGEST_WEIGHT, Batch
from perceptron_tui.support import EPSILON, Floats

_SCORES_AT_ONCE = 2**16  # more would not stay in the cache


class FastBatch(Batch):
    def train(self, state: Floats, epochs: int) -> tuple[int, Floats]:
        """Train with a shortcut, and use the plain code for any epoch where it might differ."""
        if self._has_zero_rows:
            return super().train(state, epochs)
        shortcut = self._every_row if Need.LOSS in self.rule.meets else self._clear_mistakes
        made, quick = 0, 1
        while made < epochs:
            # After a failure it tries one epoch, so that little is wasted if it fails again.
            quick, state = shortcut(state, epochs - made if quick else 1)
            if not quick:
                plain, state = super().train(state, 1)
                if not plain:
                    break
            made += quick or 1
        return made, state

    @cached_property
    def _has_zero_rows(self) -> bool:
        return bool(self.space.is_zero_row.any())

    def _clear_mistakes(self, state: Floats, _: int) -> tuple[int, Floats]:
        """Run one perceptron epoch, unless a score is within rounding of the threshold."""
        space, threshold = self.space, self.rule.level
        rounding = 4 * len(state) * EPSILON * space.magnitude * sum(map(abs, state.tolist()))
        margins = space.features @ state[: space.dim]
        margins += state.item(-1) if space.bias else 0.0
        margins *= self.labels
        due = (margins <= threshold + rounding).nonzero()[0]
        if not len(due) or margins.take(due).max() >= threshold - rounding:
            return 0, state
        return 1, state + self.rule.rate * space.summed(due, self.labels.take(due))

    def _every_row(self, state: Floats, epochs: int) -> tuple[int, Floats]:
        """Run delta-rule epochs assuming that no row has c = 0, and check that afterwards."""
        x, y, eta, bias = self.space.features, self.labels, self.rule.rate, self.space.bias
        w, b = state[: self.space.dim], state.item(-1) if bias else 0.0
        weights, biases, coefficients = [], [], []
        with np.errstate(over="ignore", invalid="ignore"):  # divergence is only checked afterwards
            for _ in range(min(epochs, _SCORES_AT_ONCE // len(y) or 1)):
                c = self.rule.coefficient(x @ w + b, y)
                weights.append(w)
                biases.append(b)
                coefficients.append(c)
                w = w + eta * (c @ x)
                if bias:
                    b = b + eta * np.add.reduce(c)
            size = np.abs(np.concatenate([*weights, biases])).max()
        if not size < LARGEST_WEIGHT or (np.concatenate(coefficients) == 0).any():
            return 0, state
        return len(weights), np.append(w, b) if bias else w
