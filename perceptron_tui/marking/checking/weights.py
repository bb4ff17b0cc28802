"""Finds the weights in what a call has returned or left behind."""

import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.names import (
    ANY_WEIGHT,
    BIAS,
    WEIGHTS,
    Unclear,
    best_names,
    fits,
)

_NOT_THE_RESULT = r"(.*_)?(init\w*|old|prev\w*|delta|grad\w*|hist\w*|sum|total)(_.*)?"
_OF_A_KIND = {"pocket": "(best|pocket)_.*", "averaged": "(avg|average|averaged|mean)_.*"}
_MOST_RESULTS = 4  # in a list that is no history
_MOST_PLACES = 30
_LOCAL = "its variable "


class NotWeights(Exception):
    pass


class WeightsReader:
    """It gives the weights with any separate bias last, and notes what it had to guess."""

    def __init__(self, inputs: int, size: int, predictor: str) -> None:
        self.inputs, self.size, self.predictor = inputs, size, predictor
        self.guesses: list[str] = []

    def held_by(self, *holders: Any) -> Any:
        """Those that the names in an object or a dictionary point to, if any."""
        for holder in holders:
            numbers = _named_as_weights(holder)
            if one_by_one := [name for name in sorted(numbers) if fits(r"w(eight)?_?[1-9]", name)]:
                w = np.concatenate([numbers.pop(name) for name in one_by_one])
            elif found := self._chosen(numbers, WEIGHTS, self.inputs, self.inputs + 1):
                w = numbers.pop(found)
            else:
                continue
            b = self._chosen(numbers, BIAS, 1) if len(w) == self.inputs else None
            w = np.append(w, numbers[b] if b else [])
            has_an_idle_bias = self.size == self.inputs == len(w) - 1 and not w[-1]
            return w[:-1] if has_an_idle_bias else w
        return None

    def _chosen(self, numbers: dict[str, Any], patterns: Sequence[str], *sizes: int) -> str | None:
        names = [name for name in numbers if len(numbers[name]) in sizes]
        plain = _OF_A_KIND.get(self.predictor, "[^_]+_?")
        preferred = [name for name in names if re.fullmatch(plain, name)]
        for pattern, some in itertools.product(patterns, (preferred, names)):
            if len(found := best_names([pattern], some)) > 1:
                raise Unclear(f"It is not clear whether to use {found[0]} or {found[1]}.")
            if found:
                return found[0]
        return None

    def returned_in(self, result: Any) -> Any:
        """None if it is not made of numbers."""
        with suppress(TypeError, ValueError, RuntimeError):
            if (last := self._last_of_a_history(first_part(result))) is not None:
                self.guesses.append("the last in its list of weights is the result")
                return last
            return self.among(result)
        return None

    def _last_of_a_history(self, steps: Any) -> Any:
        if len(getattr(steps, "shape", ())) == 2 and np.size(steps) > self.size:
            steps = list(np.array(steps))
        steps = steps if isinstance(steps, list) else []
        sizes = {hasattr(w, "__len__") and len(_flattened(w)) for w in steps}
        return _flattened(steps[-1]) if sizes == {self.size} else None

    def among(self, result: Any) -> Any:
        """Many programs return their errors or their history beside the weights."""
        is_short = isinstance(result, list) and len(result) <= _MOST_RESULTS
        is_several = is_short and any(isinstance(part, np.ndarray) for part in result)
        parts = result if isinstance(result, tuple) or is_several else ()
        found = []
        for first, used in itertools.product(range(len(parts)), (1, 2)):
            with suppress(TypeError, ValueError):
                weights = _flattened(parts[first : first + used])
                is_a_vector = np.ndim(parts[first]) or (used == len(parts) == 2)
                if is_a_vector and len(weights) == self.size and first + used <= len(parts):
                    found.append((not isinstance(parts[first], np.ndarray), first, used, weights))
        if not found:
            return _flattened(result)
        # Errors are usually a list, which can be as long as the weights by chance.
        is_a_list, first, _, weights = min(found, key=lambda one: one[:3])
        if sum(other[0] == is_a_list for other in found) > 1:
            self.guesses.append(f"its result number {first + 1} is the weights")
        return weights

    def everything(
        self, model: Any, result: Any, variables: dict[str, Any], others: set[str]
    ) -> dict[str, Any]:
        """All the numbers in sight but the `others`. A history stands for its last entry."""
        parts = result if type(result) is tuple else ()
        results = {f"its result number {i}": part for i, part in enumerate(parts, 1)}
        local = {_LOCAL + name: value for name, value in variables.items()}
        found = {}
        for holder in (model, first_part(result), results, local):
            for name, value in _parts_of(holder).items():
                with suppress(Exception):
                    last = self._last_of_a_history(value)
                    found[name] = _flattened(value) if last is None else last
        return {name: found[name] for name in found if name.removeprefix(_LOCAL) not in others}

    def places(self, numbers: dict[str, Any]) -> list[list[str]]:
        """Where the weights could be, by their size alone."""

        def of_size(size: int) -> list[str]:
            names = [name for name in numbers if len(numbers[name]) == size]
            return sorted(names, key=lambda name: not fits(ANY_WEIGHT, name.removeprefix(_LOCAL)))

        apart = itertools.product(of_size(self.inputs), of_size(1) * (self.size > self.inputs))
        found = [*([name] for name in of_size(self.size)), *map(list, apart)]
        return sorted(found, key=is_local)[:_MOST_PLACES]


def is_local(place: list[str]) -> bool:
    return any(name.startswith(_LOCAL) for name in place)


def first_part(result: Any) -> Any:
    return result[0] if isinstance(result, tuple) and result else result


def _named_as_weights(holder: Any) -> dict[str, Any]:
    is_dict, numbers = isinstance(holder, dict), {}
    for name in map(str, holder) if is_dict else dir(holder):
        if fits(ANY_WEIGHT, name) and not re.fullmatch(_NOT_THE_RESULT, name):
            with suppress(Exception):
                numbers[name] = _flattened(holder[name] if is_dict else getattr(holder, name))
    return numbers


def _parts_of(holder: Any) -> dict[str, Any]:
    parts = holder if isinstance(holder, dict) else getattr(holder, "__dict__", {})
    return {str(name): value for name, value in parts.items()}


def _flattened(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return np.concatenate([np.empty(0), *map(_flattened, value)])
    if value is None or isinstance(value, str | bool) or np.iscomplexobj(value):
        raise TypeError
    return np.array(value, dtype=float).ravel()
