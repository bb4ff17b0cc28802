"""A run's accuracy, its mistakes against their bound, and the proof."""

from dataclasses import replace

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import graders
from perceptron_tui.analysis.history import AccuracyHistory, sample
from perceptron_tui.core import Need, working
from perceptron_tui.export.figures.choice import whose
from perceptron_tui.export.figures.style import COLOURS, Axes, log_scale, plain
from perceptron_tui.render.numbers import amount, equals, percent
from perceptron_tui.render.plotdata.curves import Axis, Curves, Role, Series, Timeline
from perceptron_tui.render.plotdata.progress import (
    ACCURACY_AXIS,
    LossHistory,
    UpdateCount,
    accuracy_curves,
    best_accuracy,
    confusion,
    proof_curves,
)
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import InputError, count, finish, shorten

# The strokes differ too, so that the curves can be told apart in grey.
_STYLES = {
    Role.TRAINING: ("black", "-"),
    Role.TEST: (COLOURS[3], "--"),
    Role.OTHER: ("grey", ":"),
    Role.COST: ("black", "-"),
    Role.LIMIT: (COLOURS[2], ":"),
    Role.UPPER_LIMIT: (COLOURS[3], "-."),
    Role.LENGTH: (COLOURS[0], "--"),
    Role.ALONG: (COLOURS[1], "-"),
}
_MARKED_UP_TO = 41  # points on a curve
_FINER = 6  # a figure has room for this many times the samples of the terminal
MAX_EPOCHS = 1000  # a longer run is sampled
_STEPS_SAMPLED = 128
_MOST_POINTS = 20_000


def draw_curves(axes: Axes, curves: Curves) -> None:
    for series in curves.series:
        colour, stroke = _STYLES[series.role]
        axes.plot(series.xs, series.ys, stroke, color=colour, label=series.name, clip_on=False)
        if series.now is not None:
            axes.plot(*series.now, "o", color=colour, markersize=4, clip_on=False)
    if curves.level is not None:
        colour, stroke = _STYLES[Role.LIMIT]
        axes.axhline(curves.level.y, color=colour, linestyle=stroke, label=curves.level.name)
    _set_axis(axes, "x", curves.x)
    _set_axis(axes, "y", curves.y)
    if len(axes.get_legend_handles_labels()[1]) > 1:
        axes.legend()


def _set_axis(axes: Axes, which: str, axis: Axis) -> None:
    if axis.log:
        log_scale(axes, which, linear_below=None if axis.low else 1)
    else:
        ticks = axis.ticks(6)
        getattr(axes, f"set_{which}ticks")(ticks, list(map(axis.label, ticks)))
    # A level at the very top needs some room above it.
    high = 1.5 * axis.high if axis.log else axis.high + 0.04 * (axis.high - axis.low)
    getattr(axes, f"set_{which}lim")(axis.low, high if which == "y" else max(axis.high, 1e-9))


def _histories(frame: Frame) -> tuple[AccuracyHistory, AccuracyHistory | None]:
    on_train, on_test = graders(frame.run)
    train = AccuracyHistory(frame.run, on_train)
    train.samples *= _FINER
    return train, AccuracyHistory(frame.run, on_test) if on_test else None


def _to_this_step(curves: Curves, frame: Frame) -> Curves:
    """A figure needs no room for the run to go on."""
    return replace(curves, x=replace(curves.x, high=max(frame.step, 1)))


def draw_accuracy(axes: Axes, frame: Frame, findings: Findings, predictor: str) -> None:
    if predictor == "last":
        train, test = _histories(frame)
        curves = accuracy_curves(Timeline(frame, frame.step), train, test, best_accuracy(findings))
        is_sampled = frame.updates > train.samples
    else:
        curves = curves_by_step(frame, predictor)
        is_sampled = len(curves.series[0].xs) <= frame.step
    draw_curves(axes, _to_this_step(curves, frame))
    axes.set(title=f"Accuracy of the {whose(predictor)}{', sampled' * is_sampled}")


def draw_epochs(axes: Axes, frame: Frame, predictor: str, every: int | None = None) -> None:
    if every is None:
        curves = curves_by_epoch(frame, predictor)
    else:
        curves = _accuracy_at(frame, predictor, _steps_apart(frame, every))
    draw_curves(axes, curves)
    for series, marker in zip(curves.series, "os"):
        if len(series.xs) <= _MARKED_UP_TO:
            colour = _STYLES[series.role][0]
            axes.plot(series.xs, series.ys, marker, color=colour, markersize=4, clip_on=False)
    ends = ", ".join(f"{series.name} {percent(series.ys[-1])}" for series in curves.series)
    when = "after each epoch" + ", sampled" * (len(curves.series[0].xs) <= frame.epoch)
    when = f"every {count(every, 'step')}" if every else when
    title = f"Accuracy of the {whose(predictor)} {when}\nAt the end: {ends}"
    axes.set(title=title, xlabel="step" if every else "epoch", ylabel="accuracy")
    axes.grid(axis="y", color="0.9")


