"""Kernels: dot products in a feature space that is never built."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.features import monomials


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
        if self.name == "rbf":
            return np.exp(-self.gamma * total)
        return (self.gamma * total + self.coef0) ** self.degree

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
