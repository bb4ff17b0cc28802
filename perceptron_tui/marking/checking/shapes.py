"""Calls training code as it was written.

A child process is sent this file, so it needs only numpy, `names` and `time_limit`.
"""

import inspect
import itertools
import os
import random
import re
import site
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from inspect import Parameter
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.names import (
    INPUTS,
    LABELS,
    METHODS,
    TABLE,
    Unclear,
    best_name,
    flattened,
    is_required,
    named_roles,
    parameters_of,
    weights_held_by,
)
from perceptron_tui.support.time_limit import TookTooLong, time_limit

Message = dict[str, Any]  # only what JSON can carry

_TRIAL = {
    "X": [[1.0, 2.0], [-2.0, -1.0], [2.0, 1.0], [-1.0, -3.0]], "y": [1, -1, 1, -1],
    "start": [0.0] * 3, "epochs": 1, "rate": 1.0, "seed": 0, "shuffle": False, "predictor": "last",
}  # fmt: skip
_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    os.path.dirname(globals().get("__file__", "<frozen>/")),
    "<frozen",
)


class NotWeights(Exception):
    pass


class TrainingCode:
    """A function that trains, a function of one step, or a class with `fit` or `train`."""

    def __init__(self, target: Callable[..., Any]) -> None:
        name = getattr(target, "__name__", "")
        self._target, self.name = target, name if name.isidentifier() else "train"
        self._method, self._stages = "", [parameters_of(target)]
        if inspect.isclass(target):
            methods = [
                name for name in dir(target) if inspect.isroutine(getattr(target, name, None))
            ]
            self._method = best_name(METHODS, [name for name in methods if name[0] != "_"]) or ""
            if not self._method:
                raise Unclear(f"{self.name} has no method called fit or train.")
            has_self = inspect.isfunction(inspect.getattr_static(target, self._method))
            self._stages.append(parameters_of(getattr(target, self._method))[has_self:])
        self.guesses: list[str] = []
        self._reshaped = ""  # "X" or "y", if it wants that one transposed
        self._roles = [named_roles(stage) for stage in self._stages]
        self._place_the_data()
        self._place_the_rest()

    def _free(self, stage: int) -> list[Parameter]:
        return [p for p in self._stages[stage] if p.name not in self._roles[stage]]

    def _guess(self, guess: str) -> None:
        self.guesses += [guess] * (guess not in self.guesses)

    def _takes(self, role: str) -> bool:
        return any(role in roles.values() for roles in self._roles)

    def _place_the_data(self) -> None:
        """They are the first arguments with no other role, of the method or the constructor."""
        stage = -1 if any(is_required(p) or p.name == "X" for p in self._free(-1)) else 0
        free, roles = self._free(stage)[:2], self._roles[stage]
        if not free:
            raise Unclear(f"{self.name} has no arguments for the points and their labels.")
        free.sort(key=lambda p: bool(re.fullmatch(LABELS, p.name.lower())))
        if len(free) == 2 and (is_required(free[1]) or re.fullmatch(LABELS, free[1].name)):
            roles |= {free[0].name: "X", free[1].name: "y"}
        else:
            roles[free[0].name] = "rows"
            self._guess(f"{free[0].name} takes rows that end with their labels")
        is_one_point = not self._method and not re.fullmatch(TABLE, free[0].name)
        self._is_a_step = self._takes("w") and is_one_point and not self._takes("epochs")
        is_surely_a_step = self._is_a_step and re.search("step|update|rule", self.name)
        has_w_and_b = any(roles.get(b) == "b" for b in ("b", "bias"))
        if self._takes("w") and not (is_surely_a_step or has_w_and_b):
            self._guess("it takes its first weights as an argument")

    def _place_the_rest(self) -> None:
        if self._method and (name := best_name(INPUTS, [p.name for p in self._free(0)])):
            self._roles[0][name] = "inputs"
        if not (self._is_a_step or self._takes("epochs")):
            for stage in reversed(range(len(self._stages))):
                counts = [p for p in self._free(stage) if is_required(p) or _is_count(p.default)]
                if counts:
                    self._roles[stage][counts[0].name] = "epochs"
                    self._guess(f"{counts[0].name} is the number of epochs")
                    break
        for stage in range(len(self._stages)):
            if unknown := [p.name for p in self._free(stage) if is_required(p)]:
                raise Unclear(f"It is not clear what {self.name} wants as {unknown[0]}.")

    def _in_another_form(self) -> Message:
        """Names cannot always tell what form the data have. Gives the facts for any that works."""
        usual, forms = self._is_a_step, {}
        may_step = (self._method or self._takes("w")) and not self._takes("epochs")
        if may_step and "y" in self._roles[-1].values():
            forms[f"it takes {'every row at once' if usual else 'a row at a time'}"] = not usual, ""
        forms |= {"y is a column": (False, "y"), "X has a column for each point": (False, "X")}
        for guess, (self._is_a_step, self._reshaped) in forms.items():
            with suppress(Exception, SystemExit, TookTooLong):
                with quietly(), _seeded(0), time_limit(1):
                    self._trained(_TRIAL)
                self._guess(guess)
                return self.facts()
        self._is_a_step, self._reshaped = usual, ""
        return {}

    def facts(self) -> Message:
        """`call` shows how it is called, with braces around what varies."""

        def written(stage: int) -> str:
            words: list[str] = []
            for place, p in enumerate(self._stages[stage]):
                if role := self._roles[stage].get(p.name):
                    value = (
                        role if role in ("X", "y", "rows", "w", "b", "generator") else f"{{{role}}}"
                    )
                    is_plain = value == role or (role == "epochs" and not self._method)
                    in_turn = (
                        place == len(words)
                        and p.kind != p.KEYWORD_ONLY
                        and "=" not in "".join(words)
                    )
                    value += {"X": ".T", "y": "[:, None]"}[role] if role == self._reshaped else ""
                    words.append(value if is_plain and in_turn else f"{p.name}={value}")
            return f"({', '.join(words)})"

        call = self.name + written(0) + (f".{self._method}{written(1)}" if self._method else "")
        return {
            "name": self.name,
            "call": call.replace("X", "x", self._is_a_step and "X" not in self.name),
            "is_a_step": self._is_a_step,
            "takes_epochs": self._is_a_step or self._takes("epochs"),
            "has_a_start": bool(self._method) or self._is_a_step or self._takes("epochs"),
            "takes_rate": self._takes("rate"),
            "has_predict": bool(self._method) and callable(getattr(self._target, "predict", None)),
        }

    def answer(self, request: Message) -> Message:
        """Train as the request says. Whatever happens becomes weights or a complaint.

        A request with no points asks it to find another form of X that works.
        """
        if "X" not in request:
            return self._in_another_form()
        reply: Message = {}
        try:
            with quietly(), _seeded(request["seed"]), time_limit(request["timeout"]):
                weights, model = self._trained(request)
                reply["weights"] = weights.tolist()
                if "probes" in request:
                    reply["positives"] = _positives(model, request)
        except Unclear as doubt:
            reply = {"unclear": str(doubt)}
        except NotWeights as error:
            reply = {"returned": str(error)}
        except (Exception, SystemExit, TookTooLong) as error:
            reply = complaint(error)
        return reply | {"guesses": self.guesses}

    def _call(self, function: Any, stage: int, values: Message) -> Any:
        given = {name: values[role] for name, role in self._roles[stage].items()}
        signature = inspect.Signature(self._stages[stage])
        bound = inspect.BoundArguments(signature, given)
        return function(*bound.args, **bound.kwargs)

    def _trained(self, request: Message) -> tuple[Any, Any]:
        """The weights, and any object that holds them."""
        X, y, start = np.array(request["X"]), np.array(request["y"]), np.array(request["start"])
        inputs = X.shape[1]
        values = request | {"X": X, "y": y, "rows": np.column_stack([X, y]), "inputs": inputs}
        values |= {"w": start[:inputs], "b": start[inputs:].sum()}
        values["generator"] = np.random.default_rng(request["seed"])
        if self._takes("w") and not self._takes("b") and len(start) > inputs:
            values |= {"w": start, "X": np.column_stack([X, np.ones(len(X))])}
        if self._reshaped:
            values[self._reshaped] = np.atleast_2d(values[self._reshaped]).T.copy()
        if self._is_a_step and not self._method:
            return self._stepped(values), None
        result = model = self._call(self._target, 0, values)
        if self._is_a_step:
            for row in _each_row(values):
                self._call(getattr(model, self._method), 1, values | row)
        elif self._method and (self._takes("epochs") or request["epochs"] != 0):
            result = self._call(getattr(model, self._method), 1, values)
        if (weights := weights_held_by(model, inputs, request["predictor"])) is not None:
            if (
                self._method
                and request["epochs"] == 0
                and weights.any()
                and not self.facts()["takes_epochs"]
            ):
                self._guess("it starts from the weights that its constructor sets")
            return weights, model
        with suppress(TypeError, ValueError, RuntimeError):
            return self._among(result, len(start)), model
        if self._method:
            names = ", ".join(list(getattr(model, "__dict__", {}))[:8]) or "none"
            raise Unclear(f"It is not clear which attribute holds the weights. It has {names}.")
        raise NotWeights("nothing" if result is None else repr(result)[:60])

    def _stepped(self, values: Message) -> Any:
        width, has_returned = len(values["w"]), False
        for row in _each_row(values):
            result = self._call(self._target, 0, values | row)
            if result is None and has_returned:  # but one that never returns changes w in place
                raise NotWeights("nothing for one row")
            if result is not None:
                parts, has_returned = flattened(result), True
                values |= {"w": parts[:width], "b": parts[width:].sum()}
        return np.append(values["w"], [values["b"]] * (len(values["start"]) > width))

    def _among(self, result: Any, size: int) -> Any:
        """Many programs return their errors or their history beside the weights."""
        parts = result if isinstance(result, tuple) else ()
        for first, used in itertools.product(range(len(parts)), (1, 2)):
            if (
                np.ndim(parts[first])
                and len(weights := flattened(parts[first : first + used])) == size
            ):
                if first or used < len(parts):
                    self._guess(f"its result number {first + 1} is the weights")
                return weights
        return flattened(result)


