"""What the app is showing, as the fields that scripts and lessons refer to."""

import numpy as np

from perceptron_tui.analysis.report import Report, evidence_report, run_report
from perceptron_tui.core import Need
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.support import finish


def app_report(
    scene: Scene, view: str = "main", study: Report | None = None, playing: bool = False
) -> Report:
    frame, findings, problem = scene.cursor.frame, scene.findings, scene.problem
    visit = frame.visit
    results = scene.predictors if scene.predictors and scene.predictors.step == frame.step else None
    return {
        **finish(run_report(frame, findings)),
        **evidence_report(findings),
        "dual_optimum": findings.slack.dual_total if findings.slack else None,
        "slack_rows": int((findings.slack.slacks > 0).sum()) if findings.slack else None,
        "rows_used": int((frame.alpha > 0).sum()) if problem.counts_alpha else None,
        "visit": visit
        and {
            "row": visit.row + 1,
            "x": problem.features[visit.row].tolist() if problem.has(Need.DENSE) else None,
            "y": problem.train.classes[visit.label] if problem.model.shape else int(visit.label),
            "score": np.asarray(visit.score).tolist(),
            "score_after": np.asarray(visit.score_after).tolist(),
            "updated": visit.updated,
        },
        "pending_row": frame.pending and frame.pending.row + 1,
        "pinned": None if scene.pinned is None else _pinned_report(scene.pinned),
        "tab": None,
        "accuracies": results and {name: s.grade.accuracy for name, s in results.of.items()},
        "history": None,
        "classified": None,
        "study": study,
        "view": view,
        "playing": playing,
        "features": problem.setup.features,
        "kernel": problem.setup.kernel,
        "seed": problem.setup.seed,
        "gap": problem.setup.gap,
    }


def _pinned_report(pinned: Scene) -> Report:
    if not pinned.findings.complete:  # the screen does not show its verdict
        pinned.findings.solve(remedy=False, fewest=False)
    return finish(run_report(pinned.frame, pinned.findings))
