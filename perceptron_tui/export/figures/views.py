"""A run's figures by name, still or moving."""

import io
import textwrap

import numpy as np
from PIL import Image

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.errors import InputError
from perceptron_tui.export.columns import data_name
from perceptron_tui.export.figures import charts, weights
from perceptron_tui.export.figures.names import figure_format
from perceptron_tui.export.figures.points import Slice, draw_points, legend_below
from perceptron_tui.export.figures.style import (
    COLOURS,
    Axes,
    Figure,
    new_figure,
    plain,
    rendered,
    save,
    styled,
    write_bytes,
)
from perceptron_tui.export.figures.weight_space import draw_weight_space
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.prose.arithmetic import working
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.text import count, printable
from perceptron_tui.work import Work, finish

MAX_FRAMES = 40
_MILLISECONDS_A_FRAME = 1200


def figure_of(
    view: str,
    frame: Frame,
    findings: Findings,
    shown: tuple[int, int] = (0, 1),
    predictor: str | None = None,
) -> Figure:
    """`shown` are the two inputs on the axes."""
    problem = frame.problem
    predictor = predictor or problem.setup.predictor
    with styled():
        is_wide = view == "main" or (view == "weights" and problem.model.shape)
        figure = new_figure(9, 4.6) if is_wide else new_figure(5.6, 5.2)
        if view == "weights" or (
            view in ("main", "points") and problem.image and problem.has(Need.WEIGHTS)
        ):
            weights.draw_weights(figure, frame)
        elif view == "main":
            panels = figure.subplot_mosaic("PA;PM", width_ratios=(6, 5))
            panels["A"].sharex(panels["M"])
            _draw_classifier(panels["P"], frame, shown, predictor)
            charts.draw_accuracy(panels["A"], frame, findings)
            charts.draw_mistakes(panels["M"], frame, findings)
        elif view == "lift":
            weights.draw_lift(figure, frame)
        elif view == "weight-space":
            draw_weight_space(figure.subplots(), frame, shown)
        elif view == "proof":
            charts.draw_proof(figure.subplots(), frame, findings)
        elif view == "evidence":
            _draw_evidence(figure.subplots(), findings, shown)
        else:
            _draw_classifier(figure.subplots(), frame, shown, predictor, view == "held-out")
        moment = "" if view == "evidence" else f", after {count(frame.updates, 'update')}"
        figure.suptitle(plain(data_name(problem)) + moment)
    return figure


def _draw_classifier(
    axes: Axes, frame: Frame, shown: tuple[int, int], predictor: str, on_test: bool = False
) -> None:
    problem = frame.problem
    dataset = problem.test if on_test else problem.train
    if dataset is None:
        raise InputError("No points are held out. Add --test FILE or --test-fraction.")
    plane, inputs = Slice(axes, problem, shown), problem.scaled(dataset.points)
    features = np.vstack([plane.features, problem.feature_map(inputs)])
    scores = finish(Predictors(frame.run, features).at(predictor, frame.step)).scores
    on_grid, on_points = np.split(scores, [len(plane.features)])
    wrong = problem.model.wrong(on_points, dataset.labels)
    plane.regions(on_grid)
    xy = plane.place(inputs, dataset.labels)
    draw_points(axes, problem, xy, dataset.labels, wrong)
    plane.boundary(on_grid, "boundary")
    if frame.visit is not None and not on_test and frame.status == "paused":
        axes.plot(*xy[frame.visit.row], "o", ms=15, mfc="none", color="black", label="visited")
    points = count(len(dataset), "test point" if on_test else "point")
    misclassified = f"{int(wrong.sum()):,} of {points} misclassified"
    axes.set_title(f"{predictor.capitalize()} weights: {misclassified}{plane.remark}")
    legend_below(axes)


def _draw_evidence(axes: Axes, findings: Findings, shown: tuple[int, int]) -> None:
    problem, verdict = findings.problem, findings.verdict
    plane = Slice(axes, problem, shown)
    xy = plane.place(problem.inputs, problem.train.labels)
    draw_points(axes, problem, xy, problem.train.labels)
    title = "No verdict"
    if verdict is not None and verdict.separable is not None:
        title = "Separable" if verdict.separable else "Not separable"
        if (u := findings.separator) is not None:
            plane.regions(plane.scores(u))
            plane.boundary(
                plane.scores(u), "best separator" if verdict.margin_is_best else "a separator"
            )
        if verdict.margin_is_best:
            name = "rows at the margin" if verdict.separable else "the witness"
            axes.plot(
                *xy[list(verdict.rows)].T, "s", ms=13, mfc="none", color=COLOURS[2], label=name
            )
    axes.set_title(title + plane.remark)
    legend_below(axes)


def write_view(
    view: str,
    frame: Frame,
    findings: Findings,
    path: str,
    shown: tuple[int, int] = (0, 1),
    predictor: str | None = None,
) -> Work[None]:
    if figure_format(path) != "gif":
        save(figure_of(view, frame, findings, shown, predictor), path)
        return
    # The charts would only repeat what the film shows.
    view, pictures = "points" if view == "main" else view, []
    updates = np.unique(np.linspace(0, frame.updates, MAX_FRAMES).round()).astype(int).tolist()
    for update in updates:
        moment = Frame(frame.run, frame.run.log.step_of(update))
        figure = figure_of(view, moment, findings, shown, predictor)
        with styled():
            figure.supxlabel(_caption(moment, len(updates), frame.updates), fontsize=8)
        pictures.append(Image.open(io.BytesIO(rendered(figure, "png", dpi=110))).convert("RGB"))
        yield len(pictures) / len(updates)
    durations = [_MILLISECONDS_A_FRAME] * (len(pictures) - 1) + [3 * _MILLISECONDS_A_FRAME]
    first, *others = pictures
    film = io.BytesIO()
    first.save(film, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    write_bytes(film.getvalue(), path)


def _caption(frame: Frame, frames: int, updates: int) -> str:
    """Always as many lines, so that the picture stays where it is."""
    said = [] if frame.visit is None else working(frame.problem, frame.visit)
    lines = [line for p in said if not p.optional for line in textwrap.wrap(p.text, 88)]
    lines = [*map(printable, lines or ["The start."]), "", "", "", ""][:4]
    return "\n".join([*lines, f"{frames} of {updates + 1:,} moments" if frames <= updates else " "])
