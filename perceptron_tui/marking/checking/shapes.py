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
from functools import cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.names import Unclear
from perceptron_tui.marking.checking.signatures import Signatures, is_required, parameters_of
from perceptron_tui.marking.checking.ways import (
    LIBRARIES,
    Way,
    facts_of,
    in_other_forms,
    likeliest_way,
    with_other_meanings,
)
from perceptron_tui.marking.checking.weights import NotWeights, WeightsReader, first_part, is_local
from perceptron_tui.support.time_limit import TookTooLong, time_limit

Message = dict[str, Any]  # only what JSON can carry

_NOT_THEIRS = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    os.path.dirname(globals().get("__file__", "<frozen>/")),
    "<frozen",
    "<argument>",
)


class TrainingCode:
    """A function that trains, a function of one step, or a class."""

    def __init__(
        self, target: Callable[..., Any], is_a_guess: bool = False, method: str = ""
    ) -> None:
        self._signatures = Signatures(target, is_a_guess, method)

    def facts(self) -> Message:
        """What is known of the likeliest way to call it."""
        return facts_of(self._signatures, likeliest_way(self._signatures))

    def answer(self, request: Message) -> Message:
        """Train as the request says. Whatever happens becomes weights or a complaint.

        A request without data asks for the facts of its way. One with "most_lines" is a trial,
        and learns how far the code got, and what could be tried next.
        """
        code, way = self._signatures, Way(*request["way"])
        if "X" not in request:
            return facts_of(code, way)
        call, before = _Call(code, way, request), copy.deepcopy(code.global_weights())
        try:
            with quietly(), _seeded(request["seed"]), time_limit(request["timeout"]):
                with _traced(request.get("most_lines"), lines := set[object]()):
                    reply = {"weights": call.trained().tolist()}
                reply |= {"not_returned": call.not_returned}
                reply |= {"predictions": call.predictions()} if "probes" in request else {}
        except Unclear as doubt:
            reply = {"unclear": str(doubt)}
        except NotWeights as error:
            reply = {"returned": str(error)}
        except (Exception, SystemExit, TookTooLong) as error:
            reply = complaint(error)
        if "most_lines" in request:
            is_lost = request["is_lost"] or len(reply.get("weights", ())) != call.reader.size
            reply |= {"lines": len(lines), "path": hash(frozenset(lines))}
            reply |= {"near": call.ways_near(is_lost), "is_placed": bool(way.place)}
        if before and reply.get("not_returned", True):  # it is meant to be run once, as a script
            code.target.__globals__.update(before)
        return reply | {"guesses": call.reader.guesses}


