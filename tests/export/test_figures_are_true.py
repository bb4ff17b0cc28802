"""What each figure draws equals the JSON, for every model and predictor."""

import functools
import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.history import milestones
from perceptron_tui.analysis.report import analysis_report, run_report
from perceptron_tui.export.figures import views, waypoints
from perceptron_tui.export.figures.charts import curves_by_epoch
from perceptron_tui.export.figures.choice import FIGURES, Look
from perceptron_tui.export.figures.style import MARKERS
from perceptron_tui.render.cells import Canvas, Theme
from perceptron_tui.render.plots.charts import ROLE_INKS, draw_curves
from perceptron_tui.render.plots.viewport import Zoom
from perceptron_tui.setup.options import PREDICTORS
from perceptron_tui.support import InputError, finish
from tests.export import artists
from tests.export.artists import contour, line, marks, rows, titled
from tests.helpers import at_end, opened

# With flipped labels, so that the predictors differ and some points are misclassified.
TWO, THREE = "blobs --n 30 --flip 0.2", "three-blobs --n 30 --flip 0.2"
MODELS = {
    "two classes": TWO,
    "multiclass": THREE,
    "one against the rest": f"{THREE} --one-vs-rest",
    "kernel": f"{TWO} --kernel poly",
    "batch": f"{TWO} --batch",
    "delta": f"{TWO} --rule delta --rate 0.02",
}
every_model = pytest.mark.parametrize("model", MODELS)
every_predictor = pytest.mark.parametrize("predictor", PREDICTORS)


@functools.cache
def ran(setup):
    frame = at_end(opened(setup))
    findings = Findings(frame.problem).solve()
    report = json.loads(json.dumps(finish(run_report(frame, findings))))
    figure = functools.partial(views.figure_of, frame=frame, findings=findings)
    return SimpleNamespace(
        frame=frame, problem=frame.problem, findings=findings, report=report, figure=figure
    )


def setup_of(model, predictor, limit="--max-epochs 3"):
    return f"{MODELS[model]} --test-fraction 0.3 --predictor {predictor} {limit}"


def weights_in(report):
    """A row for each vector, with its bias last. None if the JSON has no weights."""
    if report["weights"] is not None:
        return np.array([[*report["weights"], report["bias"]]])
    if report["class_weights"] is not None:
        return np.column_stack([report["class_weights"], report["class_biases"]])
    return None


def scores_of(w, points):
    return points @ w[:, :-1].T + w[:, -1]


def check_classifier(axes, dataset, report, accuracy):
    errors = round((1 - accuracy) * len(dataset))
    assert len(marks(axes, hollow=True)) == errors
    assert marks(axes) == rows(dataset.points)
    for marker, label in zip(MARKERS, np.unique(dataset.labels)):
        assert marks(axes, marker=marker) == rows(dataset.points[dataset.labels == label])
    if (w := weights_in(report)) is None:
        return
    scores, boundary = scores_of(w, dataset.points), contour(axes, "boundary")
    if len(w) == 1:
        lead = scores[:, 0] * dataset.labels
    else:
        own = np.arange(len(w)) == dataset.labels[:, None]
        lead = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
    hollow = set(marks(axes, hollow=True))  # models break ties differently; the count covers those
    assert set(rows(dataset.points[lead < 0])) <= hollow <= set(rows(dataset.points[lead <= 0]))
    if len(w) == 1:
        assert scores_of(w, boundary) == approx(0, abs=1e-9)
        assert artists.arrow(axes) == approx(w[0, :2] / np.linalg.norm(w[0, :2]))
    else:  # the two best classes tie, to within a cell of the grid
        best = np.sort(scores_of(w, boundary))
        assert best[:, -1] - best[:, -2] == approx(0, abs=0.15 * np.abs(w).max())


@every_model
@every_predictor
def test_the_points_and_the_boundary(model, predictor):
    run = ran(setup_of(model, predictor))
    problem, report = run.problem, run.report
    check_classifier(run.figure("points").axes[0], problem.train, report, report["accuracy"])
    axes = run.figure("held-out").axes[0]
    check_classifier(axes, problem.test, report, report["test_accuracy"])
    assert f": {len(marks(axes, hollow=True))} of 9 test points misclassified" in axes.get_title()


