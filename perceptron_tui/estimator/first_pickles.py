"""Opens pickles of version 1, which name classes that must exist before they are read."""

import sys
from types import ModuleType
from typing import Any

from perceptron_tui.setup.options import Setup

State = dict[str, Any]


def from_version_1(attributes: State) -> State:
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
    """Holds the fields of any class that version 1 names."""

    def _scores(self) -> None:
        """Version 1 pickles refer to this method, so it must exist."""


# Version 1 also names data.dataset.Dataset, which is still there.
_VERSION_1_CLASSES = {
    "learn.dual": "DualLearner _RunningScores",
    "learn.expressions": "Formula",
    "learn.features": "FeatureMap Scaling",
    "learn.kernels": "Kernel",
    "learn.orders": "FixedOrder MisclassifiedOrder RandomOrder ShuffledOrder",
    "learn.primal": "PrimalLearner",
    "learn.rule": "Rule",
    "simulation.frame": "Frame",
    "simulation.log": "UpdateLog",
    "simulation.predictors": "Pocket",
    "simulation.problem": "Limits Problem",
    "simulation.run": "Run",
    "simulation.setup": "Setup",
    "simulation.source": "Source",
}
for _path, _names in _VERSION_1_CLASSES.items():
    _module = ModuleType(f"perceptron_tui.{_path}")
    vars(_module).update(dict.fromkeys(_names.split(), _Fields))
    sys.modules[_module.__name__] = _module
