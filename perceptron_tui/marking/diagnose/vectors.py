"""Finds the weight vectors among everything else that a program printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from perceptron_tui.marking.diagnose.fields import (
    BIAS_NAME,
    NUMBER,
    WEIGHT_NAME,
    PrintedValue,
    clean_lines,
    fields_of,
    is_number,
)
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, count, quoted

MARKER = "@weights"
_DIGITS = re.compile(r"\d+")  # "x1 weight" and "x2 weight" are parts of one vector


class Vector(NamedTuple):
    numbers: list[str]  # as written
    lines: list[int]


Series = dict[tuple[str, int], list[PrintedValue]]  # by label, and place on the line


class UnclearPrintout(InputError):
    """Printing with the `MARKER` would mend it."""


def weight_vectors(text: str, problem: Problem) -> list[Vector]:
    """With a bias that is named put last. They are all one short if no bias was printed."""
    lines = clean_lines(text)
    return (
        _marked(lines)
        or _named_columns(lines, len(problem.learner.start))
        or _among_fields(fields_of(lines), problem)
    )


def _marked(lines: list[str]) -> list[Vector]:
    marked = [line.partition(MARKER)[2] for line in lines]
    numbers: dict[int, list[str]] = defaultdict(list)
    for field in fields_of(marked) if any(marked) else []:
        numbers[field.line] += field.numbers
    return [Vector(some, [line]) for line, some in numbers.items()]


def _named_columns(lines: list[str], size: int) -> list[Vector]:
    """A table with other columns beside those headed w1, w2, ... and b."""
    vectors, header, chosen = [], [], []
    for number, line in enumerate(lines, 1):
        separator = next((mark for mark in "|;,\t" if mark in line.strip()), None)
        cells = [cell.strip() for cell in line.strip(" |").lower().split(separator)]
        if not any(map(is_number, cells)):
            if columns := _weight_columns(cells, size):
                header, chosen = cells, columns
        elif chosen and len(cells) - len(header) in (0, 1):  # row names have no heading
            numbers = [cells[j - len(header)] for j in chosen]
            if sum(map(is_number, numbers)) >= size - 1:
                vectors.append(Vector(numbers, [number]))
    return vectors


def _weight_columns(cells: list[str], size: int) -> list[int]:
    """Where a name comes twice, the old weights are before the new."""
    last = {cell: j for j, cell in enumerate(cells)}
    biases = [j for cell, j in last.items() if BIAS_NAME.fullmatch(cell)]
    weights = [j for cell, j in last.items() if _index(cell) is not None and j not in biases]
    return [*weights, *biases] if len(weights) + len(biases) == size else []


def _index(label: str) -> int | None:
    """The 2 of w2."""
    found = WEIGHT_NAME.fullmatch(label.rpartition(" ")[2])
    return int(found[1]) if found and found[1] else None


def _among_fields(fields: list[PrintedValue], problem: Problem) -> list[Vector]:
    size = len(problem.learner.start)
    unknown: Series = defaultdict(list)
    for field in _without_the_data(fields, problem):
        if field.kind == "unknown":
            unknown[field.label, field.place].append(field)
    sizes = (size, size - 1) if problem.bias else (size,)
    biases = [field for field in fields if field.kind == "bias" and len(field.numbers) == 1]
    named = _joined([field for field in fields if field.kind == "weights"], size, bool(biases))
    named = named if any(len(vector.numbers) in sizes for vector in named) else []
    # Often only the start and the end are named, and the updates between them are bare.
    vectors = named if len(named) > 2 else _merged(named, _unnamed(unknown, sizes, bool(biases)))
    if not vectors:
        numbers = named or [Vector(f.numbers, [f.line]) for f in fields if len(f.numbers) > 1]
        raise wrong_size(numbers[0], size) if numbers else UnclearPrintout("It holds no weights.")
    if problem.bias and any(len(vector.numbers) == size - 1 for vector in vectors):
        return _with_biases(vectors, biases or _unnamed_biases(unknown, vectors), size)
    return vectors


def _without_the_data(fields: list[PrintedValue], problem: Problem) -> Iterable[PrintedValue]:
    """Many programs print their points first, and a point with its label looks like weights."""
    points, n, i = problem.train.points, len(problem), 0
    while i < len(fields):
        if n > 2 and all(_shows(fields[i + j : i + j + 1], points[j]) for j in range(n)):
            i += n
        else:
            yield fields[i]
            i += 1


def _shows(fields: list[PrintedValue], point: Iterable[float]) -> bool:
    """Whether there is a field, and it holds the point with at most two other numbers."""
    if not fields or not all(map(NUMBER.fullmatch, fields[0].numbers)):
        return False
    numbers, x = list(map(float, fields[0].numbers)), list(point)
    extra = len(numbers) - len(x)
    return 0 <= extra <= 2 and any(
        all(abs(a - b) < 0.006 for a, b in zip(numbers[skip:], x)) for skip in range(extra + 1)
    )


def _joined(fields: list[PrintedValue], size: int, bias_apart: bool) -> list[Vector]:
    """Put together what was printed a piece at a time."""
    vectors: list[Vector] = []
    for before, field in zip([None, *fields], fields):
        index, earlier = _index(field.label), before and _index(before.label)
        goes_on = field.continues or (isinstance(earlier, int) and (index or 0) > earlier)
        if before is not None and index is None and len(field.numbers) == len(before.numbers) == 1:
            goes_on = goes_on or _DIGITS.sub("", field.label) == _DIGITS.sub("", before.label)
        room = size - (bias_apart and index is None) - (len(vectors[-1].numbers) if vectors else 0)
        if vectors and goes_on and len(field.numbers) <= room:
            vectors[-1].numbers.extend(field.numbers)
            vectors[-1].lines.append(field.line)
        else:
            vectors.append(Vector(list(field.numbers), [field.line]))
    return vectors


def _unnamed(unknown: Series, sizes: tuple[int, ...], bias_apart: bool) -> list[Vector]:
    """The one series of unnamed fields that could be the weights."""
    options = {name: _as_vectors(fields, sizes) for name, fields in unknown.items()}
    for size in reversed(sizes) if bias_apart else sizes:
        fitting = {
            name: [vector for vector in vectors if len(vector.numbers) == size]
            for name, vectors in options.items()
        }
        found = sorted((name for name in fitting if fitting[name]), key=lambda n: -len(fitting[n]))
        if len(found) > 1 and (len(fitting[found[1]]) > 1 or len(fitting[found[0]]) == 1):
            first, second = (_shown(fitting[name][0]) for name in found[:2])
            raise UnclearPrintout(f"The weights could be {first}, or {second}.")
        if found:
            _refuse_a_gap(fitting[found[0]], options[found[0]], sizes[0])
            return fitting[found[0]]
    return []


def _as_vectors(fields: list[PrintedValue], sizes: tuple[int, ...]) -> list[Vector]:
    size = sizes[0]
    lengths = {len(field.numbers) for field in fields}
    if lengths == {1} and not fields[0].label and len(fields) % size == 0 and not fields[0].place:
        return _joined(fields, size, bias_apart=False)
    vectors = [Vector(field.numbers, [field.line]) for field in fields]
    if len(vectors) > 1 and vectors[0].numbers == list(map(str, range(size))):
        vectors = vectors[1:] if "." in "".join(vectors[1].numbers) else vectors  # pandas' header
    wide = [vector for vector in vectors if len(vector.numbers) == size + 1]
    if len(wide) > len(vectors) / 2 and _counts([vector.numbers[0] for vector in wide]):
        return [Vector(numbers[1:], lines) for numbers, lines in wide]
    return vectors


def _counts(numbers: list[str]) -> bool:
    """Whether they could number the updates or the steps."""
    return all(map(str.isdecimal, numbers)) and all(np.diff(list(map(float, numbers))) > 0)


def _refuse_a_gap(chosen: list[Vector], series: list[Vector], size: int) -> None:
    """One odd row among the weights is a spoilt one. Several alike are something else."""
    lengths = Counter(len(vector.numbers) for vector in series)
    for vector in series:
        is_odd = lengths[len(vector.numbers)] == 1 and len(vector.numbers) > 1
        if is_odd and chosen[0].lines < vector.lines < chosen[-1].lines:
            raise wrong_size(vector, size)


def _merged(named: list[Vector], unnamed: list[Vector]) -> list[Vector]:
    if named and (len(unnamed) < 2 or len(unnamed[0].numbers) < len(named[0].numbers)):
        return named
    return sorted([*named, *unnamed], key=lambda vector: vector.lines)


def _unnamed_biases(unknown: Series, vectors: list[Vector]) -> list[PrintedValue]:
    """A lone number for each vector, which is not counting them."""
    singles = [[f for f in fields if len(f.numbers) == 1] for fields in unknown.values()]
    options = [
        fields
        for fields in singles
        if len(fields) == len(vectors)
        and not (len(fields) > 2 and _counts([field.numbers[0] for field in fields]))
    ]
    if len(options) > 1:
        first, second = (Vector(f[0].numbers, [f[0].line]) for f in options[:2])
        raise UnclearPrintout(f"The bias could be {_shown(first)}, or {_shown(second)}.")
    return options[0] if options else []


def _with_biases(vectors: list[Vector], biases: list[PrintedValue], size: int) -> list[Vector]:
    short = [vector for vector in vectors if len(vector.numbers) == size - 1]
    if not biases:
        return vectors
    if len(biases) != len(short):
        raise UnclearPrintout(
            f"It has the weights {count(len(short), 'time')} and the bias "
            f"{count(len(biases), 'time')}, so they cannot be paired."
        )
    for vector, bias in zip(short, biases):
        is_first = not bias.label and bias.opens_line and bias.line == vector.lines[0]
        vector.numbers.insert(0 if is_first else size, bias.numbers[0])
        vector.lines.append(bias.line)
    return vectors


def _shown(vector: Vector) -> str:
    return f"{quoted(' '.join(vector.numbers[:20]))} on line {vector.lines[0]:,}"


def wrong_size(vector: Vector, size: int) -> UnclearPrintout:
    return UnclearPrintout(
        f"Line {vector.lines[0]:,} has {count(len(vector.numbers), 'number')}, and this setup "
        f"has {count(size, 'weight')}."
    )
