"""A setup and its data, made ready to learn from."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from perceptron_tui.core import Need, Rule, Scaling, frame, is_sparse, run, sparse_points
from perceptron_tui.core.exact import find_units
from perceptron_tui.core.features import FeatureMap
from perceptron_tui.core.models.space import Space
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.orders import make_order
from perceptron_tui.core.training import MAX_UPDATES, Training, make_learner
from perceptron_tui.core.units import SLACK, Units, as_typed, denominator
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup import values
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.parts import (
    first_state,
    kernel_for,
    limits_for,
    model_for,
    rule_for,
    scaling_for,
    space_for,
)
from perceptron_tui.support import Floats, InputError, Ints, count, exact, flag, printable
from perceptron_tui.support.streams import Stream, uniforms

if TYPE_CHECKING:  # so that training imports no reader of files
    from perceptron_tui.data.formats.table import Table

_CELLS_PLOTTED = 500_000  # with a kernel, up to this many sparse cells are written out, to be drawn


@dataclass(frozen=True, eq=False)
class Source:
    dataset: Dataset
    test: Dataset | None = None
    order_rows: Ints | None = None  # from 0
    table: "Table | None" = None  # kept, so that other columns can be chosen even from a pipe
    edited: bool = False  # the points exist only in memory
    saved_setup: Setup | None = None  # if the points came from a saved run
    dense_for: str | None = None  # a command that needs sparse points written out in full

    @property
    def is_detached(self) -> bool:
        """Whether the points were edited or came from a saved run, so cannot be loaded again."""
        return self.edited or self.saved_setup is not None


class Problem(Training):
    def __init__(
        self,
        setup: Setup,
        source: Source,
        start: Floats | None = None,
        scaling: Scaling | None = None,
        units: Units | None = None,
    ) -> None:
        """A stored run brings its own `start`, `scaling` and `units`."""
        self.setup, self.source = setup, source
        train, test = _split(source, setup)
        self.train = train = _as_needed(train, setup, source.dense_for)
        self.test = None if test is None else replace(test, points=self.alike(test.points))
        self.image = _image(setup, train)
        model = model_for(setup, train)
        rule = rule_for(setup, model)
        self.kernel = kernel_for(setup)
        self.scaling = scaling or scaling_for(setup, train)
        self.inputs = self.scaled(train.points)
        self.feature_map = FeatureMap(train.columns, setup.features, setup.add_feature)
        names = train.columns
        if not self.feature_map.is_identity:
            names = [*names, *self.feature_map.names[train.dim :]]
        notation = Notation(setup.notation, names, not setup.no_bias)
        features = self._finite_features(train, "Row")
        self.test_features = self._finite_features(self.test, "Test row") if self.test else None
        space = space_for(features, setup, model, rule, self.kernel)
        if start is None:
            start = first_state(setup, space, train.labels, notation)
        if setup.arithmetic == "exact":
            space.units = units or self._units(space, start)
        _check_rows(len(train), setup.start_row, source.order_rows)
        super().__init__(
            make_learner(space, train.labels, start, setup.batch),
            make_order(setup.order, len(train), setup.seed, setup.start_row, source.order_rows),
            limits_for(setup, len(train)),
            notation,
            setup.keep_going,
            setup.patience or (None if setup.tol is None else 1),
            setup.tol or 0.0,
        )
        if len(train):  # a run with no rows can only predict
            self._check_range()

    def _units(self, space: Space, start: Floats) -> Units | None:
        scale, base = self.setup.scale, 1
        if scale not in (None, "range"):
            base = as_typed(float(scale)).numerator ** self.feature_map.degree
        is_computed = self.scaling is not None or not self.feature_map.is_identity
        return find_units(space, start, base, SLACK * is_computed)

    @cached_property
    def in_other_arithmetic(self) -> Training | None:
        space = space_for(self.features, self.setup, self.model, self.rule, self.kernel)
        start = self.learner.start
        space.units = None if self.space.units else self._units(space, start)
        if space.units is self.space.units:
            return None
        learner = make_learner(space, self.labels, start, self.setup.batch)
        stopping = self.keep_going, self.patience, self.tolerance
        return Training(learner, self.order, self.limits, self.notation, *stopping)

    def alike(self, points: Floats) -> Floats:
        """Other points, sparse if the training points are and dense if not."""
        if is_sparse(self.train.points):
            return sparse_points(points, "The table") if isinstance(points, np.ndarray) else points
        return np.asarray(points)

    def scaled(self, points: Floats) -> Floats:
        points = self.alike(points)
        return points if self.scaling is None else self.scaling(points)

    @property
    def counts_alpha(self) -> bool:
        """Whether α, the number of updates that each row has caused, is reported."""
        return self.has(Need.DUAL_FORM) or self.setup.kernel != "none"

    @cached_property
    def weight_names(self) -> list[str]:
        """In the engine's order. `notation.names` has them as they are shown."""
        return [*self.notation.features, *["bias"] * self.bias]

    @property
    def is_flat(self) -> bool:
        """Whether every boundary is flat in the inputs: no added features, and no curved kernel."""
        return self.has(Need.WEIGHTS) and self.feature_map.is_identity

    @property
    def is_a_line(self) -> bool:
        """Whether the boundary is one straight line in the plane of the inputs."""
        return self.is_flat and self.train.dim == 2 and not self.model.shape

    @cached_property
    def notes(self) -> list[str]:
        notes = [*self.train.notes, *(self.test.notes if self.test else ())]
        if self.bias and self.train.layout is not None and self.has(Need.DENSE):
            notes += self._constant_column()
        if self.rule.title == Rule.title:
            notes.append(
                f"The code of --rule {self.setup.rule} has been changed. It runs as it is written, "
                "without a bound, a proof or the fast loop."
            )
        if self.test and self.setup.test_fraction:
            notes.append(f"Set {count(len(self.test), 'row')} aside for testing.")
        return notes

    def _constant_column(self) -> list[str]:
        points = self.train.points
        for j in np.flatnonzero((points[:50] == points[0]).all(axis=0) & (points[0] != 0)):
            if len(points) > 3 and (points[:, j] == points[0, j]).all():
                name, value = printable(self.train.columns[int(j)]), exact(points[0, j])
                like = f"like a {self.notation.noun}"
                return [f"{name} is always {value}, {like}. If it is one, add --no-bias."]
        return []

    def _finite_features(self, dataset: Dataset, row_name: str) -> Floats:
        inputs = self.inputs if dataset is self.train else self.scaled(dataset.points)
        if is_sparse(inputs):
            return dataset.points
        features = np.ascontiguousarray(self.feature_map(inputs))
        if features is not dataset.points and not math.isfinite(magnitude(features)):
            row, column = np.argwhere(~np.isfinite(features))[0]
            raise InputError(
                f"{row_name} {row + 1}: the feature {self.feature_map.names[column]} is "
                f"{features[row, column]} at ({', '.join(map(exact, inputs[row][:4]))}"
                f"{', …' if dataset.dim > 4 else ''}). Use features that are finite on every point."
            )
        return features

    def _check_range(self) -> None:
        """Reject numbers that could overflow or underflow, so that no training loop must check."""
        rate, size = self.rule.rate, self.space.magnitude
        if self.test_features is not None:
            size = max(size, magnitude(self.test_features))
        if self.kernel is not None and size < 1e100:
            size = math.sqrt(self.kernel.largest(size, self.features.shape[1]) + self.bias)
        start = magnitude(self.learner.start) + self.rule.level
        is_in_range = size < 1e100 and start + rate * size * MAX_UPDATES < 1e120
        if not self.has(Need.BOUND):  # one update can multiply the weights by η·n·size²
            is_in_range = size < 1e15 and start < 1e50 and rate * size * size * len(self) < 1e30
        if not is_in_range:
            raise InputError(
                f"The weights would overflow: the data, {flag('rate')} or {flag('init')} are too "
                f"large. Use {flag('standardize')}, or smaller numbers."
            )
        if size > 0 and rate * size * size < 1e-200:
            raise InputError(
                f"The scores would underflow to 0: the data or {flag('rate')} are too small. "
                f"Use {flag('standardize')}, or larger numbers."
            )


