"""The weights as bars or pictures, the lift, and weight space."""

import numpy as np

from perceptron_tui.errors import InputError
from perceptron_tui.export.figures.points import class_name, draw_points, legend_below
from perceptron_tui.export.figures.style import COLOURS, Axes, Figure, plain
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.prose.numbers import stated
from perceptron_tui.render.views.weight_space import weight_name, why_no_weight_space
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.theory.solutions import slice_of, solutions

_BARS, _CLASSES, _WALLS, _PATH = 30, 20, 12, 500


def draw_weights(figure: Figure, frame: Frame) -> None:
    problem = frame.problem
    problem.require("This figure", Need.WEIGHTS, "Choose another view.")
    vectors = frame.state.reshape(-1, len(problem.weight_names))[:_CLASSES]
    columns = min(len(vectors), 5)
    panels = figure.subplots(
        -(-len(vectors) // columns), columns, squeeze=False, sharex=True, sharey=True
    )
    for axes in panels.flat[len(vectors) :]:
        axes.set_visible(False)
    reach = np.abs(vectors[:, : problem.train.dim]).max() or 1
    shown = np.sort(np.argsort(-np.abs(vectors).max(axis=0), kind="stable")[:_BARS])
    for k, (axes, w) in enumerate(zip(panels.flat, vectors)):
        axes.set_title(class_name(problem, k) if problem.model.shape else "Weights")
        if problem.image is not None:
            pixels = w[: problem.train.dim].reshape(problem.image[::-1])
            image = axes.imshow(pixels, cmap="cividis", vmin=-reach, vmax=reach)
            axes.set_axis_off()
        else:
            axes.barh(range(len(shown)), w[shown], color=[COLOURS[int(v > 0)] for v in w[shown]])
            axes.axvline(0, color="black", linewidth=0.8)
            axes.set_yticks(range(len(shown)), [plain(problem.weight_names[j]) for j in shown])
            axes.set(xlabel="weight", ylim=(len(shown) - 0.4, -0.6))
    if problem.image is not None:
        figure.colorbar(image, ax=panels, label="weight of each pixel", shrink=0.8)
    elif len(shown) < vectors.shape[1]:
        figure.supxlabel(f"the largest {len(shown)} of {vectors.shape[1]:,}", fontsize=9)


def draw_lift(figure: Figure, frame: Frame) -> None:
    problem, w = frame.problem, frame.state
    problem.require("The lift", Need.ONE_VECTOR)
    if len(problem.feature_map) != 3:
        raise InputError("The lift needs three features. Try --features product.")
    axes: Axes = figure.add_subplot(projection="3d")
    x = problem.features
    draw_points(axes, problem, x, problem.train.labels, frame.wrong if frame.has_boundary else None)
    room = 0.15 * np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
    low, high = x.min(axis=0) - room, x.max(axis=0) + room
    if w[:3].any():
        solved = int(np.abs(w[:3] * (high - low)).argmax())  # the plane is a function of the others
        a, b = (j for j in range(3) if j != solved)
        plane = np.empty((3, 40, 40))
        plane[a], plane[b] = np.meshgrid(*np.linspace(low, high, 40).T[[a, b]])
        plane[solved] = -(w[a] * plane[a] + w[b] * plane[b] + w[3:].sum()) / w[solved]
        if len(x) <= 24:  # stems to the plane show which side each point is on
            feet = x.copy()
            feet[:, solved] = np.clip(
                x[:, solved] - frame.scores / w[solved], low[solved], high[solved]
            )
            for ends in np.stack([x, feet], axis=-1):
                axes.plot(*ends, ":", color="grey", linewidth=1)
        plane[solved][(plane[solved] < low[solved]) | (plane[solved] > high[solved])] = np.nan
        axes.plot_surface(
            *plane, color="grey", alpha=0.3, linewidth=0, shade=False, antialiased=False
        )
        axes.plot([], [], "s", color="grey", alpha=0.4, label="score = 0")
    for name, text, limits in zip("xyz", problem.weight_names, zip(low, high)):
        axes.set(**{f"{name}label": plain(text), f"{name}lim": limits})
        axes.locator_params(name, nbins=4)
    axes.view_init(elev=16, azim=-62)
    axes.set_box_aspect(None, zoom=0.9)
    axes.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, -0.05))


def draw_weight_space(axes: Axes, frame: Frame, shown: tuple[int, int]) -> None:
    problem, log, w = frame.problem, frame.run.log, frame.state
    problem.require("Weight space", Need.ONE_VECTOR)
    if reason := why_no_weight_space(problem):
        raise InputError(reason)
    first = max(frame.updates - _PATH, 0)
    path = log.replay(first, frame.updates)[:, shown]
    places = np.vstack([path, [0, 0]])
    middle, reach = (
        (places.max(axis=0) + places.min(axis=0)) / 2,
        0.8 * np.ptp(places, axis=0).max() or 1,
    )
    xs, ys = np.linspace(middle - reach, middle + reach, 400).T
    walls = slice_of(problem.z, w, shown)
    if (region := solutions(walls, xs, ys)).any():
        axes.contourf(xs, ys, region, [0.5, 1.5], colors=[COLOURS[2]], alpha=0.3)
        axes.fill([], [], color=COLOURS[2], alpha=0.3, label="solutions")
    lengths = np.hypot(walls[:, 0], walls[:, 1])
    rows = np.flatnonzero(lengths > 1e-150)
    distances = np.abs(walls[rows] @ [*path[-1], 1]) / lengths[rows]
    for i, row in enumerate(rows[np.argsort(distances, kind="stable")[:_WALLS]]):
        normal, offset = walls[row, :2] / lengths[row], walls[row, 2] / lengths[row]
        foot, along = middle - (normal @ middle + offset) * normal, normal[::-1] * [1, -1]
        colour = COLOURS[int(problem.train.labels[row] > 0)]
        axes.plot(*(foot + 2 * reach * np.outer([-1, 1], along)).T, color=colour, linewidth=0.7)
        place = foot + reach * ((0.75 - 0.12 * (i % 4)) * along + 0.06 * normal)  # staggered
        axes.text(*place, str(row + 1), color=colour, ha="center", va="center", clip_on=True)
    axes.plot(
        [],
        [],
        color="grey",
        linewidth=0.7,
        label="where a row scores 0, numbered on its correct side",
    )
    axes.plot(*path.T, "o:", color="black", markersize=3, linewidth=1, label="path of w")
    if frame.updates:
        axes.annotate("", path[-1], path[-2], arrowprops={"arrowstyle": "-|>", "color": "black"})
    axes.plot(*path[-1], "D", color="black", mfc="white", ms=9, mew=2, label="w")
    others = [j for j in range(len(w)) if j not in shown]
    fixed = ", ".join(stated(weight_name(problem, j), w[j]) for j in others[:3])
    title = f"Weight space\na slice at {fixed}{', …' if others[3:] else ''}; the path is projected"
    axes.set(
        xlim=xs[[0, -1]],
        ylim=ys[[0, -1]],
        aspect="equal",
        title=title if others else "Weight space",
    )
    axes.set(xlabel=weight_name(problem, shown[0]), ylabel=weight_name(problem, shown[1]))
    legend_below(axes, 2)
