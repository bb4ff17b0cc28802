"""The generalisation study in pictures and words, for the command and the app."""

import numpy as np

from perceptron_tui.analysis.report import Report
from perceptron_tui.experiments.hoeffding import LEARNERS, SWEEP_SIZES, Study
from perceptron_tui.render.cells.canvas import Canvas
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import amount, nice_ceiling, number, percent
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.classes import TwoSigns
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scatter import Scatter, key
from perceptron_tui.render.plots.viewport import Grid, Window
from perceptron_tui.text import count

_INKS = {"target": Ink.STRONG, "perceptron": Ink.SECOND, "regression": Ink.WRONG}
_POINTS_DRAWN = 120  # more would bury the lines


def draw_sample(canvas: Canvas, study: Study) -> None:
    sample, dim = study.sample, study.design.dim
    shown = min(len(sample), max(_POINTS_DRAWN, canvas.chars.size // 8))
    title = (
        f"{shown:,} of the {len(sample):,} points" if shown < len(sample) else count(shown, "point")
    )
    legend = [
        key(name[0].upper(), ink, f"{name[:6]}." if len(name) > 6 else name)
        for name, ink in _INKS.items()
    ]
    inside = canvas.panel(f"{title}, sliced at 0" if dim > 2 else title, legend)
    xy = np.column_stack([sample.points[:shown], np.zeros(shown)])[:, :2]
    window = Window((-1, -1), (1, 1), equal_scale=False)
    scatter = Scatter(xy, sample.labels[:shown], TwoSigns(), window, inside.width, inside.height)
    scatter.viewport.label_axes(inside)
    area, grid = scatter.area(inside), Grid(scatter.viewport, 4)
    lines = {name: tested.weights for name, tested in study.learners.items()}
    assert sample.target is not None
    fields = {
        name: grid.spread(grid.points[:, :dim] @ line[: min(dim, 2)] + line[-1])
        for name, line in (*reversed(lines.items()), ("target", sample.target))
    }
    scatter.shade(area, fields["target"])
    scatter.shapes(area)
    scatter.lettered_boundaries(
        area, [(name[0].upper(), f, _INKS[name]) for name, f in fields.items()]
    )


def draw_gaps(canvas: Canvas, study: Study, name: str) -> None:
    """A histogram whose bins hold whole multiples of 1/N, the only gaps there can be."""
    inside = canvas.panel(f"Gap: {name}", [caption("|E_in - a test set's error|")])
    if not study.learners:
        return
    n, epsilon = study.design.n, study.design.epsilon
    widest = max(int(tested.gap_counts.max()) for tested in study.learners.values())
    span = int(nice_ceiling(max(widest + 1, 5)))
    per_bin = -(-span // max(inside.width - 6, 1))
    heights = np.bincount(study.learners[name].gap_counts // per_bin, minlength=-(-span // per_bin))
    edges = (np.arange(len(heights) + 1) * per_bin - 0.5) / n
    top = nice_ceiling(max(int(heights.max()), 5))
    chart = Chart(inside, Axis(edges[0], edges[-1]), Axis(0, top, whole=True))
    if epsilon < edges[-1]:
        chart.upright(epsilon, Ink.ACCENT)
    chart.bars(edges, heights, _INKS[name])
    if epsilon < edges[-1]:
        chart.area.put(chart.column(epsilon), 0, "e" if canvas.theme.ascii else "ε", Ink.ACCENT)
    else:
        chart.area.write_right(0, f"ε = {epsilon:g} →", Ink.FAINT)


def draw_sweep(canvas: Canvas, study: Study) -> None:
    design = study.design
    legend = [
        key("P", _INKS["perceptron"], "perceptron"),
        key("R", _INKS["regression"], "regression"),
    ]
    legend.append(caption(f"bounds at confidence {design.confidence:g}; log scales"))
    inside = canvas.panel("The largest gap seen, by N", legend)
    sizes = [point["n"] for point in study.sweep]
    chart = Chart(inside, Axis(SWEEP_SIZES[0], SWEEP_SIZES[-1], log=True), Axis(1e-3, 10, log=True))
    chart.level(design.epsilon, Ink.ACCENT, f"ε = {design.epsilon:g}")
    for bound, name in (("vc_gap", "VC, for E_in"), ("hoeffding_gap", "Hoeffding, for a test set")):
        gaps = [point[bound] for point in study.sweep]
        chart.curve(sizes, gaps, Ink.PLUS)
        if len(gaps) > 4:
            chart.area.write(chart.column(sizes[4]), max(chart.row(gaps[4]) - 1, 0), name, Ink.PLUS)
    for name in LEARNERS:
        gaps = [point["learners"][name]["max_gap"] for point in study.sweep]
        chart.curve(sizes, gaps, _INKS[name])
        for n, gap in zip(sizes, gaps):
            chart.letter(n, gap, _INKS[name], name[0].upper())


def learner_rows(report: Report) -> list[list[str]]:
    rows = [["", "E_in", "mean test", "exact E_out", "mean gap", "gaps > ε"]]
    for name, learner in report["learners"].items():
        shares = (learner[k] for k in ("error_in", "error_out_mean", "error_out_exact", "mean_gap"))
        cells = ["-" if share is None else f"{share:.4f}" for share in shares]
        rows.append([name, *cells, percent(learner["exceed_rate"])])
    return rows


def _probability(bound: float) -> str:
    if bound >= 1:
        return f"{amount(bound)}, which says nothing"
    return number(bound) if bound > 1e-300 else "less than 1e-300"


def bounds_sentence(report: Report) -> str:
    return (
        f"Hoeffding bounds P(a test error is over ε from E_out) by "
        f"{_probability(report['hoeffding_bound'])}. E_in needs the VC bound: "
        f"{_probability(report['vc_bound'])}."
    )


def meaning(report: Report) -> list[str]:
    """What this result means. Each sentence is chosen by the numbers."""
    n, epsilon, learners = report["n"], report["epsilon"], report["learners"]
    said = [
        "Hoeffding's inequality covers a test set against the true E_out, because the line is "
        "fixed before the set is drawn. It does not cover E_in, as the line was chosen on that "
        "very sample; that takes the VC bound. The gaps shown involve both."
    ]
    widest = max(learner["max_gap"] for learner in learners.values())
    if widest > epsilon:
        said.append(
            f"Gaps reach {number(widest)}, above ε = {epsilon:g}. That does not contradict "
            "Hoeffding: they are measured from E_in."
        )
    else:
        said.append(
            f"The largest gap is {number(widest)}, against ε = {epsilon:g}. The bound is loose: it "
            "must hold for any error rate, and test errors scatter most at a rate of one half."
        )
    narrow, wide = sorted(LEARNERS, key=lambda name: learners[name]["test_spread"])
    known = "error_out_exact" if report["dim"] == 2 else "error_out_mean"
    p, q = (learners[name][known] for name in (wide, narrow))
    if p * (1 - p) > q * (1 - q):
        said.append(
            f"A test error is binomial, with spread √(p(1-p)/N). Here {wide} has p ≈ {number(p)} "
            f"against {number(q)}, so its errors spread wider. They come in steps of 1/{n:,}, "
            "which can make a histogram spiky."
        )
    if report["perceptron_status"] != "converged":
        said.append(
            f"The perceptron stopped unconverged at {report['perceptron_updates']:,} updates."
        )
    return said
