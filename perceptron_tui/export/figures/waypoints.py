"""The successive weights of a run, for homework on paper: in panels, on one plot or as a film."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist

from perceptron_tui.core import Need
from perceptron_tui.export.figures.choice import Look
from perceptron_tui.export.figures.points import Slice, legend_below, ring
from perceptron_tui.export.figures.style import DASHES, Axes, Figure
from perceptron_tui.render.numbers import equals, vector
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import Floats, count

MAX_WAYPOINTS, MAX_EPOCHS, MAX_FRAMES = 12, 20, 40
_MAX_WEIGHTS_WRITTEN = 4
_ROOM = 0.6  # around a few points, as a share of their span: early boundaries often miss them


@dataclass(frozen=True, eq=False)
class Waypoint:
    number: int  # of the update or the epoch; 0 is the start
    frame: Frame
    row: int | None = None  # the one point that caused this update


@dataclass(frozen=True, eq=False)
class Waypoints:
    unit: str  # "update", "epoch" or "step"
    waypoints: list[Waypoint]
    left_out: str = ""  # a sentence, if there is more to the run
    every: int = 1


def waypoints_of(frame: Frame, every: int | None = None) -> Waypoints:
    """Each update, or each epoch if there are many. The start counts if it has a boundary."""
    run, log, start = frame.run, frame.run.log, Frame(frame.run, 0)
    waypoints = [Waypoint(0, start)] if start.has_boundary or not frame.updates else []
    if every is not None:
        return _spaced(frame, waypoints, "step", every, 1)
    # A short cycle is shown update by update: its epochs may all end with the same weights.
    last = frame.updates if frame.updates <= MAX_WAYPOINTS else _last_new_update(frame)
    if last <= MAX_WAYPOINTS:
        for k in range(1, last + 1):
            row = int(log.rows[k - 1]) if frame.problem.has(Need.ONLINE) else None
            waypoints.append(Waypoint(k, Frame(run, log.step_of(k)), row))
        return Waypoints("update", waypoints, cycle_sentence(frame) if last < frame.updates else "")
    return _spaced(frame, waypoints, "epoch", 1, len(frame.problem))


def _spaced(frame: Frame, start: list[Waypoint], unit: str, every: int, steps: int) -> Waypoints:
    """A unit has so many steps. Even samples of a cycle would show it out of order."""
    last = -(-frame.step // steps)
    numbers = range(every, last, every)
    shown = [Waypoint(k, Frame(frame.run, k * steps)) for k in numbers[: MAX_EPOCHS - 1]]
    skipped = f"The {unit}s between {(MAX_EPOCHS - 1) * every:,} and {last:,} are left out."
    end = [Waypoint(last, frame)] if last else []
    return Waypoints(unit, start + shown + end, skipped * (len(numbers) >= MAX_EPOCHS), every)


def _last_new_update(frame: Frame) -> int:
    return frame.updates if frame.cycle is None else min(frame.cycle.closes_at, frame.updates)


def cycle_sentence(frame: Frame) -> str:
    assert frame.cycle is not None
    repeated = count(frame.cycle.length, "update")
    return f"After update {frame.cycle.closes_at:,}, the run repeats its last {repeated} for ever."


def film_moments(frame: Frame, predictor: str) -> list[Frame]:
    """A film of a run that repeats itself ends when the cycle closes."""
    last = _last_new_update(frame)
    updates = np.unique(np.linspace(0, last, MAX_FRAMES).round()).astype(int).tolist()
    if frame.cycle is not None and last >= MAX_FRAMES:
        updates = list(range(last - MAX_FRAMES + 1, last + 1))
    steps = list(map(frame.run.log.step_of, updates))
    if predictor != "last" and steps[-1] != frame.step:  # the others change between updates too
        steps.append(frame.step)
    return [Frame(frame.run, step) for step in steps]


def draw_steps(figure: Figure, frame: Frame, look: Look, shows_target: bool) -> None:
    problem, found = frame.problem, waypoints_of(frame, look.every)
    rows = -(-len(found.waypoints) // 4)
    columns = -(-len(found.waypoints) // rows)
    figure.set_size_inches(max(2.2 * columns + 0.4, 6), 2.6 * rows + 1.6)
    figure.set_layout_engine("compressed")  # made for a grid of panels with equal scales
    panels = figure.subplots(rows, columns, squeeze=False, sharex=True, sharey=True).ravel()
    for axes in panels[len(found.waypoints) :]:
        axes.remove()
    keys: dict[str, Artist] = {}
    for i, (axes, waypoint) in enumerate(zip(panels, found.waypoints)):
        plane = Slice(axes, problem, look, _ROOM, 100, _in_view(found))
        _draw_waypoint(plane, waypoint, found.unit)
        if shows_target:
            plane.target()
        name = f"{found.unit.capitalize()} {waypoint.number:,}" if waypoint.number else "Start"
        cause = "" if waypoint.row is None else f", on row {waypoint.row + 1:,}"
        lines = [name + cause, _weights(waypoint), f"{waypoint.frame.errors:,} misclassified"]
        axes.set_title("\n".join(filter(None, lines)), fontsize=8.5)
        if i % columns:
            axes.set_ylabel("")
        if i + columns < len(found.waypoints):
            axes.set_xlabel("")
        else:
            axes.tick_params(labelbottom=True)
        handles, names = axes.get_legend_handles_labels()
        keys.update(zip(names, handles))
    title = _title(found, frame) + plane.remark
    legend = figure.legend(keys.values(), keys, title=title, loc="outside lower center", ncols=4)
    legend.get_title().set_multialignment("center")


def _draw_waypoint(plane: Slice, waypoint: Waypoint, unit: str) -> None:
    frame = waypoint.frame
    xy = plane.points(frame.wrong, shrink=0.75)
    scores = plane.scores(frame.state)
    plane.regions(scores)
    if unit == "update" and frame.previous_state is not None:
        plane.boundary(plane.scores(frame.previous_state), "boundary before", "grey", "--")
    if not len(plane.boundary(scores, "boundary")):
        corner = {"transform": plane.axes.transAxes, "va": "top", "fontsize": 7, "style": "italic"}
        plane.axes.text(0.03, 0.98, "no boundary in view", **corner)
    plane.arrow(frame.state)
    if waypoint.row is not None:
        ring(plane.axes, xy[[waypoint.row]], "caused the update", size=10)


def draw_overlay(figure: Figure, frame: Frame, look: Look, shows_target: bool) -> None:
    problem, found, axes = frame.problem, waypoints_of(frame, look.every), figure.subplots()
    figure.set_layout_engine("compressed")  # or equal scales can push the labels out of the figure
    plane = Slice(axes, problem, look, _ROOM, also=_in_view(found))
    last = found.waypoints[-1].frame
    taken = np.vstack([plane.points(last.wrong)[:200], plane.arrow(last.state)])
    if shows_target:
        plane.target()
    legend_below(axes)

    keys, dashes = {}, cycle(DASHES[1:3] + DASHES[4:5] + DASHES[6:])
    for group in _with_the_same_boundary(plane, found.waypoints):
        is_last = found.waypoints[-1] in group
        colour, dash = ("black", "-") if is_last else ("dimgrey", next(dashes))
        numbers = [f"{waypoint.number:,}" for waypoint in group]
        name = ", ".join(numbers if len(numbers) <= 4 else [*numbers[:2], "…", numbers[-1]])
        scores = plane.scores(group[0].frame.state)
        line = plane.boundary(scores, name, colour, dash, width=2 if is_last else 1)
        if len(line):
            taken = np.vstack([taken, _number(plane, line, name, taken)])
        for waypoint in group:
            keys[waypoint] = (colour, dash) if len(line) else None
    _list_waypoints(figure, axes, found, keys)
    axes.set_title(_title(found, frame) + plane.remark)


def _with_the_same_boundary(plane: Slice, waypoints: list[Waypoint]) -> list[list[Waypoint]]:
    """A boundary that comes back is drawn once, with all of its numbers."""
    groups: list[tuple[Floats, list[Waypoint]]] = []
    for waypoint in waypoints:
        scores = np.nan_to_num(plane.scores(waypoint.frame.state))
        scores = scores / (np.abs(scores).max() or 1)
        for known, group in groups:
            if np.allclose(scores, known) or np.allclose(scores, -known):
                group.append(waypoint)
                break
        else:
            groups.append((scores, [waypoint]))
    return [group for _, group in groups]


def _number(plane: Slice, line: Floats, name: str, taken: Floats) -> Floats:
    """Write on the line, as far as possible from the places taken, and return the place."""
    span = plane.high - plane.low
    from_the_edge = (np.minimum(line - plane.low, plane.high - line) / span).min(axis=1)
    from_others = np.linalg.norm((line[:, None] - taken) / span, axis=2).min(axis=1)
    spot = line[np.minimum(from_others, 6 * from_the_edge).argmax()]
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0.6}
    plane.axes.text(*spot, name, ha="center", va="center", fontsize=8, bbox=box, zorder=5)
    return spot


def _list_waypoints(
    figure: Figure, axes: Axes, found: Waypoints, strokes: dict[Waypoint, tuple[str, object] | None]
) -> None:
    handles = []
    for waypoint in found.waypoints:
        colour, dash = strokes[waypoint] or ("none", "-")
        facts = [_weights(waypoint), "" if strokes[waypoint] else "no boundary in view"]
        label = ": ".join(filter(None, [f"{waypoint.number:,}", ", ".join(filter(None, facts))]))
        handles += axes.plot([], [], color=colour, linestyle=dash, lw=1, label=label)
    options = {"loc": "outside right center", "alignment": "left"}
    figure.legend(handles=handles, title=f"After {found.unit}", handlelength=3, **options)


def _weights(waypoint: Waypoint) -> str:
    state = waypoint.frame.state
    if len(state) > _MAX_WEIGHTS_WRITTEN or not waypoint.frame.problem.has(Need.ONE_VECTOR):
        return ""
    shown = waypoint.frame.problem.notation.weights(state)
    return f"w {'≈' if '≈' in map(equals, shown) else '='} {vector(shown)}"


def _title(found: Waypoints, frame: Frame) -> str:
    problem, first = frame.problem, f"The boundary after each {found.unit}."
    if found.every > 1:
        first = f"The boundary every {count(found.every, found.unit)}."
    if _weights(found.waypoints[-1]) and problem.bias:
        first += f" In w, the {problem.notation.noun} is {problem.notation.end}."
    lines = [first, found.left_out]
    if (predictor := problem.setup.predictor) != "last":
        lines.append(f"These are the rule's own weights, not the {predictor} predictor.")
    return "\n".join(filter(None, lines))


def _in_view(found: Waypoints) -> list[Floats]:
    """For a few updates in the plane: a place on each boundary, and the origin if it is on all."""
    problem = found.waypoints[0].frame.problem
    if found.unit != "update" or not problem.is_a_line:
        return []
    middle, places = problem.inputs.mean(axis=0), [np.zeros(2)] * (not problem.bias)
    for waypoint in found.waypoints:
        w, bias = waypoint.frame.state[:2], waypoint.frame.state[2:].sum()
        if np.abs(w).max() > 1e-100:
            places.append(middle - (w @ middle + bias) * w / (w @ w))
    return places
