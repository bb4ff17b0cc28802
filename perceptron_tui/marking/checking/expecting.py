"""Every result that a function could return on a case, if a reading of it were true."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_tui.marking.checking.cases import MOST_EPOCHS, TINY_ROWS, Case
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis
from perceptron_tui.marking.diagnose.program import Moment, Program
from perceptron_tui.support import Floats

_EPOCHS_TO_CONVERGE = 30 * MOST_EPOCHS  # some conventions take far longer than the textbook rule
_EPOCHS_FOR_A_BUG = 20  # most bugs never converge
_USUAL_LIMITS = 50, 100, 200, 500, 1000
_MOST_FOLLOWED = 200  # weights at the start of an epoch, in all the orders of one case
_MOST_RUNS = 300  # each order of the rows makes another, and so does a tie that rounding decides
_MOST_RANDOM_STEPS = 24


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
        return _predicted(program, limit if epochs is None else epochs, order, predictor)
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
        after = (step for moment, left in going for step in _steps(program, moment, left, order))
        going = list({(_key(moment), left): (moment, left) for moment, left in after}.values())
    return (moment for moment, _ in going)


def _key(moment: Moment) -> bytes:
    return (moment.w.round(12) + 0.0).tobytes()


def _distinct(moments: Iterable[Moment]) -> list[Moment]:
    return list({_key(moment): moment for moment in moments}.values())


def _predicted(program: Program, epochs: int, order: str, predictor: str) -> list[Moment] | None:
    """The averages or the pockets. None if there are too many ways for the run to go."""
    rows, found = len(program.order), []
    if order not in ("cyclic", "first") and epochs * rows > _MOST_RANDOM_STEPS:
        return None
    runs = (
        _in_order(program, epochs) if order == "cyclic" else _in_any_order(program, epochs, order)
    )
    for place, run in enumerate(runs):
        if place == _MOST_RUNS:
            return None
        states, times = np.array([m.w for m in run]), np.array([m.step for m in run])
        if predictor == "pocket":
            is_seen = (times % rows == 0) | (not program.hypothesis.pockets_by_epoch)
            is_seen[-1] = True
            results = _pocketed(program, states[is_seen])
        else:
            results = _averages(states, times, {run[-1].step, epochs * rows})
        found += [run[-1]._replace(w=w) for w in results]
    return list({moment.w.tobytes(): moment for moment in found}.values())


def _in_order(program: Program, epochs: int) -> Iterator[list[Moment]]:
    rows, going = len(program.order), [[Moment(program.start, 0 * program.start)]]
    while going:
        run = going.pop()
        while run[-1].step < epochs * rows:
            *others, usual = program.moves(run[-1])
            going += [[*run, other] for other in others]
            run.append(usual)
            if usual.step - run[-2].step == rows and usual.updates == run[-2].updates:
                break  # an epoch without an update
        yield run


def _in_any_order(program: Program, epochs: int, order: str) -> Iterator[list[Moment]]:
    rows = frozenset(range(len(program.order)))
    going = [([Moment(program.start, 0 * program.start)], rows)]
    while going:
        run, left = going.pop()
        step = run[-1].step
        if step == epochs * len(rows):
            yield run
        elif not program.due(run[-1])[1].any():  # it may end its epoch, and then make a clean one
            clean = (math.ceil(step / len(rows)) + 1) * len(rows)
            for end in {step, min(clean, epochs * len(rows))}:
                yield [*run, run[-1]._replace(step=end)]
        else:
            after = {(m.w.tobytes(), rest): m for m, rest in _steps(program, run[-1], left, order)}
            for (_, rest), moment in after.items():
                going.append(([*run, moment._replace(step=step + 1)], rest or rows))


def _steps(
    program: Program, moment: Moment, left: frozenset[int], order: str
) -> Iterator[tuple[Moment, frozenset[int]]]:
    """Each way to take one step, with the rows that may still come in this epoch."""
    surely, maybe = program.due(moment)
    seeks_mistakes = order in ("misclassified", "first")
    if seeks_mistakes and not surely.any():
        yield moment, left
    for row in sorted(left):
        rest = left - {row} if order.startswith("shuffle") else left
        if maybe[row]:
            for w in program.results(moment, np.s_[row : row + 1]):
                yield moment._replace(w=w, updates=moment.updates + 1), rest
        if not (surely[row] or seeks_mistakes):
            yield moment, rest
        if surely[row] and order == "first":
            return


def _averages(states: Floats, times: Floats, ends: set[int]) -> Iterator[Floats]:
    """A program may stop after an epoch with no mistake, and may count the start as a step."""
    for end in sorted(ends, reverse=True):
        total = np.diff([1, *times[1:], end + 1]) @ states
        yield total / max(end, 1)
        if states[0].any():
            yield (total + states[0]) / (end + 1)


def _pocketed(program: Program, states: Floats) -> Iterator[Floats]:
    """Any with the fewest errors, however a score of 0 is counted, with or without the start."""
    margins = states @ program.z.T
    is_tied = np.abs(margins) <= 1e-6 * (np.abs(states) @ np.abs(program.z.T))
    for loses_a_tie in (True, program.labels > 0, program.labels < 0):
        errors = np.where(is_tied, loses_a_tie, margins < 0).sum(axis=1)
        has_moved = (states != states[0]).any(axis=1)
        if program.hypothesis.pockets_by_epoch:  # an epoch may end where the run began
            has_moved[1:] = True
        yield from states[errors == errors.min()]
        yield from states[has_moved & (errors == errors[has_moved].min(initial=len(margins.T)))]
