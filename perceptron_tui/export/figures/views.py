"""A run's figures by name, still or moving."""

import io
import textwrap
from dataclasses import replace

from PIL import Image

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.predictors import Pocket, predictor_state
from perceptron_tui.core import Need
from perceptron_tui.export.figures import charts, separation, waypoints, weights
from perceptron_tui.export.figures.choice import (
    Look,
    check_findings,
    check_view,
    figure_format,
    usual_look,
    whose,
)
from perceptron_tui.export.figures.points import draw_classifier
from perceptron_tui.export.figures.style import (
    Figure,
    lost_letters,
    new_figure,
    plain,
    rendered,
    save,
    styled,
    write_bytes,
)
from perceptron_tui.export.results import data_name
from perceptron_tui.render.prose.arithmetic import working
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import Floats, Work, count, finish, printable

_MILLISECONDS_A_FRAME = 1200
_INCHES = {"main": (9, 4.6), "overlay": (8, 5.4), "curve": (5.6, 4), "loss": (5.6, 4)}


def figure_of(view: str, frame: Frame, findings: Findings, look: Look | None = None) -> Figure:
    """Findings that are not solved keep the verdict hidden, and the target line with it."""
    problem = frame.problem
    look = look or usual_look(problem)
    check_view(view, problem, look.predictor)
    check_findings(view, findings)
    with styled():
        figure = new_figure(*_INCHES.get(view, (5.6, 5.2)))
        _draw(figure, view, frame, findings, look)
        moment = f", after {count(frame.updates, 'update')}" * (view not in ("evidence", "slack"))
        figure.suptitle(plain(data_name(problem)) + moment)
    return figure


def _draw(figure: Figure, view: str, frame: Frame, findings: Findings, look: Look) -> None:
    problem, shows_target = frame.problem, findings.verdict is not None
    has_weights = problem.has(Need.WEIGHTS) and look.predictor != "voted"
    as_pictures = problem.image is not None and has_weights and (look.images or view == "weights")
    match view:
        case "main":
            if as_pictures:
                figure.set_size_inches(9, 6)
                top, bottom = figure.subfigures(2, 1, squeeze=False)[:, 0]
                weights.draw_pictures(top, problem, *_chosen(frame, look))
                accuracy, mistakes = bottom.subplots(1, 2)
                accuracy.set_xlabel("step")
            elif not (problem.has(Need.DENSE) or problem.has(Need.WEIGHTS)):
                accuracy, mistakes = figure.subplots(1, 2)
            elif not problem.has(Need.DENSE):
                left, right = figure.subfigures(1, 2, squeeze=False)[0]
                name = "last" if look.predictor == "voted" else look.predictor
                chosen = _chosen(frame, replace(look, predictor=name))
                figure.set_size_inches(10, weights.draw_bars(left, problem, *chosen)[1] + 1)
                accuracy, mistakes = right.subplots(2)
            else:
                panels = figure.subplot_mosaic("PA;PM", width_ratios=(6, 5))
                draw_classifier(panels["P"], frame, look, shows_target)
                accuracy, mistakes = panels["A"], panels["M"]
            charts.draw_accuracy(accuracy, frame, findings, look.predictor)
            charts.draw_mistakes(mistakes, frame, findings)
        case "points" | "weights" if as_pictures:
            figure.set_size_inches(9, 3.2 if len(problem.train.classes) <= 10 else 5.2)
            weights.draw_pictures(figure, problem, *_chosen(frame, look))
        case "points" | "held-out":
            draw_classifier(figure.subplots(), frame, look, shows_target, view == "held-out")
        case "weights":
            figure.set_size_inches(weights.draw_bars(figure, problem, *_chosen(frame, look)))
        case "lift":
            weights.draw_lift(figure, problem, *_chosen(frame, look))
        case "steps":
            waypoints.draw_steps(figure, frame, look, shows_target)
        case "overlay":
            waypoints.draw_overlay(figure, frame, look, shows_target)
        case "curve":
            charts.draw_epochs(figure.subplots(), frame, look.predictor, look.every)
        case "loss":
            charts.draw_loss(figure.subplots(), frame, look.every)
        case "confusion":
            charts.draw_confusion(figure.subplots(), frame, look.predictor)
        case "weight-space":
            weights.draw_weight_space(figure.subplots(), frame, look.inputs)
        case "proof":
            charts.draw_proof(figure.subplots(), frame, findings)
        case "evidence":
            separation.draw_evidence(figure.subplots(), findings, look)
        case "slack":
            separation.draw_slack(figure.subplots(), findings, look)


def _chosen(frame: Frame, look: Look) -> tuple[Floats, str]:
    """The predictor's weights, and a title for them."""
    state = finish(predictor_state(frame.run, look.predictor, frame.step, Pocket(frame.run)))
    return state, whose(look.predictor).capitalize()


def write_view(
    view: str, frame: Frame, findings: Findings, path: str, look: Look | None = None
) -> Work[str | None]:
    """Returns a note if letters were lost."""
    look = look or usual_look(frame.problem)
    if figure_format(path) != "gif":
        return save(figure_of(view, frame, findings, look), path)
    # The charts would only repeat what the film shows.
    view, pictures, lost = "points" if view == "main" else view, [], set()
    moments = waypoints.film_moments(frame, look.predictor)
    for moment in moments:
        figure = figure_of(view, moment, findings, look)
        with styled():
            figure.supxlabel(_caption(moment, _film_note(frame, len(moments))), fontsize=8)
        png, missing = rendered(figure, "png", dpi=110)
        lost |= missing
        pictures.append(Image.open(io.BytesIO(png)).convert("RGB"))
        yield len(pictures) / len(moments)
    durations = [_MILLISECONDS_A_FRAME] * (len(pictures) - 1) + [3 * _MILLISECONDS_A_FRAME]
    first, *others = pictures
    film = io.BytesIO()
    first.save(film, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    write_bytes(film.getvalue(), path)
    return lost_letters(lost)


def _film_note(end: Frame, frames: int) -> str:
    if end.cycle is not None:
        return waypoints.cycle_sentence(end)
    return f"{frames} of {end.updates + 1:,} moments" if frames <= end.updates else " "


def _caption(frame: Frame, note: str) -> str:
    """Always as many lines, so that the picture stays where it is."""
    said = [] if frame.visit is None else working(frame.problem, frame.visit)
    lines = [line for p in said if not p.optional for line in textwrap.wrap(p.text, 88)]
    lines = [*map(printable, lines or ["The start."]), "", "", "", ""][:4]
    return "\n".join([*lines, note])