class _Call:
    """One run of the code, on the data of one request."""

    def __init__(self, code: Signatures, way: Way, request: Message) -> None:
        self.code, self.way, self.request = code, way, request
        self._python = cache(way.python)  # it is needed again for each row
        self.model: Any = None
        self.result: Any = None
        self.has_ended = False
        self.not_returned = ""  # what it returned, if the weights were only in local variables
        self._frame: FrameType | None = None
        X, start = np.array(request["X"]), np.array(request["start"])
        self.inputs, self.size = X.shape[1], len(start)
        self.reader = WeightsReader(self.inputs, self.size, request["predictor"])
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
        if way.takes("w") and not way.takes("b") and way.bias != "apart":
            self.values["w"] = start
            if way.bias == "column" and self.size > self.inputs:
                self.values["X"] = np.column_stack([X, np.ones(len(X))])
                self.reader.guesses += ["X ends with a column of ones"] * (way.unit != "row")

    def trained(self) -> Any:
        if self.code.is_a_class:
            self.result = self.model = self._call(self.code.target, 0, self.values)
            for stage, method in enumerate(self.code.methods, 1):
                for portion in self._portions() if method == self.code.method else [self.values]:
                    self._predict_first(portion)
                    self.result = self._call(getattr(self.model, method), stage, portion)
        elif self.way.unit in ("row", "epoch"):
            return self._stepped()
        else:
            result = self.model = self._call(self.code.target, 0, self.values)
            self.result = list(result) if inspect.isgenerator(result) else result
        self.has_ended = True
        if self.way.place:
            return self._placed()
        held = self.reader.held_by(self.model, first_part(self.result))
        return self._returned() if held is None else held

    def _predict_first(self, portion: Message) -> None:
        """An update that never predicts may rely on what the last prediction left behind."""
        predict = self.code.predict
        if self.way.unit == "row" and predict and predict not in self.code.names_used:
            with suppress(Exception):
                getattr(self.model, predict)(copy.deepcopy(self._argument("X", portion)))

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
        written = self._python(role)
        used = (name for name in LIBRARIES if written.startswith(f"{name}."))
        libraries = {name: importlib.import_module(LIBRARIES[name]) for name in used}
        return eval(_compiled(written), values | libraries)

    def _call(self, function: Any, stage: int, values: Message) -> Any:
        roles = self.way.roles[stage]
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
                parts, has_returned = self.reader.among(result), True
                self.values |= {"w": parts[:width], "b": parts[width:].sum()}
        return np.append(self.values["w"], [self.values["b"]] * (self.size > width))

    def _returned(self) -> Any:
        weights, given = self.reader.returned_in(self.result), self.values["w"]
        is_complete = weights is not None and len(weights) == self.size
        if is_complete and not self.request["not_returned"]:  # or it has that size only by chance
            return weights
        kept = None
        with suppress(Unclear):
            holds_them = self.code.is_a_class or isinstance(self.result, dict)
            kept = None if holds_them else self.reader.held_by(self._variables)
        kept = kept if kept is not None and len(kept) == self.size else None
        may_be_in_place = self.way.takes("w") and len(given) == self.size
        if may_be_in_place and (kept is None or np.array_equal(kept, given)):
            self.reader.guesses += ["it changes those weights in place"] * (self.result is not None)
            return given
        if kept is not None:
            self.not_returned = self._said
            return kept
        if self.code.is_a_class:
            names = ", ".join(list(getattr(self.model, "__dict__", {}))[:8]) or "none"
            wanted = f"the {self.size} weights, counting any bias"
            raise Unclear(f"It is not clear which attribute holds {wanted}. It has {names}.")
        if weights is None:
            raise NotWeights(self._said)
        return weights

    def _placed(self) -> Any:
        numbers = self._numbers()
        if missing := [name for name in self.way.place if name not in numbers]:
            raise Unclear(f"It is not clear where the weights are: {missing[0]} is not always set.")
        self.not_returned = self._said * is_local(self.way.place)
        return np.concatenate([numbers[name] for name in self.way.place])

    def ways_near(self, is_lost: bool) -> tuple[list[Way], list[Way]]:
        """Those with another form of the data, and those with any other change."""
        code, way = self.code, self.way
        looks_elsewhere = self.has_ended and (is_lost or way.place)
        places = self.reader.places(self._numbers()) if looks_elsewhere else []
        moved = [way._replace(place=place) for place in places if place != way.place]
        return in_other_forms(code, way), [*with_other_meanings(code, way), *moved]

    def _numbers(self) -> dict[str, Any]:
        """Apart from its settings, and the names that it stores those under."""
        settings = {n for roles in self.way.roles for n in roles if roles[n] not in ("w", "b")}
        settings.update(*map(self.code.uses.other_names, list(settings)))
        return self.reader.everything(self.model, self.result, self._variables, settings)

    @property
    def _variables(self) -> dict[str, Any]:
        return self.code.global_weights() | dict(self._frame.f_locals if self._frame else {})

    @property
    def _said(self) -> str:
        return "nothing" if self.result is None else repr(self.result)[:200]

    def predictions(self) -> list[list[list[bool]]]:
        """For each way to call predict that works: is each answer positive, and is it a label?"""
        probes = np.array(self.request["probes"])
        predict, errors = getattr(self.model, self.code.predict), list[Exception]()
        if sum(map(is_required, parameters_of(predict))) > 1:
            return []
        ones = np.ones((len(probes), 1))
        with_ones = [np.hstack([ones, probes]), np.hstack([probes, ones])]
        with_a_label = [np.hstack([probes, 0 * ones])] * bool(self.way.takes("table"))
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
    own = [frame for frame in frames if not frame.filename.startswith(_NOT_THEIRS)]
    own = [frame for frame in own if not frame.filename.endswith(".pyx")][-1:]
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


@contextmanager
def _traced(most_lines: int | None, seen: set[object]) -> Iterator[None]:
    """Notes which of the code's own lines run. A limit on them does not vary with the machine."""
    before, counter = sys.gettrace(), itertools.count()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and frame.f_code.co_filename.startswith(_NOT_THEIRS):
            return None
        if next(counter) == most_lines:
            raise TookTooLong
        seen.add((frame.f_code.co_name, frame.f_lineno, frame.f_lasti * (event == "exception")))
        return trace

    sys.settrace(trace if most_lines else before)
    try:
        yield
    finally:
        sys.settrace(before)


@cache
def _compiled(python: str) -> CodeType:
    return compile(python, "<argument>", "eval")
