"""Finds the weights from which someone's code starts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_tui.marking.checking.calling import CallFailed, Trainer
from perceptron_tui.marking.checking.cases import Case
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, layouts
from perceptron_tui.support import Floats

_FAR = 2.0**20


def find_start(
    train: Trainer, case: Case, base: Hypothesis
) -> tuple[str, Callable[[Case], Floats] | None]:
    """Whether it is "random", "fixed" or "stated", and how to read one that is not stated."""
    readers = [_at_no_epochs] * train.takes_epochs + [_with_no_update]
    for read in [] if train.facts.get("is_a_command") else [partial(r, train) for r in readers]:
        with suppress(CallFailed):  # an average of no steps, say
            start = read(case)
            as_ours = (layout.as_ours(start) for layout in layouts(base, case.problem))
            if any(np.allclose(w, case.start, atol=0) for w in as_ours):
                break
            # If it does not repeat, or depends on the labels, then it is no start.
            if np.array_equal(start, read(replace(case, labels=-case.labels))):
                others = (read(replace(case, seed=seed)) for seed in range(1, 6))
                is_fixed = all(np.array_equal(start, other) for other in others)
                return "fixed" if is_fixed else "random", read
    return "stated", None


def _at_no_epochs(train: Trainer, case: Case) -> Floats:
    return train(replace(case, epochs=0))


def _with_no_update(train: Trainer, case: Case) -> Floats:
    """Two opposite points far from 0 need none with one choice of labels, however far they are."""
    pair, unmoved = _FAR * np.outer([1, -1], np.exp(-np.arange(case.inputs))), []
    for labels in np.array([[1.0, -1.0], [-1.0, 1.0]]):
        short = replace(case, labels=labels, epochs=case.epochs and 1)
        near, far = (train(replace(short, points=k * pair)) for k in (1, 2))
        unmoved += [near] * np.array_equal(near, far)
    return unmoved[0] if len(unmoved) == 1 else case.start
