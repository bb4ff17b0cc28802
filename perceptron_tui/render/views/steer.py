"""Steering: the user's own weights, with their errors and margin."""

import math
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.analysis.grading import Attempt
from perceptron_tui.core import with_constant
from perceptron_tui.core.vectors import dot
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, key, padded
from perceptron_tui.render.numbers import equals, number, signed, stated, vector
from perceptron_tui.render.plots.legend import wrong_key
from perceptron_tui.render.plots.pictures import (
    explain_missing_boundary,
    open_picture,
    picture_plane,
)
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import zero_crossings
from perceptron_tui.render.prose.arithmetic import boundary_name, written_sum
from perceptron_tui.render.views.view import three_panels, verdict_paragraph
from perceptron_tui.support import Floats, exact, shorten


@dataclass(frozen=True, eq=False)
class Handle:
    """It is not rounded, so that a turn and a turn back give the same weights."""

    place: Floats
    slope: Floats  # the weights of the picture's two inputs

    @classmethod
    def on(cls, plane: Plane, weights: Floats) -> "Handle":
        """Where the boundary is nearest the middle. If none is in view, at the middle."""
        view, slope = plane.viewport, np.zeros(2)
        slope[: plane.dim] = weights[plane.shown]
        place = (view.low + view.high) / 2
        if not plane.problem.bias:
            place = np.zeros(2)
        elif len(cells := np.argwhere(zero_crossings(plane.field(weights)))):
            away = (cells + 0.5 - [view.height / 2, view.width / 2]) * [2, 1]
            row, column = cells[np.hypot(*away.T).argmin()]
            place = view.centre_of(column, row)
        return cls(place, slope if np.abs(slope).max() > 1e-100 else np.array([1.0, 0.0]))

    def turned(self, plane: Plane, degrees: float) -> "Handle":
        """Anticlockwise, as the screen shows it."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        x, y = self.slope * plane.viewport.square
        return replace(self, slope=[cos * x - sin * y, sin * x + cos * y] / plane.viewport.square)

    def turned_to(self, plane: Plane, xy: Floats) -> "Handle":
        """By the smaller turn that points the line at a place."""
        x, y = self.slope * plane.viewport.square
        dx, dy = (xy - self.place) / plane.viewport.square
        degrees = math.degrees(math.atan2(dy, dx) - math.atan2(y, x))
        return self.turned(plane, degrees % 180 - 90)

    def applied(self, plane: Plane, weights: Floats) -> Floats:
        """New weights for the picture's inputs and the bias, as round as the eye allows."""
        weights, square = weights.copy(), plane.viewport.square
        rise = math.hypot(*(self.slope * square))  # of the score, over one column
        for j, slope, size in zip(plane.shown, self.slope, square):
            weights[j] = _rounded(slope, rise / size / 60)
        if plane.problem.bias:
            with np.errstate(all="ignore"):
                score = plane.features_at(self.place[None])[0] @ weights[:-1]
            weights[-1] = _rounded(-score, rise / 4)
        return weights


def _rounded(value: float, precision: float) -> float:
    return round(float(value), -math.floor(math.log10(precision))) + 0.0


@dataclass(eq=False)
class SteerState:
    attempt: Attempt
    best: Attempt
    is_own: bool = False  # False while the weights are the run's
    handle: Handle | None = None  # None until the boundary is moved
    probe: Floats | None = None
    probing: bool = False  # whether the arrows move the probe
    carried_on: bool = False  # whether the run started from weights chosen here

    def handle_on(self, plane: Plane) -> Handle:
        """A new one, if the last is out of view since a zoom. With no bias it never moves."""
        view, handle = plane.viewport, self.handle
        if handle and (view.shows(view.cells(handle.place)) or not plane.problem.bias):
            return handle
        return Handle.on(plane, self.attempt.weights)


def plane_in(canvas: Canvas, scene: Scene) -> Plane:
    """The plane that `draw` shows on this canvas."""
    return picture_plane(three_panels(canvas, scene)[0], scene)


def place_at(canvas: Canvas, scene: Scene, plane: Plane, x: int, y: int) -> Floats | None:
    """The place in the plane at a cell of the screen, if it is in the picture."""
    area = plane.area(three_panels(canvas, scene)[0].inside)
    cell = np.array([x - area.left, y - area.top])
    return plane.viewport.centre_of(*cell) if plane.viewport.shows(cell) else None


