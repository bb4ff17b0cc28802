"""The weights as bars or pictures, and the lift."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.colors import CenteredNorm

from perceptron_tui.analysis.report import top_weights
from perceptron_tui.export.figures.points import class_name, draw_points, legend_below
from perceptron_tui.export.figures.style import COLOURS, Axes, Figure, plain
from perceptron_tui.render.numbers import number
from perceptron_tui.render.plotdata.points import class_means
from perceptron_tui.render.plotdata.weight_space import WeightSpace
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Floats, Ints

_BARS, _MOST_BARS, _CLASSES = 30, 100, 20
_PICTURES_IN_A_ROW = 10
_NUMBERED_UP_TO = 12  # updates


def draw_bars(figure: Any, problem: Problem, state: Floats, title: str) -> tuple[float, float]:
    """Returns the inches that they need. `figure` may be a part of one."""
    vectors = problem.space.vectors(problem.notation.weights(state))[:_CLASSES]
    names = problem.notation.names
    shown = np.sort(np.argsort(-np.abs(vectors).max(axis=0), kind="stable")[:_BARS])
    if len(names) > _BARS:
        shown = _largest(problem, vectors)
    columns = min(len(vectors), 5)
    rows = -(-len(vectors) // columns)
    panels = figure.subplots(rows, columns, squeeze=False, sharex=True, sharey=True)
    for axes in panels.flat[len(vectors) :]:
        axes.remove()
    for k, (axes, w) in enumerate(zip(panels.flat, vectors[:, shown])):
        bars = axes.barh(range(len(w)), w, color=[COLOURS[int(v > 0)] for v in w])
        axes.bar_label(bars, list(map(number, w)), padding=2, fontsize=8)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_yticks(range(len(w)), [plain(names[j]) for j in shown])
        axes.use_sticky_edges = False
        axes.margins(x=0.3)  # room for the numbers
        axes.set(xlabel="weight", ylim=(len(w) - 0.4, -0.6))
        axes.set_title(f"{title}\n{class_name(problem, k)}" if problem.model.shape else title)
    left_out = _classes_left_out(problem)
    if len(shown) < len(names):
        left_out.append(f"the largest {len(shown)} of {len(names):,} weights")
    if left_out:
        figure.supxlabel("; ".join(left_out), fontsize=9)
    return max(5.6, 2.4 * columns + 1), rows * (0.9 + 0.25 * len(shown)) + 1


def _largest(problem: Problem, vectors: Floats) -> Ints:
    """The most positive and negative weights, or with many classes the most positive of each."""
    vectors, most = vectors.copy(), problem.setup.top
    if problem.bias:
        vectors[:, problem.notation.place] = 0
    if len(vectors) == 1:
        positive, negative = top_weights(vectors[0], min(most, _MOST_BARS // 2))
        places = [*positive, *negative[::-1]]
    else:
        each = max(min(most, 3 * most // len(vectors), _MOST_BARS // len(vectors)), 1)
        places = list(dict.fromkeys(j for w in vectors for j in top_weights(w, each)[0]))
    return np.array(places or [0])


def draw_pictures(figure: Any, problem: Problem, state: Floats, title: str) -> None:
    """Weights show how a class differs from the others, so its mean picture is drawn too.

    `figure` may be a part of one.
    """
    assert problem.image is not None
    shape, means = problem.image[::-1], class_means(problem.train)[:_CLASSES]
    vectors = problem.space.vectors(state)[:_CLASSES, : problem.train.dim]
    if problem.model.shape:
        columns = min(len(means), _PICTURES_IN_A_ROW)
        panels = figure.subplots(2 * -(-len(means) // columns), columns, squeeze=False)
        for_means, for_weights = panels[::2].ravel(), panels[1::2].ravel()
        for axes, name in zip(panels[:, 0], ["mean\npicture", title.replace(" ", "\n")] * 2):
            axes.set_ylabel(name.lower())
    else:
        panels = figure.subplots(1, 3)
        for_means, for_weights = panels[:2], panels[2:]
        for_weights[0].set_title(title)
    for axes in panels.flat:
        axes.set(xticks=[], yticks=[], frame_on=False)

    for k, (axes, mean) in enumerate(zip(for_means, means)):
        axes.imshow(mean.reshape(shape), "Greys", vmin=np.min(means), vmax=np.max(means))
        axes.set_title(("" if problem.model.shape else "Mean of ") + class_name(problem, k))
    scale = CenteredNorm(0, np.abs(vectors).max() or 1)
    for axes, w in zip(for_weights, vectors):
        image = axes.imshow(w.reshape(shape), "RdBu", scale, gid="weights")
    figure.colorbar(image, ax=panels, label="weight of a pixel", shrink=0.8, pad=0.02)
    favoured = "its class" if problem.model.shape else class_name(problem, 1)
    remarks = [f"Ink on a blue pixel counts for {favoured}, and ink on a red pixel against it"]
    figure.supxlabel("; ".join(remarks + _classes_left_out(problem)), fontsize=9)


def _classes_left_out(problem: Problem) -> list[str]:
    classes = len(problem.train.classes)
    return [f"the first {_CLASSES} of {classes:,} classes"] if classes > _CLASSES else []


def draw_lift(figure: Figure, problem: Problem, w: Floats, title: str) -> None:
    scores = problem.space.scores(w)
    wrong = problem.model.wrong(scores, problem.train.labels)
    axes: Axes = figure.add_subplot(projection="3d")
    x = problem.features
    draw_points(axes, problem, x, problem.train.labels, wrong)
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
            feet[:, solved] = np.clip(x[:, solved] - scores / w[solved], low[solved], high[solved])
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
    axes.set_title(f"{title}: {wrong.sum():,} of {len(x):,} points misclassified")
    axes.view_init(elev=16, azim=-62)
    axes.set_box_aspect(None, zoom=0.9)
    axes.legend(ncols=4, loc="lower center", bbox_to_anchor=(0.5, -0.05))


def draw_weight_space(axes: Axes, frame: Frame, shown: tuple[int, int]) -> None:
    space = WeightSpace(frame, shown)
    path, places = space.path, np.vstack([space.path, [0, 0]])
    if space.wall is not None:
        places = np.vstack([places, space.wall.nearest(path[-1])])
    middle = (places.max(axis=0) + places.min(axis=0)) / 2
    reach = 0.8 * np.ptp(places, axis=0).max() or 1
    xs, ys = np.linspace(middle - reach, middle + reach, 400).T
    if (region := space.solutions(xs, ys)).any():
        axes.contourf(xs, ys, region, [0.5, 1.5], colors=[COLOURS[2]], alpha=0.3)
        axes.fill([], [], color=COLOURS[2], alpha=0.3, label="weights that get every row right")
    if (wall := space.wall) is not None:
        name = f"the wall of row {wall.row + 1:,}, which w misclassifies"
        axes.plot(*wall.ends(middle, 2 * reach).T, color=COLOURS[0], label=name)
        foot = wall.nearest(path[-1])
        arrow = {"arrowstyle": "<-", "color": COLOURS[0]}
        place = foot + 0.22 * reach * wall.normal
        axes.annotate("correct side", foot, place, color=COLOURS[0], ha="center", arrowprops=arrow)

    name = f"path of w from update {space.first_update:,}" if space.first_update else "path of w"
    axes.plot(*path.T, "o-", color="grey", markersize=3, linewidth=1, label=name)
    if frame.updates <= _NUMBERED_UP_TO:
        for place in np.unique(path[:-1], axis=0):  # w may come back to a place
            updates = np.flatnonzero((path[:-1] == place).all(axis=1))
            axes.annotate(", ".join(map(str, updates)), place, (4, 4), textcoords="offset points")
    if len(path) > 1:
        axes.annotate("", path[-1], path[-2], arrowprops={"arrowstyle": "-|>", "shrinkB": 6})
    axes.plot(*path[-1], "D", color="black", mfc="white", ms=9, mew=2, label="w now")
    title = "\n".join(["Weight space", *textwrap.wrap(space.remark, 70)])
    axes.set(xlim=xs[[0, -1]], ylim=ys[[0, -1]], aspect="equal", title=title)
    axes.set(xlabel=space.names[0], ylabel=space.names[1])
    legend_below(axes, 2)
