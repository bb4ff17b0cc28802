"""All that a run needs: a learner on some points, an order to visit them in, and when to stop."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import TypeVar

from perceptron_tui.core.exact import learner_on_paper
from perceptron_tui.core.fast.online import Additive, Compiled, Scanning
from perceptron_tui.core.fast.perceptron import FastPerceptron
from perceptron_tui.core.fast.sparse import SparseCompiled, SparsePerceptron
from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.models.space import LinearSpace, Space
from perceptron_tui.core.models.sparse import Sparse
from perceptron_tui.core.needs import Need
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.orders import MisclassifiedOrder, Order
from perceptron_tui.core.rules.own import OwnRule
from perceptron_tui.core.schedules import Batch, Learner, Online
from perceptron_tui.core.vectors import with_constant
from perceptron_tui.support import Floats, InputError, flag

DEFAULT_EPOCHS = 1000
NEVER = 2**62
MAX_UPDATES = 100_000_000


@dataclass(frozen=True)
class Limits:
    steps: int = NEVER
    updates: int = NEVER

    def reached(self, steps: int, updates: int) -> bool:
        return steps >= self.steps or updates >= self.updates


@dataclass(eq=False)
class Training:
    learner: Learner
    order: Order | MisclassifiedOrder
    limits: Limits
    notation: Notation
    keep_going: bool = False  # to the limit, even after converging
    patience: int | None = None  # how many epochs in a row may bring no progress
    tolerance: float = 0.0  # a gain of no more than this is no progress

    def __post_init__(self) -> None:
        self.space, self.labels = self.learner.space, self.learner.labels
        self.rule, self.model = self.space.rule, self.space.model
        self.features, self.bias = self.space.features, self.space.bias

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def in_other_arithmetic(self) -> "Training | None":
        """In floats if this run is exact, and the other way round, if it has an exact form."""
        return None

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
        return self.labels[:, None] * with_constant(self.features, self.bias)

    def point(self, row: int) -> Floats:
        """Return a row's features, with the constant 1 appended if there is a bias."""
        return with_constant(self.features[row], self.bias)

    def shown_point(self, row: int) -> Floats:
        return self.notation.point(self.point(row))

    @property
    def updates_are_mistakes(self) -> bool:
        """Whether each update is one mistake, so that the bound counts mistakes."""
        return self.has(Need.PROOF) and not self.rule.why_right_points_update

    @property
    def is_textbook(self) -> bool:
        """Whether the bound is R²/δ², as it is for the plain perceptron from w = 0."""
        return self.updates_are_mistakes and not self.learner.start.any()


# The program adds its own facts to a Training, such as the file that the points came from.
P = TypeVar("P", bound=Training, covariant=True)


def make_learner(space: Space, labels: Floats, start: Floats, batch: bool) -> Learner:
    """Choose the learner for this rule, using a faster version if the rule has one."""
    rule, has_one_vector = space.rule, not space.model.shape
    if isinstance(rule, OwnRule):
        from perceptron_tui.core.own_schedule import OwnSchedule

        assert isinstance(space, Primal)
        return OwnSchedule(space, labels, start)
    is_plain_perceptron = has_one_vector and Need.PERCEPTRON in rule.meets
    if batch and not isinstance(space, Primal):
        raise InputError(f"There is no batch form of {space.title}. Drop {flag('batch')}.")
    kind: type[Learner]
    if space.is_bias_fixed or not (rule.meets and isinstance(space, LinearSpace)):
        kind = Batch if batch else Online
    elif batch:
        from perceptron_tui.core.fast.batch import FastBatch

        kind = FastBatch if has_one_vector and not isinstance(space, Sparse) else Batch
    elif isinstance(space, Sparse):
        kind = SparsePerceptron if is_plain_perceptron else SparseCompiled
    elif not isinstance(space, Primal):
        kind = Additive if has_one_vector else Scanning
    else:
        kind = FastPerceptron if is_plain_perceptron else Compiled
    return learner_on_paper(kind, space, labels, start)