def _steps_apart(frame: Frame, every: int) -> list[int]:
    if frame.step > _MOST_POINTS * every:
        raise InputError(f"A curve has a limit of {_MOST_POINTS:,} points. Raise --every.")
    return [*range(0, frame.step, every), frame.step]


def draw_loss(axes: Axes, frame: Frame, every: int | None) -> None:
    steps, log = _steps_apart(frame, every) if every else sample(frame.step, 500), frame.run.log
    if frame.problem.has(Need.LOSS):
        losses = LossHistory(frame.run, 0)
        title, ys = "Mean squared error", [min(losses.at(log.updates_by(s)), 1e300) for s in steps]
        if losses.floor is not None:
            axes.axhline(losses.floor.y, color=COLOURS[2], linestyle=":", label=losses.floor.name)
            axes.legend()
    else:
        title, steps = "Share of the visits so far that were mistakes", steps[1:]
        ys = list(np.divide(_mistakes_by(frame, steps), steps))
    axes.plot(steps, ys, color="black", marker="o" if len(steps) <= _MARKED_UP_TO else "", ms=4)
    if max(ys, default=0) > 100:
        log_scale(axes, "y", linear_below=1)
    axes.set(title=title, xlabel="step", ylim=(0, None))


def _mistakes_by(frame: Frame, stops: list[int]) -> list[int]:
    """Where an update is not the same as a mistake, every visit must be looked at."""
    problem = frame.problem
    is_plain = problem.setup.tie != "skip" and not problem.space.is_zero_row.any()
    if problem.updates_are_mistakes and is_plain:
        return list(map(frame.run.log.updates_by, stops))
    so_far = np.cumsum([0, *(step.is_mistake for step in working.steps(frame.run, 0, frame.step))])
    return list(so_far[stops])


def draw_confusion(axes: Axes, frame: Frame, predictor: str) -> None:
    problem, (on_train, on_test) = frame.problem, graders(frame.run)
    grade = finish((on_test or on_train).predictor(predictor, frame.step))
    counts = np.array(confusion(problem, grade))
    axes.imshow(counts, cmap="Blues", vmin=0)
    size = float(np.clip(110 / len(counts), 2, 9))
    for (i, j), cell in np.ndenumerate(counts) if len(counts) <= 30 else ():
        colour = "white" if cell > 0.6 * counts.max() else "black" if cell else "0.7"
        axes.text(j, i, f"{cell:,}", ha="center", va="center", color=colour, fontsize=size)
    names = [plain(shorten(name, 14)) for name in (problem.test or problem.train).classes]
    rotation = 45 if sum(map(len, names)) > 45 else 0
    answers = names[: counts.shape[1]]
    axes.set_xticks(range(len(answers)), answers, rotation=rotation, fontsize=size)
    axes.set_yticks(range(len(names)), names, fontsize=size)
    which = "training" if problem.test is None else "test"
    title = f"The {whose(predictor)} on the {which} points"
    axes.set(title=title, xlabel="predicted", ylabel="true class")


def draw_mistakes(axes: Axes, frame: Frame, findings: Findings) -> None:
    timeline = Timeline(frame, frame.step)
    if frame.problem.has(Need.LOSS):
        losses = LossHistory(frame.run, _histories(frame)[0].samples)
        title, curves = "Mean squared error", losses.curves(timeline)
    else:
        title, curves = "Updates so far", UpdateCount(timeline, findings).curves()
    draw_curves(axes, _to_this_step(curves, frame))
    axes.set(title=title, xlabel="step")


def draw_proof(axes: Axes, frame: Frame, findings: Findings) -> None:
    assert findings.bound is not None
    draw_curves(axes, proof_curves(frame, findings, {}))
    meeting = f"{equals(findings.bound)} {amount(findings.bound)}"
    title = f"w stays between the outer curves, which meet at k {meeting}"
    axes.set(xlabel="update k", title=title)


def curves_by_epoch(frame: Frame, predictor: str) -> Curves:
    """The last epoch ends where the run does, as in the table of --history."""
    return _accuracy_at(frame, predictor, sample(frame.epoch, MAX_EPOCHS), len(frame.problem))


def curves_by_step(frame: Frame, predictor: str) -> Curves:
    return _accuracy_at(frame, predictor, sample(frame.step, _STEPS_SAMPLED))


def _accuracy_at(frame: Frame, predictor: str, xs: list[int], steps_each: int = 1) -> Curves:
    series, steps = [], [min(x * steps_each, frame.step) for x in xs]
    for grader, role in zip(graders(frame.run), (Role.TRAINING, Role.TEST)):
        if grader is not None:
            ys = [finish(grader.predictor(predictor, step)).accuracy for step in steps]
            series.append(Series(role.name.lower(), role, xs, ys, (xs[-1], ys[-1])))
    return Curves(Axis(0, max(xs[-1], 1), whole=True), ACCURACY_AXIS, series)
