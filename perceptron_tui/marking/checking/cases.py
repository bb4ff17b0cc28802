"""The data on which a student's function is called, from the smallest to the largest."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import cycle, islice

import numpy as np

from perceptron_tui.core import Limits, numbered_columns, with_constant
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Problem, Run, Source
from perceptron_tui.support import Floats, InputError, finish
from perceptron_tui.support.streams import Stream, random_state

TINY_ROWS = 4  # so few that every order of them can be tried
MOST_ROWS = 16
MOST_INPUTS = 5
MOST_EPOCHS = 40  # that the textbook rule needs on any case
_SLOW_EPOCHS = 22  # that it needs, at least, on one of them
_FEWEST_CASES = 30


@dataclass(frozen=True, eq=False)
class Case:
    setup: Setup
    points: Floats
    labels: Floats  # -1 or 1
    epochs: int | None  # None if the function must train until it converges
    is_long: bool = False  # the convergence theorem says that these epochs suffice in any order
    seed: int = 0  # for the code's random numbers
    rate_factor: float = 1.0  # the code is given this many times the stated rate
    predictor: str = "last"
    own_start: Floats | None = None  # laid out as the code returns its weights
    about: str = ""  # what makes it hard, as in "on hundreds of rows"

    def __len__(self) -> int:
        return len(self.points)

    @property
    def inputs(self) -> int:
        return self.points.shape[1]

    @property
    def must_converge(self) -> bool:
        return self.epochs is None or self.is_long

    @property
    def is_ordinary(self) -> bool:
        """A correct function may object to one class, or take a constant input for its bias."""
        return len(set(self.labels)) == 2 and bool(np.ptp(self.points, axis=0).all())

    @property
    def start(self) -> Floats:
        return self.problem.learner.start if self.own_start is None else self.own_start

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self.points % 1).any())

    @cached_property
    def problem(self) -> Problem:
        dataset = Dataset("X", self.points, self.labels, numbered_columns(self.inputs))
        return Problem(replace(self.setup, order="cyclic", max_epochs=None), Source(dataset))

    def for_the_stated_epochs(self) -> "Case":
        epochs = self.setup.max_epochs or 0
        return replace(self, epochs=epochs, is_long=self.is_long and epochs >= (self.epochs or 0))

    def without_rows(self, first: int, stop: int) -> "Case":
        keep = np.r_[:first, stop : len(self)]
        return replace(self, points=self.points[keep], labels=self.labels[keep])


@lru_cache(maxsize=8)  # a marker checks a whole class against one setup
def cases_for(setup: Setup, takes_epochs: bool, predictor: str = "last") -> list[Case]:
    drawn = enumerate(Drawing(setup).cases())
    cases = [replace(case, seed=seed, predictor=predictor) for seed, case in drawn]
    if takes_epochs:
        return cases
    # A large number is followed only on the hard cases, as a bug would never converge.
    if setup.max_epochs and (setup.max_epochs <= MOST_EPOCHS or predictor == "averaged"):
        return [case.for_the_stated_epochs() for case in cases]
    # From another start, or with an update margin, a few of them take far longer.
    quick = [case for case in cases if converged_run(case, setup, 2 * MOST_EPOCHS)]
    if len(quick) < _FEWEST_CASES:
        raise InputError(
            "With these keywords the perceptron takes too long to converge. "
            "Give the function a third argument, epochs."
        )
    return [replace(case, epochs=None) for case in quick]


def converged_run(case: Case, setup: Setup, epochs: int) -> Run | None:
    run = Run(replace(case, setup=setup).problem)
    finish(run.reach(Limits(epochs * len(case))))
    return run if run.is_settled(len(run.log)) else None


def with_unused_inputs(case: Case) -> Case:
    """Inputs that are always 0 never change their weights, and so show where those started."""
    zeros = np.zeros((len(case), 2))
    return replace(case, points=np.hstack([zeros, case.points]))


class Drawing:
    """All inputs are small binary fractions, so at a rate such as 1 or 0.5 nothing is rounded."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.bias = setup, not setup.no_bias
        self.textbook = Setup(no_bias=setup.no_bias)
        self.random = random_state(setup.seed, Stream.POINTS)
        self.start = np.array(setup.init.split(",") if setup.init != "zero" else [], dtype=float)

    def cases(self) -> list[Case]:
        return [*self._tiny(), *self._tied(), *self._scaled(), *self._full(), *self._long()]

    def _tiny(self) -> Iterator[Case]:
        """Each still makes an update in its last epoch, so stopping early shows."""
        for rows, inputs, epochs in [
            (3, 2, 1),
            (2, 1, 1),
            (3, 2, 2),
            (4, 3, 1),
            (3, 2, 3),
            (4, 2, 3),
        ]:
            for _ in range(5):
                yield self._needing(epochs, partial(self.draw, rows, inputs, epochs, most_epochs=8))

    def _tied(self) -> Iterator[Case]:
        """Once the weights have moved, a point of each class gets a score of exactly 0."""
        wanted = [-1.0, 1.0] * 2
        for inputs in islice(cycle([2, 3]), 400):  # with one input and no bias, it cannot happen
            case, run = self.draw(6, inputs, 2, largest=2)
            rows = run.log.rows[1 : run.log.updates_by(2 * len(case))]
            margins = np.sum(run.problem.z[rows] * run.log.replay(0, len(rows))[1:], axis=1)
            tied = case.labels[rows[margins == 0]]
            if wanted[-1] in tied:
                wanted.pop()
                yield case
            if not wanted:
                return

    def _scaled(self) -> Iterator[Case]:
        """Fractions show a test such as score < 1, and large numbers show clipping."""
        for unit, largest in [(1 / 4, 8), (1 / 256, 3), (50, 4)]:
            yield self.draw(4, 2, 2, unit, largest)[0]
            yield self.draw(3, 1, 5, unit, largest)[0]

    def _full(self) -> Iterator[Case]:
        """Together, these make an update at every row position in the first epoch."""
        unused = set(range(MOST_ROWS))
        for inputs, epochs in islice(cycle(zip([5, 4, 3, 5, 2], [1, 2, 3, 4, 13])), 400):
            case, run = self.draw(MOST_ROWS, inputs, epochs, 1 / 8, 24)
            used = run.log.rows[: run.log.updates_by(MOST_ROWS)].tolist()
            if unused.intersection(used):
                unused.difference_update(used)
                yield case
            if not unused:
                return

    def _long(self) -> Iterator[Case]:
        """One case needs many epochs, and the others are given enough for any order."""
        yield self._needing(_SLOW_EPOCHS, partial(self.draw, 7, 2, 3 * MOST_EPOCHS, 1 / 4, 24))
        yield self.slowest()
        for inputs in (1, 2, 2, 2, 3, 3, 4, 5):
            case = self._needing(3, partial(self.draw, 8, inputs, 1, margin=0.5))
            yield replace(case, epochs=self.most_updates(case, margin=0.5), is_long=True)

    def slowest(self) -> Case:
        """Two points that need nearly MOST_EPOCHS, so that a smaller built-in limit shows."""
        inputs = len(self.start) - self.bias if len(self.start) else 2 - self.bias
        for distance in np.arange(10, 0, -1 / 16):
            points = np.outer([distance, distance + 1], np.eye(inputs)[0])
            if not self.bias and inputs > 1:
                points[:, -1] = 1
            labels = np.array([-1.0, 1.0]) if self.bias or inputs > 1 else np.ones(2)
            case = Case(self.setup, points, labels, 3 * MOST_EPOCHS)
            if converged_run(case, self.textbook, MOST_EPOCHS):
                break
        return case

    def _needing(self, epochs: int, draw: Callable[[], tuple[Case, Run]]) -> Case:
        """A case that needs so many epochs. With one input and no bias, there is none."""
        for _ in range(10 * epochs):
            case, run = draw()
            if run.log.step_of(len(run.log)) > (epochs - 1) * len(case):
                break
        return case

    def most_updates(self, case: Case, margin: float) -> int:
        """The convergence bound, widened for a start and an update margin."""
        setup, radius = self.setup, np.linalg.norm(case.problem.z, axis=1).max()
        growth = radius**2 + 2 * case.problem.rule.level / setup.learning_rate
        detour = 4 * np.linalg.norm(self.start) / (setup.learning_rate * margin)
        return math.ceil(growth / margin**2 + detour)

    def draw(
        self,
        rows: int,
        inputs: int,
        epochs: int,
        unit: float = 1,
        largest: int = 3,
        margin: float = 1e-9,
        most_epochs: int = MOST_EPOCHS,
    ) -> tuple[Case, Run]:
        """Separable points whose inputs are up to `largest` units, and the textbook run on them."""
        inputs = len(self.start) - self.bias if len(self.start) else inputs
        while True:
            points = unit * self.random.randint(-largest, largest + 1, (4 * rows, inputs))
            separator = self.random.standard_normal(inputs + self.bias)
            scores = with_constant(points, self.bias) @ separator / np.linalg.norm(separator)
            keep = np.flatnonzero(np.abs(scores) >= margin)[:rows]
            case = Case(self.setup, points[keep].astype(float), np.sign(scores[keep]), epochs)
            is_usable = len(case) == rows and case.is_ordinary
            if is_usable and (run := converged_run(case, self.textbook, most_epochs)):
                return case, run
