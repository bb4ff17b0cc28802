"""Which arrays of a .mat or .npz file could be the points, going by their shapes and names."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.data.formats.arrays import Arrays, is_one_hot, is_vector
from perceptron_tui.data.limits import MAX_CLASSES
from perceptron_tui.simulation.advice.suggestions import Suggestion
from perceptron_tui.text import printable

_MOST_ARRAYS = 30
_POSITIVE, _NEGATIVE = re.compile("(?i)pos|plus"), re.compile("(?i)neg|minus")
_PART = re.compile("train|test|val(?!ue)")


def array_choices(arrays: Arrays) -> Iterator[Suggestion]:
    names = sorted(arrays, key=lambda name: -arrays[name].size)[:_MOST_ARRAYS]
    labels = {name: lengths for name in names if (lengths := _label_counts(arrays[name]))}
    unused = [name for name in names if not is_vector(arrays[name])]
    for a, b in permutations(names, 2):
        shape = arrays[a].shape
        fits = [
            axis for axis in (0, 1)[: 1 + (len(shape) == 2)] if shape[axis] in labels.get(b, ())
        ]
        if fits and (a not in labels or arrays[a].size > arrays[b].size):
            unused = [name for name in unused if name not in (a, b)]
            [own, other] = (_PART.findall(name.lower()) for name in (a, b))
            if own and other and own != other:
                continue  # the labels of the test points do not belong to the training points
            evidence = 2 * (not is_vector(arrays[a])) + (own == other) + (own in ([], ["train"]))
            yield _pair(a, b, "the inputs", "the labels", fits[0], evidence)
    for a, b in permutations(unused, 2):
        if _NEGATIVE.search(a) or _POSITIVE.search(b):
            continue  # this would swap the classes
        named = bool(_POSITIVE.search(a)) + bool(_NEGATIVE.search(b))
        for axis in (0, 1):
            first, second = (arrays[name].T if axis else arrays[name] for name in (a, b))
            is_tall = len(first) + len(second) > first[0].size
            if first.shape[1:] == second.shape[1:] and (not axis or (is_tall and first.ndim == 2)):
                yield _pair(a, b, "the +1 points", "the -1 points", axis, named + is_tall)
                if is_tall:
                    break
    for name in unused:
        yield Suggestion(f"{printable(name)} is the whole table", {"arrays": name})


def _label_counts(array: NDArray[Any]) -> list[int]:
    """How many points an array could label. Empty if it does not look like labels."""
    if is_vector(array):
        return [array.size] * (1 < len(np.unique(array)) <= min(0.7 * array.size, MAX_CLASSES))
    return [len(way) for way in (array, array.T) if is_one_hot(way[:1000]) and is_one_hot(way)]


def _pair(a: str, b: str, first: str, second: str, axis: int, evidence: int) -> Suggestion:
    """`axis` is the one along which the points lie."""
    meaning = f"{printable(a)} holds {first} and {printable(b)} {second}"
    if axis == 0:
        return Suggestion(meaning, {"arrays": f"{a},{b}"}, evidence)
    options: dict[str, str | bool] = {"arrays": f"{a},{b}", "transpose": True}
    return Suggestion(f"{meaning}, with a point in each column", options, evidence)
