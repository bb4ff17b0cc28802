"""Turns a point's inputs into the features that the perceptron sees."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from perceptron_tui.core.units import as_typed
from perceptron_tui.support import Bools, Floats, InputError, exact, flag, printable
from perceptron_tui.support.limits import MAX_COLUMNS

MAX_FEATURES = 5_000
MAX_FEATURE_CELLS = 50_000_000
MAX_DEGREE = 20

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Scaling:
    """Turns each input x into (x - origin) / unit. Both come from the training rows."""

    name: str  # for the label of an axis
    origin: Floats
    unit: Floats

    @classmethod
    def to_z_scores(cls, points: Floats) -> "Scaling":
        size = 2.0 ** (np.frexp(np.abs(points).max(axis=0))[1] - 1)  # keeps the squares in range
        constant = (points == points[0]).all(axis=0)
        mean, spread = (points / size).mean(axis=0) * size, (points / size).std(axis=0) * size
        return cls("z-scores", np.where(constant, points[0], mean), np.where(constant, 1.0, spread))

    @classmethod
    def to_range(cls, points: Floats) -> "Scaling":
        low, high = points.min(axis=0), points.max(axis=0)
        with np.errstate(over="ignore"):
            return cls("scaled 0 to 1", low, np.where(high > low, high - low, 1.0))

    @classmethod
    def by_divisor(cls, points: Floats, divisor: float) -> "Scaling":
        dim = points.shape[1]
        return cls(f"divided by {exact(divisor)}", np.zeros(dim), np.full(dim, divisor))

    def only_for(self, chosen: Bools) -> "Scaling":
        name = self.name if chosen.all() else f"some {self.name}"
        return Scaling(name, np.where(chosen, self.origin, 0.0), np.where(chosen, self.unit, 1.0))

    def unscaled(self, weights: Floats, bias: Any) -> tuple[Floats, Any]:
        """The weights and bias that give the same scores on the inputs as they were given."""
        weights = weights / self.unit
        return weights, bias - weights @ self.origin

    def __call__(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):  # the caller checks that its features are finite
            return (points - self.origin) / self.unit


def monomials(dim: int, degree: int) -> Iterator[tuple[int, ...]]:
    """The inputs to multiply for each term of one degree: x1², x1·x2, x2², ..."""
    return combinations_with_replacement(range(dim), degree)


class FeatureMap:
    """Maps a point to its inputs, their products and any formulas. It adds no constant 1."""

    def __init__(self, columns: Sequence[str], kind: str, expressions: Sequence[str]) -> None:
        self._columns = columns
        self._products = _products(kind, len(columns), len(expressions))
        self._expressions = tuple(expressions)
        self._formulas = []
        if expressions:
            from perceptron_tui.core.expressions import parse_expression

            variables = {name: j for j, name in enumerate(self.inputs)}
            for j, name in enumerate(columns):
                if name.isidentifier():
                    variables.setdefault(name, j)
            self._formulas = [parse_expression(text, variables) for text in expressions]

    @cached_property
    def inputs(self) -> Sequence[str]:
        return _input_names(self._columns)

    def __len__(self) -> int:
        return len(self._columns) + len(self._products) + len(self._formulas)

    @property
    def is_identity(self) -> bool:
        return len(self) == len(self._columns)

    @property
    def degree(self) -> int:
        """The most inputs that one feature multiplies. A formula is taken to have two."""
        return max([1 + bool(self._formulas), *map(len, self._products[-1:])])

    @cached_property
    def names(self) -> list[str]:
        products = (_product_name(factors, self.inputs) for factors in self._products)
        written = (text.strip() for text in self._expressions)
        return [printable(name) for name in (*self.inputs, *products, *written)]

    def __call__(self, points: Floats) -> Floats:
        if self.is_identity:
            return points
        if len(points) * len(self) > MAX_FEATURE_CELLS:
            raise InputError(
                f"{len(points):,} rows of {len(self):,} features are over the limit of "
                f"{MAX_FEATURE_CELLS:,} cells. Use fewer features, or a {flag('kernel')}."
            )
        with np.errstate(all="ignore"):
            extra = [points[:, factors].prod(axis=1) for factors in self._products]
            extra += [np.broadcast_to(formula(points), len(points)) for formula in self._formulas]
        return np.column_stack([points, *extra])


def _input_names(columns: Sequence[str]) -> Sequence[str]:
    """Name the inputs x1, x2, ..., unless that would clash with the columns' own names."""
    numbered = numbered_columns(len(columns))
    if any(name != usual and re.fullmatch(r"x\d+", name) for name, usual in zip(columns, numbered)):
        return columns
    return numbered


