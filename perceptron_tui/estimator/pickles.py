"""Stores a fitted Perceptron as plain, versioned data, and upgrades older formats."""

import sys
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.sparse import from_parts, is_sparse
from perceptron_tui.errors import InputError
from perceptron_tui.learn.rules.own import UserCode
from perceptron_tui.options.setup import Setup
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.run import Run
from perceptron_tui.simulation.saved import saved_version
from perceptron_tui.simulation.source import Source

VERSION = 4
_SINCE_4 = ("one_vs_rest", "scale", "scale_columns")
State = dict[str, Any]


def run_as_data(frame: Frame) -> State:
    problem, log, points = frame.problem, frame.run.log, frame.problem.train.points
    return {
        "setup": problem.setup.texts(),
        "update": None if isinstance(rule := problem.setup.rule, str) else rule.update,
        "end": frame.state,
        "columns": tuple(problem.train.columns),
        "points": points.parts() if is_sparse(points) else points,
        "labels": problem.train.labels,
        "classes": problem.train.classes if problem.train.multiclass else None,
        "start": problem.learner.start,
        "update_steps": log.steps[: frame.updates],
        "update_rows": log.rows[: frame.updates],
        "position": frame.step,
    }


def run_from_data(saved: State) -> Frame:
    points = saved["points"]
    points = from_parts(points, "X") if isinstance(points, dict) else points
    dataset = Dataset("X", points, saved["labels"], saved["columns"])
    if classes := saved.get("classes"):
        dataset = replace(dataset, classes=classes, multiclass=True)
    texts = dict(saved["setup"])
    if update := saved.get("update"):
        texts["rule"] = UserCode(texts["rule"], update)
    run = Run(Problem(Setup().with_texts(texts), Source(dataset), saved["start"]))
    run.restore(saved["update_steps"], saved["update_rows"], saved["position"])
    frame = Frame(run, saved["position"])
    if not run.problem.rule.meets and not np.allclose(frame.state, saved.get("end", frame.state)):
        raise InputError(
            "This Perceptron was fitted with a rule whose code has changed since. Put that code "
            "back to open it."
        )
    return frame


def oldest_version(attributes: State) -> int:
    """Return 4 if the model needs that format (a user's rule, say), and otherwise 3."""
    is_new = callable(attributes.get("rule")) or any(map(attributes.get, _SINCE_4))
    is_new = is_new or attributes.get("notation", "bias-last") != "bias-last"
    if frame := attributes.get("_fitted"):
        is_new = is_new or saved_version(frame.problem) > 2 or not frame.problem.rule.meets
    return 4 if is_new or attributes.get("classes") is not None else 3


def upgraded(state: State) -> State:
    """Convert a pickled state from any earlier release to the current format."""
    if "version" not in state:
        state = _from_version_1(dict(state)) | {"version": 2}
    if state["version"] == 2:
        return _from_version_2(state)
    if state["version"] > VERSION:
        raise InputError(
            f"This Perceptron was pickled by a newer release (format {state['version']}; this "
            f"one reads up to {VERSION}). Upgrade perceptron-tui to open it."
        )
    return state


def _from_version_2(state: State) -> State:
    """Version 3 adds other rules and many classes, and leaves out a rate that was not given."""
    attributes = dict(state["attributes"])
    if type(attributes.get("rate")) is float and attributes["rate"] == 1:
        del attributes["rate"]
    return state | {"attributes": attributes}


def _from_version_1(attributes: State) -> State:
    """Upgrade version 1, which pickled internal objects. Only their fields are read."""
    if "_fitted" not in attributes:
        return {"attributes": attributes, "run": None}
    frame = vars(attributes.pop("_fitted"))
    del attributes["_pocket"], attributes["_history"]
    run = vars(frame["run"])
    problem, log = vars(run["problem"]), vars(run["log"])
    train = vars(problem["train"])
    saved = {
        "setup": Setup(**vars(problem["setup"])).texts(),
        "columns": train["columns"],
        "points": train["points"],
        "labels": train["labels"],
        "start": vars(problem["learner"])["start"],
        "update_steps": log["_steps"][: log["_size"]],
        "update_rows": log["_rows"][: log["_size"]],
        "position": frame["step"],
    }
    return {"attributes": attributes, "run": saved}


class _Fields:
    """Holds the fields of a class that version 1 names and that has since moved."""

    def _scores(self) -> None:
        """Version 1 pickles refer to this method, so it must exist."""


# Version 1 pickles refer to other classes too. If you move one, list its old location here.
_MOVED = {
    "learn.dual": ("DualLearner", "_RunningScores"),
    "learn.primal": ("PrimalLearner",),
    "learn.rule": ("Rule",),
    "simulation.predictors": ("Pocket",),
    "simulation.setup": ("Setup",),
}
for _path, _names in _MOVED.items():
    _module = ModuleType(f"perceptron_tui.{_path}")
    vars(_module).update(dict.fromkeys(_names, _Fields))
    sys.modules[_module.__name__] = _module