def _each_row(values: Message) -> Iterator[Message]:
    for _ in range(values["epochs"]):
        yield from ({"X": x.copy(), "y": y} for x, y in zip(values["X"], values["y"]))


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def _positives(model: Any, request: Message) -> list[list[bool]]:
    """Which probes `predict` calls positive, for each way of calling it that works."""
    probes, labels, errors = np.array(request["probes"]), request["labels"], []
    if sum(map(is_required, parameters_of(model.predict))) > 1:
        return []
    ones = np.ones((len(probes), 1))
    for tables in ([probes], [np.hstack([ones, probes]), np.hstack([probes, ones])]):
        found = []
        for calls in (calls for table in tables for calls in ([table], table)):
            try:
                answers = np.ravel([model.predict(x.copy()) for x in calls]).reshape(len(probes))
                found.append([a == labels[1] if a in labels else a > 0 for a in answers.tolist()])
            except Exception as error:
                errors.append(error)
        if found:
            return found
    raise errors[0]


def complaint(error: BaseException) -> Message:
    """What went wrong, and the last line that ran outside Python's libraries."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)][-1:]
    where = [f"{os.path.basename(f.filename)}, line {f.lineno}: {f.line or ''}" for f in own]
    if isinstance(error, TookTooLong):
        return {"stopped": "time", "where": where}
    if isinstance(error, MemoryError):
        return {"stopped": "memory", "where": where}
    return {"raised": f"{type(error).__name__}: {error}".strip(" :")[:1000], "where": where}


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
