"""The figures and formats that there are, without the wait for matplotlib."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.core import Need
from perceptron_tui.render.plotdata.points import most_varied_inputs
from perceptron_tui.render.plotdata.weight_space import why_no_weight_space
from perceptron_tui.render.plots.viewport import Window, Zoom
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, listing, quoted
from perceptron_tui.support.files.writing import is_stream

FIGURES = (
    *("main", "points", "steps", "overlay", "curve", "weights", "held-out"),
    *("lift", "proof", "evidence", "slack", "weight-space", "confusion", "loss"),
)
_STILL = (".png", ".svg", ".pdf")
_NEEDS = {
    "weights": ("The figure of the weights", Need.WEIGHTS),
    "lift": ("The lift", Need.ONE_VECTOR),
    "proof": ("The proof", Need.PROOF),
    "slack": ("Finding the least slack", Need.ONE_VECTOR),
    "weight-space": ("Weight space", Need.ONE_VECTOR),
    "evidence": ("The evidence", Need.LINEAR),
    "overlay": ("The overlay", Need.TWO_CLASSES),
}
_WITHOUT_POINTS = ("main", "weights", "curve", "proof", "confusion", "loss")
TIMED = ("curve", "steps", "overlay", "loss")  # these take --every


@dataclass(frozen=True)
class Look:
    predictor: str = "last"
    inputs: tuple[int, int] = (0, 1)  # the two that are on the axes
    zoom: Zoom = field(default_factory=Zoom)
    along_w: bool | None = None  # None chooses it wherever the other picture would be a slice
    images: bool = True  # draw weights as pictures, where the data are pictures
    every: int | None = None  # steps between the points of a curve, or between boundaries


@dataclass(frozen=True)
class FixedAxes(Zoom):
    window: Window = Window((0, 0), (1, 1))  # noqa: RUF009 (it is frozen)

    def applied_to(self, window: Window, dim: int) -> Window:
        return self.window


def axes_range(text: str) -> FixedAxes:
    with suppress(ValueError):
        left, right, bottom, top = map(float, text.split(","))
        if -1e100 < left < right - 1e-100 < 1e100 and -1e100 < bottom < top - 1e-100 < 1e100:
            return FixedAxes(window=Window((left, bottom), (right, top)))
    raise ValueError("four numbers, XMIN,XMAX,YMIN,YMAX, with each pair rising")


def check_look(view: str, problem: Problem, look: Look) -> None:
    has_points = view in ("main", "points", "steps", "overlay", "held-out", "evidence", "slack")
    if not look.zoom.is_home and not (has_points and problem.has(Need.DENSE)):
        raise InputError("--axes is for a figure of points. Choose another --view, or drop it.")


def usual_look(problem: Problem) -> Look:
    if problem.image is not None and problem.train.dim > 2:
        return Look(problem.setup.predictor, most_varied_inputs(problem.train.points))
    return Look(problem.setup.predictor)


def whose(predictor: str) -> str:
    return "voted predictor" if predictor == "voted" else f"{predictor} weights"


def figure_format(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    return suffix[1:] if suffix in (*_STILL, ".gif") else "svg"


def check_figure_path(path: str, may_move: bool = False) -> str:
    allowed = (*_STILL, ".gif") if may_move else _STILL
    if os.path.splitext(path)[1].lower() not in allowed and not is_stream(path):
        raise InputError(
            f"A figure's name must end in {listing(allowed, 'or')}, not {quoted(path)}."
        )
    return path


def check_view(view: str, problem: Problem, predictor: str, path: str = "") -> None:
    """What is known before any training."""
    if view in _NEEDS:
        problem.require(*_NEEDS[view], "Choose another view.")
    if view not in _WITHOUT_POINTS:
        problem.require("This figure", Need.DENSE, "Choose the view weights or curve.")
    if view in ("weights", "lift") and predictor == "voted":
        raise InputError(
            "The voted predictor has no single set of weights. Choose another view or predictor."
        )
    if view == "held-out" and problem.test is None:
        raise InputError("No points are held out. Add --test FILE or --test-fraction.")
    if view == "lift" and len(problem.feature_map) != 3:
        raise InputError("The lift needs three features. Try --features product.")
    if view == "weight-space" and (reason := why_no_weight_space(problem)):
        raise InputError(reason)
    if view == "main" and figure_format(path) == "gif":
        problem.require("A film of the points", Need.DENSE, "Choose the view weights.")
    if view == "steps" and figure_format(path) == "gif":
        raise InputError("The steps are a still figure. Use .png, .svg or .pdf, or drop --view.")


def check_findings(view: str, findings: Findings) -> None:
    """What is known only after the solvers have run."""
    if view == "proof" and findings.bound is None:
        raise InputError("The proof needs data that are known to be separable.")
    if view == "slack" and findings.slack is None:
        raise InputError(findings.why_no_slack() or "The least slack is hidden, or was not found.")
