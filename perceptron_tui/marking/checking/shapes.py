"""Calls training code as it was written.

A child process is sent this file, so it needs only numpy and the other modules that are sent.
"""

import copy
import importlib
import inspect
import itertools
import os
import random
import site
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import FrameType
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.names import (
    ARGUMENTS,
    Unclear,
    fits,
    flattened,
    weights_held_by,
)
from perceptron_tui.marking.checking.signatures import Signatures, is_required, parameters_of
from perceptron_tui.marking.checking.ways import LIBRARIES, Way, call_as_text, ways_to_call
from perceptron_tui.support.time_limit import TookTooLong, time_limit

Message = dict[str, Any]  # only what JSON can carry

_NOT_THEIRS = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    os.path.dirname(globals().get("__file__", "<frozen>/")),
    "<frozen",
)


_MOST_RESULTS = 4  # in a list that is no history


class NotWeights(Exception):
    pass


class TrainingCode:
    """A function that trains, a function of one step, or a class."""

    def __init__(
        self, target: Callable[..., Any], is_a_guess: bool = False, method: str = ""
    ) -> None:
        self._signatures = Signatures(target, is_a_guess, method)
        self._ways = ways_to_call(self._signatures)

    def facts(self) -> Message:
        """What is known of each way to call it. The likeliest is first."""
        code = self._signatures
        count = code.takes("epochs") or ""
        ways = [
            {
                "name": code.name,
                "call": call_as_text(code, way),
                "unit": way.unit,
                "guesses": [*code.guesses, *way.guesses],
                "shown_by_running": sorted(way.shown_by_running.intersection(way.guesses)),
                "unsure_count": "" if fits(ARGUMENTS["epochs"][0], count) else count,
                "may_miscount": way.unit in ("steps", "limit") or code.may_miscount,
                "takes_epochs": way.unit in ("row", "epoch")
                or (way.unit != "limit" and bool(count)),
                "takes_start": bool(code.takes("w") and (code.takes("b") or way.bias != "apart")),
                "takes_rate": bool(code.takes("rate")) or "rate" in way.written.values(),
                "activation_name": code.takes("activation"),
                "invents_a_value": way.invents_a_value,
                "predict": code.predict,
            }
            for way in self._ways
        ]
        return {"ways": ways}

    def answer(self, request: Message) -> Message:
        """Train as the request says. Whatever happens becomes weights or a complaint."""
        call = _Call(self._signatures, self._ways[request["way"]], request)
        before = copy.deepcopy(self._signatures.global_weights())
        try:
            with quietly(), _seeded(request["seed"]), time_limit(request["timeout"]):
                reply = {"weights": call.trained().tolist()}
                reply |= {"not_returned": call.not_returned}
                reply |= {"predictions": call.predictions()} if "probes" in request else {}
        except Unclear as doubt:
            reply = {"unclear": str(doubt)}
        except NotWeights as error:
            reply = {"returned": str(error)}
        except (Exception, SystemExit, TookTooLong) as error:
            reply = complaint(error)
        if before and reply.get("not_returned", True):  # it is meant to be run once, as a script
            self._signatures.target.__globals__.update(before)
        return reply | {"guesses": call.guesses}


