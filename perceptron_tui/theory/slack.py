"""The least-slack linear programme, and its dual.

Primal: minimise Σ ξ subject to u·z + ξ ≥ 1 and ξ ≥ 0.
Dual:   maximise Σ a subject to Σ a z = 0 and 0 ≤ a ≤ 1.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.support import Floats
from perceptron_tui.theory.hull import whiten
from perceptron_tui.theory.margin import Verdict

MAX_SLACK_ROWS = 50_000
MAX_SLACK_CELLS = 300_000


@dataclass(frozen=True, eq=False)
class Slack:
    weights: Floats
    slacks: Floats  # ξ, recomputed from the weights
    multipliers: Floats  # a

    @property
    def total(self) -> float:
        return float(self.slacks.sum())

    @property
    def dual_total(self) -> float:
        return float(self.multipliers.sum())


def within_slack_limit(rows: int, weights: int) -> bool:
    return rows <= MAX_SLACK_ROWS and rows * weights <= MAX_SLACK_CELLS


def no_slack(verdict: Verdict, rows: int) -> Slack:
    """On separable data, u/δ needs no slack at all."""
    assert verdict.separator is not None and verdict.margin is not None
    return Slack(verdict.separator / verdict.margin, np.zeros(rows), np.zeros(rows))


def least_slack(z: Floats) -> Slack | None:
    """Solve the linear programme. Return None if it fails or the primal and dual disagree."""
    from scipy.optimize import linprog

    n, dim = z.shape
    if not z.any():
        return Slack(np.zeros(dim), np.ones(n), np.ones(n))
    white, back = whiten(z)
    # Solve the dual, which has only one constraint per weight. Its multipliers give the weights.
    answer = linprog(
        -np.ones(n),
        A_eq=white.T,
        b_eq=np.zeros(white.shape[1]),
        bounds=(0, 1),
        method="highs-ipm" if n > 2000 else "highs-ds",
        options={"presolve": False},
    )
    if not answer.success:
        return None
    weights = back @ -answer.eqlin.marginals + 0.0
    shortfall = 1 - z @ weights
    slack = Slack(weights, np.where(shortfall > 1e-9, shortfall, 0.0), answer.x.clip(0, 1) + 0.0)
    return slack if abs(slack.total - slack.dual_total) <= 1e-6 * (1 + slack.total) else None
