"""The JSON of `run`, `analyze` and the headless app. The text summaries are made from it."""

import math
from typing import Any

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import Grade, graders, loss
from perceptron_tui.core import Model, Need
from perceptron_tui.core.rounding import parting_step
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.arguments import command_for
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Floats, Ints, Work

Report = dict[str, Any]

MAX_EPOCHS_LISTED = 10_000_000


def data_report(problem: Problem) -> Report:
    train = problem.train
    return {
        "name": train.name,
        "rows": len(train),
        "columns": list(train.columns),
        "classes": list(train.classes),
        "positives": train.positives,
        "dropped_rows": train.dropped_rows,
        "test_rows": len(problem.test) if problem.test else None,
        "notes": problem.notes,
        "fingerprint": train.fingerprint,
    }


def weights_report(problem: Problem, state: Floats | None) -> Report:
    report: Report = dict.fromkeys(("weights", "bias", "class_weights", "class_biases"))
    if state is None or not problem.has(Need.WEIGHTS):
        return report
    rows = problem.space.shaped(state + 0.0)
    weights, bias = ("weights", "bias") if rows.ndim == 1 else ("class_weights", "class_biases")
    report[weights] = rows[..., : len(problem.feature_map)].tolist()
    report[bias] = rows[..., -1].tolist() if problem.bias else None
    return report


def top_weights_report(problem: Problem, state: Floats | None) -> Report:
    """The largest weights of the features, so never the bias."""
    report: Report = dict.fromkeys(("top_weights", "class_top_weights"))
    if state is None or not problem.has(Need.WEIGHTS):
        return report
    names = problem.notation.features

    def listed(w: Floats) -> Report:
        sides = zip(("positive", "negative"), top_weights(w[: len(names)], problem.setup.top))
        return {
            side: [{"name": names[j], "weight": float(w[j])} for j in places.tolist()]
            for side, places in sides
        }

    if problem.model.shape:
        return report | {"class_top_weights": list(map(listed, problem.space.vectors(state)))}
    return report | {"top_weights": listed(state)}


def _line(weights: Floats, bias: float) -> Report | None:
    """The line w1·x1 + w2·x2 + bias = 0, as x2 = slope·x1 + intercept."""
    w1, w2 = weights.tolist()
    if not (w1 or w2):
        return None

    def ratio(top: float, bottom: float) -> float | None:
        return -top / bottom + 0.0 if bottom and math.isfinite(top / bottom) else None

    return {"slope": ratio(w1, w2), "intercept": ratio(bias, w2), "x1_intercept": ratio(bias, w1)}


def lines_report(problem: Problem, state: Floats | None) -> Report:
    """The boundary and the target, in the units of the file."""
    line = target_line = None
    if state is not None and problem.is_a_line:
        weights, bias = state[:2], float(state[2:].sum())
        if problem.scaling is not None:
            weights, bias = problem.scaling.unscaled(weights, bias)
        line = _line(weights, float(bias))
    if problem.train.dim == 2 and (target := problem.train.target) is not None:
        target_line = _line(target[:2], float(target[2]))
    return {"line": line, "target_line": target_line}


def confusion_counts(model: Model, points: Dataset, grade: Grade) -> list[list[int]]:
    """Count true classes (rows) by predictions (columns). A wrong tie goes to the rival class.

    A class that the model never saw has a row, and no column.
    """
    own, answers = points.class_numbers, len(model.classes)
    said, is_known = own.copy(), own < answers
    rivals = model.rival(grade.scores[is_known], points.labels[is_known])
    said[is_known] = np.where(grade.wrong[is_known], rivals, own[is_known])
    if not is_known.all():
        said[~is_known] = grade.scores[~is_known].argmax(axis=1)
    counts = np.bincount(own * answers + said, minlength=len(points.classes) * answers)
    return counts.reshape(-1, answers).tolist()


def _confusion_report(model: Model, counts: list[list[int]] | None) -> Report:
    if counts is None or model.shape:
        return {"test_confusion": None, "class_confusion": counts}
    names = "true_positive", "false_negative", "false_positive", "true_negative"
    by_name = dict(zip(names, reversed(counts[0] + counts[1])))
    return {"test_confusion": by_name, "class_confusion": None}


