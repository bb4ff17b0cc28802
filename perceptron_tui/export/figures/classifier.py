"""One predictor on the training or the test points: in a plane of inputs, or seen along w."""

import numpy as np

from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.export.figures.choice import Look, whose
from perceptron_tui.export.figures.points import (
    Slice,
    draw_points,
    legend_below,
    open_score_axis,
    ring,
)
from perceptron_tui.export.figures.style import Axes
from perceptron_tui.render.plotdata.along_w import along_w
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import Floats, count, finish


def draw_classifier(
    axes: Axes, frame: Frame, look: Look, shows_target: bool, on_test: bool = False
) -> None:
    problem = frame.problem
    dataset, features = problem.train, problem.features
    if on_test and problem.test is not None and problem.test_features is not None:
        dataset, features = problem.test, problem.test_features
    state, scores = finish(Predictors(frame.run, features).at(look.predictor, frame.step))
    wrong = problem.model.wrong(scores, dataset.labels)

    is_along_w = problem.train.dim > 2 if look.along_w is None else look.along_w
    is_along_w = is_along_w and not problem.model.shape
    if is_along_w and state is not None and 0 < problem.space.slope(state) < np.inf:
        xy = along_w(problem, state, features, scores, problem.features.mean(axis=0))
        open_score_axis(axes, xy, look.zoom, "signed distance from the boundary", "boundary")
        draw_points(axes, problem, xy, dataset.labels, wrong)
        remark = "\nseen along w, so that the boundary is one upright line"
    else:
        plane = Slice(axes, problem, look.inputs, look.zoom)
        xy, remark = plane.place(problem.scaled(dataset.points), dataset.labels), plane.remark
        draw_points(axes, problem, xy, dataset.labels, wrong)
        _draw_boundary(plane, frame, look.predictor, state)
        if shows_target:
            plane.target()
    if frame.visit is not None and not on_test and frame.status == "paused":
        ring(axes, xy[[frame.visit.row]], "visited")

    name = whose(look.predictor).capitalize()
    points = count(len(dataset), "test point" if on_test else "point")
    axes.set_title(f"{name}: {np.count_nonzero(wrong):,} of {points} misclassified{remark}")
    legend_below(axes)


def _draw_boundary(plane: Slice, frame: Frame, predictor: str, state: Floats | None) -> None:
    if state is None:
        scores = finish(Predictors(frame.run, plane.features).at(predictor, frame.step)).scores
    else:
        scores = plane.scores(state)
        plane.arrow(state)
    plane.regions(scores)
    plane.boundary(scores, "boundary")
