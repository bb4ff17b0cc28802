"""A setup and its data, made ready to learn from."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.data.builtin.catalogue import Generated, generator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.sparse import is_sparse, sparse_points
from perceptron_tui.data.texts.words import with_training_terms
from perceptron_tui.errors import InputError, flag
from perceptron_tui.files.reading import STANDARD_INPUT
from perceptron_tui.learn.features import FeatureMap
from perceptron_tui.learn.learners import make_learner
from perceptron_tui.learn.models.dual import Dual
from perceptron_tui.learn.models.primal import Primal
from perceptron_tui.learn.models.sparse import Sparse
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.notation import Notation
from perceptron_tui.learn.orders import make_order
from perceptron_tui.learn.rules.catalogue import ChangedRule
from perceptron_tui.learn.vectors import magnitude, with_constant
from perceptron_tui.options import values
from perceptron_tui.options.arguments import PROGRAM, option_words
from perceptron_tui.options.setup import Setup
from perceptron_tui.shell import shell_line
from perceptron_tui.simulation.parts import first_state, kernel_for, model_for, rule_for
from perceptron_tui.simulation.scaling import scaling_for
from perceptron_tui.simulation.source import Source
from perceptron_tui.streams import Stream, uniforms
from perceptron_tui.text import count, exact, printable

DEFAULT_EPOCHS = 1000
NEVER = 2**62
MAX_UPDATES = 100_000_000


@dataclass(frozen=True)
class Limits:
    steps: int = NEVER
    updates: int = NEVER

    def reached(self, steps: int, updates: int) -> bool:
        return steps >= self.steps or updates >= self.updates


class Problem:
    def __init__(
        self,
        setup: Setup,
        source: Source,
        start: Floats | None = None,
    ) -> None:
        """`start` overrides the setup's initial weights, for example when opening a saved run."""
        self.setup, self.source = setup, source
        train, test = _split(source, setup)
        self.train = _as_needed(train, setup, source.dense_for)
        self.test = None if test is None else replace(test, points=self.alike(test.points))
        self.bias = not setup.no_bias
        self.image = _image(setup, self.train)
        self.model = model_for(setup, self.train)
        self.rule = rule_for(setup, self.model)
        self.kernel = kernel_for(setup)
        self.scaling = scaling_for(setup, self.train)
        self.inputs = self.scaled(self.train.points)
        self.feature_map = FeatureMap(self.train.columns, setup.features, setup.add_feature)
        names = self.train.columns
        if not self.feature_map.is_identity:
            names = [*names, *self.feature_map.names[self.train.dim :]]
        self.notation = Notation(setup.notation, names, self.bias)
        self.features = self._finite_features(self.train, "Row")
        self.test_features = self._finite_features(self.test, "Test row") if self.test else None
        parts = self.features, self.bias, self.model, self.rule
        primal = Sparse if is_sparse(self.features) else Primal
        self.space = primal(*parts) if self.kernel is None else Dual(*parts, self.kernel)
        if start is None:
            start = first_state(setup, self.space, self.train.labels, self.notation)
        self.learner = make_learner(self.space, self.train.labels, start, setup.batch)
        self._check_range()
        self._check_rows()
        n = len(self.train)
        self.order = make_order(setup.order, n, setup.seed, setup.start_row, source.order_rows)

    def __len__(self) -> int:
        return len(self.train)

    def alike(self, points: Floats) -> Floats:
        """Other points, sparse if the training points are and dense if not."""
        if is_sparse(self.train.points):
            return sparse_points(points, "The table") if isinstance(points, np.ndarray) else points
        return np.asarray(points)

    def scaled(self, points: Floats) -> Floats:
        points = self.alike(points)
        return points if self.scaling is None else self.scaling(points)

    def has(self, needs: Need) -> bool:
        return not needs & self._lacking

    @cached_property
    def _lacking(self) -> Need:
        return reduce(or_, self.learner.unmet, Need.NOTHING)

    def why_not(self, subject: str, needs: Need) -> str | None:
        """Explain in a sentence why this run does not meet `needs`. None if it meets them."""
        reasons = (why for need, why in self.learner.unmet.items() if need in needs)
        return next((f"{subject} needs {why}." for why in reasons), None)

    def require(self, subject: str, needs: Need, way_out: str = "") -> None:
        if why := self.why_not(subject, needs):
            raise InputError(f"{why} {way_out}".strip())

    @cached_property
    def z(self) -> Floats:
        """Each row's z = y·(x, 1). The weights get a row right when w·z > 0."""
        assert self.has(Need.ONE_VECTOR)
        return self.train.labels[:, None] * with_constant(self.features, self.bias)

    def point(self, row: int) -> Floats:
        """Return a row's features, with the constant 1 appended if there is a bias."""
        return with_constant(self.features[row], self.bias)

    def shown_point(self, row: int) -> Floats:
        return self.notation.point(self.point(row))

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

    @cached_property
    def limits(self) -> Limits:
        setup = self.setup
        epochs = setup.max_epochs
        if epochs is None and setup.max_steps is None and setup.max_updates is None:
            epochs = DEFAULT_EPOCHS
        steps = NEVER if setup.max_steps is None else setup.max_steps
        return Limits(
            min(steps, NEVER if epochs is None else epochs * len(self)),
            NEVER if setup.max_updates is None else setup.max_updates,
        )

    @property
    def generator(self) -> Generated | None:
        """The random generator that made the points, or None if they cannot be drawn again."""
        entry = None if self.source.is_detached else generator(self.setup.data)
        return entry if entry is not None and entry.random else None

    @property
    def is_textbook(self) -> bool:
        """Whether the bound R²/δ² applies: an online perceptron from w = 0, no update margin."""
        from_zero = not self.learner.start.any()
        return self.has(Need.PROOF) and from_zero and not self.rule.update_margin

    @cached_property
    def notes(self) -> list[str]:
        notes = [*self.train.notes, *(self.source.test.notes if self.source.test else ())]
        if self.bias and self.train.layout is not None and self.has(Need.DENSE):
            notes += self._constant_column()
        if isinstance(self.rule, ChangedRule):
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

    def command(self, *words: str) -> str | None:
        """Return a command that repeats this setup, if one can. `words` go before the data."""
        setup = self.setup
        if self.source.edited or STANDARD_INPUT in setup.files:
            return None
        texts = setup.texts(self.source.saved_setup)
        if not all(texts.values()):  # a command line cannot unset an option of a saved run
            return None
        data = f"./{setup.data}" if setup.data.startswith("-") else setup.data
        return shell_line([PROGRAM, *words, data, *option_words(texts)])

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
            far = np.full((1, self.features.shape[1]), size)
            with np.errstate(over="ignore"):
                size = math.sqrt(self.space.similarity(far, far)[0])
        start = magnitude(self.learner.start) + self.rule.update_margin
        is_in_range = size < 1e100 and start + rate * size * MAX_UPDATES < 1e120
        if (
            Need.PERCEPTRON not in self.rule.meets
        ):  # one update can multiply the weights by η·n·size²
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

    def _check_rows(self) -> None:
        n, start_row, listed = len(self), self.setup.start_row, self.source.order_rows
        if listed is not None and listed.max() >= n:
            raise InputError(
                f"The order file goes past the last of the {n:,} rows. Correct the list."
            )
        if start_row is not None and start_row > n:
            raise InputError(
                f"{flag('start_row')} {start_row} is past the last row. Use 1 to {n:,}."
            )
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
        ("kernel", setup.kernel not in ("none", "linear")),
        ("init", setup.init == "regression"),
        ("image", setup.image),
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
    return with_training_terms(dataset.subset(~is_test), dataset.subset(is_test))