def run_report(frame: Frame, findings: Findings) -> Work[Report]:
    run, problem, log = frame.run, frame.problem, frame.run.log
    name, n = problem.setup.predictor, len(problem)
    on_train, on_test = graders(run)
    grade = yield from on_train.predictor(name, frame.step)
    findings.learn_from(frame)
    test_accuracy = counts = None
    if on_test is not None and problem.test is not None:
        tested = yield from on_test.predictor(name, frame.step)
        test_accuracy = tested.accuracy
        counts = confusion_counts(problem.model, problem.test, tested)
    has_last_row = frame.updates and problem.has(Need.ONLINE)
    per_epoch = None
    if frame.epoch <= MAX_EPOCHS_LISTED:
        per_epoch = np.bincount((log.steps[: frame.updates] - 1) // n, minlength=frame.epoch)
    return {
        "data": data_report(problem),
        "status": frame.status,
        "steps": frame.step,
        "updates": frame.updates,
        "epochs": frame.epoch,
        "updates_per_epoch": None if per_epoch is None else per_epoch.tolist(),
        "last_update_row": int(log.rows[frame.updates - 1]) + 1 if has_last_row else None,
        "predictor": name,
        **weights_report(problem, grade.state),
        **top_weights_report(problem, grade.state),
        **lines_report(problem, grade.state),
        "alpha": frame.alpha.tolist() if problem.counts_alpha else None,
        "errors": grade.errors,
        "accuracy": grade.accuracy,
        "test_accuracy": test_accuracy,
        **_confusion_report(problem.model, counts),
        "loss": None if grade.state is None else loss(problem, grade.scores),
        "safe_rate": problem.learner.safe_rate if problem.has(Need.LOSS) else None,
        **_verdict_report(findings),
        "hinge_bound": findings.hinge_bound(run, frame.step),
        "proof": proof_report(frame, findings),
        "cycle_length": frame.cycle.length if frame.cycle else None,
        "rounding_step": parting_step(run, frame.step),
        "rounding_row": None if frame.rounding_row is None else frame.rounding_row + 1,
        "command": command_for(problem, "run"),
    }


def _verdict_report(findings: Findings) -> Report:
    verdict = findings.verdict
    return {
        "separable": findings.separable,
        "radius": verdict.radius if verdict and findings.problem.has(Need.LINEAR) else None,
        "margin": verdict.margin if verdict else None,
        "bound": findings.bound,
    }


def proof_report(frame: Frame, findings: Findings) -> Report | None:
    """The chain floor ≤ w·u ≤ ‖w‖ ≤ ceiling at this moment, on separable data."""
    if findings.bound is None or not frame.problem.has(Need.PROOF):
        return None
    floor, ceiling = proof_limits(findings, frame.updates)
    along = findings.along_separator(frame.state)
    cosine = max(-1.0, min(1.0, along / frame.length)) if frame.length else None
    return {
        "floor": floor,
        "along": along,
        "length": frame.length,
        "ceiling": ceiling,
        "angle": None if cosine is None else math.degrees(math.acos(cosine)),
    }


def proof_limits(findings: Findings, updates: float) -> tuple[float, float]:
    """w₀·u + kηδ and √(‖w₀‖² + k(η²R² + 2ηγ)). From zero they are kηδ and ηR√k."""
    verdict, rule, start = findings.verdict, findings.problem.rule, findings.problem.learner.start
    assert verdict is not None and verdict.margin is not None
    floor = findings.along_separator(start) + updates * rule.rate * verdict.margin
    growth = math.hypot(rule.rate * verdict.radius, math.sqrt(2 * rule.rate * rule.level))
    return floor, math.hypot(float(np.linalg.norm(start)), math.sqrt(updates) * growth)


def evidence_report(findings: Findings) -> Report:
    """Report the evidence for the verdict that the solvers have found so far."""
    verdict, classes, witness = findings.verdict, findings.problem.train.classes, None
    rows = [row + 1 for row in verdict.rows] if verdict else []
    if verdict is not None and verdict.separable is False:
        witness = {
            "rows": rows,
            "coefficients": list(verdict.coefficients),
            "rivals": [classes[k] for k in verdict.rivals] or None,
            "class": None if verdict.against is None else classes[verdict.against],
        }
    return {
        "support_rows": list(dict.fromkeys(rows)) if findings.separable else None,
        "witness": witness,
        "min_slack": findings.slack.total if findings.slack else None,
        "fewest_errors": findings.fewest_errors,
    }


def analysis_report(findings: Findings) -> Report:
    problem, verdict, slack = findings.problem, findings.verdict, findings.slack
    assert verdict is not None
    separator = verdict.separator if problem.has(Need.WEIGHTS) else None
    return {
        "data": data_report(problem),
        **_verdict_report(findings),
        "margin_is_best": verdict.margin_is_best if verdict.separable else None,
        "separator": None if separator is None else weights_report(problem, separator),
        **evidence_report(findings),
        "separating_features": findings.remedy,
        "slack": slack
        and {
            **weights_report(problem, slack.weights),
            "dual_optimum": slack.dual_total,
            "slacks": slack.slacks.tolist(),
            "multipliers": slack.multipliers.tolist(),
        },
    }


def top_weights(w: Floats, most: int) -> tuple[Ints, Ints]:
    """The places of the most positive weights, and of the most negative ones."""
    return _largest(w, most), _largest(-w, most)


def _largest(w: Floats, most: int) -> Ints:
    """Only those above 0: the largest first, and equal ones in the order of the inputs."""
    places = np.flatnonzero(w > 0)
    if len(places) > most:  # sorting a whole vocabulary would slow every frame
        places = places[w[places] >= np.partition(w[places], -most)[-most]]
    return places[np.argsort(-w[places], kind="stable")[:most]]
