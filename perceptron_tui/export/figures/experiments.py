"""The charts of `compare`, `trials` and `hoeffding`."""

import numpy as np

from perceptron_tui.analysis.compare import LearnerResult, error_curves, rule_name
from perceptron_tui.analysis.hoeffding import Study
from perceptron_tui.analysis.trials import Trial
from perceptron_tui.export.figures.points import Slice, legend_below
from perceptron_tui.export.figures.style import (
    COLOURS,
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
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import count


@styled()
def compare_figure(
    frame: Frame, results: dict[str, LearnerResult], others: dict[str, Frame]
) -> Figure:
    problem, figure = frame.problem, new_figure(10 if others else 5.6, 5.2)
    left, *right = figure.subplots(1, 2 if others else 1, squeeze=False)[0]
    plane = Slice(left, problem)
    plane.points()
    drawn = [(name, result) for name, result in results.items() if result.rate is None]
    for (name, result), colour, dash in zip(drawn, LINE_COLOURS, DASHES):
        scores = plane.votes(frame) if result.state is None else plane.scores(result.state)
        plane.boundary(scores, f"{name.replace('_', ' ')} {result.error_in:.1%}", colour, dash)
    left.set_title(f"Boundaries, with their training error{plane.remark}")
    legend_below(left, 3)
    for axes in right:
        curves = error_curves({rule_name(problem.setup): frame, **others})
        for name, colour, dash in zip(curves, ("grey", *COLOURS), (":", "--", "-", "-.")):
            epochs, errors = np.transpose(curves[name])
            axes.plot(epochs, 100 * errors, dash, color=colour, label=name.replace("_", " "))
        axes.set(title="Training error of each rule", xlabel="epoch", ylabel="%", ylim=(-1, None))
        legend_below(axes)
    figure.suptitle(plain(data_name(problem)))
    return figure


@styled()
def trials_figure(problem: Problem, trials: list[Trial]) -> Figure:
    names = {"updates": "updates", "error_in": "training error"}
    if trials[0].error_out is not None:
        names["error_out"] = "test error"
    figure = new_figure(3.2 * len(names), 3.2)
    for axes, (field, name) in zip(figure.subplots(1, len(names)), names.items()):
        values = np.array([getattr(trial, field) for trial in trials], float)
        axes.hist(values, min(len(set(values.tolist())), 30), color=COLOURS[1])
        for kind, x, dash in ("median", np.median(values), "--"), ("mean", values.mean(), ":"):
            axes.axvline(x, color="black", linestyle=dash, label=f"{kind} {x:.4g}")
        axes.set(xlabel=name, ylabel="trials")
        if not np.ptp(values):
            axes.set(xlim=(values[0] - 5, values[0] + 5), xticks=values[:1])
        axes.legend()
    figure.suptitle(f"{plain(data_name(problem))}, {count(len(trials), 'trial')}")
    return figure


@styled()
def study_figure(study: Study) -> Figure:
    design, figure = study.design, new_figure(10 if study.sweep else 5.6, 4.4)
    panels = figure.subplot_mosaic("AS;BS" if study.sweep else "A;B")
    panels["A"].sharex(panels["B"])
    widest = max(int(line.gap_counts.max()) for line in study.learners.values())
    edges = (np.arange(0, widest + 2 + widest // 40, 1 + widest // 40) - 0.5) / design.n
    for letter, (name, line), colour in zip("AB", study.learners.items(), COLOURS[1::-1]):
        panels[letter].hist(line.gap_counts / design.n, edges.tolist(), color=colour)
        panels[letter].set(title=name.capitalize(), ylabel="test sets")
        if design.epsilon < edges[-1]:
            panels[letter].axvline(design.epsilon, color="black", linestyle="--", label="ε")
            panels[letter].legend()
    panels["B"].set_xlabel("difference between training error and test error")
    if study.sweep:
        _draw_sweep(panels["S"], study)
    figure.suptitle(f"N = {design.n:,}, ε = {design.epsilon:g}, seed {design.seed}")
    return figure


def _draw_sweep(axes: Axes, study: Study) -> None:
    sizes = [point["n"] for point in study.sweep]
    for field, name, dash in (
        ("vc_gap", "VC, for E_in", "--"),
        ("hoeffding_gap", "Hoeffding, for a test set", ":"),
    ):
        axes.plot(sizes, [point[field] for point in study.sweep], dash, color="black", label=name)
    for name, colour, marker in zip(study.learners, COLOURS[1::-1], MARKERS):
        gaps = [point["learners"][name]["max_gap"] or np.nan for point in study.sweep]
        axes.plot(sizes, gaps, marker=marker, color=colour, label=name)
    log_scale(axes, "x")
    log_scale(axes, "y")
    axes.set(title="The largest difference seen, and its bounds", xlabel="N")
    axes.legend()