class _Call:
    """One run of the code, on the data of one request."""

    def __init__(self, code: Signatures, way: Way, request: Message) -> None:
        self.code, self.way, self.request = code, way, request
        self.guesses: list[str] = []
        self.model: Any = None
        self.not_returned = ""  # what it returned, if the weights were only in local variables
        self._frame: FrameType | None = None
        X, start = np.array(request["X"]), np.array(request["start"])
        self.inputs, self.size = X.shape[1], len(start)
        self.values: Message = request | {
            "X": X,
            "y": np.array(request["y"]),
            "w": start[: self.inputs],
            "b": start[self.inputs :].sum(),
            "rows": len(X),
            "generator": np.random.default_rng(request["seed"]),
            "activation": lambda score: np.array(request["labels"])[1 * (np.array(score) > 0)],
            "np": np,
        }
        if code.takes("w") and not code.takes("b") and way.bias != "apart":
            self.values["w"] = start
            if way.bias == "column" and self.size > self.inputs:
                self.values["X"] = np.column_stack([X, np.ones(len(X))])
                self.guesses += ["X ends with a column of ones"] * (way.unit != "row")

    def trained(self) -> Any:
        if self.code.is_a_class:
            result = self.model = self._call(self.code.target, 0, self.values)
            for portion in self._portions() if self.code.method else ():
                result = self._call(getattr(self.model, self.code.method), 1, portion)
        elif self.way.unit in ("row", "epoch"):
            return self._stepped()
        else:
            result = self.model = self._call(self.code.target, 0, self.values)
            result = list(result) if inspect.isgenerator(result) else result
        weights = weights_held_by(self.model, self.inputs, self.request["predictor"])
        first = result[0] if type(result) is tuple and result else result
        if weights is None and first is not self.model:
            weights = weights_held_by(first, self.inputs, self.request["predictor"])
        if weights is None:
            return self._returned(result)
        has_an_idle_bias = self.size == self.inputs == len(weights) - 1 and not weights[-1]
        return weights[:-1] if has_an_idle_bias else weights

    def _portions(self) -> Iterator[Message]:
        """The values for each call of what trains."""
        if self.way.unit not in ("row", "epoch"):
            yield self.values
            return
        for _ in range(self.request["epochs"]):
            X, y = self.values["X"].copy(), self.values["y"].copy()
            for points, labels in zip(X, y) if self.way.unit == "row" else [(X, y)]:
                yield self.values | {"X": points, "y": labels}

    def _argument(self, role: str, values: Message) -> Any:
        written = self.way.written.get(role, role)
        used = (name for name in LIBRARIES if written.startswith(f"{name}."))
        return eval(written, values | {n: importlib.import_module(LIBRARIES[n]) for n in used})

    def _call(self, function: Any, stage: int, values: Message) -> Any:
        roles = self.code.roles[stage]
        given = {name: self._argument(role, values) for name, role in roles.items()}
        bound = inspect.BoundArguments(inspect.Signature(self.code.stages[stage]), given)
        before = sys.getprofile()

        def keep_the_frame(frame: FrameType, *_: object) -> None:
            self._frame = frame
            sys.setprofile(before)

        arguments, keywords = bound.args, bound.kwargs
        try:
            sys.setprofile(keep_the_frame)
            return function(*arguments, **keywords)
        finally:
            sys.setprofile(before)

    def _stepped(self) -> Any:
        width, has_returned = len(self.values["w"]), False
        for portion in self._portions():
            result = self._call(self.code.target, 0, portion)
            if result is None and has_returned:  # but one that never returns changes w in place
                raise NotWeights("nothing for one row")
            if result is not None:
                parts, has_returned = self._among(result), True
                self.values |= {"w": parts[:width], "b": parts[width:].sum()}
        return np.append(self.values["w"], [self.values["b"]] * (self.size > width))

    def _returned(self, result: Any) -> Any:
        weights = None
        with suppress(TypeError, ValueError, RuntimeError):
            result = self._without_a_history(result)
            weights = self._among(result)
        is_complete = weights is not None and len(weights) == self.size
        is_complete &= not self.request["not_returned"]  # then it has that size only by chance
        given, kept = self.values["w"], None if is_complete else self._in_variables()
        said = "nothing" if result is None else repr(result)[:200]
        may_be_in_place = not is_complete and self.code.takes("w") and len(given) == self.size
        if may_be_in_place and (kept is None or np.array_equal(kept, given)):
            self.guesses += ["it changes those weights in place"] * (result is not None)
            return given
        if kept is not None:
            self.not_returned = said
            return kept
        if weights is not None and (is_complete or not self.code.is_a_class):
            return weights
        if self.code.is_a_class:
            names = ", ".join(list(getattr(self.model, "__dict__", {}))[:8]) or "none"
            wanted = f"the {self.size} weights, counting any bias"
            raise Unclear(f"It is not clear which attribute holds {wanted}. It has {names}.")
        raise NotWeights(said)

    def _in_variables(self) -> Any:
        """The weights that a function has left in its own variables, or in global ones."""
        if self._frame and not self.code.is_a_class:
            with suppress(Unclear):
                variables = self.code.global_weights() | self._frame.f_locals
                kept = weights_held_by(variables, self.inputs, self.request["predictor"])
                return kept if kept is not None and len(kept) == self.size else None
        return None

    def _without_a_history(self, result: Any) -> Any:
        first = result[0] if isinstance(result, tuple) and result else result
        if hasattr(first, "shape") and len(first.shape) == 2 and np.size(first) > self.size:
            first = list(np.array(first))
        steps = first if isinstance(first, list) else []
        if {hasattr(w, "__len__") and len(flattened(w)) for w in steps} == {self.size}:
            self.guesses.append("the last in its list of weights is the result")
            return first[-1]
        return result

    def _among(self, result: Any) -> Any:
        """Many programs return their errors or their history beside the weights."""
        is_short = isinstance(result, list) and len(result) <= _MOST_RESULTS
        is_several = is_short and any(isinstance(part, np.ndarray) for part in result)
        parts = result if isinstance(result, tuple) or is_several else ()
        found = []
        for first, used in itertools.product(range(len(parts)), (1, 2)):
            with suppress(TypeError, ValueError):
                weights = flattened(parts[first : first + used])
                is_a_vector = np.ndim(parts[first]) or (used == len(parts) == 2)
                if is_a_vector and len(weights) == self.size and first + used <= len(parts):
                    found.append((not isinstance(parts[first], np.ndarray), first, used, weights))
        if not found:
            return flattened(result)
        # Errors are usually a list, which can be as long as the weights by chance.
        is_a_list, first, _, weights = min(found, key=lambda one: one[:3])
        if sum(other[0] == is_a_list for other in found) > 1:
            self.guesses.append(f"its result number {first + 1} is the weights")
        return weights

    def predictions(self) -> list[list[list[bool]]]:
        """For each way to call predict that works: is each answer positive, and is it a label?"""
        probes = np.array(self.request["probes"])
        predict, errors = getattr(self.model, self.code.predict), list[Exception]()
        if sum(map(is_required, parameters_of(predict))) > 1:
            return []
        ones = np.ones((len(probes), 1))
        with_ones = [np.hstack([ones, probes]), np.hstack([probes, ones])]
        with_a_label = [np.hstack([probes, 0 * ones])] * bool(self.code.takes("table"))
        # A predict that is a part of training may be given the rows with their constant.
        is_a_part = self.code.predict in self.code.names_used
        with_ones *= is_a_part or self.values["X"].shape[1] > self.inputs
        found = []
        for table in (probes, *with_a_label, *with_ones):
            as_trained = [self._argument("X", self.values | {"X": table})]
            for calls in (as_trained, [table], table, table.tolist(), as_trained[0]):
                try:
                    found.append(_classes([predict(copy.deepcopy(x)) for x in calls], self.request))
                except Exception as error:
                    errors.append(error)
        # One with another name may be meant for other data.
        if not found and self.code.predict == "predict":
            raise errors[0]
        return found


def _classes(answers: list[Any], request: Message) -> list[list[bool]]:
    flat = np.ravel([one[0] if isinstance(one, tuple) else one for one in answers]).tolist()
    if len(flat) != len(request["probes"]) or None in flat:
        raise NotWeights("no class for each point from its predict")
    labels = request["labels"]
    return [[a == labels[1] if a in labels else a > 0 for a in flat], [a in labels for a in flat]]


def complaint(error: BaseException) -> Message:
    """What went wrong, and the last line that ran outside Python's libraries."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_NOT_THEIRS)][-1:]
    where = [f"{os.path.basename(f.filename)}, line {f.lineno}: {f.line or ''}" for f in own]
    if isinstance(error, TookTooLong):
        return {"stopped": "time", "where": where}
    if isinstance(error, MemoryError):
        return {"stopped": "memory", "where": where}
    raised = f"{type(error).__name__}: {error}".strip(" :")[:1000]
    undefined = getattr(error, "name", None) if type(error) is NameError else None
    return {"raised": raised, "undefined": undefined, "where": where}


@contextmanager
def quietly() -> Iterator[None]:
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        yield


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """A random start then repeats. The caller's own random numbers go on undisturbed."""
    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
