"""Several learners on the same data."""

from dataclasses import dataclass, replace

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import Grade, graders
from perceptron_tui.analysis.report import Report, data_report, weights_report
from perceptron_tui.arrays import Floats
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.regression import least_squares
from perceptron_tui.options.setup import PREDICTORS
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.work import Work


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
    problem = frame.problem
    labels = problem.train.labels
    on_train, on_test = graders(frame.run)

    def result(grade: Grade, tested: Grade | None, updates: int | None) -> LearnerResult:
        margin = None
        if grade.state is not None and (length := problem.space.length(grade.state)):
            margin = float(problem.model.margin(grade.scores, labels).min() / length) + 0.0
        error_out = tested.error_rate if tested else None
        return LearnerResult(grade.state, updates, grade.error_rate, error_out, margin)

    results = {}
    for name in PREDICTORS:
        grade = yield from on_train.predictor(name, frame.step)
        tested = (yield from on_test.predictor(name, frame.step)) if on_test else None
        updates = on_train.pocket.best(frame.updates)[0] if name == "pocket" else frame.updates
        results[name] = result(grade, tested, updates)

    solved = {
        "regression": least_squares(problem.features, labels, problem.bias)
        if problem.has(Need.ONE_VECTOR)
        else None,
        "least_slack": findings.slack.weights if findings.slack else None,
        "best_separator": findings.separator,
    }
    for name, state in solved.items():
        if state is not None:
            tested = on_test.weights(state) if on_test else None
            results[name] = result(on_train.weights(state), tested, None)
    for name, other in others.items():
        tested = on_test.weights(other.state) if on_test else None
        found = result(on_train.weights(other.state), tested, other.updates)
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
