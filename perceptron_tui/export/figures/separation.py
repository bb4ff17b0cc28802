"""Why the verdict is true, and each point's slack."""

import numpy as np
from matplotlib.collections import LineCollection

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.core import Need
from perceptron_tui.export.figures.choice import Look
from perceptron_tui.export.figures.points import (
    Slice,
    class_colour,
    draw_points,
    legend_below,
    open_score_axis,
    place,
    ring,
)
from perceptron_tui.export.figures.style import COLOURS, Axes, plain
from perceptron_tui.render.numbers import number, stated
from perceptron_tui.render.plotdata.separation import SeparationPlot, separation_plot, slack_plot
from perceptron_tui.support import Floats, count

_MAX_NUMBERED = 12  # rows


def draw_evidence(axes: Axes, findings: Findings, look: Look) -> None:
    problem, verdict, labels = findings.problem, findings.verdict, findings.problem.train.labels
    if verdict is None or verdict.separable is None:
        Slice(axes, problem, look).points()
        axes.set_title("No verdict")
        legend_below(axes)
        return
    plot = separation_plot(findings, place(problem, problem.inputs, labels, look.inputs))
    draw_points(axes, problem, plot.xy, labels)
    _draw_hulls(axes, findings, plot)
    rows = list(dict.fromkeys(verdict.rows))
    if verdict.separable:
        _draw_separator(axes, findings, plot, look)
        if verdict.margin_is_best:
            ring(axes, plot.xy[rows], "rows at the margin", "s")
        assert verdict.margin is not None
        title = f"Separable, with a margin of {stated('δ', verdict.margin)}"
    else:
        Slice(axes, problem, look)
        ring(axes, plot.xy[rows], "witness rows", "s")
        _number(axes, plot.xy, {row: f"row {row + 1:,}" for row in rows})
        title = "Not separable: the witness rows cannot all be classified correctly"
        if plot.meeting is not None:
            axes.plot(*plot.meeting, "*", color="black", ms=12, label="in both hulls")
            title = "Not separable: the hulls overlap"
        if (others := problem.train.dim - 2) > 0:
            title += f"\n{count(others, 'other input')} not shown"
    if verdict.against is not None and (plot.across == "score" or not verdict.separable):
        title += f"\n{plain(problem.train.classes[verdict.against])} against the rest"
    axes.set_title(title)
    legend_below(axes, 3)


def _draw_separator(axes: Axes, findings: Findings, plot: SeparationPlot, look: Look) -> None:
    assert findings.verdict is not None and plot.state is not None
    name = "best separator u" if findings.verdict.margin_is_best else "a separator u"
    if plot.across == "input":
        plane = Slice(axes, findings.problem, look)
        scores = plane.scores(plot.state)
        if not plot.hulls:
            plane.regions(scores)
        plane.boundary(scores, name)
        if plot.margin is not None:
            plane.margins(scores, plot.margin)
        return
    assert plot.margin is not None
    if plot.across == "score":
        open_score_axis(axes, plot.xy, look.zoom, "score under u", name, shaded=False)
        _upright_margins(axes, plot.margin, -plot.margin)
    else:
        across = "lead of the row's own class over the next best, under u"
        open_score_axis(axes, plot.xy, look.zoom, across, "a tie", shaded=False)
        axes.set_ylabel("row")
        _upright_margins(axes, plot.margin)


def _draw_hulls(axes: Axes, findings: Findings, plot: SeparationPlot) -> None:
    assert findings.verdict is not None
    problem, against = findings.problem, findings.verdict.against
    is_by_class = plot.across == "input" and findings.separable
    for label, corners in plot.hulls.items():
        if is_by_class or problem.has(Need.TWO_CLASSES):
            colour = class_colour(int(problem.model.numbers(label)))
        else:
            colour = class_colour(against or 0) if label > 0 else "grey"
        axes.fill(*corners.T, facecolor=(colour, 0.16), edgecolor=colour, gid="hull")
    if plot.hulls:
        axes.fill([], [], facecolor=("grey", 0.16), edgecolor="grey", label="convex hull")


def draw_slack(axes: Axes, findings: Findings, look: Look) -> None:
    problem, slack, labels = findings.problem, findings.slack, findings.problem.train.labels
    assert slack is not None
    plot = slack_plot(problem, slack, place(problem, problem.inputs, labels, look.inputs))
    draw_points(axes, problem, plot.xy, labels, plot.grade.wrong)
    if plot.across == "input":
        plane = Slice(axes, problem, look)
        if plot.has_boundary:
            scores = plane.scores(slack.weights)
            plane.regions(scores)
            plane.boundary(scores, "boundary")
            plane.margins(scores, 1)
    else:
        open_score_axis(axes, plot.xy, look.zoom, "score", "boundary")
        _upright_margins(axes, 1, -1)
    title = f"The least total slack is {number(slack.total)}, in {count(len(plot.rows), 'row')}"
    if not plot.has_boundary:
        title += "\nThese weights score every point alike, so they have no boundary"
    elif len(plot.rows):
        lines = np.stack([plot.xy[plot.rows], plot.ends], axis=1)
        name = "slack ξ, from a point to its margin"
        axes.add_collection(LineCollection(list(lines), color=COLOURS[2], lw=1, label=name))
    _number(axes, plot.xy, {row: stated("ξ", slack.slacks[row]) for row in plot.rows})
    axes.set_title(title)
    legend_below(axes, 3)


def _upright_margins(axes: Axes, *scores: float) -> None:
    for score, name in zip(scores, ("margin", None)):
        axes.axvline(score, color="dimgrey", linestyle="--", lw=1, label=name, gid="margin")


def _number(axes: Axes, xy: Floats, texts: dict[int, str]) -> None:
    for row, text in texts.items() if len(texts) <= _MAX_NUMBERED else ():
        box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
        axes.annotate(text, xy[row], (10, 7), textcoords="offset points", fontsize=8, bbox=box)
