"""Everything that a view may draw from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import graders
from perceptron_tui.analysis.history import AccuracyHistory, PredictorComparison, PredictorResults
from perceptron_tui.core import Need
from perceptron_tui.core import frame as frames
from perceptron_tui.data.sketch import Sketch
from perceptron_tui.render.cells import Canvas, Paragraph
from perceptron_tui.render.plotdata.curves import Timeline
from perceptron_tui.render.plotdata.points import most_varied_inputs
from perceptron_tui.render.plots.classes import classes_of
from perceptron_tui.render.plots.plane import Axes, Plane, project, window_around
from perceptron_tui.render.plots.viewport import Zoom
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.setup.source import Cursor
from perceptron_tui.support.work import T

# That view places every point again after each update, which a slice does not.
_MAX_CELLS_ALONG_W = 200_000


@dataclass
class Controls:
    """What the user has chosen to look at. It outlives any one run."""

    axes: Axes = (0, 1)
    along_w: bool | None = None  # None until the user has chosen
    images: bool = True  # draw weights as pictures, where the data are pictures
    zoom: Zoom = field(default_factory=Zoom)
    enlarged_panel: int | None = None  # the one that has the whole screen, counted round the view
    hide_verdict: bool = False
    held_back: str | None = None  # by a lesson's page: the "bound", or the "verdict" as well
    show_separator: bool = False
    turn: float = 25.0  # of the lift, in degrees
    tilt: float = 20.0
    predictor: str | None = None  # the one that is drawn; None until the user has chosen
    updates_only: bool = False  # in the trace
    chart_unit: str = "step"  # across the charts: "step", "update" or "epoch"
    sentence: str = ""  # typed by the user, to be scored word by word
    swing: float = 1.0  # how far the drawn boundary has come from the previous weights
    activity: str = ""  # "playing" or "running"; empty while paused
    speed: str = ""
    chart_seconds: float = 0.0  # how long a chart may stand while the run is moving
    notice: Paragraph | None = None
    offers_lessons: bool = False  # until the first run is replaced
    has_run_on: bool = False  # the last move was a run or a play, and not one step or update
    sketch: Sketch | None = None  # a picture that the user is drawing
    interactive: bool = True  # False on the command line, where there are no keys to mention

    def hold_back(self, what: str | None) -> None:
        """A verdict that the user hid stays hidden. One that a page hid comes back."""
        if "verdict" in (what, self.held_back):
            self.hide_verdict = what == "verdict"
        self.held_back = what

    def reset_picture(self) -> None:
        self.axes, self.along_w, self.images = (0, 1), None, True
        self.hide_verdict = self.show_separator = False
        self.predictor, self.sentence, self.sketch = None, "", None
        self.zoom, self.enlarged_panel = Zoom(), None


class _Result(frames.Frame[Problem]):
    visit = None


@dataclass(eq=False)
class Scene:
    """One run, with what has been worked out for drawing it."""

    cursor: Cursor
    controls: Controls
    findings: Findings
    predictors: PredictorResults | None = None  # once the background work has them
    pinned: "Scene | None" = None  # another way of learning, on the same points and clock
    _cache: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        run = self.cursor.run
        self.problem = run.problem
        self.classes = classes_of(run.problem.train, run.problem.model)
        self.on_train, self.on_test = graders(run)
        self.history = AccuracyHistory(run, self.on_train)
        self.test_history = AccuracyHistory(run, self.on_test) if self.on_test else None
        self.comparison = PredictorComparison(run, self.on_train, self.on_test)
        self._charts: dict[str, tuple[float, Canvas]] = {}

    @property
    def frame(self) -> Frame:
        """Once a run has run on to converge, its result is shown, and not its last mistake."""
        frame = self.cursor.frame
        if not self.controls.has_run_on or self.controls.activity or frame.status != "converged":
            return frame
        return self.cached("result", frame, lambda: _Result(frame.run, frame.step))

    @property
    def shows_result(self) -> bool:
        return self.frame is not self.cursor.frame

    @property
    def is_first_sight(self) -> bool:
        """Nothing has happened since the app opened, so the charts would be empty."""
        has_begun = self.cursor.furthest or self.frame.pending or self.pinned
        return self.controls.offers_lessons and not has_begun

    @property
    def furthest_update(self) -> int:
        return self.cursor.run.log.updates_by(self.cursor.furthest)

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.frame, self.cursor.furthest, self.controls.chart_unit)

    @property
    def shows_images(self) -> bool:
        has_images = self.problem.image is not None and self.problem.has(Need.WEIGHTS)
        return has_images and self.controls.images

    @property
    def shows_words(self) -> bool:
        """Sparse points are never plotted. Their picture names the inputs that count."""
        return not self.problem.has(Need.DENSE) and self.problem.has(Need.WEIGHTS)

    @property
    def has_no_picture(self) -> bool:
        """A kernel on sparse points has neither a plot nor weights to list."""
        return not (self.problem.has(Need.DENSE) or self.problem.has(Need.WEIGHTS))

    @property
    def looks_along_w(self) -> bool:
        """A slice can put right points on the wrong side, so it is shown only for a reason."""
        controls, problem = self.controls, self.problem
        if not problem.has(Need.TWO_CLASSES | Need.DENSE | Need.LINEAR):
            return False
        if controls.along_w is not None:
            return controls.along_w
        if problem.train.dim <= 2 or problem.features.size > _MAX_CELLS_ALONG_W:
            return False
        return self.frame.has_boundary and not controls.show_separator

    @property
    def axes(self) -> Axes:
        train = self.problem.train
        if self.problem.image is not None and self.controls.images and train.dim > 2:
            return self.cached("pixels", None, lambda: most_varied_inputs(train.points))
        return self.controls.axes if max(self.controls.axes) < train.dim else (0, 1)

    def cached(self, name: str, depends_on: Hashable, make: Callable[[], T]) -> T:
        """Make something once, and again only when what it depends on changes."""
        if name not in self._cache or self._cache[name][0] != depends_on:
            self._cache[name] = depends_on, make()
        return self._cache[name][1]

    def chart(self, name: str, canvas: Canvas, draw: Callable[[Canvas], object]) -> None:
        """Charts cost more than all the rest of a frame, and change little from one to the next."""
        drawn_at, drawn = self._charts.get(name, (0.0, None))
        fresh = self.controls.activity and monotonic() - drawn_at < self.controls.chart_seconds
        if drawn is None or not fresh or drawn.chars.shape != canvas.chars.shape:
            drawn = Canvas.blank(canvas.width, canvas.height, canvas.theme)
            draw(drawn)
            self._charts[name] = monotonic(), drawn
        canvas.paste(drawn)

    def plane(self, inside: Canvas, test: bool = False) -> Plane:
        """The training or the test points, in a window that holds both until the user zooms."""
        problem, axes, size = self.problem, self.axes, (inside.width, inside.height)
        zoom, dim = self.controls.zoom, problem.train.dim

        def make() -> Plane:
            sets = [(problem.inputs, problem.train.labels)]
            if problem.test is not None:
                sets.append((problem.scaled(problem.test.points), problem.test.labels))
            everything = np.vstack([project(*one, self.classes, axes) for one in sets])
            window = zoom.applied_to(window_around(everything, dim), dim)
            points, labels = sets[1] if test else sets[0]
            return Plane(problem, points, labels, axes, window, size)

        return self.cached(f"plane {test}", (axes, size, zoom), make)
