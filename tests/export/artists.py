"""Reads back what a matplotlib figure draws, in data units."""

import numpy as np


def titled(figure, start):
    [axes] = [axes for axes in figure.axes if axes.get_title().startswith(start)]
    return axes


def line(axes, name):
    [found] = [one for one in axes.lines if one.get_label() == name]
    return found


def marks(axes, hollow=None, marker=None):
    """The places of the data's own points, sorted."""
    chosen = [
        np.column_stack(getattr(one, "get_data_3d", one.get_data)())
        for one in axes.lines
        if one.get_zorder() in (2.5, 2.6)
        and hollow in (None, one.get_markerfacecolor() == "white")
        and marker in (None, one.get_marker())
    ]
    return sorted(map(tuple, np.vstack(chosen).tolist()))


def rows(points):
    return sorted(map(tuple, np.asarray(points, float).tolist()))


def contour(axes, name):
    paths = [path for one in axes.collections if one.get_gid() == name for path in one.get_paths()]
    vertices = [path.vertices[path.codes != path.CLOSEPOLY] for path in paths]
    return np.vstack([np.empty((0, 2)), *vertices])


def arrow(axes):
    """The direction of the arrow w."""
    [found] = [text for text in axes.texts if text.get_gid() == "w"]
    step = np.subtract(found.xy, found.xyann)
    return step / np.linalg.norm(step)


def bars(figure):
    return [[bar.get_width() for bar in axes.patches] for axes in figure.axes]
