"""Several learners on the same data."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import Grade, graders
from perceptron_tui.analysis.report import Report, data_report, weights_report
from perceptron_tui.analysis.trials import last_frames
from perceptron_tui.core import Need, least_squares
from perceptron_tui.core.training import DEFAULT_EPOCHS
from perceptron_tui.setup.options import PREDICTORS, RULE_OPTIONS, Setup
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Floats, InputError, Work

MAX_STEPS = 1_000_000  # the step limit for each of the other rules
_CURVE_POINTS = 120
_EPOCHS_CHARTED = 50  # unless a run converges later


@dataclass(frozen=True, eq=False)
class LearnerResult:
    state: Floats | None
    updates: int | None
    error_in: float
    error_out: float | None
    margin: float | None  # the least y·score of the unit-length weights; below 0 with errors
    rate: float | None = None  # the learning rate, only for other rules that were run separately


def compare(
    frame: Frame, findings: Findings, others: dict[str, Frame]
) -> Work[dict[str, LearnerResult]]:
    problem, labels, results = frame.problem, frame.problem.train.labels, {}
    on_train, on_test = graders(frame.run)

    def result(grade: Grade, tested: Grade | None, updates: int | None) -> LearnerResult:
        margin = None
        if grade.state is not None and (length := problem.space.length(grade.state)):
            margin = float(problem.model.margin(grade.scores, labels).min() / length) + 0.0
        error_out = tested.error_rate if tested else None
        return LearnerResult(grade.state, updates, grade.error_rate, error_out, margin)

    def of_weights(state: Floats, updates: int | None = None) -> LearnerResult:
        return result(on_train.weights(state), on_test.weights(state) if on_test else None, updates)

    for name in PREDICTORS:
        grade = yield from on_train.predictor(name, frame.step)
        tested = (yield from on_test.predictor(name, frame.step)) if on_test else None
        updates = on_train.pocket.best(frame.updates)[0] if name == "pocket" else frame.updates
        results[name] = result(grade, tested, updates)
    if problem.has(Need.ONE_VECTOR):
        results["regression"] = of_weights(least_squares(problem.features, labels, problem.bias))
    if findings.slack is not None:
        results["least_slack"] = of_weights(findings.slack.weights)
    if findings.separator is not None:
        results["best_separator"] = of_weights(findings.separator)
    for name, other in others.items():
        found = of_weights(other.state, other.updates)
        results[name] = replace(found, rate=other.problem.rule.rate)
    return results


def compare_report(frame: Frame, findings: Findings, results: dict[str, LearnerResult]) -> Report:
    return {
        "data": data_report(frame.problem),
        "status": frame.status,
        "separable": findings.separable,
        "learners": {
            name: {
                "error_in": result.error_in,
                "error_out": result.error_out,
                "updates": result.updates,
                "margin": result.margin,
                "rate": result.rate,
                **weights_report(frame.problem, result.state),
            }
            for name, result in results.items()
        },
    }


def rule_name(setup: Setup) -> str:
    if not isinstance(setup.rule, str):
        return "your_rule"
    if setup.rule == "delta":
        return "batch_delta" if setup.batch else "delta"
    return "batch" if setup.batch else "perceptron"


def other_rules(frame: Frame) -> Work[dict[str, Frame]]:
    """Train the other rules from this run's initial weights, visiting the rows in order."""
    problem, others = frame.problem, dict[str, Problem]()
    if not problem.has(Need.ONE_VECTOR):
        return {}
    allowed = min(problem.limits.steps, DEFAULT_EPOCHS * len(problem), MAX_STEPS)
    unset = ("rule", "batch", "order", "start_row", "order_file", *RULE_OPTIONS, "rate", "kernel")
    base = problem.setup.with_texts(
        dict.fromkeys((*unset, "max_steps", "max_updates", "keep_going", "patience", "tol"))
    )
    base = replace(base, max_epochs=max(allowed // len(problem), 1))
    source, start = replace(problem.source, order_rows=None), problem.learner.start
    rate = 1.0 if problem.has(Need.LOSS) else problem.rule.rate
    # At a quarter of the batch's safe rate, the delta rule is stable even on rows sorted by class.
    safe = Problem(replace(base, batch=True), source, start).learner.safe_rate or 1
    gentle = float(f"{min(safe / 4, 0.01):.1g}")
    setups = [replace(base, rate=rate), replace(base, batch=True, rate=rate)]
    for setup in (*setups, replace(base, rule="delta", rate=gentle)):
        if rule_name(setup) != rule_name(problem.setup):
            with suppress(InputError):  # the numbers may be too large for this rule
                others[rule_name(setup)] = Problem(setup, source, start)
    return dict(zip(others, (yield from last_frames(list(others.values())))))


def error_curves(frames: dict[str, Frame]) -> dict[str, list[tuple[float, float]]]:
    """Sample each run's training error over time, also within epochs, where it can oscillate."""
    converged = [frame.epoch for frame in frames.values() if frame.status == "converged"]
    longest = max(frame.epoch for frame in frames.values())
    epochs = max(min(max([_EPOCHS_CHARTED, *(1.2 * e for e in converged)]), longest), 1)
    curves = {}
    for name, frame in frames.items():
        n = len(frame.problem)
        steps = np.unique(np.linspace(0, epochs * n, _CURVE_POINTS).astype(int)).tolist()
        steps = [step for step in steps if step <= frame.step or frame.is_settled]
        errors = (Frame(frame.run, min(step, frame.step)).errors for step in steps)
        curves[name] = [(step / n, wrong / n) for step, wrong in zip(steps, errors)]
    return curves
