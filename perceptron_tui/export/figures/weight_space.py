"""Weight space: the region of solutions, the path of w, and the wall that w is behind."""

import textwrap

import numpy as np

from perceptron_tui.export.figures.points import legend_below
from perceptron_tui.export.figures.style import COLOURS, Axes
from perceptron_tui.render.plotdata.weight_space import WeightSpace
from perceptron_tui.simulation.frame import Frame

_NUMBERED_UP_TO = 12  # updates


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
