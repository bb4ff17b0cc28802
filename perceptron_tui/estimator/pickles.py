"""Stores a Perceptron as plain, versioned data, and opens every older format."""

from dataclasses import replace

import numpy as np

from perceptron_tui.core import Need, Scaling, is_sparse, numbered_columns
from perceptron_tui.core.points import from_parts
from perceptron_tui.core.rules.own import UserCode
from perceptron_tui.core.units import Units
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.estimator.checks import in_numpys_order, places_among
from perceptron_tui.estimator.first_pickles import State, from_version_1
from perceptron_tui.estimator.fitted import Fitted
from perceptron_tui.setup.options import PREDICTION_OPTIONS, RULE_OPTIONS, Setup
from perceptron_tui.setup.problem import Frame, Problem, Run, Source
from perceptron_tui.support import InputError

VERSION = 5
_FACTS = ("status", "steps", "updates", "epochs")
_KEPT_IF_READ = ("history", "alpha")


def stored(attributes: State) -> State:
    others = dict(attributes)
    fitted = others.pop("_fitted", None)
    return {"version": VERSION, "attributes": others, "run": fitted and _for_predicting(fitted)}


def _for_predicting(fitted: Fitted) -> State:
    """The smallest run that predicts the same. For plain weights, it has no rows at all.

    A kernel needs the rows that caused updates. A vote needs them too, to replay the updates.
    """
    frame, problem, state = fitted.frame, fitted.problem, fitted.state
    texts, rule = problem.setup.texts(), problem.setup.rule
    steps, rows = frame.run.log.steps[: frame.updates], frame.run.log.rows[: frame.updates]
    kept, options, position = np.empty(0, np.intp), PREDICTION_OPTIONS, 0
    if state is None:
        state, position = problem.learner.start, frame.step
        options = options | {"predictor", "rule", "batch", "fixed_bias", *RULE_OPTIONS}
        is_by_row = problem.has(Need.ONLINE) and (isinstance(rule, str) or not rule.depends_on_time)
        kept = np.unique(rows) if is_by_row else np.arange(len(problem))
    else:
        steps, rows = steps[:0], rows[:0]
    if problem.kernel:
        kept = np.union1d(kept, np.flatnonzero(problem.space.vectors(state).any(axis=0)))
        kept = kept if len(kept) else np.zeros(1, np.intp)  # a state cannot be empty
        state = problem.space.vectors(state)[:, kept].ravel()
    train, units = problem.train.subset(kept), problem.space.units
    if units is None:
        texts["arithmetic"] = "float"  # or the few rows that are kept might seem to be exact
    elif problem.setup.predictor == "averaged":
        units = replace(units, weight=units.weight / max(frame.step, 1))
    is_numbered = train.columns == numbered_columns(train.dim)
    return {
        "setup": {name: text for name, text in texts.items() if name in options},
        "update": rule.update if "rule" in options and not isinstance(rule, str) else None,
        "end": frame.state if "rule" in options and not problem.rule.meets else None,
        "columns": None if is_numbered else tuple(train.columns),
        "points": train.points.parts() if is_sparse(train.points) else train.points,
        "labels": train.labels,
        "classes": train.classes if train.multiclass else None,
        "scaling": problem.scaling and vars(problem.scaling),
        "units": units and vars(units),
        "start": state,
        "update_steps": steps,
        "update_rows": kept.searchsorted(rows).astype(np.int32),
        "position": position,
        "ranked": fitted.classes,
        "facts": {name: getattr(fitted, name) for name in _FACTS}
        | {name: vars(fitted)[name] for name in _KEPT_IF_READ if name in vars(fitted)},
    }


def restored(state: State) -> State:
    """The attributes of a Perceptron, from a pickle of any format."""
    if "version" not in state:
        state = from_version_1(dict(state)) | {"version": 1}
    if state["version"] > VERSION:
        raise InputError(
            f"This Perceptron was pickled by a newer release (format {state['version']}; this "
            f"one reads up to {VERSION}). Upgrade perceptron-tui to open it."
        )
    attributes, saved = dict(state["attributes"]), state["run"]
    if state["version"] < 3 and type(attributes.get("rate")) is float and attributes["rate"] == 1:
        del attributes["rate"]  # it was the default, which is now None
    if state["version"] < 5:
        attributes["arithmetic"] = "float"
        saved = saved and saved | {"setup": saved["setup"] | {"arithmetic": "float"}}
    if saved is not None:
        ranked = saved["ranked"] if "ranked" in saved else attributes.pop("_classes")
        attributes["_fitted"] = Fitted(_frame(saved), ranked, is_whole="facts" not in saved)
        vars(attributes["_fitted"]).update(saved.get("facts", {}))
    if state["version"] < 5:
        _from_version_4(attributes)
    return attributes


def _frame(saved: State) -> Frame:
    points, texts, scaling = saved["points"], dict(saved["setup"]), saved.get("scaling")
    points = from_parts(points, "X") if isinstance(points, dict) else points
    columns = saved["columns"] or numbered_columns(points.shape[1])
    dataset = Dataset("X", points, saved["labels"], columns)
    if classes := saved.get("classes"):
        dataset = replace(dataset, classes=classes, multiclass=True)
    if update := saved.get("update"):
        texts["rule"] = UserCode(texts["rule"], update)
    setup, units = Setup().with_texts(texts), saved.get("units")
    known = saved["start"], scaling and Scaling(**scaling), units and Units(**units)
    run = Run(Problem(setup, Source(dataset), *known))
    run.restore(saved["update_steps"], saved["update_rows"], saved["position"])
    frame, end = Frame(run, saved["position"]), saved.get("end")
    if not run.problem.rule.meets and end is not None and not np.allclose(frame.state, end):
        raise InputError(
            "This Perceptron was fitted with a rule whose code has changed since. Put that code "
            "back to open it."
        )
    return frame


def _from_version_4(attributes: State) -> None:
    """It kept names and routing in its own way, and the rows of init in the engine's order."""
    if names := attributes.pop("_names", None):
        attributes["feature_names_in_"] = np.array(names, object)
    if requests := attributes.pop("_requests", None):
        from sklearn.utils.metadata_routing import MetadataRequest

        attributes["_metadata_request"] = routing = MetadataRequest(owner="Perceptron")
        for method, aliases in requests.items():
            for name, alias in aliases.items():
                getattr(routing, method).add_request(param=name, alias=alias)
    fitted, init, listed = (attributes.get(name, ()) for name in ("_fitted", "init", "classes"))
    ranked = fitted.classes if fitted and fitted.problem.model.shape else np.ravel(listed)
    if np.ndim(init) == 2 and len(ranked) == len(np.asarray(init)) > 1:
        rows = places_among(ranked, in_numpys_order(ranked))
        attributes["init"] = np.asarray(init)[rows].tolist()
