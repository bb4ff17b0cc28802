"""What the names of a program's arguments and attributes say about their roles."""

import inspect
import re
from collections.abc import Sequence
from contextlib import suppress
from inspect import Parameter
from typing import Any

import numpy as np

# Patterns for names, in small letters. An earlier one wins over a later one.
METHODS = "fit", "train", "learn", r"(fit|train|learn)\w*|\w+_(fit|train)", "run"
_ARGUMENTS = {
    "epochs": (r".*ep(och|oca|oque).*", r".*(?<!cr)iter.*|.*(passes|rounds|cycles)|max_?it"),
    "rate": (r"(.*_|l|learn\w*)?rate|(.*_)?l_?r|eta_?0?|step_?size|learn(ing)?_?step", r"alpha"),
    "seed": (r"(random_?)?(seed|state)",),
    "generator": (r"rng|(random_?)?generator",),
    "shuffle": (r"shuffle",),
}
_WEIGHTS = (
    r"(\w+_)?(w|ws|wts?|weights?|weight_?vector|coefs?|coefficients)(_init|_start)?",
    r"(\w+_)?theta|beta|\w*weights?_(matrix|array|list|vec)",
)
_BIAS = r"(\w+_)?(b|bias|biases|intercept|w_?0|theta_?0)", r"threshold|theta"
INPUTS = (r"\w*(features?|inputs?|dim|dimensions?)(_?(size|dim|count|length|num))?|size|[nd]",)
LABELS = r"y|ys|y_\w+|\w+_y|\w*(labels?|targets?)"
TABLE = r"X|\w*(data|train|matrix|samples|points|inputs)\w*"
_NOT_THE_RESULT = r"(.*_)?(init\w*|old|prev\w*|delta|grad\w*|hist\w*|sum|total)(_.*)?"


class Unclear(Exception):
    """It is not known how to call the code, or where it leaves the weights."""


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


def best_name(patterns: Sequence[str], names: Sequence[str]) -> str | None:
    for pattern in patterns:
        found = [name for name in names if re.fullmatch(pattern, name.lower().strip("_"))]
        if len(found) > 1:
            raise Unclear(f"It is not clear whether to use {found[0]} or {found[1]}.")
        if found:
            return found[0]
    return None


def named_roles(parameters: list[Parameter]) -> dict[str, str]:
    names = [p.name for p in parameters]
    roles = {best_name(patterns, names): role for role, patterns in _ARGUMENTS.items()}
    if weights := best_name(_WEIGHTS, [p.name for p in parameters if is_required(p)]):
        roles |= {best_name(_BIAS[:1], names): "b", weights: "w"}
    return {name: role for name, role in roles.items() if name}


def flattened(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return np.concatenate([np.empty(0), *map(flattened, value)])
    if value is None or isinstance(value, str | bool) or np.iscomplexobj(value):
        raise TypeError
    return np.array(value, dtype=float).ravel()


def weights_held_by(model: Any, inputs: int, predictor: str) -> Any:
    """The weights in an object's attributes or in a dictionary, with any separate bias last."""
    is_dict, numbers = isinstance(model, dict), {}
    for name in map(str, model) if is_dict else dir(model):
        if best_name(_WEIGHTS + _BIAS, [name]) and not re.fullmatch(_NOT_THE_RESULT, name):
            with suppress(Exception):
                numbers[name] = flattened(model[name] if is_dict else getattr(model, name))
    own = {"pocket": "(best|pocket)_.*", "averaged": "(avg|average|averaged|mean)_.*"}

    def chosen(patterns: Sequence[str], names: list[str]) -> str | None:
        preferred = [name for name in names if re.fullmatch(own.get(predictor, "[^_]+_?"), name)]
        return best_name(patterns, preferred) or best_name(patterns, names)

    w = chosen(_WEIGHTS, [name for name in numbers if len(numbers[name]) in (inputs, inputs + 1)])
    if w is None or len(numbers[w]) > inputs:
        return w and numbers[w]
    b = chosen(_BIAS, [name for name in numbers if len(numbers[name]) == 1 and name != w])
    return np.append(numbers[w], numbers[b] if b else [])
