"""Shapes of random data. Each takes a Recipe and gives points and their labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.support import Floats, InputError
from perceptron_tui.support.streams import Stream, random_state

Sample = tuple[Floats, Floats]
MAX_HADAMARD_ROWS = 1024


@dataclass(frozen=True)
class Recipe:
    seed: int
    n: int
    dim: int
    gap: float
    random: np.random.RandomState  # for the points; the target depends on the seed alone

    def balanced_labels(self) -> Floats:
        return self.random.permutation(np.resize([1.0, -1.0], self.n))

    def noise(self, spread: float) -> Floats:
        return self.random.normal(0, spread, (self.n, self.dim))

    @cached_property
    def target(self) -> Floats:
        """The hyperplane through `dim` uniform points: a unit normal, then the bias."""
        random = random_state(self.seed, Stream.TARGET)
        through = random.uniform(-1, 1, (self.dim, self.dim))
        normal = np.linalg.solve(through, np.ones(self.dim))
        # LAPACK's last digits differ between machines; the labels should not.
        plane = (np.append(normal, -1) / np.linalg.norm(normal)).round(12)
        return plane * random.choice([-1, 1])


def blobs(recipe: Recipe) -> Sample:
    """Clusters near (1, 2) and (3, 1). Changing the gap slides the same points in or out."""
    labels = recipe.balanced_labels()
    middle = np.resize([2.0, 1.5], recipe.dim)
    normal = np.zeros(recipe.dim)
    normal[:2] = [2.0, -1.0][: recipe.dim]
    normal /= np.linalg.norm(normal)
    scatter = recipe.noise(0.6)
    across = scatter @ normal
    rounding = 0.007  # the most that two decimals can move a point towards the boundary
    distance = recipe.gap + rounding + np.abs(0.9 + across)
    return (middle + scatter + np.outer(labels * distance - across, normal)).round(2), labels


def three_blobs(recipe: Recipe) -> Sample:
    """Three discs. A line splits each from the other two, with at least the gap on both sides."""
    labels = recipe.random.permutation(np.resize([0.0, 1.0, 2.0], recipe.n))
    radius, rounding = 0.8, 0.008
    # Measured towards one centre, the other two lie half as far from the origin, on its far side.
    distance = 2 * (radius + rounding + recipe.gap) / 1.5
    centres = _polar(np.full(recipe.n, distance), np.radians(90 + 120 * labels))
    centres[:, 0] *= 1.8  # a terminal is wider than it is tall
    spread = radius * np.sqrt(recipe.random.uniform(0, 1, recipe.n))
    scatter = _polar(spread, recipe.random.uniform(0, 2 * np.pi, recipe.n))
    return (centres + scatter).round(2), labels


def line(recipe: Recipe) -> Sample:
    if recipe.gap < 0:
        raise InputError("line has no negative --gap. Use --flip for noise, or blobs for overlap.")
    normal, bias = recipe.target[:-1], recipe.target[-1]
    points = np.empty((0, recipe.dim))
    for attempt in range(200):
        drawn = recipe.random.uniform(-1, 1, (recipe.n + 50 * attempt, recipe.dim))
        if recipe.gap:
            drawn = drawn[np.abs(drawn @ normal + bias) >= recipe.gap]
        points = np.vstack([points, drawn])[: recipe.n]
        if len(points) == recipe.n:
            return points, np.where(points @ normal + bias > 0, 1.0, -1.0)
        if len(points) < attempt * recipe.n / 400:
            break
    raise InputError(f"--gap {recipe.gap:g} leaves almost no room for points. Use a smaller gap.")


def xor_clusters(recipe: Recipe) -> Sample:
    corners = np.resize([[1.0, 1], [1, -1], [-1, -1], [-1, 1]], (recipe.n, 2))
    corners = recipe.random.permutation(corners)
    return (corners + recipe.noise(0.25)).round(2), corners[:, 0] * corners[:, 1]


def circles(recipe: Recipe) -> Sample:
    labels = recipe.balanced_labels()
    angle = recipe.random.uniform(0, 2 * np.pi, recipe.n)
    points = _polar(np.where(labels > 0, 0.8, 2.0), angle)
    return (points + recipe.noise(0.14)).round(2), labels


def moons(recipe: Recipe) -> Sample:
    labels = recipe.balanced_labels()
    arc = _polar(np.ones(recipe.n), recipe.random.uniform(0, np.pi, recipe.n))
    points = np.where(labels[:, None] > 0, [1, 0.5] - arc, arc)
    return (points + recipe.noise(0.08)).round(2), labels


def spiral(recipe: Recipe) -> Sample:
    labels = recipe.balanced_labels()
    turn = np.sqrt(recipe.random.uniform(0.02, 1, recipe.n))
    points = labels[:, None] * _polar(3 * turn, 2.5 * np.pi * turn)
    return (points + recipe.noise(0.07)).round(2), labels


def worst_case(recipe: Recipe) -> Sample:
    """With the constant back in place the rows are orthogonal, so each is a mistake once."""
    n = recipe.n
    if n < 2 or n & (n - 1) or n > MAX_HADAMARD_ROWS:
        raise InputError(f"worst-case needs --n to be a power of two, 2 to {MAX_HADAMARD_ROWS}.")
    hadamard: Floats = np.ones((1, 1))
    while len(hadamard) < n:
        hadamard = np.kron([[1.0, 1.0], [1.0, -1.0]], hadamard)
    return hadamard[:, 1:], np.resize([1.0, -1.0], n)


def paper(recipe: Recipe) -> Sample:
    """Small whole numbers that a line separates with room to spare."""
    random = random_state(recipe.seed, Stream.TARGET)
    normal, bias = random.choice([-2, -1, 1, 2], 2), random.choice([-1, 0, 1])
    grid = recipe.random.permutation(np.mgrid[-3:4, -3:4].reshape(2, -1).T.astype(float))
    scores = grid @ normal + bias
    labels = recipe.balanced_labels()
    points = np.empty((recipe.n, 2))
    for label in (1, -1):
        rows = labels == label
        points[rows] = np.resize(grid[label * scores >= 1], (rows.sum(), 2))
    return points, labels


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
