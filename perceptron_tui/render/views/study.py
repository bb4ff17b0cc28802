"""The generalisation study in pictures and words, for the command and the app."""

import math

import numpy as np

from perceptron_tui.analysis.hoeffding import LEARNERS, SWEEP_SIZES, Design, Study
from perceptron_tui.analysis.report import Report
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, key, padded
from perceptron_tui.render.numbers import amount, nice_ceiling, number, percent
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.classes import TwoSigns
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.viewport import Grid, Window
from perceptron_tui.render.views.view import enlarged
from perceptron_tui.support import Floats, Ints, count

_WIDE, _TALL = 120, 24  # from here on, there is room for the points, and for the table
_INKS = {"target": Ink.STRONG, "perceptron": Ink.SECOND, "regression": Ink.WRONG}
_BOUNDS = {
    "vc_gap": "VC bound, for the training error",
    "hoeffding_gap": "Hoeffding, for a test error",
}
_GUTTER = 5  # so that the two histograms line up
_POINTS_DRAWN = 120  # more would bury the lines
_PAST_EPSILON = 1.4  # the axis goes on past ε, so that it can be seen when nothing lies there


def draw_charts(canvas: Canvas, study: Study, enlarged_panel: int | None = None) -> None:
    """In a narrow terminal, the points are drawn only when they have the whole screen."""
    pair = canvas.beside(canvas.width * 2 // 3 if canvas.width >= _WIDE else canvas.width)
    differences, sample = enlarged(canvas, enlarged_panel, *pair)
    draw_differences(differences, study)
    if sample.width:
        draw_sample(sample, study)


def draw(canvas: Canvas, study: Study, sweep: bool, enlarged_panel: int | None) -> list[Paragraph]:
    top, table = canvas.above(canvas.height - (4 if canvas.height >= _TALL else 0))
    if sweep:
        draw_sweep(top, study)
    else:
        draw_charts(top, study, enlarged_panel)
    setting = Paragraph(setting_sentence(study.design), optional=True)
    if not study.learners:
        return [setting]
    report = study.report()
    table.part(1).write_table(learner_rows(report))
    if sweep:
        return [Paragraph("P and R mark the largest difference between test and training error.")]
    return [Paragraph(answer_sentence(report), Ink.SECOND), setting]


def draw_sample(canvas: Canvas, study: Study) -> None:
    sample, dim = study.sample, study.design.dim
    shown = min(len(sample), max(_POINTS_DRAWN, canvas.chars.size // 8))
    title = count(len(sample), "point")
    title = f"{shown:,} of the {title}" if shown < len(sample) else title
    legend = [key(name[0].upper(), ink, name) for name, ink in _INKS.items()]
    inside = canvas.panel(f"{title}, sliced at 0" if dim > 2 else title, legend)
    xy = np.column_stack([sample.points[:shown], np.zeros(shown)])[:, :2]
    window = Window((-1, -1), (1, 1), equal_scale=False)
    scatter = Scatter(xy, sample.labels[:shown], TwoSigns(), window, inside.width, inside.height)
    area, grid = scatter.open(inside), Grid(scatter.viewport, 4)
    lines = {name: tested.weights for name, tested in study.learners.items()}
    assert sample.target is not None
    boundaries = []
    for name, line in (*reversed(lines.items()), ("target", sample.target)):
        field = grid.spread(grid.points[:, :dim] @ line[: min(dim, 2)] + line[-1])
        boundaries.append((name[0].upper(), field, _INKS[name]))
    scatter.shade(area, field)  # by the target, which is last
    scatter.shapes(area)
    scatter.lettered_boundaries(area, boundaries)


def draw_differences(canvas: Canvas, study: Study) -> None:
    """One histogram for each learner, on the same axes."""
    legend = [caption("→ difference between the two errors"), caption("↑ number of test sets")]
    inside = canvas.panel("How far is the test error from the training error?", legend)
    if not study.learners:
        return
    inside = padded(inside)
    edges, heights = difference_histograms(study, max(inside.width - _GUTTER, 1))
    across = Axis(edges[0], edges[-1])
    for name, half in zip(LEARNERS, inside.above(inside.height // 2)):
        learner = study.learners[name].report(study.design.epsilon)
        errors = (
            f": training error {_share(learner['error_in'])}, "
            f"mean test error {_share(learner['error_out_mean'])}"
        )
        end = half.write_spans(0, 0, [(name.capitalize(), _INKS[name]), (errors, Ink.TEXT)])
        over = f"{percent(learner['exceed_rate'])} over ε"
        if end + 2 + half.measure(over) <= half.width:
            half.write_right(0, over, Ink.ACCENT)
        up = Axis(0, nice_ceiling(max(int(heights[name].max()), 5)), whole=True)
        chart = Chart(half.part(y=1), across, up, _GUTTER)
        chart.upright(study.design.epsilon, Ink.ACCENT)
        chart.bars(edges, heights[name], _INKS[name])
        _name_epsilon(chart, study.design.epsilon)


def _share(error: float) -> str:
    return f"{error:.4f}" if error else "0"


def _name_epsilon(chart: Chart, epsilon: float) -> None:
    """In full, unless that would hide a bar."""
    x, text = chart.column(epsilon), f"ε = {epsilon:g}"
    place = chart.area.part(x + 2, 0, chart.area.measure(text), 1)
    if place.width == place.measure(text) and (place.chars == ord(" ")).all():
        place.write(0, 0, text, Ink.ACCENT)
    else:
        chart.area.put(x, 0, "e" if place.theme.ascii else "ε", Ink.ACCENT)


def draw_sweep(canvas: Canvas, study: Study) -> None:
    design = study.design
    legend = [key(name[0].upper(), _INKS[name], name) for name in LEARNERS]
    legend.append(caption(f"bounds at confidence {design.confidence:g}; log scales"))
    inside = canvas.panel("How does the largest difference change with N?", legend)
    sizes = [point["n"] for point in study.sweep]
    chart = Chart(inside, Axis(SWEEP_SIZES[0], SWEEP_SIZES[-1], log=True), Axis(1e-3, 10, log=True))
    chart.level(design.epsilon, Ink.ACCENT, f"ε = {design.epsilon:g}")
    for bound, name in _BOUNDS.items():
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
    rows = [["", "training error", "mean test error", "true error", "mean difference"]]
    for name, learner in report["learners"].items():
        shares = (learner[k] for k in ("error_in", "error_out_mean", "error_out_exact", "mean_gap"))
        rows.append([name, *("-" if share is None else f"{share:.4f}" for share in shares)])
    return rows


def setting_sentence(design: Design) -> str:
    return (
        f"Each learned from N = {count(design.n, 'point')}, and was tested on "
        f"{count(design.test_sets, 'new set')} of N."
    )


def answer_sentence(report: Report) -> str:
    widest = max(learner["max_gap"] for learner in report["learners"].values())
    side = "more than" if widest > report["epsilon"] else "within"
    how_far = f"{number(widest)}, which is {side} ε = {report['epsilon']:g}"
    return f"The two errors differ by up to {how_far}."


def _probability(bound: float) -> str:
    if bound >= 1:
        return f"{amount(bound)}, which tells us nothing, as no chance is over 1"
    return number(bound) if bound > 1e-300 else "less than 1e-300"


def _errors_sentence(name: str, learner: Report) -> str:
    exact = learner["error_out_exact"]
    true = "" if exact is None else f", E_out is {_share(exact)}"
    return (
        f"{name.capitalize()}: E_in is {_share(learner['error_in'])}{true}, and the mean "
        f"difference is {_share(learner['mean_gap'])}."
    )


def meaning(report: Report) -> list[str]:
    """What this result means. Each sentence is chosen by the numbers."""
    n, epsilon, learners = report["n"], report["epsilon"], report["learners"]
    said = [
        "An error is the share of a set that is misclassified. "
        "The training error is called E_in. The true error, E_out, is the share of all possible "
        "points that are misclassified. Each test error is an estimate of E_out.",
        " ".join(_errors_sentence(name, learner) for name, learner in learners.items()),
        "Hoeffding's inequality says that the chance of a test error being more than ε from E_out "
        f"is at most {_probability(report['hoeffding_bound'])}. It holds because the line is fixed "
        "before the test set is drawn.",
        "It does not cover E_in, because the line was chosen to fit those points. For E_in we need "
        "the VC bound, which allows for every line that could have been chosen. Here that is "
        f"{_probability(report['vc_bound'])}.",
    ]
    widest = max(learner["max_gap"] for learner in learners.values())
    if widest > epsilon:
        said.append(
            f"Differences reach {number(widest)}, above ε = {epsilon:g}. That does not contradict "
            "Hoeffding, because they are measured from E_in."
        )
    else:
        said.append(
            f"No difference is over ε = {epsilon:g}. Hoeffding's bound is loose, because it must "
            "hold for any true error, and test errors vary most when that is one half."
        )
    narrow, wide = sorted(LEARNERS, key=lambda name: learners[name]["test_spread"])
    known = "error_out_exact" if report["dim"] == 2 else "error_out_mean"
    p, q = (learners[name][known] for name in (wide, narrow))
    if p * (1 - p) > q * (1 - q):
        said.append(
            f"A test error is binomial, with spread √(p(1-p)/N). Here {wide} has p ≈ {number(p)} "
            f"against {number(q)}, so its test errors vary more. They come in steps of 1/{n:,}, "
            "which can make a histogram spiky."
        )
    if report["perceptron_status"] != "converged":
        said.append(
            f"The perceptron stopped unconverged at {report['perceptron_updates']:,} updates."
        )
    return said


def difference_histograms(study: Study, most_bins: int) -> tuple[Floats, dict[str, Ints]]:
    """The bins' edges, and each learner's number of test sets in each bin.

    A bin holds whole multiples of 1/N, the only differences there can be. No bin holds both a
    difference that is over ε and one that is not.
    """
    n, epsilon = study.design.n, study.design.epsilon
    widest = max(int(tested.gap_counts.max()) for tested in study.learners.values())
    span = max(widest + 1, math.ceil(_PAST_EPSILON * epsilon * n) + 1)
    per_bin = math.ceil(span / max(most_bins - 1, 1))
    first_over = int(np.count_nonzero(np.arange(span) / n <= epsilon))
    shift = -first_over % per_bin
    bins = math.ceil((span + shift) / per_bin)
    edges = (np.arange(bins + 1) * per_bin - shift).clip(min=0) - 0.5
    heights = {
        name: np.bincount((tested.gap_counts + shift) // per_bin, minlength=bins)
        for name, tested in study.learners.items()
    }
    return edges / n, heights
