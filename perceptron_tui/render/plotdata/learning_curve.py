"""One predictor's accuracy on the training and test points, from the start of a run."""

from perceptron_tui.analysis.grading import graders
from perceptron_tui.analysis.history import sample
from perceptron_tui.render.plotdata.curves import Axis, Curves, Role, Series
from perceptron_tui.render.plotdata.progress import ACCURACY_AXIS
from perceptron_tui.render.plotdata.timeline import count_axis
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.work import finish

MAX_EPOCHS = 1000  # a longer run is sampled
_STEPS_SAMPLED = 128


def curves_by_epoch(frame: Frame, predictor: str) -> Curves:
    """The last epoch ends where the run does, as in the table of --history."""
    epochs = sample(frame.epoch, MAX_EPOCHS)
    steps = [min(epoch * len(frame.problem), frame.step) for epoch in epochs]
    axis = Axis(0, max(frame.epoch, 1), whole=True)
    return Curves(axis, ACCURACY_AXIS, _series(frame, predictor, steps, epochs))


def curves_by_step(frame: Frame, predictor: str) -> Curves:
    steps = sample(frame.step, _STEPS_SAMPLED)
    return Curves(count_axis(frame.step), ACCURACY_AXIS, _series(frame, predictor, steps, steps))


def _series(frame: Frame, predictor: str, steps: list[int], xs: list[int]) -> list[Series]:
    series = []
    for grader, role in zip(graders(frame.run), (Role.TRAINING, Role.TEST)):
        if grader is not None:
            ys = [finish(grader.predictor(predictor, step)).accuracy for step in steps]
            series.append(Series(role.name.lower(), role, xs, ys, (xs[-1], ys[-1])))
    return series
