"""Every result that a function could return on a case, if a reading of it were true."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_tui.marking.checking.cases import MOST_EPOCHS, TINY_ROWS, Case
from perceptron_tui.marking.checking.predicting import predicted, steps
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis
from perceptron_tui.marking.diagnose.program import Moment, Program
from perceptron_tui.support import Floats

_EPOCHS_TO_CONVERGE = 30 * MOST_EPOCHS  # some conventions take far longer than the textbook rule
_EPOCHS_FOR_A_BUG = 20  # most bugs never converge
_USUAL_LIMITS = 50, 100, 200, 500, 1000
_MOST_FOLLOWED = 200  # weights at the start of an epoch, in all the orders of one case


class CodeReading(NamedTuple):
    """One account of how a function works."""

    hypothesis: Hypothesis
    order: str
    predictor: str = "last"

    @property
    def has_random_order(self) -> bool:
        return self.order not in ("cyclic", "first")

    def on(self, case: Case) -> Hypothesis:
        """A skipped row is the first or the last, and the last depends on the case."""
        hypothesis = self.hypothesis._replace(rate=self.hypothesis.rate * case.rate_factor)
        return hypothesis._replace(skips_row=len(case)) if hypothesis.skips_row > 1 else hypothesis


def endings(reading: CodeReading, case: Case, epochs: int | None) -> list[Moment] | None:
    """There are several if the order is random, or if rounding could decide a tie.

    None if there are too many to list.
    """
    if reading.has_random_order and len(case) > TINY_ROWS:
        return None
    hypothesis = reading.on(case)
    start = case.start if case.own_start is None else hypothesis.as_ours(case.start)
    hypothesis = hypothesis._replace(bias_first=False, negated_bias=False)
    return _endings(reading._replace(hypothesis=hypothesis), case, tuple(start), epochs)


def is_settled(reading: CodeReading, case: Case, w: Floats) -> bool:
    """Whether no row would cause another update."""
    program = Program(case.problem, reading.on(case), case.problem.learner.start)
    return not program.due(Moment(w, 1e-6 * np.abs(w)))[0].any()


@lru_cache(maxsize=2**14)  # most of a class make the same few mistakes
def _endings(
    reading: CodeReading, case: Case, first_weights: tuple[float, ...], epochs: int | None
) -> list[Moment] | None:
    (hypothesis, order, predictor), start = reading, np.array(first_weights)
    program = Program(case.problem, hypothesis, start)
    limit = _EPOCHS_FOR_A_BUG if hypothesis.bugs else _EPOCHS_TO_CONVERGE
    # The last weights of a run that converges are also the best.
    if predictor == "averaged" or (predictor == "pocket" and epochs is not None):
        return predicted(program, limit if epochs is None else epochs, order, predictor)
    if epochs is None and order not in ("cyclic", "first"):
        order = "misclassified"  # with no epochs to count, any row may cause the next update
    going, ended, followed = [Moment(start, 0 * start)], [], 0
    # From a start of its own it may need very many epochs, and so meet a limit that is built in.
    may_be_slow = epochs is None and case.own_start is not None and not hypothesis.bugs
    for done in range(limit if epochs is None else epochs):
        ended += going if may_be_slow and done in _USUAL_LIMITS else []
        followed += len(going)
        if (followed if reading.has_random_order else len(going)) > _MOST_FOLLOWED:
            return None
        before = set(map(_key, going))
        due = [program.due(moment) for moment in going]
        if not hypothesis.resets:
            ended += [moment for moment, (surely, _) in zip(going, due) if not surely.any()]
            going = [moment for moment, (_, maybe) in zip(going, due) if maybe.any()]
        going = _distinct(_epoch(program, going, order))
        if set(map(_key, going)) == before:
            break  # every later epoch would end here too
    else:
        may_be_slow |= epochs is None and not (hypothesis.bugs or ended)  # as a batch can be
    if may_be_slow and going:
        return None
    return _distinct(ended if epochs is None else ended + going)


def _epoch(program: Program, moments: list[Moment], order: str) -> Iterator[Moment]:
    if order != "cyclic":
        yield from _epoch_in_any_order(program, moments, order)
        return
    going, rows = list(moments), len(program.order)
    while going:
        moment = going.pop()
        for after in program.moves(moment):
            if after.step > moment.step and not after.step % rows:
                yield after
            else:
                going.append(after)


def _epoch_in_any_order(program: Program, moments: list[Moment], order: str) -> Iterator[Moment]:
    rows = frozenset(range(len(program.order)))
    going = [(moment, rows) for moment in moments]
    for _ in rows:
        after = (step for moment, left in going for step in steps(program, moment, left, order))
        going = list({(_key(moment), left): (moment, left) for moment, left in after}.values())
    return (moment for moment, _ in going)


def _key(moment: Moment) -> bytes:
    return (moment.w.round(12) + 0.0).tobytes()


def _distinct(moments: Iterable[Moment]) -> list[Moment]:
    return list({_key(moment): moment for moment in moments}.values())
