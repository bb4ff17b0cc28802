"""Points, regions and boundaries."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import ListedColormap, to_rgba

from perceptron_tui.analysis.predictors import Predictors, VoteCounter
from perceptron_tui.export.figures.choice import Look, whose
from perceptron_tui.export.figures.style import COLOURS, MARKERS, Axes, plain
from perceptron_tui.render.plotdata.points import along_w, target_scores
from perceptron_tui.render.plots.viewport import Window, Zoom
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Bools, Floats, count, finish

_RASTER_FROM = 5000  # points; as shapes, so many would make a PDF huge
_USUAL = Look()
BELOW = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3.8}  # the label


def class_name(problem: Problem, k: int) -> str:
    points = problem.test if k >= len(problem.train.classes) and problem.test else problem.train
    name = plain(points.classes[k])
    if problem.model.shape:
        return name
    sign = "+1" if k else "-1"
    return sign if name.lstrip("+") == sign.lstrip("+") else f"{name} ({sign})"


def class_colour(k: int) -> str:
    return COLOURS[(k + k // 10) % len(COLOURS)]


def _shade(k: int, classes: int) -> tuple[float, ...]:
    """Of two regions, the positive one is darker, so that they differ in grey too."""
    return to_rgba(class_colour(k), (0.07, 0.2)[k] if classes == 2 else 0.13)


def draw_points(
    axes: Axes,
    problem: Problem,
    xyz: Floats,
    labels: Floats,
    wrong: Bools | None = None,
    shrink: float = 1,
) -> None:
    """Each class has its shape, and misclassified points are hollow."""
    numbers = problem.model.numbers(labels)
    size = shrink * float(np.clip(45 / len(labels) ** 0.4, 1.2, 8))
    style = {"linestyle": "", "markersize": size, "rasterized": len(labels) > _RASTER_FROM}
    wrong = np.zeros(len(labels), bool) if wrong is None else wrong
    for k in range(max(len(problem.train.classes), int(numbers.max(initial=0)) + 1)):
        shape = {"marker": MARKERS[k % len(MARKERS)], "color": class_colour(k)}
        solid = {"markeredgewidth": 0, "zorder": 2.5}
        hollow = {"markerfacecolor": "white", "markeredgewidth": size / 7, "zorder": 2.6}
        axes.plot(*xyz[(numbers == k) & ~wrong].T, **solid, **shape, **style)
        axes.plot(*xyz[(numbers == k) & wrong].T, **hollow, **shape, **style)
        if k < 20:
            axes.plot([], [], linestyle="", label=class_name(problem, k), **shape)
    if wrong.any():
        axes.plot([], [], "o", color="black", markerfacecolor="white", label="misclassified")


def ring(axes: Axes, xy: Floats, name: str, shape: str = "o", size: float = 13) -> None:
    size, width = (size, 1) if len(xy) <= 30 else (4, 0.4)  # or they would merge into a blot
    axes.plot(*xy.T, shape, ms=size, mew=width, mfc="none", color="black", label=name, zorder=3)


def place(problem: Problem, inputs: Floats, labels: Floats, shown: tuple[int, int]) -> Floats:
    """With one input, each class has a lane beside the number line."""
    if problem.train.dim > 1:
        return inputs[:, shown]
    centred = labels - np.mean(labels) if problem.model.shape else labels
    return np.column_stack([inputs[:, 0], 0.12 * centred / max(np.abs(centred).max(), 1)])


def _limit(axes: Axes, low: Floats, high: Floats, zoom: Zoom, dim: int = 2) -> Floats:
    """Set the limits of the axes, and return the lowest and the highest corner."""
    window = zoom.applied_to(Window((low[0], low[1]), (high[0], high[1])), dim)
    corners = np.array([window.low, window.high])
    axes.set(xlim=corners[:, 0], ylim=corners[:, 1])
    return corners


def open_score_axis(
    axes: Axes, xy: Floats, zoom: Zoom, across: str, zero_name: str, shaded: bool = True
) -> None:
    """For points placed by their score, so that the boundary is the upright line at 0."""
    window = Window.around(np.vstack([xy, [0, xy[0, 1]]]))
    (left, _), (right, _) = _limit(axes, np.array(window.low), np.array(window.high), zoom)
    axes.set(xlabel=across, ylabel="main spread in the other directions")
    axes.axvline(0, color="black", linewidth=1.4, label=zero_name)
    for k, end in enumerate((min(left, 0), max(right, 0)) if shaded else ()):
        axes.axvspan(0, end, color=_shade(k, 2), linewidth=0)


class Slice:
    """Two inputs, with any others at their training means. One input gets a number line."""

    def __init__(
        self,
        axes: Axes,
        problem: Problem,
        look: Look = _USUAL,
        room_for_few: float = 0.25,
        most_nodes: int = 200,
        also: Sequence[Floats] = (),
    ) -> None:
        """It shows all the points, and any places that are `also` wanted."""
        self.axes, self.problem, self._pair = axes, problem, look.inputs
        self._shown, zoom = list(look.inputs[: problem.train.dim]), look.zoom
        sets = [problem.inputs, *([problem.scaled(problem.test.points)] if problem.test else [])]
        xy = np.vstack([self.place(inputs, np.zeros(len(inputs))) for inputs in sets])
        low, high = xy.min(axis=0), xy.max(axis=0)
        span = np.where(high - low > 1e-9 * np.abs(high) + 1e-150, high - low, np.abs(high) + 2)
        room = span * (0.06 if len(problem) > 12 else room_for_few)
        wanted = np.reshape(also, (-1, 2))
        corners = np.vstack([low - room, high + room, wanted - room / 2, wanted + room / 2])
        low, high = corners.min(axis=0), corners.max(axis=0)
        span = high - low if zoom.is_home else np.ptp(_limit(axes, low, high, zoom), axis=0)
        self.low, self.high = _limit(axes, low, high, zoom, problem.train.dim)
        scaled = f" ({problem.scaling.name})" if problem.scaling else ""
        for j, set_label in zip(self._shown, (axes.set_xlabel, axes.set_ylabel)):
            set_label(plain(problem.train.columns[j]) + scaled)
        if len(self._shown) == 1:
            axes.set_yticks([])
        elif span.max() < 3 * span.min():
            axes.set_aspect("equal")
        nodes = int(np.clip((4e6 / len(problem.learner.start)) ** 0.5, 25, most_nodes))
        self._xs, self._ys = np.linspace(self.low, self.high, nodes).T
        inputs = np.tile(problem.inputs.mean(axis=0), (nodes**2, 1))
        grid = np.column_stack([part.ravel() for part in np.meshgrid(self._xs, self._ys)])
        inputs[:, self._shown] = grid[:, : len(self._shown)]
        self._inputs = inputs
        self.features = np.nan_to_num(problem.feature_map(inputs), posinf=0, neginf=0)

    @property
    def remark(self) -> str:
        others = self.problem.train.dim - 2
        return f"\na slice, with {count(others, 'other input')} at the mean" if others > 0 else ""

    def place(self, inputs: Floats, labels: Floats) -> Floats:
        return place(self.problem, inputs, labels, self._pair)

    def points(self, wrong: Bools | None = None, shrink: float = 1) -> Floats:
        """Draw the training points, and return their places."""
        labels = self.problem.train.labels
        xy = self.place(self.problem.inputs, labels)
        draw_points(self.axes, self.problem, xy, labels, wrong, shrink)
        return xy

    def scores(self, state: Floats) -> Floats:
        return self.problem.space.scorer(self.features)(state)

    def votes(self, frame: Frame) -> Floats:
        return finish(VoteCounter(frame.run, self.features).votes(frame.step))

    def regions(self, scores: Floats) -> None:
        said = self.problem.model.predict(scores)
        classes = len(self.problem.train.classes)
        colours = [_shade(k, classes) for k in range(classes)]
        self.axes.imshow(
            np.ma.masked_less(said.reshape(len(self._ys), -1), 0),
            extent=(self._xs[0], self._xs[-1], self._ys[0], self._ys[-1]),
            origin="lower", aspect=self.axes.get_aspect(), interpolation="nearest",
            cmap=ListedColormap(colours), vmin=-0.5, vmax=classes - 0.5,
        )  # fmt: skip

    def boundary(
        self,
        scores: Floats,
        name: str,
        colour: str = "black",
        dash: object = "-",
        width: float = 1.4,
    ) -> Floats:
        """Where the score is 0; with many classes, where one's lead over the others is.

        Returns points along it, which are none if it is out of view.
        """
        fields = [scores]
        if scores.ndim > 1:
            winners = np.unique(scores.argmax(axis=1))
            fields = [self.problem.model.margin(scores, k) for k in winners]
        return self._zeros(fields, name, colour, dash, width)

    def margins(self, scores: Floats, margin: float) -> None:
        self._zeros([scores - margin, scores + margin], "margin", "dimgrey", "--", 1)

    def target(self) -> None:
        """The line that labelled generated data, if there is one."""
        if self.problem.train.target is not None:
            self.boundary(target_scores(self.problem, self._inputs), "target", COLOURS[2], ":", 1.8)

    def _zeros(
        self, fields: list[Floats], name: str, colour: str, dash: object, width: float
    ) -> Floats:
        vertices = [np.empty((0, 2))]
        for field in (field for field in fields if field.min() < 0 < field.max()):
            grid = field.reshape(len(self._ys), -1) / np.abs(field).max()
            lines = self.axes.contour(
                self._xs, self._ys, grid, [0], colors=[colour], linewidths=width, linestyles=[dash]
            )
            lines.set_gid(name)
            vertices += lines.allsegs[0]
        if len(vertices) > 1:
            self.axes.plot([], [], color=colour, linestyle=dash, linewidth=width, label=name)
        return np.vstack(vertices)

    def arrow(self, state: Floats) -> Floats:
        """The direction of w, standing on the boundary if that is in view. Returns its ends."""
        problem, span = self.problem, self.high - self.low
        if not problem.is_flat or problem.model.shape:
            return np.empty((0, 2))
        w = np.append(state[self._shown], 0)[:2]
        if not 1e-150 < np.abs(w).max() < 1e150:
            return np.empty((0, 2))
        step = 0.17 * w / np.linalg.norm(w / span)
        middle = (self.low + self.high) / 2 + [0, 0.3 * span[1] * (problem.train.dim == 1)]
        inputs = problem.inputs.mean(axis=0)
        inputs[self._shown] = middle[: len(self._shown)]
        score = problem.space.scorer(inputs[None])(state)[0]
        foot = middle - score * w * span**2 / (w**2 @ span**2)  # the nearest place, as drawn
        # It may slide along the boundary, to stay in view and clear of the points.
        along = step[::-1] * [1, -1] if problem.train.dim > 1 else np.zeros(2)
        along = 0.1 * along / (np.linalg.norm(along / span) or 1)
        feet = foot + np.outer([0, 1, -1, 2, -2, 3, -3], along)
        ends = np.stack([feet, feet + 1.3 * step])
        feet = feet[((self.low < ends) & (ends < self.high)).all(axis=(0, 2))]
        if len(feet):
            xy = self.place(problem.inputs[:500], problem.train.labels[:500])
            clear = np.linalg.norm((feet[:, None] + step - xy) / span, axis=2).min(axis=1)
            foot = feet[clear.clip(max=0.12).argmax()]
        else:
            foot = middle
        style = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0, "lw": 1.3}
        self.axes.annotate("", foot + step, foot, arrowprops=style, gid="w", zorder=4)
        name = foot + 1.2 * step
        self.axes.text(*name, "w", ha="center", va="center", weight="bold", zorder=4, clip_on=True)
        return np.array([foot, name])


def legend_below(axes: Axes, columns: int = 4) -> None:
    """Outside, where it hides no point."""
    keys = len(axes.get_legend_handles_labels()[1])
    if keys == columns + 1 == 5 or keys > 3 * columns:  # spares a row of one, or many rows
        axes.legend(ncols=5, columnspacing=0.9, **BELOW)
    else:
        axes.legend(ncols=columns, **BELOW)


def draw_classifier(
    axes: Axes, frame: Frame, look: Look, shows_target: bool, on_test: bool = False
) -> None:
    """One predictor on the training or the test points: in a plane of inputs, or seen along w."""
    problem = frame.problem
    dataset, features = problem.train, problem.features
    if on_test and problem.test is not None and problem.test_features is not None:
        dataset, features = problem.test, problem.test_features
    state, scores = finish(Predictors(frame.run, features).at(look.predictor, frame.step))
    wrong = problem.model.wrong(scores, dataset.labels)

    is_along_w = problem.train.dim > 2 if look.along_w is None else look.along_w
    is_along_w = is_along_w and not problem.model.shape
    if is_along_w and state is not None and 0 < problem.space.slope(state) < np.inf:
        xy = along_w(problem, state, features, scores, problem.features.mean(axis=0))
        open_score_axis(axes, xy, look.zoom, "signed distance from the boundary", "boundary")
        draw_points(axes, problem, xy, dataset.labels, wrong)
        remark = "\nseen along w, so that the boundary is one upright line"
    else:
        plane = Slice(axes, problem, look)
        xy, remark = plane.place(problem.scaled(dataset.points), dataset.labels), plane.remark
        draw_points(axes, problem, xy, dataset.labels, wrong)
        field = plane.votes(frame) if state is None else plane.scores(state)
        if state is not None:
            plane.arrow(state)
        plane.regions(field)
        plane.boundary(field, "boundary")
        if shows_target:
            plane.target()
    if frame.visit is not None and not on_test and frame.status == "paused":
        ring(axes, xy[[frame.visit.row]], "visited")

    name = whose(look.predictor).capitalize()
    points = count(len(dataset), "test point" if on_test else "point")
    axes.set_title(f"{name}: {np.count_nonzero(wrong):,} of {points} misclassified{remark}")
    legend_below(axes)
