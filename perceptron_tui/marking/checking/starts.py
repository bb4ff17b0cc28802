"""Finds the weights from which someone's code starts, and whether their number is built in."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from perceptron_tui.marking.checking.calling import CallFailed, Trainer, settings
from perceptron_tui.marking.checking.cases import MOST_INPUTS, Case, Drawing
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, layouts
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import Floats

_FAR = 2.0**20
_PROBE_ROWS = 7  # more than any number of inputs, so that rows and columns cannot be confused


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
    """Two points far from 0 need none with one choice of labels, however far they are."""
    point = _FAR * np.exp(-np.arange(case.inputs))
    # Opposite points tell the start by its weights. If those are 0, the bias gives one class.
    for factors in np.array([[1.0, -1.0], [1.0, 2.0]]):
        pair, unmoved = np.outer(factors, point), []
        for labels in (np.sign(factors), -np.sign(factors)):
            short = replace(case, labels=labels, epochs=case.epochs and 1)
            near, far = (train(replace(short, points=k * pair)) for k in (1, 2))
            unmoved += [near] * np.array_equal(near, far)
        if unmoved:
            break
    return unmoved[0] if len(unmoved) == 1 else case.start


def fixed_inputs(train: Trainer, setup: Setup) -> CallFailed | None:
    """A call that shows it, if the code works with only some numbers of inputs."""
    for no_bias in dict.fromkeys([setup.no_bias, True]) if setup.init == "zero" else ():
        quick, failures = train.on_trial(), []
        for case in _of_each_width(no_bias):
            try:
                quick(case)
            except CallFailed as failure:
                failures.append(failure)
                if failure.was_stopped:
                    break
        # Code that works with only one input has more likely mistaken * for @.
        if works := sorted(quick.inputs_handled - {1}):
            failed = {failure.case.inputs for failure in failures if failure.case}
            is_fixed = failed and failed.isdisjoint(quick.inputs_handled)  # or else the data decide
            train.inputs_handled |= quick.inputs_handled
            return _with_advice(failures[0], works[0], setup) if is_fixed else None
        if any(failure.was_stopped for failure in failures):
            break
    return None


@lru_cache
def _of_each_width(no_bias: bool) -> list[Case]:
    drawing = Drawing(Setup(no_bias=no_bias))
    widths = *range(2, MOST_INPUTS + 1), 1
    return [drawing.draw(_PROBE_ROWS, inputs, 1, margin=1)[0] for inputs in widths * 3]


def _with_advice(failure: CallFailed, works: int, setup: Setup) -> CallFailed:
    assert failure.case is not None
    has_a_bias = failure.case.problem.bias
    keywords = {"init": [0] * (works + has_a_bias)}
    to_add = settings(keywords | ({} if has_a_bias or setup.no_bias else {"no_bias": True}))
    advice = (
        f"It worked with {works} inputs, but not with {failure.case.inputs}. Take the number from "
        f"the data. If it is meant for {works} inputs only, add {to_add} to check."
    )
    return replace(failure, advice=(), keyword=advice)