@every_model
@every_predictor
def test_the_main_figure(model, predictor):
    run = ran(setup_of(model, predictor))
    figure, report = run.figure("main"), run.report
    check_classifier(figure.axes[0], run.problem.train, report, report["accuracy"])
    accuracy = titled(figure, f"Accuracy of the {predictor}")
    for name, field in (("training", "accuracy"), ("test", "test_accuracy")):
        assert line(accuracy, name).get_xydata()[-1] == approx([report["steps"], report[field]])
    if model != "delta":
        updates = line(titled(figure, "Updates"), "updates").get_xydata()
        assert updates[-1].tolist() == [report["steps"], report["updates"]]
    else:  # the loss is what the rule lowers, so it is that of the last weights
        loss = line(titled(figure, "Mean squared"), "loss").get_ydata()[-1]
        assert loss == approx(ran(setup_of(model, "last")).report["loss"])


@every_model
@every_predictor
def test_each_epoch_of_the_curve_is_a_run_that_stopped_there(model, predictor):
    run = ran(setup_of(model, predictor))
    axes = run.figure("curve").axes[0]
    limits = ["--max-steps 0", *(f"--max-epochs {n + 1}" for n in range(run.report["epochs"]))]
    reports = [ran(setup_of(model, predictor, limit)).report for limit in limits]
    for name, field in (("training", "accuracy"), ("test", "test_accuracy")):
        expected = [[epoch, report[field]] for epoch, report in enumerate(reports)]
        assert line(axes, name).get_xydata() == approx(np.array(expected))
    assert line(axes, "training").get_linestyle() != line(axes, "test").get_linestyle()


@every_model
@every_predictor
def test_the_terminal_draws_the_same_curves(model, predictor):
    run = ran(setup_of(model, predictor))
    curves, history = curves_by_epoch(run.frame, predictor), list(milestones(run.frame, None))
    for series, field in zip(curves.series, ("accuracy", "test_accuracy"), strict=True):
        alone = type(curves)(curves.x, curves.y, [series])
        chart = draw_curves(Canvas.blank(70, 30, Theme()), alone)
        area = chart.area
        inked = (area.chars != area.chars[0, 0]) & (area.ink == ROLE_INKS[series.role])
        for milestone in history[:-1]:
            column = round(milestone.epoch / len(history) * (area.width - 1))
            row = round((1 - getattr(milestone, field)) * (area.height - 1))
            assert inked[max(row - 1, 0) : row + 2, column - 1 : column + 2].any()
        [row] = np.flatnonzero(np.isin(area.chars[:, -1], [ord("◆"), ord("•")]))
        assert 1 - row / (area.height - 1) == approx(run.report[field], abs=1 / area.height)


@every_model
@every_predictor
def test_the_bars_are_the_weights_or_there_are_none(model, predictor):
    run = ran(setup_of(model, predictor))
    if (w := weights_in(run.report)) is None:
        with pytest.raises(InputError, match="weights"):
            run.figure("weights")
    else:
        assert np.array(artists.bars(run.figure("weights"))) == approx(w)


@pytest.mark.parametrize(
    ("notation", "names", "shown"),
    [("bias-first", "bias x1 x2", [2, -3, 5]), ("threshold", "x1 x2 threshold", [-3, 5, -2])],
)
def test_weights_are_written_in_the_notation(notation, names, shown):
    run = ran(f"telltale --notation {notation}")
    figure = run.figure("weights")
    assert artists.bars(figure) == [shown]
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == names.split()
    assert f"w = {tuple(shown)}" in run.figure("steps").axes[-1].get_title()


@every_model
@pytest.mark.parametrize("unit", ["update", "epoch"])
def test_each_step_is_a_run_that_stopped_there(model, unit):
    many = 13 if model == "batch" else 3
    limit, stages = ("--max-updates", 3) if unit == "update" else ("--max-epochs", many)
    run = ran(setup_of(model, "averaged", f"{limit} {stages}"))
    panels = run.figure("steps").axes
    assert len(panels) == stages
    for k, axes in enumerate(panels[:3], 1):
        report = ran(setup_of(model, "last", f"{limit} {k}")).report
        assert axes.get_title().startswith(f"{unit.capitalize()} {k}")
        check_classifier(axes, run.problem.train, report, report["accuracy"])
        if unit == "update" and model != "batch":
            point = run.problem.train.points[report["last_update_row"] - 1]
            assert line(axes, "caused the update").get_xydata().tolist() == [point.tolist()]


