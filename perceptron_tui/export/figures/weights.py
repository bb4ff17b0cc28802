"""The weights as bars or pictures, and the lift."""

import numpy as np

from perceptron_tui.errors import InputError
from perceptron_tui.export.figures.points import class_name, draw_points
from perceptron_tui.export.figures.style import COLOURS, Axes, Figure, plain
from perceptron_tui.learn.needs import Need
from perceptron_tui.simulation.frame import Frame

_BARS, _CLASSES = 30, 20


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
    draw_points(axes, problem, x, problem.train.labels, frame.wrong)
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
