"""A setup and its data, made ready to learn from."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.data.builtin.catalogue import Generated, generator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import STANDARD_INPUT
from perceptron_tui.learn.catalogue import BATCH_RULES, RULES, learner_for
from perceptron_tui.learn.dual import DualLearner
from perceptron_tui.learn.features import FeatureMap, Scaling
from perceptron_tui.learn.kernels import Kernel
from perceptron_tui.learn.learner import Learner
from perceptron_tui.learn.orders import make_order
from perceptron_tui.learn.primal import PrimalLearner
from perceptron_tui.learn.regression import least_squares
from perceptron_tui.learn.rules.multiclass import MulticlassRule
from perceptron_tui.learn.rules.rule import Rule
from perceptron_tui.learn.vectors import magnitude
from perceptron_tui.options import values
from perceptron_tui.options.arguments import PROGRAM, option_words, shell_line
from perceptron_tui.options.setup import Setup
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
        """`start` replaces the setup's own first weights: a saved run brings its own."""
        self.setup, self.source = setup, source
        self.train, self.test = _split(source, setup)
        self.bias = not setup.no_bias
        self.multiclass = self.train.multiclass
        self.image = _image(setup, self.train)
        rule = _rule(setup, self.multiclass)
        self.rule = rule(setup.learning_rate, setup.tie, setup.update_margin, self.bias)
        self.kernel = _curved_kernel(setup)
        if setup.kernel != "none" and not self.rule.has_dual_form:
            raise InputError(
                f"{self.rule_name} has no dual form here, so it takes no kernel. Drop --kernel."
            )
        self.scaling = Scaling.fit(self.train.points) if setup.standardize else None
        self.inputs = self.scaled(self.train.points)
        self.feature_map = FeatureMap(self.train.columns, setup.features, setup.add_feature)
        self.features = self._finite_features(self.train, "Row")
        self.test_features = self._finite_features(self.test, "Test row") if self.test else None
        self.learner = self._learner(start)
        self._check_range()
        self._check_rows()
        n = len(self.train)
        self.order = make_order(setup.order, n, setup.seed, setup.start_row, source.order_rows)

    def __len__(self) -> int:
        return len(self.train)

    def scaled(self, points: Floats) -> Floats:
        return points if self.scaling is None else self.scaling(points)

    @property
    def rule_name(self) -> str:
        """To begin a sentence with."""
        if self.multiclass:
            return "The multiclass perceptron"
        if self.rule.has_loss:
            return "The delta rule"
        return "The batch perceptron" if self.rule.is_batch else "This rule"

    @property
    def has_weights(self) -> bool:
        """False if they live in a kernel's space, and only the counts α are kept."""
        return self.learner.has_weights

    @property
    def z(self) -> Floats:
        """Each row's y·(x, 1), which is what the theory speaks of."""
        assert isinstance(self.learner, PrimalLearner) and not self.multiclass
        return self.learner.z

    def by_class(self, state: Floats) -> Floats:
        """A row of weights for each class, with the bias last."""
        return state.reshape(len(self.train.classes), -1)

    @cached_property
    def weight_names(self) -> list[str]:
        names = [*self.train.columns, *self.feature_map.names[self.train.dim :]]
        return [*names, "bias"] if self.bias else names

    @property
    def is_flat(self) -> bool:
        """Whether every boundary is flat in the inputs: no added features, and no curved kernel."""
        return self.has_weights and self.feature_map.is_identity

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
        """What drew the points, if it can draw them again."""
        entry = None if self.source.is_detached else generator(self.setup.data)
        return entry if entry is not None and entry.random else None

    @property
    def is_textbook(self) -> bool:
        """From zero with no update margin: the runs that R²/δ² covers."""
        from_zero = not self.learner.start.any()
        return self.rule.has_proof and from_zero and not self.rule.update_margin

    @cached_property
    def notes(self) -> list[str]:
        notes = [*self.train.notes, *(self.source.test.notes if self.source.test else ())]
        if self.bias and self.train.layout is not None:
            notes += self._constant_column()
        if self.test and self.setup.test_fraction:
            notes.append(f"Set {count(len(self.test), 'row')} aside for testing.")
        return notes

    def _constant_column(self) -> list[str]:
        points = self.train.points
        for j in np.flatnonzero((points[:50] == points[0]).all(axis=0) & (points[0] != 0)):
            if len(points) > 3 and (points[:, j] == points[0, j]).all():
                name, value = printable(self.train.columns[j]), exact(points[0, j])
                return [f"{name} is always {value}, like a bias. If it is one, add --no-bias."]
        return []

    def command(self, *words: str) -> str | None:
        """The line that repeats this setup, with `words` before the data; None if none can."""
        setup = self.setup
        if self.source.edited or STANDARD_INPUT in setup.files:
            return None
        texts = setup.texts(self.source.saved_setup)
        if not all(texts.values()):  # no option takes back what a saved run has set
            return None
        data = f"./{setup.data}" if setup.data.startswith("-") else setup.data
        return shell_line([PROGRAM, *words, data, *option_words(texts)])

    def _finite_features(self, dataset: Dataset, row_name: str) -> Floats:
        inputs = self.inputs if dataset is self.train else self.scaled(dataset.points)
        features = np.ascontiguousarray(self.feature_map(inputs))
        if features is not dataset.points and not math.isfinite(magnitude(features)):
            row, column = np.argwhere(~np.isfinite(features))[0]
            raise InputError(
                f"{row_name} {row + 1}: the feature {self.feature_map.names[column]} is "
                f"{features[row, column]} at ({', '.join(map(exact, inputs[row][:4]))}"
                f"{', …' if dataset.dim > 4 else ''}). Use features that are finite on every point."
            )
        return features

    def _learner(self, start: Floats | None) -> Learner:
        x, y, rule = self.features, self.train.labels, self.rule
        if self.kernel is not None:
            return DualLearner(x, y, rule, self.kernel)
        return learner_for(rule, x, y, self._start() if start is None else start)

    def _start(self) -> Floats:
        init, weights, labels = (
            self.setup.init,
            len(self.feature_map) + self.bias,
            self.train.labels,
        )
        vectors = len(self.train.classes) if self.multiclass else 1
        if init == "zero":
            return np.zeros(vectors * weights)
        if init == "random":
            return 2 * uniforms(self.setup.seed, Stream.START, 0, vectors * weights) - 1
        if init == "regression":
            targets = (
                [2.0 * (labels == k) - 1 for k in range(vectors)] if self.multiclass else [labels]
            )
            return np.concatenate([least_squares(self.features, y, self.bias) for y in targets])
        rows = [[float(part) for part in row.split(",")] for row in init.split(";")]
        if len(rows) != vectors:
            raise InputError(
                f"--init has {count(len(rows), 'row')}, and this setup needs {vectors}"
                f"{': one for each class, with ; between them' if self.multiclass else ''}."
            )
        for row in rows:
            if len(row) != weights:
                raise InputError(
                    f"--init has {count(len(row), 'number')}, and this setup needs {weights}: "
                    f"one for each feature{', then the bias' if self.bias else ''}."
                )
        return np.ravel(rows)

    def _check_range(self) -> None:
        """Refuse now what could overflow in any run, so that no loop has to check."""
        learner, rate = self.learner, self.rule.rate
        size = learner.magnitude
        if self.test_features is not None:
            size = max(size, magnitude(self.test_features))
        if self.kernel is not None and size < 1e100:
            far = np.full((1, self.features.shape[1]), size)
            with np.errstate(over="ignore"):
                size = math.sqrt(learner.similarity(far, far)[0])
        start = magnitude(learner.start) + self.rule.update_margin
        is_in_range = size < 1e100 and start + rate * size * MAX_UPDATES < 1e120
        if not self.rule.has_mistake_bound:  # one update can multiply the weights by η·n·size²
            is_in_range = size < 1e15 and start < 1e50 and rate * size * size * len(self) < 1e30
        if not is_in_range:
            raise InputError(
                "The weights would overflow: the data, --rate or --init are too large. "
                "Use --standardize, or smaller numbers."
            )
        if size > 0 and rate * size * size < 1e-200:
            raise InputError(
                "The scores would underflow to 0: the data or --rate are too small. "
                "Use --standardize, or larger numbers."
            )

    def _check_rows(self) -> None:
        n, start_row, listed = len(self), self.setup.start_row, self.source.order_rows
        if listed is not None and listed.max() >= n:
            raise InputError(f"The order file goes past the last of the {n:,} rows. Mend the list.")
        if start_row is not None and start_row > n:
            raise InputError(f"--start-row {start_row} is past the last row. Use 1 to {n:,}.")
        if start_row is not None and listed is not None and start_row - 1 not in listed:
            raise InputError(f"The order file never visits row {start_row}. Drop --start-row.")


def _rule(setup: Setup, multiclass: bool) -> type[Rule]:
    if not multiclass:
        if setup.tie == "first":
            raise InputError(
                "--tie first chooses among many classes. Add --multiclass, or drop it."
            )
        if setup.batch and setup.rule not in BATCH_RULES:
            raise InputError(f"--rule {setup.rule} has no batch form. Drop --batch.")
        return (BATCH_RULES if setup.batch else RULES)[setup.rule]
    if setup.batch or setup.rule != "perceptron":
        flag = "--batch" if setup.batch else f"--rule {setup.rule}"
        raise InputError(f"{flag} takes two classes. Drop it, or choose one class with --positive.")
    if setup.tie not in ("mistake", "first"):
        raise InputError(f"--tie {setup.tie} is for two classes. With many, use mistake or first.")
    return MulticlassRule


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


def _curved_kernel(setup: Setup) -> Kernel | None:
    if setup.kernel in ("none", "linear"):  # the linear kernel's run is the primal's
        return None
    coef0 = 1.0 if setup.coef0 is None else setup.coef0
    return Kernel(setup.kernel, setup.degree or 2, setup.gamma or 1.0, coef0)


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
    return dataset.subset(~is_test), dataset.subset(is_test)
