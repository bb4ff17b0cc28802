"""Several runs in one figure: their boundaries and curves, or their results against a setting."""

from itertools import cycle
from typing import Any

import numpy as np

from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.analysis.report import Report
from perceptron_tui.core import Need
from perceptron_tui.data.formats.numerals import POINT, is_number
from perceptron_tui.export.figures.charts import curves_by_step
from perceptron_tui.export.figures.points import BELOW, Slice
from perceptron_tui.export.figures.style import (
    DASHES,
    LINE_COLOURS,
    MARKERS,
    Axes,
    Figure,
    log_scale,
    new_figure,
    plain,
    styled,
)
from perceptron_tui.export.results import data_name
from perceptron_tui.render.numbers import percent
from perceptron_tui.setup.options import LEARNING_OPTIONS
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.setup.varying import Variant, describe
from perceptron_tui.support import count, finish

_MOST_TOGETHER = 5  # boundaries or curves


def sweep_figure(runs: list[Variant], results: list[Report], frames: list[Frame]) -> Figure:
    have_the_same_points = len({run.problem.train.fingerprint for run in runs}) == 1
    if frames and len(runs) <= _MOST_TOGETHER and have_the_same_points:
        return runs_figure({describe(run.settings): frame for run, frame in zip(runs, frames)})
    return _results_figure(runs, results)


@styled()
def runs_figure(frames: dict[str, Frame]) -> Figure:
    first = next(iter(frames.values())).problem
    shares_a_plot = first.has(Need.DENSE) and first.train.dim <= 2
    titles = ["Training accuracy", *["Test accuracy"] * (first.test is not None)]
    figure = new_figure(4.4 * (len(titles) + shares_a_plot), 4.6)
    panels = list(figure.subplots(1, len(titles) + shares_a_plot, squeeze=False)[0])
    styles = list(zip(map(plain, frames), LINE_COLOURS, DASHES))
    if shares_a_plot:
        _draw_boundaries(panels.pop(0), list(frames.values()), styles)
    for frame, (name, colour, dash) in zip(frames.values(), styles):
        curves = curves_by_step(frame, frame.problem.setup.predictor)
        for axes, series in zip(panels, curves.series):
            xs, ys = np.divide(series.xs, len(frame.problem)), np.multiply(series.ys, 100)
            label = f"{name}: {percent(series.ys[-1])}, {count(frame.updates, 'update')}"
            axes.plot(xs, ys, color=colour, linestyle=dash, label=label, linewidth=1.2)
            axes.plot(xs[-1], ys[-1], "o", color=colour, markersize=4)
    for axes, title in zip(panels, titles):
        axes.set(title=title, xlabel="epoch", ylabel="%", ylim=(0, 103))
        axes.legend(**BELOW)
    figure.suptitle(plain(data_name(first)))
    return figure


def _draw_boundaries(
    axes: Axes, frames: list[Frame], styles: list[tuple[str, str, object]]
) -> None:
    """In the data's own units, since the runs may scale them differently."""
    first = frames[0].problem
    unscaled = Problem(first.setup.with_texts(dict.fromkeys(LEARNING_OPTIONS)), first.source)
    plane = Slice(axes, unscaled)
    plane.points()
    for frame, style in zip(frames, styles):
        problem = frame.problem
        features = problem.feature_map(problem.scaled(plane.features))
        predictors = Predictors(frame.run, np.nan_to_num(features, posinf=0, neginf=0))
        plane.boundary(finish(predictors.at(problem.setup.predictor, frame.step))[1], *style)
    axes.set_title("Boundaries")
    handles, names = axes.get_legend_handles_labels()
    classes = len(first.train.classes)  # the runs have their key beside this
    axes.legend(handles[:classes], names[:classes], ncols=4, **BELOW)


@styled()
def _results_figure(runs: list[Variant], results: list[Report]) -> Figure:
    names = list(runs[0].settings)
    numeric = [name for name in names if all(is_number(run.settings[name]) for run in runs)]
    across = max(numeric or names, key=lambda name: len({run.settings[name] for run in runs}))
    lines: dict[str, list[tuple[Any, Report]]] = {}
    outcomes = list(map(_means, results))
    for (settings, _), means in zip(runs, outcomes):
        rest = describe({name: value for name, value in settings.items() if name != across})
        x = POINT.read(settings[across]) if numeric else plain(settings[across])
        lines.setdefault(rest, []).append((x, means))
    titles = [title for title in outcomes[0] if all(one[title] is not None for one in outcomes)]
    figure = new_figure(3.3 * len(titles), 3.6)
    for axes, title in zip(figure.subplots(1, len(titles)), titles):
        for name, colour, marker in zip(lines, cycle(LINE_COLOURS), cycle(MARKERS)):
            points = sorted(lines[name], key=lambda point: point[0]) if numeric else lines[name]
            xs, ys = zip(*((x, means[title]) for x, means in points))
            stroke = marker + "-" * bool(numeric)
            axes.plot(xs, ys, stroke, color=colour, label=plain(name), clip_on=False)
        if numeric and min(xs) > 0 and max(xs) > 30 * min(xs):
            log_scale(axes, "x")
        if numeric and len(xs) <= 8:
            axes.set_xticks(xs)
        axes.set(xlabel=across, title=title, ylim=(0, max(axes.get_ylim()[1], 1)))
    if len(lines) > 1:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    trials = results[0].get("trials")
    remark = f", the mean of {count(trials, 'trial')}" if trials else ""
    figure.suptitle(plain(data_name(runs[0].problem)) + remark)
    return figure


def _means(result: Report) -> Report:
    def mean(name: str, scale: int) -> float | None:
        value = result[name]["mean"] if isinstance(result[name], dict) else result[name]
        return None if value is None else scale * value

    trials = result.get("trials")
    return {
        "Updates": mean("updates", 1),
        "Training error, %": mean("error_in", 100),
        "Test error, %": mean("error_out", 100),
        "Converged, %": 100 * result["converged"] / trials if trials else None,
    }
