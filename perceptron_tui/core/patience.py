"""Ends a run once its epochs have stopped bringing progress."""

import math

import numpy as np

from perceptron_tui.core.log import UpdateLog
from perceptron_tui.core.needs import Need
from perceptron_tui.core.training import Training
from perceptron_tui.support import Floats


class Patience:
    def __init__(self, problem: Training, log: UpdateLog) -> None:
        self._problem, self._log = problem, log
        self._best, self._idle_epochs = math.inf, 0
        self.next_look = len(problem)  # the step that ends the next epoch

    def runs_out_by(self, step: int) -> bool:
        """Look at each epoch that has ended since the last call."""
        problem = self._problem
        while self.next_look <= step:
            cost = self._cost(self._log.state(self._log.updates_by(self.next_look)))
            is_progress = cost < self._best - problem.tolerance * (1 + 1e-9)  # T itself is not
            self._idle_epochs = 0 if is_progress else self._idle_epochs + 1
            self._best, self.next_look = min(cost, self._best), self.next_look + len(problem)
        return self._idle_epochs >= (problem.patience or 0)

    def _cost(self, state: Floats) -> float:
        model, labels = self._problem.model, self._problem.labels
        scores = self._problem.space.scores(state)
        if self._problem.has(Need.LOSS):
            return float(np.mean((model.targets(labels) - scores) ** 2))
        return float(np.mean(model.wrong(scores, labels)))
