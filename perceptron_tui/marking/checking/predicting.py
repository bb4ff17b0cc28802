"""What the averaged perceptron and the pocket could return, when the rows come in order."""

from collections.abc import Iterator

import numpy as np

from perceptron_tui.marking.diagnose.program import Moment, Program
from perceptron_tui.support import Floats

_MOST_RUNS = 64  # each tie that rounding could decide makes another


def predicted(program: Program, epochs: int, predictor: str) -> list[Moment] | None:
    """None if there are too many ways for the run to go."""
    rows, found = len(program.order), []
    going = [[Moment(program.start, 0 * program.start)]]
    for _ in range(_MOST_RUNS):
        run = going.pop()
        while run[-1].step < epochs * rows:
            *others, usual = program.moves(run[-1])
            going += [[*run, other] for other in others]
            run.append(usual)
            if usual.step - run[-2].step == rows and usual.updates == run[-2].updates:
                break  # an epoch without an update
        states, steps = np.array([m.w for m in run]), np.array([m.step for m in run])
        if predictor == "pocket":
            results = _pocketed(program, states)
        else:
            results = _averages(states, steps, {run[-1].step, epochs * rows})
        found += [run[-1]._replace(w=w) for w in results]
        if not going:
            return list({moment.w.tobytes(): moment for moment in found}.values())
    return None


def _averages(states: Floats, steps: Floats, ends: set[int]) -> Iterator[Floats]:
    """A program may stop after an epoch with no mistake, and may count the start as a step."""
    for end in sorted(ends, reverse=True):
        total = np.diff([1, *steps[1:], end + 1]) @ states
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
        yield from states[errors == errors.min()]
        yield from states[has_moved & (errors == errors[has_moved].min(initial=len(margins.T)))]