def draw(canvas: Canvas, scene: Scene, state: SteerState) -> list[Paragraph]:
    most = min(max(canvas.height - 6, 4), max(canvas.height // 2, 6))  # lines of weights
    left, top, bottom = three_panels(canvas, scene, min(len(state.attempt.weights) + 2, most))
    plane = _draw_picture(left, scene, state)
    _draw_weights(top, scene, state)
    _draw_result(bottom, state, with_margin=not scene.controls.held_back)

    caption = []
    if state.probe is not None:
        caption.append(Paragraph(_probe_sentence(plane, state.attempt, state.probe), Ink.ACCENT))
    # The verdict would spoil the search, so it waits until the perceptron takes over.
    if state.carried_on and not state.is_own:
        caption.append(verdict_paragraph(scene))
    if (row := state.attempt.rounding_row) is not None:
        said = f"Row {row + 1:,} scores 0 but for rounding, which decides its side."
        caption.append(Paragraph(said, Ink.ACCENT))
    if scene.controls.held_back:
        return caption
    return caption + [Paragraph(text, optional=True) for text in _margin_sentences(state.attempt)]


def _draw_picture(canvas: Canvas, scene: Scene, state: SteerState) -> Plane:
    attempt = state.attempt
    legend = [wrong_key(canvas, scene.classes), key("◆", Ink.ACCENT, "handle")]
    if state.probe is not None:
        legend.append(key("[ ]", Ink.ACCENT, "probe"))
    picture = open_picture(canvas, scene, "Steer", legend)
    plane, area = picture.plane, picture.area
    field = plane.field(attempt.weights)
    plane.shade(area, field)
    plane.number_line(area)
    plane.arrow(area, attempt.weights)
    if plane.boundary(area, field, Ink.STRONG):
        x, y = plane.viewport.cells(state.handle_on(plane).place).tolist()
        area.put(x, y, "◆", Ink.ACCENT)
    else:
        explain_missing_boundary(picture, bool(attempt.weights.any()), attempt.wrong)
    if state.probe is not None and plane.viewport.shows(plane.viewport.cells(state.probe)):
        x, y = plane.viewport.cells(state.probe).tolist()
        area.put(x - 1, y, "[", Ink.ACCENT)
        area.put(x + 1, y, "]", Ink.ACCENT)
    is_marked = attempt.weights.any() or not attempt.wrong.all()
    plane.points(area, attempt.wrong if is_marked else None, attempt.scores)
    picture.mark_points()
    return plane


def _draw_weights(canvas: Canvas, scene: Scene, state: SteerState) -> None:
    attempt = state.attempt
    rounded = "" if (attempt.weights == scene.frame.state).all() else ", rounded"
    inside = padded(canvas.panel("Your weights" if state.is_own else f"The run's weights{rounded}"))
    notation = attempt.problem.notation
    rows = list(zip(notation.names, map(exact, notation.weights(attempt.weights))))
    if len(rows) > inside.height >= 2:
        shown = inside.height - 2
        rows = [*rows[:shown], (f"{len(rows) - shown - 1:,} more: press t", ""), rows[-1]]
    for line, (name, weight) in enumerate(rows):
        room = inside.write_right(line, weight, Ink.STRONG) - 1
        inside.part(width=max(room, 0)).write(0, line, shorten(name, 24), Ink.FAINT)


def _draw_result(canvas: Canvas, state: SteerState, with_margin: bool) -> None:
    attempt, n = state.attempt, len(state.attempt.problem)
    inside = padded(canvas.panel(f"{attempt.errors:,} misclassified"))
    rows = [
        ("points right", f"{n - attempt.errors:,} of {n:,}", Ink.STRONG),
        ("best so far", f"{n - state.best.errors:,} of {n:,}", Ink.SECOND),
    ]
    if with_margin:
        notation = attempt.problem.notation
        margin = f"margin with {notation.short_noun}" if notation.bias else "margin"
        rows.append(("gap", _figure(attempt.gap), Ink.TEXT))
        rows.append((margin, _figure(attempt.margin), Ink.TEXT))
    for line, (name, value, ink) in enumerate(rows):
        inside.write(0, line, name, Ink.FAINT)
        inside.write_right(line, value, ink)
    keys = [("l", "swap the sides"), ("u", "back to the best")]
    if attempt.problem.train.dim > 1:
        keys.append(("{ }", "turn by 1°"))
    if len(attempt.problem.feature_map) > min(attempt.problem.train.dim, 2):
        keys.insert(0, ("t", "type the other weights"))
    for line, (pressed, meaning) in enumerate(keys, len(rows) + 1):
        inside.write(0, line, pressed, Ink.ACCENT)
        inside.write(4, line, meaning, Ink.FAINT)


def _figure(value: float | None) -> str:
    if value is None:
        return "none"
    return number(value) if equals(value) == "=" else f"≈ {number(value)}"


def _margin_sentences(attempt: Attempt) -> list[str]:
    problem, name = attempt.problem, boundary_name(attempt.problem)
    if attempt.gap is None or attempt.margin is None:
        score = number(attempt.scores[0])
        return [f"Every point scores {score}, so there is no {name} yet. Press < or t for one."]

    def divided(length: float, result: float) -> str:
        sign = equals(attempt.least, length, result)
        return f"{number(attempt.least)}/{number(length)} {sign} {number(result)}"

    side = ", on the wrong side" if attempt.least < 0 else ""
    distance = f"from the {name}" if problem.feature_map.is_identity else "in feature space"
    least = f"Row {attempt.worst_row + 1:,} has the least {stated('y·score', attempt.least)}{side}."
    gap = f"Gap: {divided(attempt.length_without_bias, attempt.gap)}, its distance {distance}"
    noun = problem.notation.noun
    if not problem.bias:
        return [least, f"{gap}.", f"With no {noun}, the margin is the gap."]
    margin = divided(attempt.length, attempt.margin)
    return [
        least,
        f"{gap} (‖w‖ without {noun}).",
        f"Margin: {margin} (‖w‖ with {noun}). The bound's δ is of this kind.",
    ]


def _probe_sentence(plane: Plane, attempt: Attempt, probe: Floats) -> str:
    problem, w = attempt.problem, attempt.weights
    x = with_constant(plane.features_at(probe[None])[0], problem.bias)
    start = f"Probe {vector(probe[: plane.dim])}"
    if plane.hidden:
        start += ", the rest at their means"
    score = dot(w.tolist(), x.tolist())
    if not np.isfinite(score):
        return f"{start}: a feature is not finite there, so it has no score."
    w, x = problem.notation.weights(w), problem.notation.point(x)
    side = problem.model.ballots(np.array(score))
    outcome = f"so {signed(float(side))}" if side else "which is neither class"
    total = written_sum(w, x, problem.notation.place, score)
    return f"{start}: score {total}, {outcome}."
