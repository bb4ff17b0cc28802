"""When a rule's changes are applied: after each point (online), or once an epoch (batch)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.models.space import Space
from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.core.orders import MisclassifiedOrder, Order
from perceptron_tui.support import Bools, Floats, Ints, batches

LARGE_DATA = 10**6  # cells
LARGEST_WEIGHT = 1e100  # a run with a larger weight has diverged

# Adds up the predictions of a stack of states on some fixed points, given each state's votes.
Voter = Callable[[Floats, Ints], Floats]


class Stretch(NamedTuple):
    """The result of some consecutive training steps: their updates and the final state."""

    update_steps: Ints  # from 1
    update_rows: Ints
    state: Floats
    last_step: int


class Sum(NamedTuple):
    rows: Ints
    total: Callable[[], Floats]  # Σ c·x, laid out as a state is
    is_complete: bool


class Learner(ABC):
    """A rule, a schedule and a model, on one training set. Each subclass is a schedule."""

    is_additive = False  # True if a row always adds the same vector, so replay is a sum

    def __init__(self, space: Space, labels: Floats, start: Floats) -> None:
        self.space, self.labels, self.start = space, labels, start
        self.rule, self.model = space.rule, space.model
        self._has_bound = not any(need in Need.BOUND for need in self.unmet)

    @property
    def unmet(self) -> Unmet:
        return self.rule.unmet | self.model.unmet | self.space.unmet

    @property
    def can_repeat(self) -> bool:
        """Whether it makes sense to look for a cycle.

        A kernel perceptron's counts only grow, and the delta rule repeats only through rounding.
        """
        return isinstance(self.space, Primal) and Need.LOSS not in self.rule.meets

    @cached_property
    def safe_rate(self) -> float | None:
        """The delta rule cannot diverge if its learning rate is below this value."""
        assert isinstance(self.space, Primal)
        size = self._curvature(self.space)
        return 2 / float(size) if size > 0 else None

    def _curvature(self, space: Primal) -> Any:
        return space.squared_lengths().max()  # R²

    @property
    def checkpoint_interval(self) -> int:
        """The number of updates between stored states, small enough to replay quickly."""
        return 256

    @property
    def first_slice(self) -> int:
        """How many steps to take before the first check of the elapsed time."""
        return 32

    @property
    def least_slice(self) -> int:
        """Each slice of training copies the weights, so it must be long enough to be worth that."""
        return 1

    @abstractmethod
    def advance(
        self, state: Floats, order: Order | MisclassifiedOrder, done: int, steps: int, most: int
    ) -> Stretch:
        """After `done` steps, take up to `steps` more, or until `most` updates are made."""

    @abstractmethod
    def updated(self, state: Floats, row: int, step: int) -> Floats:
        """The state after the update that this step made."""

    @abstractmethod
    def in_words(self, x: str) -> str:
        """The update as a sentence, in which the point is written as `x`."""

    def replay(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        """Return the given state and the state after each update, exactly as in training."""
        states = [state]
        for row, step in zip(rows.tolist(), steps.tolist()):
            states.append(self.updated(states[-1], row, step))
        return np.array(states)

    def after(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        for row, step in zip(rows.tolist(), steps.tolist()):
            state = self.updated(state, row, step)
        return state

    def weighted_sum(self, state: Floats, rows: Ints, steps: Ints, lasted: Ints) -> Floats:
        """The sum of the states that `replay` gives, each times the steps that it lasted."""
        total, at_once = np.zeros(len(state)), max(2**22 // len(state), 1)
        for first, stop in batches(0, max(len(rows), 1), at_once):
            states = self.replay(state, rows[first:stop], steps[first:stop])
            skipped = min(first, 1)  # each block begins with the last state of the one before
            total += lasted[first + skipped : stop + 1] @ states[skipped:]
            state = states[-1]
        return total

    def coefficient(self, score: Any, row: int) -> Any:
        """Return the c in w ← w + η·c·x for each weight vector, or None if the rule has no c."""
        c = self.model.coefficients(self.rule, score, self.labels.item(row))
        return 0 * c if self.space.is_zero_row[row] else c

    def due(self, state: Floats) -> Bools:
        """Which rows would cause an update."""
        return self._are_due(self.model.coefficients(self.rule, self._scores(state), self.labels))

    def is_settled(self, state: Floats, rows: Ints | None) -> bool:
        """Whether none of `rows` would cause an update. If `rows` is None, check all rows."""
        if rows is None and self._first_rows_are_due(state):
            return False
        return not self.due(state)[... if rows is None else rows].any()

    def _first_rows_are_due(self, state: Floats) -> bool:
        """With large data, a few rows usually show that the run goes on, and spare a full pass."""
        is_online = Need.ONLINE not in self.unmet
        if self.space.features.size < LARGE_DATA or not (is_online and self._has_bound):
            return False
        rows = np.arange(min(len(self.labels), 256))
        c = self.model.coefficients(self.rule, self.space.scores_of(state, rows), self.labels[rows])
        return bool(self._are_due(c, rows).any())

    def _scores(self, state: Floats) -> Floats:
        return self.space.scores(state)

    def _are_due(self, c: Floats, rows: Any = ...) -> Bools:
        return (c.any(axis=-1) if self.model.shape else c != 0) & ~self.space.is_zero_row[rows]

    def has_diverged(self, state: Floats) -> bool:
        return not self._has_bound and bool(np.abs(state).max() > LARGEST_WEIGHT)

    def sum_so_far(self, state: Floats, row: int) -> Sum | None:
        """What a batch has gathered in its epoch, up to this row. Online learning has no sum."""
        return None

    def sure_errors(self, states: Floats) -> Ints:
        """Return a quick lower bound on the number of misclassified points for each state."""
        return np.zeros(len(states), int)

    def voter(self, features: Floats) -> Voter:
        scores = self.space.scorer(features)
        return lambda states, votes: np.tensordot(
            votes.astype(float), self.model.ballots(scores(states)), axes=1
        )

    @property
    def _eta(self) -> str:
        return "" if self.rule.rate == 1 == self.rule.usual_rate else "η·"


class Online(Learner):
    def updated(self, state: Floats, row: int, step: int) -> Floats:
        return self.space.updated(state, row, self.coefficient(self.space.score(state, row), row))

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        """Visit these rows in turn. The faster versions in fast/ must match this loop exactly."""
        places: list[int] = []
        for place, row in enumerate(rows.tolist()):
            c = self.coefficient(self.space.score(state, row), row)
            if np.count_nonzero(c):
                state = self.space.updated(state, row, c)
                places.append(place)
                if len(places) == most or self.has_diverged(state):
                    break
        return self._stretch(state, rows, done, places, most)

    def _stretch(self, state: Floats, rows: Ints, done: int, found: Any, most: int) -> Stretch:
        """Build the result. `found` holds the positions in `rows` where updates happened."""
        places = np.asarray(found, np.intp)
        stopped_early = len(places) and (len(places) == most or self.has_diverged(state))
        last_step = done + (int(places[-1]) + 1 if stopped_early else len(rows))
        return Stretch(places + (done + 1), rows[places], state, last_step)

    def advance(
        self, state: Floats, order: Order | MisclassifiedOrder, done: int, steps: int, most: int
    ) -> Stretch:
        if isinstance(order, Order):
            return self.train(state, order.rows(done, done + steps), done, most)
        state, rows = self.pick_rows(state, order.draws(done, done + min(steps, most)), done)
        return self._stretch(state, np.array(rows, np.intp), done, range(len(rows)), most)

    def pick_rows(self, state: Floats, draws: Floats, done: int) -> tuple[Floats, list[int]]:
        """For each draw, update by one of the rows that are due."""
        rows: list[int] = []
        for draw in draws.tolist():
            if self.has_diverged(state) or (row := self.pick_due(state, draw)) is None:
                break
            rows.append(row)
            state = self.updated(state, row, done + len(rows))
        return state, rows

    def pick_due(self, state: Floats, draw: float) -> int | None:
        """Pick one of the rows that would cause an update, using a random `draw` in [0, 1)."""
        due = self.due(state).nonzero()[0]
        return int(due[int(draw * len(due))]) if len(due) else None

    def in_words(self, x: str) -> str:
        if not self.rule.adds_the_point:
            return "The rule's own code gives the new weights."
        return self.space.in_words(self._eta, x)


class Batch(Learner):
    """Scores a whole epoch with the same weights, then updates once at its last step."""

    space: Primal

    @property
    def unmet(self) -> Unmet:
        online = "an update from one point at a time, and a batch adds up a whole epoch"
        return super().unmet | {Need.ONLINE: online}

    @property
    def checkpoint_interval(self) -> int:
        cost = self.space.features.size * len(self.model.vector_names)
        return int(np.clip(2**21 // (cost + 4000), 1, 512))

    @property
    def first_slice(self) -> int:
        return len(self.labels) * self.checkpoint_interval

    def _curvature(self, space: Primal) -> Any:
        if Need.DENSE in space.unmet:
            return space.squared_lengths().sum()  # the sum of the eigenvalues bounds the largest
        phi = space.all_points
        return np.linalg.eigvalsh(phi.T @ phi if len(phi) > phi.shape[1] else phi @ phi.T)[-1]

    def asked(self, state: Floats) -> tuple[Ints, Floats]:
        """Return the rows that contribute to the batch update, and their coefficients."""
        c = self.model.coefficients(self.rule, self._scores(state), self.labels)
        rows = self._are_due(c).nonzero()[0]
        return rows, c.take(rows, axis=0)

    def _scores(self, state: Floats) -> Floats:
        if Need.LOSS in self.rule.meets:  # c is continuous, so tiny rounding errors are harmless
            return self.space.quick_scores(self.space.features, state)
        return self.space.scores(state)

    def updated(self, state: Floats, row: int, step: int) -> Floats:
        return state + self.rule.rate * self.space.summed(*self.asked(state))

    def train(self, state: Floats, epochs: int) -> tuple[int, Floats]:
        """Train for up to `epochs` epochs. Return the number of updates and the new state."""
        for made in range(epochs):
            if self.has_diverged(state) or not len((asked := self.asked(state))[0]):
                return made, state
            state = state + self.rule.rate * self.space.summed(*asked)
        return epochs, state

    def advance(
        self, state: Floats, order: Order | MisclassifiedOrder, done: int, steps: int, most: int
    ) -> Stretch:
        n = len(self.labels)
        ends = np.arange(done - done % n + n, done + steps + 1, n)[:most]
        made, state = self.train(state, len(ends))
        stopped_early = made and (made == most or self.has_diverged(state))
        last_step = int(ends[made - 1]) if stopped_early else done + steps
        return Stretch(ends[:made], np.full(made, n - 1), state, last_step)

    def sum_so_far(self, state: Floats, row: int) -> Sum:
        rows, c = self.asked(state)
        rows, c = rows[rows <= row], c[rows <= row]
        return Sum(rows, lambda: self.space.summed(rows, c), row == len(self.labels) - 1)

    def in_words(self, x: str) -> str:
        if self.model.shape:
            each = self.space.in_words(self._eta, x)
            return f"{each} The changes are added up, and made at the end of each epoch."
        change, rows = f"{self._eta}Σ {self.rule.term}·{x}", self.rule.when("y·score")[1]
        return f"At the end of each epoch, w ← w + {change}, summed over {rows}."
