"""Why a figure cannot be drawn, so that a command can refuse before it writes anything."""

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.errors import InputError
from perceptron_tui.export.figures.names import figure_format
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.plotdata.weight_space import why_no_weight_space
from perceptron_tui.simulation.problem import Problem

_NEEDS = {
    "weights": ("The figure of the weights", Need.WEIGHTS),
    "lift": ("The lift", Need.ONE_VECTOR),
    "proof": ("The proof", Need.PROOF),
    "slack": ("Finding the least slack", Need.ONE_VECTOR),
    "weight-space": ("Weight space", Need.ONE_VECTOR),
    "overlay": ("The overlay", Need.TWO_CLASSES),
}
_WITHOUT_POINTS = ("main", "weights", "curve", "proof")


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
