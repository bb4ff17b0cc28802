"""Finds which method of a class trains, and what each argument is for."""

import inspect
import re
from collections.abc import Callable
from functools import cached_property
from inspect import Parameter
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.names import (
    ANY_WEIGHT,
    ARGUMENTS,
    BIAS,
    EXTRAS,
    HELPERS,
    INPUTS,
    LABELS,
    METHODS,
    ONE_EPOCH,
    PREDICTS,
    TABLE,
    WEIGHTS,
    SeveralMethods,
    Unclear,
    best_names,
    fits,
)
from perceptron_tui.marking.checking.uses import Uses, functions_of

_NO_DATA = rf"(n|num|no)_\w+|(?!(\w*_)?(train|data))({EXTRAS['text']})"
_GIVES_DATA = r"(?!.*test)(set|get|load|init|input|add|read).*"
_HELD_OUT = r".*(test|valid|dev|val\b|val_).*"
_SURE = {
    "test X": _HELD_OUT,
    "test y": _HELD_OUT,
    "X": f"xs?|{TABLE}",
    "table": ".*",
    "y": f"{LABELS}|[dt]",
    "w": WEIGHTS[0],
    "b": "b|.*bias.*",
}
_NUMBERS = int, float, list, np.ndarray, np.number
_DATA = f"{LABELS}|{TABLE}|{INPUTS}|{BIAS[1]}|[xdt]i?|err\\w*|point"


