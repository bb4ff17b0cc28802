"""The rules that --rule takes by name, and a test of what each one claims to be.

The bounds, the proof and the fast loops hold only for the true perceptron and delta rules. So a
rule is tried on probes of all magnitudes. You may rewrite it as you like, and it keeps its claims
while it gives the same answers. If it does not, it runs as it is written, and claims nothing.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from perceptron_tui.core.needs import Need
from perceptron_tui.core.rules.delta import DeltaRule
from perceptron_tui.core.rules.perceptron import PerceptronRule
from perceptron_tui.core.rules.rule import TIES, Rule
from perceptron_tui.support import Floats

RULES: dict[str, type[Rule]] = {"perceptron": PerceptronRule, "delta": DeltaRule}

_SIZES = np.concatenate([10.0 ** np.arange(-100, 101, 4), 1.19 ** np.arange(-100, 101)])
_WIDTHS = (1, 2, 3, 4, 5, 11, 65, 785)


@lru_cache(256)
def tried(rule: Rule) -> Rule:
    """The rule itself, or a variant of it that is safe to run and claims only what is true."""
    kind, changes = type(rule), dict[str, Any]()
    score, y = _probes(rule)
    try:
        c = rule.coefficient(score, y)
        takes_arrays = np.shape(c) == score.shape
    except (ValueError, TypeError):  # it uses `if` on a score
        takes_arrays = False
    if not takes_arrays:
        one_at_a_time = np.vectorize(rule.coefficient, otypes=[float])
        changes["coefficient"] = lambda _, score, y: one_at_a_time(score, y)[()]
        c = one_at_a_time(score, y)
    adds_the_point, spares_its_arguments = _try_update(rule)
    if not spares_its_arguments:
        changes["update"] = lambda _, w, x, c: rule.update(w.copy(), x.copy(), c)
    if not adds_the_point:
        changes["adds_the_point"] = False
    if rule.meets and not (adds_the_point and _is_as_claimed(rule, score, y, c)):
        claims = ("meets", "title", "term", "when", "why_right_points_update")
        changes |= {name: vars(Rule)[name] for name in claims}
    return type(kind.__name__, (kind,), changes)(**vars(rule)) if changes else rule


def _probes(rule: Rule) -> tuple[Floats, Floats]:
    """Scores for both labels, with the floats on each side of every likely threshold."""
    edges = np.append(np.arange(11) / 2, rule.level)
    sizes = np.concatenate([_SIZES, edges, np.nextafter(edges, -1), np.nextafter(edges, np.inf)])
    return np.concatenate([sizes, -sizes] * 2), np.repeat([1.0, -1.0], 2 * len(sizes))


def _is_as_claimed(rule: Rule, score: Floats, y: Floats, c: Floats) -> bool:
    if not isinstance(rule, PerceptronRule):
        return rule.meets == Need.LOSS and np.array_equal(c, y - score)
    at_zero = y if rule.tie == "skip" else TIES[rule.tie]
    is_due = np.where(score == 0, at_zero, np.sign(score)) != y
    if rule.update_margin:
        is_due = y * score <= rule.update_margin
    in_fast_loops = y * score <= rule.threshold(y)
    return np.array_equal(c, y * is_due) and np.array_equal(in_fast_loops, is_due)


def _try_update(rule: Rule) -> tuple[bool, bool]:
    """Whether `update` gives w + η·c·x, and whether it leaves w and x as they were."""
    adds = spares = True
    for width, size, c in zip(_WIDTHS, (1, 1e-30, 1, 0.1, 1e30, 1e4, 1e-4, 10), [1, -1, -0.3] * 3):
        given = size * np.cos(np.arange(2 * width)).reshape(2, width)
        given[1, -1] = 1  # the constant
        w, x = copies = given.copy()
        with np.errstate(all="ignore"):
            expected = w + rule.rate * c * x
            try:
                adds &= np.array_equal(rule.update(w, x, c), expected)
            except (IndexError, ValueError):  # it was written for one number of inputs
                adds = False
        spares &= np.array_equal(copies, given)
    return adds, spares
