"""Pictures of why the verdict is true, and of the least slack.

The plane of two inputs is used only where it agrees with the verdict. Elsewhere the horizontal axis
is the score itself, on which no point can appear on the wrong side.
"""

from dataclasses import dataclass, field

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import Grade
from perceptron_tui.core import Need
from perceptron_tui.render.plotdata.points import main_spread
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Bools, Floats, Ints
from perceptron_tui.theory.slack import Slack

_HULL_LANE = 2.5  # with one input, a hull is an interval, drawn this many times further out


@dataclass(frozen=True, eq=False)
class SeparationPlot:
    xy: Floats  # a place for each training row
    across: str  # "input", "score", or "lead" of a row's class over its best rival
    hulls: dict[float, Floats] = field(default_factory=dict)  # corners, by label or by sign
    state: Floats | None = None  # the best separator, if there is one
    margin: float | None = None  # the margins are where its score is plus or minus this
    meeting: Floats | None = None  # a point that is in both hulls


@dataclass(frozen=True, eq=False)
class SlackPlot:
    slack: Slack
    grade: Grade  # of its weights, on the training points
    xy: Floats
    across: str  # "input" or "score"
    has_boundary: bool  # False if the best weights give every point the same score
    rows: Ints  # those that need slack, the most first
    ends: Floats  # for each of them, the nearest place on its own margin; none without a boundary


def separation_plot(findings: Findings, inputs: Floats) -> SeparationPlot:
    """`inputs` places the training rows in the plane of two inputs. The verdict must be known."""
    if not findings.separable:
        return _overlap(findings, inputs)
    problem, verdict, u = findings.problem, findings.verdict, findings.separator
    assert verdict is not None and verdict.margin is not None and u is not None
    labels, scores = problem.train.labels, problem.space.scores(u)
    if problem.train.dim <= 2:
        # A curved boundary can separate classes whose hulls overlap.
        hulls = _hulls(problem, inputs, labels) if problem.is_flat else {}
        margin = float((labels * scores).min()) if problem.has(Need.TWO_CLASSES) else None
        return SeparationPlot(inputs, "input", hulls, u, margin)
    if (signs := findings.signs) is None:
        own = np.arange(scores.shape[1]) == labels[:, None]
        leads = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
        xy = np.column_stack([leads * verdict.margin / leads.min(), np.arange(len(leads)) + 1])
        return SeparationPlot(xy, "lead", state=u, margin=verdict.margin)
    k = verdict.against or 0
    scores = scores.reshape(len(problem), -1)[:, k]
    # The state of a kernel, or of one class among many, is u only up to a factor.
    scores = scores * verdict.margin / (signs * scores).min()
    weights = u.reshape(len(problem.model.vector_names), -1)[k]
    xy = _by_score(problem, scores, weights)
    return SeparationPlot(xy, "score", _hulls(problem, xy, signs), u, verdict.margin)


def _overlap(findings: Findings, xy: Floats) -> SeparationPlot:
    """Without a bias, or with many classes, hulls can lie apart although nothing separates them."""
    problem, verdict, signs = findings.problem, findings.verdict, findings.signs
    assert verdict is not None
    if signs is None or not problem.bias:
        return SeparationPlot(xy, "input")
    rows, shares = np.array(verdict.rows), np.array(verdict.coefficients)
    meeting = np.average(xy[rows], axis=0, weights=shares * (signs[rows] > 0))
    meeting[1] *= problem.train.dim > 1
    return SeparationPlot(xy, "input", _hulls(problem, xy, signs), meeting=meeting)


def _hulls(problem: Problem, xy: Floats, labels: Floats) -> dict[float, Floats]:
    hulls = {}
    for label in np.unique(labels).tolist():
        points = xy[labels == label]
        if problem.train.dim == 1:
            points[:, 1] = points[0, 1] * (_HULL_LANE if problem.has(Need.TWO_CLASSES) else 1)
        hulls[label] = convex_hull(points)
    return hulls


def slack_plot(problem: Problem, slack: Slack, inputs: Floats) -> SlackPlot:
    rows = np.argsort(-slack.slacks, kind="stable")[: np.count_nonzero(slack.slacks)]
    w = slack.weights[: len(problem.feature_map)]
    scores = problem.space.scores(slack.weights)
    grade = Grade(slack.weights, scores, problem.model.wrong(scores, problem.train.labels))
    if not w.any() or (np.ptp(scores) < 1e-9 and np.abs(w).max() < 1e-9):
        return SlackPlot(slack, grade, inputs, "input", False, rows, np.empty((0, 2)))
    if problem.is_flat and problem.train.dim <= 2:
        xy, across, normal = inputs, "input", np.append(w, 0)[:2]
    else:
        xy, across, normal = _by_score(problem, scores, w), "score", np.array([1.0, 0.0])
    moves = np.outer((slack.slacks * problem.train.labels)[rows], normal / (normal @ normal))
    return SlackPlot(slack, grade, xy, across, True, rows, xy[rows] + moves)


def _by_score(problem: Problem, scores: Floats, weights: Floats) -> Floats:
    features = problem.features
    w = weights[: features.shape[1]] if problem.has(Need.WEIGHTS) else np.zeros(features.shape[1])
    unit = w / (np.linalg.norm(w) or 1)
    return np.column_stack([scores, main_spread(features, features.mean(axis=0), unit)])


def convex_hull(xy: Floats) -> Floats:
    """The corners in anticlockwise order, by quickhull."""
    first, last = xy[np.lexsort(xy.T[::-1])[[0, -1]]]
    if (first == last).all():
        return first[None]
    corners, edges = [], [(last, first, xy), (first, last, xy)]
    while edges:
        start, end, points = edges.pop()
        outwards = -_left_of(start, end, points)
        outside = points[outwards > 0]
        if len(outside):
            corner = points[outwards.argmax()]
            edges += [(corner, end, outside), (start, corner, outside)]
        else:
            corners.append(start)
    return np.array(corners)


def edges_of(corners: Floats) -> tuple[Floats, Floats]:
    """Where each edge starts, and where it ends."""
    return corners, np.roll(corners, -1, axis=0)


def is_inside(corners: Floats, xy: Floats) -> Bools:
    """Strictly inside, so a hull with no area holds nothing."""
    inside = np.ones(len(xy), bool)
    for start, end in zip(*edges_of(corners)):
        inside &= _left_of(start, end, xy) > 0
    return inside


def _left_of(start: Floats, end: Floats, xy: Floats) -> Floats:
    """Positive on the left of the edge, in proportion to the distance."""
    along, to = end - start, xy - start
    return along[0] * to[:, 1] - along[1] * to[:, 0]