# The core's classes, for a run that knows its setup and where its points came from.
Run = run.Run[Problem]
Frame = frame.Frame[Problem]


def _check_rows(n: int, start_row: int | None, listed: Ints | None) -> None:
    if listed is not None and listed.max() >= n:
        raise InputError(f"The order file goes past the last of the {n:,} rows. Correct the list.")
    if start_row is not None and start_row > n:
        raise InputError(f"{flag('start_row')} {start_row} is past the last row. Use 1 to {n:,}.")
    if start_row is not None and listed is not None and start_row - 1 not in listed:
        raise InputError(f"The order file never visits row {start_row}. Drop --start-row.")


def _as_needed(dataset: Dataset, setup: Setup, command: str | None) -> Dataset:
    """Sparse points stay sparse, unless an option turns their zeros into other numbers."""
    if not is_sparse(dataset.points):
        return dataset
    if command is not None:
        return replace(dataset, points=dataset.points.dense(command))
    for option, needs_zeros in (
        ("standardize", setup.standardize),
        ("scale", setup.scale),
        ("features", setup.features != "none"),
        ("add_feature", setup.add_feature),
        (
            "kernel",
            setup.kernel in ("poly", "rbf") and math.prod(dataset.points.shape) <= _CELLS_PLOTTED,
        ),
        # Only with whole numbers is ‖a‖² + ‖b‖² - 2a·b the distance, to the last bit.
        ("kernel", setup.kernel == "rbf" and denominator(dataset.points.matrix.data) != 1),
        ("init", setup.init == "regression"),
        ("image", setup.image),
        ("fixed_bias", setup.fixed_bias),
    ):
        if needs_zeros:
            return replace(dataset, points=dataset.points.dense(flag(option)))
    return dataset


def _image(setup: Setup, train: Dataset) -> tuple[int, int] | None:
    if setup.image is None:
        return train.image
    width, height = values.size(setup.image)
    if width * height != train.dim:
        raise InputError(
            f"--image {setup.image} needs {width * height:,} inputs, and these data have "
            f"{train.dim:,}. Give a size that fits, or choose the pixels with --columns."
        )
    return width, height


def _split(source: Source, setup: Setup) -> tuple[Dataset, Dataset | None]:
    dataset, n = source.dataset, len(source.dataset)
    if setup.test_fraction is None:
        return dataset, source.test
    from perceptron_tui.data.held_out import set_aside  # which knows how files are laid out

    if source.test is not None:
        raise InputError("This saved run has its own test points. Drop --test-fraction.")
    held = round(setup.test_fraction * n)
    if not 0 < held < n:
        raise InputError(
            f"--test-fraction {setup.test_fraction:g} of {count(n, 'row')} leaves none to "
            f"{'test' if held == 0 else 'train'} on. Choose a share nearer the middle."
        )
    is_test = np.zeros(n, bool)
    is_test[uniforms(setup.seed, Stream.SPLIT, 0, n).argsort()[:held]] = True
    return set_aside(dataset, is_test)
