"""Points, regions and boundaries."""

import numpy as np
from matplotlib.colors import ListedColormap

from perceptron_tui.arrays import Bools, Floats
from perceptron_tui.export.figures.style import COLOURS, MARKERS, Axes, plain
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.text import count

_RASTER_FROM = 5000  # points; as shapes, so many would make a PDF huge


def class_name(problem: Problem, k: int) -> str:
    name = plain(problem.train.classes[k])
    if problem.model.shape:
        return name
    sign = "+1" if k else "-1"
    return sign if name.lstrip("+") == sign.lstrip("+") else f"{name} ({sign})"


def draw_points(
    axes: Axes, problem: Problem, xyz: Floats, labels: Floats, wrong: Bools | None = None
) -> None:
    """Each class has its shape, and errors are hollow."""
    numbers = problem.model.numbers(labels)
    size = float(np.clip(45 / len(labels) ** 0.4, 1.2, 8))
    style = {"linestyle": "", "markersize": size, "rasterized": len(labels) > _RASTER_FROM}
    wrong = np.zeros(len(labels), bool) if wrong is None else wrong
    for k in range(len(problem.train.classes)):
        shape = {
            "marker": MARKERS[k % len(MARKERS)],
            "color": COLOURS[(k + k // 10) % len(COLOURS)],
        }
        axes.plot(*xyz[(numbers == k) & ~wrong].T, markeredgewidth=0, **shape, **style)
        axes.plot(
            *xyz[(numbers == k) & wrong].T,
            markerfacecolor="white",
            markeredgewidth=size / 7,
            **shape,
            **style,
        )
        if k < 20:
            axes.plot([], [], linestyle="", label=class_name(problem, k), **shape)
    if wrong.any():
        axes.plot([], [], "o", color="black", markerfacecolor="white", label="wrong")


class Slice:
    """Two inputs, with any others at their training means. One input gets a number line."""

    def __init__(self, axes: Axes, problem: Problem, shown: tuple[int, int] = (0, 1)) -> None:
        self.axes, self.problem = axes, problem
        self._shown = list(shown[: problem.train.dim])
        sets = [problem.inputs, *([problem.scaled(problem.test.points)] if problem.test else [])]
        xy = np.vstack([self.place(inputs, np.zeros(len(inputs))) for inputs in sets])
        low, high = xy.min(axis=0), xy.max(axis=0)
        span = np.where(high - low > 1e-9 * np.abs(high) + 1e-150, high - low, np.abs(high) + 2)
        room = span * (0.06 if len(problem) > 12 else 0.25)
        low, high = low - room, high + room
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        scaled = f" ({problem.scaling.name})" if problem.scaling else ""
        for j, set_label in zip(self._shown, (axes.set_xlabel, axes.set_ylabel)):
            set_label(plain(problem.train.columns[j]) + scaled)
        if len(self._shown) == 1:
            axes.set_yticks([])
        elif span.max() < 3 * span.min():
            axes.set_aspect("equal")
        nodes = int(np.clip((4e6 / len(problem.learner.start)) ** 0.5, 25, 200))
        self._xs, self._ys = np.linspace(low, high, nodes).T
        inputs = np.tile(problem.inputs.mean(axis=0), (nodes**2, 1))
        grid = np.column_stack([part.ravel() for part in np.meshgrid(self._xs, self._ys)])
        inputs[:, self._shown] = grid[:, : len(self._shown)]
        self.features = np.nan_to_num(problem.feature_map(inputs), posinf=0, neginf=0)

    @property
    def remark(self) -> str:
        others = self.problem.train.dim - 2
        return f"\na slice, with {count(others, 'other input')} at the mean" if others > 0 else ""

    def place(self, inputs: Floats, labels: Floats) -> Floats:
        if len(self._shown) == 2:
            return inputs[:, self._shown]
        centred = labels - np.mean(labels) if self.problem.model.shape else labels
        return np.column_stack([inputs[:, 0], 0.12 * centred / max(np.abs(centred).max(), 1)])

    def scores(self, state: Floats) -> Floats:
        return self.problem.space.scorer(self.features)(state)

    def regions(self, scores: Floats) -> None:
        said = self.problem.model.predict(scores)
        classes = len(self.problem.train.classes)
        colours = [COLOURS[(k + k // 10) % len(COLOURS)] for k in range(classes)]
        self.axes.imshow(
            np.ma.masked_less(said.reshape(len(self._ys), -1), 0),
            extent=(self._xs[0], self._xs[-1], self._ys[0], self._ys[-1]),
            origin="lower", aspect=self.axes.get_aspect(), interpolation="nearest",
            cmap=ListedColormap(colours), vmin=-0.5, vmax=classes - 0.5, alpha=0.13,
        )  # fmt: skip

    def boundary(
        self, scores: Floats, name: str, colour: str = "black", dash: object = "-"
    ) -> None:
        """Where the score is 0; with many classes, where one's lead over the others is."""
        fields = [scores]
        if scores.ndim > 1:
            fields = [
                self.problem.model.margin(scores, k) for k in np.unique(scores.argmax(axis=1))
            ]
        fields = [field for field in fields if field.min() < 0 < field.max()]
        for field in fields:
            grid = field.reshape(len(self._ys), -1) / np.abs(field).max()
            lines = self.axes.contour(
                self._xs, self._ys, grid, [0], colors=[colour], linewidths=1.4, linestyles=[dash]
            )
            lines.set_gid(name)
        if fields:
            self.axes.plot([], [], color=colour, linestyle=dash, label=name)


def legend_below(axes: Axes, columns: int = 4) -> None:
    """Outside, where it hides no point."""
    below_the_label = {"bbox_to_anchor": (0.5, 0), "borderaxespad": 3.8}
    axes.legend(loc="upper center", ncols=columns, frameon=False, **below_the_label)