def _products(kind: str, dim: int, written: int) -> list[tuple[int, ...]]:
    if kind == "product" and dim < 2:
        raise InputError("x1·x2 needs two inputs, and these data have one. Try quadratic features.")
    degree = int(kind[5:]) if kind.startswith("poly:") else 2 if kind == "quadratic" else 1
    total = math.comb(dim + degree, degree) - 1 + (kind == "product") + written
    if total > max(MAX_FEATURES, dim):
        raise InputError(
            f"That makes {total:,} features, over the limit of {MAX_FEATURES:,}. "
            f"Use a lower degree, fewer {flag('columns')}, or {flag('kernel')} poly."
        )
    if kind == "product":
        return [(0, 1)]
    return [factors for d in range(2, degree + 1) for factors in monomials(dim, d)]


def _product_name(factors: tuple[int, ...], inputs: Sequence[str]) -> str:
    return "·".join(
        f"{inputs[j]}{str(power).translate(_SUPERSCRIPTS) if power > 1 else ''}"
        for j, power in Counter(factors).items()
    )


def numbered_columns(dim: int) -> Sequence[str]:
    return tuple(_Numbered(dim)) if dim <= MAX_COLUMNS else _Numbered(dim)


@dataclass(frozen=True)
class _Numbered(Sequence[str]):
    """x1, x2 and so on. Writing out a million names would take longer than training."""

    dim: int

    def __len__(self) -> int:
        return self.dim

    def __iter__(self) -> Iterator[str]:
        return (f"x{number}" for number in range(1, self.dim + 1))

    def __getitem__(self, j: Any) -> Any:
        numbers = range(1, self.dim + 1)[j]
        return [f"x{number}" for number in numbers] if isinstance(j, slice) else f"x{numbers}"


@dataclass(frozen=True)
class Kernel:
    name: str  # "poly" or "rbf"; the linear kernel uses ordinary weights instead
    degree: int
    gamma: float
    coef0: float

    def __call__(self, a: Floats, b: Floats) -> Floats:
        """Compute K(a, b) row by row. Sums go in index order, so array shape cannot change them."""
        total = np.zeros(np.broadcast_shapes(a.shape, b.shape)[:-1])
        for j in range(a.shape[-1]):
            total += (a[..., j] - b[..., j]) ** 2 if self.name == "rbf" else a[..., j] * b[..., j]
        return self.of(total)

    def of(self, total: Floats) -> Floats:
        """K, given ‖a - b‖² for rbf, or else a·b."""
        if self.name == "rbf":
            return np.exp(-self.gamma * total)
        return (self.gamma * total + self.coef0) ** self.degree

    def largest(self, size: float, dim: int) -> float:
        """A bound on K for points whose features are at most this size."""
        with np.errstate(over="ignore"):
            return float(self.of(np.array([0.0 if self.name == "rbf" else dim * size * size]))[0])

    @cached_property
    def _own_denominator(self) -> int:
        return math.lcm(as_typed(self.gamma).denominator, as_typed(self.coef0).denominator)

    def denominator(self, of_product: Any) -> Any:
        """What makes the polynomial K(a, b) a whole number, given what makes a·b one."""
        return (self._own_denominator * of_product) ** self.degree

    def feature_count(self, dim: int) -> float:
        return math.inf if self.name == "rbf" else math.comb(dim + self.degree, dim)

    def features(self, x: Floats) -> Floats:
        """Compute the polynomial kernel's explicit features, by the multinomial theorem."""
        extended = np.column_stack([self.gamma**0.5 * x, np.full(len(x), self.coef0**0.5)])
        columns = []
        for factors in monomials(extended.shape[1], self.degree):
            repeats = math.prod(map(math.factorial, Counter(factors).values()))
            ways = math.factorial(self.degree) / repeats
            columns.append(ways**0.5 * extended[:, factors].prod(axis=1))
        return np.column_stack(columns)