def test_the_overlay_numbers_each_boundary_on_its_own_line():
    axes = ran("and").figure("overlay").axes[0]
    numbered = {
        text.get_text(): text.get_position() for text in axes.texts if text.get_bbox_patch()
    }
    assert sorted(numbered) == ["1", "2", "3", "4, 7", "5", "6", "8"]
    for name, place in numbered.items():
        for epoch in name.split(", "):
            w = weights_in(ran(f"and --max-epochs {epoch}").report)
            assert scores_of(w, np.vstack([place, contour(axes, name)])) == approx(0, abs=1e-9)


@pytest.mark.parametrize("predictor", PREDICTORS[:3])
def test_the_lift_and_the_view_along_w(predictor):
    run = ran(f"{TWO} --dim 3 --max-epochs 3 --predictor {predictor}")
    train, w = run.problem.train, weights_in(run.report)
    scores = scores_of(w, train.points)[:, 0]
    wrong = scores * train.labels <= 0
    assert marks(run.figure("lift").axes[0], hollow=True) == rows(train.points[wrong])
    drawn = [x for x, _ in marks(run.figure("points").axes[0], hollow=True)]
    assert drawn == approx(sorted(scores[wrong] / np.linalg.norm(w[0, :-1])))


@pytest.mark.parametrize("setup", ["blobs", "three-blobs", "blobs --kernel rbf"])
def test_the_bound_and_the_proof(setup):
    run = ran(setup)
    report, chart = run.report, titled(run.figure("main"), "Updates")
    [bound] = [one for one in chart.lines if one.get_label().startswith("bound")]
    assert bound.get_ydata() == approx([report["bound"]] * 2)
    axes, proof, k = run.figure("proof").axes[0], report["proof"], report["updates"]
    for name, field in (("w·u", "along"), ("‖w‖", "length")):
        assert line(axes, name).get_xydata()[-1] == approx([k, proof[field]])
    for name, field in (("kηδ", "floor"), ("ηR√k", "ceiling")):
        assert np.interp(k, *line(axes, name).get_data()) == approx(proof[field], rel=0.01)


@pytest.mark.parametrize("model", ["two classes", "batch", "delta"])
def test_weight_space_ends_at_the_last_weights(model):
    axes = ran(setup_of(model, "pocket")).figure("weight-space").axes[0]
    weights = ran(setup_of(model, "last")).report["weights"]
    assert line(axes, "w now").get_xydata()[0] == approx(weights)


def test_the_evidence_has_the_separator_its_margins_and_the_witness():
    run = ran("blobs")
    axes, report = run.figure("evidence").axes[0], analysis_report(run.findings)
    u, points = weights_in(report["separator"]), run.problem.train.points
    assert scores_of(u, contour(axes, "best separator u")) == approx(0, abs=1e-9)
    margins = np.unique(scores_of(u, contour(axes, "margin")).round(8))
    assert margins == approx([-report["margin"], report["margin"]])
    nearest = points[np.subtract(report["support_rows"], 1)]
    assert rows(line(axes, "rows at the margin").get_xydata()) == rows(nearest)

    run = ran(TWO)
    axes, witness = run.figure("evidence").axes[0], analysis_report(run.findings)["witness"]
    points = run.problem.train.points[np.subtract(witness["rows"], 1)]
    assert rows(line(axes, "witness rows").get_xydata()) == rows(points)
    hulls = [patch.get_path() for patch in axes.patches if patch.get_gid() == "hull"]
    meeting = line(axes, "in both hulls").get_xydata()[0]
    nearby = meeting + 1e-3 * np.random.default_rng(0).normal(size=(200, 2))
    assert [hull.contains_points(nearby).any() for hull in hulls] == [True, True]


def test_each_slack_line_spans_its_slack():
    run = ran("overlapping-blobs --max-epochs 1")
    slack, axes = analysis_report(run.findings)["slack"], run.figure("slack").axes[0]
    [lines] = [one for one in axes.collections if one.get_label().startswith("slack")]
    ends = np.array([scores_of(weights_in(slack), ends)[:, 0] for ends in lines.get_segments()])
    assert np.abs(ends[:, 1]) == approx(1)
    assert sorted(np.ptp(ends, axis=1)) == approx(sorted(filter(None, slack["slacks"])))


