"""A fitted Perceptron as plain, versioned data, and the way up from the first format."""

import sys
from dataclasses import replace
from types import ModuleType
from typing import Any

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.errors import InputError
from perceptron_tui.options.setup import Setup
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.run import Run
from perceptron_tui.simulation.source import Source

VERSION = 3
State = dict[str, Any]


def run_as_data(frame: Frame) -> State:
    problem, log = frame.problem, frame.run.log
    return {
        "setup": problem.setup.texts(),
        "columns": problem.train.columns,
        "points": problem.train.points,
        "labels": problem.train.labels,
        "classes": problem.train.classes if problem.multiclass else None,
        "start": problem.learner.start,
        "update_steps": log.steps[: frame.updates],
        "update_rows": log.rows[: frame.updates],
        "position": frame.step,
    }


def run_from_data(saved: State) -> Frame:
    dataset = Dataset("X", saved["points"], saved["labels"], saved["columns"])
    if classes := saved.get("classes"):
        dataset = replace(dataset, classes=classes, multiclass=True)
    run = Run(Problem(Setup().with_texts(saved["setup"]), Source(dataset), saved["start"]))
    run.restore(saved["update_steps"], saved["update_rows"], saved["position"])
    return Frame(run, saved["position"])


def upgraded(state: State) -> State:
    """Any release's pickled state, in today's format."""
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
    """Version 1 is the object's own attributes, internals and all. Only their fields are read."""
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


# Version 1 also names classes that are still in place. When one moves, list it here.
_MOVED = {
    "learn.rule": "Rule",
    "simulation.predictors": "Pocket",
    "simulation.setup": "Setup",
}
for _path, _name in _MOVED.items():
    _module = ModuleType(f"perceptron_tui.{_path}")
    setattr(_module, _name, _Fields)
    sys.modules[_module.__name__] = _module
