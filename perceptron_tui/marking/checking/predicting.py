"""What the averaged perceptron and the pocket could return."""

import math
from collections.abc import Iterator

import numpy as np

from perceptron_tui.marking.diagnose.program import Moment, Program
from perceptron_tui.support import Floats

_MOST_RUNS = 300  # each order of the rows makes another, and so does a tie that rounding decides
_MOST_RANDOM_STEPS = 24


def predicted(program: Program, epochs: int, order: str, predictor: str) -> list[Moment] | None:
    """None if there are too many ways for the run to go."""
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
            after = {(m.w.tobytes(), rest): m for m, rest in steps(program, run[-1], left, order)}
            for (_, rest), moment in after.items():
                going.append(([*run, moment._replace(step=step + 1)], rest or rows))


def steps(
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
