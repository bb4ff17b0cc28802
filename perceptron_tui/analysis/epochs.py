"""The chosen predictor at the end of each epoch, or every few steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from perceptron_tui.analysis.grading import graders, loss
from perceptron_tui.analysis.report import Report, weights_report
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Floats, finish


@dataclass(frozen=True, eq=False)
class Milestone:
    step: int
    epoch: int
    updates: int
    accuracy: float
    test_accuracy: float | None
    loss: float | None
    state: Floats | None

    def report(self, problem: Problem) -> Report:
        fields = {name: value for name, value in vars(self).items() if name != "state"}
        return fields | weights_report(problem, self.state)


def count_milestones(frame: Frame, every: int | None) -> int:
    return -(-frame.step // (every or len(frame.problem)))


def milestones(frame: Frame, every: int | None) -> Iterator[Milestone]:
    """Yield results every `every` steps (by default, each epoch) and at the frame's own step."""
    problem, (on_train, on_test) = frame.problem, graders(frame.run)
    name, every = problem.setup.predictor, every or len(problem)
    for step in chain(range(every, frame.step, every), [frame.step] if frame.step else []):
        grade = finish(on_train.predictor(name, step))
        tested = finish(on_test.predictor(name, step)) if on_test else None
        yield Milestone(
            step,
            -(-step // len(problem)),
            frame.run.log.updates_by(step),
            grade.accuracy,
            tested.accuracy if tested else None,
            None if grade.state is None else loss(problem, grade.scores),
            grade.state,
        )
