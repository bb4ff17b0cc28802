"""Finds each name a seed of `paper` that is as much work as everyone else's."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.core import Limits
from perceptron_tui.render.numbers import is_short
from perceptron_tui.setup.options import OPTIONS, RULE_OPTIONS, Setup
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.setup.source import load_source
from perceptron_tui.support import Floats, InputError, Work, count, exact, finish, quoted
from perceptron_tui.support.work import at_share

# A change to these numbers, or to what counts as workable, changes sheets already handed out.
MAX_POINTS = 20
MAX_WEIGHTS = 6
MAX_STEPS = 60  # up to the last update
_SURVEY_SEEDS = 1500
_ENOUGH = 40  # suitable seeds of one length, at which the survey stops early
_TOO_FEW = 8  # with fewer, the search for each name would be long


@dataclass(frozen=True)
class Exercise:
    name: str
    end: Frame  # at the last update

    @property
    def problem(self) -> Problem:
        return self.end.problem

    @property
    def lines(self) -> int:
        """Of working, with the clean epoch that shows a student that the run is over."""
        if not has_epochs(self.problem.setup):
            return self.end.step
        return (self.end.epoch + 1) * len(self.problem)


def has_epochs(setup: Setup) -> bool:
    """If not, every step is an update."""
    return setup.order != "first"


def check_setup(setup: Setup) -> None:
    if setup.order in ("random", "misclassified"):
        raise InputError(
            f"--order {setup.order} picks rows by chance, which a student cannot repeat. "
            "Use cyclic, shuffle-once, shuffle or first."
        )
    if setup.start_kind in ("random", "regression"):
        raise InputError(
            f"--init {setup.init} gives long decimals. Use zero, or numbers like --init 1,0,-1."
        )
    if setup.n is not None and not 2 <= setup.n <= MAX_POINTS:
        raise InputError(f"A worksheet has 2 to {MAX_POINTS} points. Change --n.")
    problem = Problem(setup, load_source(setup))
    start = problem.notation.weights(problem.learner.start)
    if len(start) > MAX_WEIGHTS:
        raise InputError(
            f"A worksheet has room for {MAX_WEIGHTS} weights, and this setup has {len(start)}. "
            "Use fewer features."
        )
    numbers = [
        (OPTIONS[name].flag, getattr(problem.rule, name)) for name in ("rate", *RULE_OPTIONS)
    ]
    for flag, value in [*numbers, *(("--init", weight) for weight in start.tolist())]:
        if not _is_easy(value):
            raise InputError(
                f"{flag} {exact(value)} is too long to work with by hand. "
                "Use up to four digits, like 2 or 0.5."
            )
    if setup.tie == "skip" and not start.any() and not problem.rule.level:
        raise InputError(
            "From zero every score is 0, so --tie skip never updates. "
            "Add a start like --init 1,0,0, or drop --tie."
        )


def set_exercises(names: Sequence[str], setup: Setup, updates: range) -> Work[list[Exercise]]:
    """Each depends on its name, the setup and `updates`, and on no other name."""
    setup = replace(setup, arithmetic="float")  # so that a student's program gets the answer too
    epochs = _usual_epochs(setup, updates)
    exercises: dict[str, Exercise] = {}  # by their points
    for done, name in enumerate(names):
        end = yield from at_share(_search(name, setup, updates, epochs), done / len(names))
        run = Run(Problem(replace(end.problem.setup, arithmetic="exact"), end.problem.source))
        end = Frame(run, finish(run.reach(Limits(steps=MAX_STEPS))))
        # Drawing again for one of the two would make a sheet depend on who else is listed.
        first = exercises.setdefault(end.problem.train.fingerprint, Exercise(name, end))
        if first.name != name:
            raise InputError(
                f"{quoted(first.name)} and {quoted(name)} would get the same points. Use a larger "
                "--n; or to keep the other sheets as they are, add an initial to one of the names."
            )
    return list(exercises.values())


def _search(name: str, setup: Setup, updates: range, epochs: int) -> Work[Frame]:
    """It needs no limit: the survey has shown that such runs are not rare."""
    attempt = 0
    while True:
        end = _workable_run(replace(setup, seed=_seed(setup.seed, name, attempt)))
        if end is not None and end.updates in updates and _epochs(end) == epochs:
            return end
        attempt += 1
        yield 0


def _seed(seed: int, name: str, attempt: int) -> int:
    digest = hashlib.sha256(f"{seed} {attempt} {name}".encode()).digest()
    return int.from_bytes(digest[:5], "big")


def _epochs(end: Frame) -> int:
    return end.epoch if has_epochs(end.problem.setup) else 0


def _usual_epochs(setup: Setup, updates: range) -> int:
    """How many epochs these updates most often take. Every exercise is held to that."""
    lengths = Counter[tuple[int, int]]()  # of every run: its updates and epochs
    epochs = Counter[int]()  # of those with the right updates
    for seed in range(_SURVEY_SEEDS):
        if end := _workable_run(replace(setup, seed=seed)):
            lengths[end.updates, _epochs(end)] += 1
            if end.updates in updates:
                epochs[_epochs(end)] += 1
        if _ENOUGH in epochs.values():
            break
    if max(epochs.values(), default=0) >= _TOO_FEW:
        return epochs.most_common(1)[0][0]
    possible = sorted(made for (made, _), seeds in lengths.items() if seeds >= _TOO_FEW)
    if not possible:
        raise InputError(
            f"With this setup, hardly any exercise converges within {MAX_STEPS} steps in short, "
            "exact numbers. Try fewer options, or simpler values for them."
        )
    nearest = min(possible, key=lambda made: abs(made - updates[0]))
    fewest = f"{updates[0]} to " if len(updates) > 1 else ""
    raise InputError(
        f"With this setup, hardly any exercise that can be worked by hand takes {fewest}"
        f"{count(updates[-1], 'update')}. The nearest that works is --updates {nearest}."
    )


def _workable_run(setup: Setup) -> Frame | None:
    """The end of this seed's run, if it soon converges and pencil and computer must agree."""
    problem = Problem(setup, load_source(setup))
    has_repeats = len(set(map(tuple, problem.train.points.tolist()))) < len(problem)
    if has_repeats or problem.space.is_zero_row.any():
        return None
    run = Run(problem)
    end = Frame(run, finish(run.reach(Limits(steps=MAX_STEPS))))
    if end.status != "converged" or end.updates == 0:
        return None
    states = np.array([run.log.state(update) for update in range(end.updates + 1)])
    scores = np.array([problem.space.scores(state) for state in states])
    numbers = {*problem.features.flat, *states.flat, *scores.flat}
    if all(map(_is_easy, numbers)) and not _may_hang_on_rounding(problem, states, scores):
        return end
    return None


def _is_easy(value: float) -> bool:
    """Four digits at the most."""
    value = float(value)
    four_digits = math.isclose(value, float(f"{value:.4g}"), rel_tol=1e-11)
    return four_digits and is_short(value) and abs(value) < 10_000


def _may_hang_on_rounding(problem: Problem, states: Floats, scores: Floats) -> bool:
    """Halves and quarters are exact in binary. With tenths, rounding decides a tie."""
    rule = problem.rule
    given = np.array([rule.rate, rule.level, *states[0], *problem.features.flat])
    if not (given * 16 % 1).any():
        return False
    margins = problem.train.labels * (scores if states[0].any() else scores[1:])
    return bool((np.isclose(margins, 0) | np.isclose(margins, rule.level)).any())