def test_digits_have_their_means_their_weights_and_their_curves():
    run = ran("digits --max-steps 200 --predictor averaged")
    figure, train = run.figure("main"), run.problem.train
    images = [image for axes in figure.axes for image in axes.images]
    means, weights = images[:10], images[10:]
    for k in range(10):
        assert means[k].get_array().data.ravel() == approx(train.points[train.labels == k].mean(0))
        assert weights[k].get_array().data.ravel() == approx(run.report["class_weights"][k])
        assert weights[k].norm(0) == 0.5
    curve = line(titled(figure, "Accuracy"), "training")
    assert curve.get_ydata()[-1] == approx(run.report["accuracy"])


def test_the_target_is_drawn_in_scaled_units_unless_the_verdict_is_hidden():
    run = ran("line --scale range")
    scaling, target = run.problem.scaling, run.problem.train.target
    drawn = contour(run.figure("points").axes[0], "target") * scaling.unit + scaling.origin
    assert len(drawn) and scores_of(target[None], drawn) == approx(0, abs=1e-9)
    hidden = views.figure_of("points", run.frame, Findings(run.problem))
    assert not len(contour(hidden.axes[0], "target"))


def test_at_zero_weights_every_point_is_hollow():
    axes = ran("xor").figure("points").axes[0]
    assert (len(marks(axes, hollow=True)), marks(axes, hollow=False)) == (4, [])


def test_a_cycle_is_shown_in_order():
    run = ran("xor")
    assert [moment.updates for moment in waypoints.film_moments(run.frame, "last")] == [
        0,
        1,
        2,
        3,
        4,
    ]
    titles = [axes.get_title().split("\n")[0] for axes in run.figure("steps").axes]
    assert titles == [f"Update {k}, on row {k}" for k in (1, 2, 3, 4)]


@pytest.mark.parametrize("view", ["points", "evidence", "slack", "steps", "overlay"])
def test_the_zoom_narrows_the_axes(view):
    figures = [ran("blobs").figure(view, look=Look(zoom=Zoom(by))) for by in (1, 4)]
    whole, zoomed = (np.ptp(figure.axes[0].get_xlim()) for figure in figures)
    assert whole == approx(4 * zoomed)


def test_the_app_saves_what_it_shows(app, monkeypatch):
    saved = []
    monkeypatch.setattr(views, "save", lambda figure, _: saved.append(figure.axes[0]))
    user = app("blobs --dim 4").press("n n w up enter ctrl+u").enter("a.svg")
    user.press("I w up enter ctrl+u").enter("b.svg")
    assert [axes.get_xlabel() for axes in saved] == ["signed distance from the boundary"] * 2
    assert np.ptp(saved[1].get_xlim()) < 0.9 * np.ptp(saved[0].get_xlim())
    app("overlapping-blobs", view="slack").press("w up enter ctrl+u").enter("c.svg")
    assert saved[2].get_title().startswith("The least total slack")


@pytest.mark.parametrize(
    "setup",
    [
        "and --view held-out",
        "and --view lift",
        "xor --view proof",
        "and --view proof --hide-verdict",
        "and --view slack --hide-verdict",
        "and --view weights --predictor voted",
        "and --view weights --kernel rbf",
        "three-blobs --view weight-space",
        "three-blobs --view overlay",
    ],
)
def test_a_view_that_cannot_apply_is_refused_before_any_file_is_written(cli, setup):
    before = set(Path().iterdir())
    done = cli(f"run {setup} --figure f.png --trace t.csv --history h.csv --save s.json")
    assert (done.status, set(Path().iterdir())) == (2, before)
    assert done.err.count("\n") == 1


@pytest.mark.parametrize("view", FIGURES)
def test_every_name_draws_something(view):
    assert ran("blobs --dim 3 --test-fraction 0.2").figure(view).axes[0].has_data()


def test_accents_are_drawn_and_lost_letters_are_reported(cli):
    assert cli("run - --figure f.svg", "größe,żółć,y\n1,2,é\n2,1,Ж\n").err == ""
    assert "größe" in Path("f.svg").read_text(encoding="utf-8")
    cuneiform = "\U00012000"  # in none of the fonts that are tried
    for command in ("run - --figure f.png", "run - --figure f.gif", "analyze - --figure f.pdf"):
        done = cli(command, f"{cuneiform},b,y\n1,2,a\n2,1,b\n")
        assert done.status == 0 and f"No font was found for {cuneiform}," in done.err