class Signatures:
    """Those of a function, or of a constructor and then a method. Each is called a stage."""

    def __init__(self, target: Callable[..., Any], is_a_guess: bool, method: str) -> None:
        name = getattr(target, "__name__", "")
        self.target, self.name = target, name if name.isidentifier() else "train"
        self.is_a_class = inspect.isclass(target)
        self.guesses = [f"{self.name} is what trains"] * is_a_guess
        self.guessed: set[str] = set()  # the arguments whose names do not tell their roles
        self.method = (method or self._training_method()) if self.is_a_class else ""
        self.methods = [*self._data_method(), self.method] if self.method else []
        self.stages = [parameters_of(target), *map(self._parameters, self.methods)]
        self.uses = Uses(target)
        self.roles = [self._named_roles(stage) for stage in self.stages]
        for roles in self.roles:
            counts = (n for n in roles if roles[n] == "epochs" and self.uses.only_counts(n))
            roles |= dict.fromkeys(counts, "counter")
        self._place_by_use()
        self.unit = self._unit(self._place_the_data())
        self._place_the_rest()
        methods = [n for n in dir(target) if self.is_a_class and callable(getattr(target, n, None))]
        # Beside rows that hold their labels, a classify may say only whether a row is right.
        self.predict = "".join(best_names(PREDICTS[: 1 if self.takes("table") else 2], methods)[:1])
        self._global_weights = [name for name in self.names_used if fits(ANY_WEIGHT, name)]

    def takes(self, role: str) -> str:
        return argument_with(self.roles, role)

    @cached_property
    def names_used(self) -> set[str]:
        """By it, or by the functions of its module that it leads to."""
        functions, found = functions_of(self.target), set[str]()
        for function in functions:
            new = set(_uses(function)) - found
            found |= new
            others = (function.__globals__.get(name) for name in new)
            functions += [
                f for f in others if getattr(f, "__globals__", None) is function.__globals__
            ]
        return found

    def global_weights(self) -> dict[str, Any]:
        shared = getattr(self.target, "__globals__", {})
        names = (name for name in self._global_weights if name in shared)
        return {name: shared[name] for name in names if isinstance(shared[name], _NUMBERS)}

    def _parameters(self, method: str) -> list[Parameter]:
        has_self = inspect.isfunction(inspect.getattr_static(self.target, method))
        return parameters_of(getattr(self.target, method))[has_self:]

    def _data_method(self) -> list[str]:
        """The one that must be given the data first, if what trains does not take them."""

        def takes_data(parameters: list[Parameter]) -> bool:
            return any(fits(f"x|{TABLE}|{LABELS}", p.name) for p in parameters)

        usual = parameters_of(self.target), self._parameters(self.method)
        needs = {p.name for p in usual[1] if is_required(p)} - set(self._named_roles(usual[1]))
        if needs or any(map(takes_data, usual)):
            return []
        names = (f.__name__ for f in functions_of(self.target) if fits(_GIVES_DATA, f.__name__))
        return [name for name in names if name[0] != "_" and takes_data(self._parameters(name))][:1]

    def _training_method(self) -> str:
        """It is empty if the constructor trains."""
        members = {name: getattr(self.target, name, None) for name in dir(self.target)}
        public = [name for name in members if inspect.isroutine(members[name]) and name[0] != "_"]
        updating = [name for name in public if Uses(members[name]).has_an_update_loop]
        methods = [name for name in public if not fits(HELPERS, name)]
        methods += [] if set(methods) & set(updating) else updating
        in_constructor = _uses(members["__init__"])
        outer = [Uses(members[name]) for name in methods if name in METHODS]
        whole = [name for name in methods if not any(one.calls_in_a_loop(name) for one in outer)]
        if named := best_names(METHODS, whole):
            method = self._only(named)
            takes_data = len(list(filter(is_required, parameters_of(self.target)))) > 1
            return "" if takes_data and method in in_constructor else method
        called = self.names_used
        others = [name for name in methods if name not in called and not fits("[gs]et.*", name)]
        others = [name for name in others if name in updating] or others
        method = self._only(others) if others else ""
        self.guesses.append(f"{method or 'the constructor'} is what trains")
        return method

    def _only(self, methods: list[str]) -> str:
        if len(methods) > 1:
            doubt = f"It is not clear whether {self.name} trains by {' or '.join(methods)}."
            raise SeveralMethods(doubt, methods[0])
        return methods[0]

    def open_arguments(self) -> list[tuple[int, Parameter]]:
        """Those for which another role is worth trying, each with its stage."""
        every = ((stage, p) for stage, some in enumerate(self.stages) for p in some)
        return [argument for argument in every if self._is_open(*argument)]

    def _is_open(self, stage: int, p: Parameter) -> bool:
        role = self.roles[stage].get(p.name)
        if role is None:
            return type(p.default) in (int, float) and _may_count(p.name)
        if role in ARGUMENTS:
            return p.name in self.guessed
        return not fits(_SURE.get(role, ""), p.name)

    def _named_roles(self, parameters: list[Parameter]) -> dict[str, str]:
        """Of two names that fit equally, one that must be given is the likelier."""
        names = [p.name for p in sorted(parameters, key=is_required, reverse=True)]
        found = {role: best_names(patterns, names) for role, patterns in ARGUMENTS.items()}
        required = [p.name for p in parameters if is_required(p) and not fits(INPUTS, p.name)]
        if weights := best_names(WEIGHTS, required):
            bias = best_names(BIAS[:2], [name for name in names if name != weights[0]])
            found |= {"b": bias, "w": weights}
        self.guessed |= {found[role][0] for role in ("rate", "epochs") if len(found[role]) > 1}
        return {names[0]: role for role, names in found.items() if names}

    def _free(self, stage: int) -> list[Parameter]:
        return [p for p in self.stages[stage] if p.name not in self.roles[stage]]

    def _place_by_use(self) -> None:
        for stage in range(len(self.stages)):
            for p in self._free(stage):
                if is_required(p) and self.uses.only_switches_printing(p.name):
                    self.roles[stage][p.name] = "no"
                    continue
                for role in ("epochs", "rate"):
                    if not self.takes(role) and self._is_used_as(role, p.name):
                        self.roles[stage][p.name] = role

    def _is_used_as(self, role: str, name: str) -> bool:
        if best_names(ARGUMENTS[role], self.uses.other_names(name)):
            return True
        if role == "epochs":
            return self.uses.repeats_a_loop(name)
        return not fits(_DATA, name) and self.uses.scales_updates(name)

    def _place_the_data(self) -> str:
        """They are the first arguments with no other role. Gives the name of the points."""

        def has_the_data(stage: int) -> tuple[bool, bool, bool]:
            free = self._free(stage)
            has_labels = any(is_required(p) and fits(LABELS, p.name) for p in free[:2])
            return has_labels, any(is_required(p) or p.name == "X" for p in free), bool(free)

        stage = max(reversed(range(len(self.stages))), key=has_the_data)
        free = [p for p in self._free(stage) if not fits(_NO_DATA, p.name)]
        named = [p for p in free if fits(LABELS, p.name) and not fits(_HELD_OUT, p.name)]
        tables = [i for i, p in enumerate(free) if is_required(p) and fits(TABLE, p.name)]
        tables = [i for i in tables if free[i] not in named]
        starts_with_data = free and fits(f"x|{LABELS}|(point|feature|input).*", free[0].name)
        free = free[tables[0] if tables and not starts_with_data else 0 :][:2]
        if named and is_required(named[0]) and not any(p in named for p in free):
            free[1:] = named[:1]
        if not free:
            raise Unclear(f"{self.name} has no arguments for the points and their labels.")
        points, *labels = sorted(free, key=lambda p: fits(LABELS, p.name))
        labels = [p for p in labels if fits(LABELS, p.name) or not fits(_HELD_OUT, p.name)]
        if labels and (is_required(labels[0]) or fits(LABELS, labels[0].name)):
            name = labels[0].name
            self.roles[stage] |= {points.name: "X", name: "y"}
            if not fits(_SURE["y"], name):
                self.guessed.add(name)
        else:
            self.roles[stage][points.name] = "table"
        return points.name

    def _unit(self, points: str) -> str:
        """What one call is meant to go through: a "row", an "epoch" or the whole "run"."""
        unit = "run"
        if not self.takes("epochs") and (self.method or self.takes("w")):
            if fits(ONE_EPOCH, self.method or self.name):
                unit = "epoch"
            elif not self.is_a_class and not re.fullmatch(TABLE, points):
                unit = "row"
        for role in ("w", "b"):
            if (name := self.takes(role)) and not fits(_SURE[role], name):
                self.guessed.add(name)
        return unit

    def _place_the_rest(self) -> None:
        for p in self._free(0):  # a constructor may take the data only to see their size
            if (role := self.roles[-1].get(p.name)) in ("X", "y", "table"):
                self.roles[0][p.name] = role
        sizes = [p.name for p in self._free(0) if self.is_a_class or is_required(p)]
        if not self.takes("inputs") and (names := best_names([INPUTS], sizes)):
            self.roles[0][names[0]] = "inputs"
            self.guessed |= set(names[: len(names) > 1])
        for stage in range(len(self.stages)):
            for p in filter(is_required, self._free(stage)):
                role = next((role for role in EXTRAS if fits(EXTRAS[role], p.name)), None)
                if role and not (p.name == "threshold" and self._lacks_epochs):
                    self.roles[stage][p.name] = role
                    is_unsure = role.startswith(("test", "zero")) and not fits(_HELD_OUT, p.name)
                    self.guessed |= {p.name} if is_unsure else set()
        free = [(stage, p) for stage in range(len(self.stages))[::-1] for p in self._free(stage)]
        unknown = [(stage, p) for stage, p in free if is_required(p)]
        counts = [(stage, p) for stage, p in free if _is_count(p.default) and _may_count(p.name)]
        if self._lacks_epochs and unknown + counts:
            stage, p = (unknown or counts).pop(0)
            self.roles[stage][p.name] = "epochs"
            self.guessed.add(p.name)
        for stage, p in unknown:
            self.roles[stage][p.name] = "zero" if self.takes("rate") else "rate"
            self.guessed.add(p.name)

    @property
    def _lacks_epochs(self) -> bool:
        return self.unit == "run" and not self.takes("epochs")


def argument_with(stages: list[dict[str, str]], role: str) -> str:
    """The name of the argument that has this role, if any has."""
    return next((name for roles in stages for name in roles if roles[name] == role), "")


def parameters_of(function: Any) -> list[Parameter]:
    found = list(inspect.signature(function).parameters.values())
    kinds = [p.kind for p in found]
    if Parameter.VAR_POSITIONAL in kinds and not inspect.isclass(function):
        place = kinds.index(Parameter.VAR_POSITIONAL)
        usual = ["X", "y", "epochs"][place:]
        found[place:place] = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in usual]
    return [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty


def _uses(function: Any) -> tuple[str, ...]:
    return function.__code__.co_names if inspect.isfunction(function) else ()


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def _may_count(name: str) -> bool:
    return not fits(rf"b|bias|\w*classes|{EXTRAS['no']}", name)
