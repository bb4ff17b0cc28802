"""Weighs the explanations: is the program shown right, shown wrong, or neither?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice

import numpy as np

from perceptron_tui.marking.diagnose.hypothesis import layouts
from perceptron_tui.marking.diagnose.printout import Printout
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.marking.diagnose.search import Explanation, Search

_ROWS_TO_ACCUSE = 3  # fewer can fit a fault by chance
_ROWS_TO_BE_SURE = 8  # that they were printed after each update
_LARGEST_START = 4  # of a random one, drawn from a standard normal
_MOST_RUNS = 10  # in one printout
_COMMON_CAUSES = {"tie", "rate", "start", "bias-first", "negated-bias", "swapped-labels"}
_MOST_ENDS = 4  # each costs a whole diagnosis


class WhyUnchecked(Enum):
    """Why a printout is unchecked."""

    RIVAL = auto()  # a fault fits as well as a correct program does
    TOO_FEW_ROWS = auto()
    TOO_FEW_DECIMALS = auto()
    NO_BIAS_PRINTED = auto()
    UNKNOWN_RULE = auto()  # but it ends well
    SEVERAL_RUNS = auto()  # and no one of them speaks for the rest


@dataclass(frozen=True, eq=False)
class Diagnosis:
    verdict: str
    printout: Printout
    as_set_up: Explanation
    explanation: Explanation | None = None  # what the verdict rests on
    rival: Explanation | None = None  # a fault that gives the same weights
    why_unchecked: WhyUnchecked | None = None
    closest: Explanation | None = None  # if nothing explains it: the program right for longest
    unrevealed: tuple[str, ...] = ()  # bugs that would print the same, and that these data allow
    doubtful: tuple[str, ...] = ()  # causes that fit, but that the printout does not single out
    runs: int = 1  # if there are more, `printout` holds the one that the verdict rests on

    @property
    def causes(self) -> tuple[str, ...]:
        found = self.rival if self.why_unchecked is WhyUnchecked.RIVAL else self.explanation
        return tuple(cause for cause in found.causes if cause not in self.doubtful) if found else ()

    @property
    def checked(self) -> str:
        found = self.explanation or self.closest
        is_lone_guess = self.explanation is None and len(self.printout.rows) == 1
        return found.hypothesis.printed if found and not is_lone_guess else "final"

    @property
    def first_difference(self) -> int | None:
        """From the given setup. If epochs were printed, the first update that could differ."""
        return None if self.as_set_up.finished else self.as_set_up.outcome.last.updates + 1


def diagnose(reference: Reference, printout: Printout) -> Diagnosis:
    whole = _as_one_run(reference, printout)
    if whole.explanation or printout.lacks_bias:
        return whole
    return _as_several_runs(reference, printout, whole) or whole


def _as_several_runs(
    reference: Reference, printout: Printout, whole: Diagnosis
) -> Diagnosis | None:
    """A program may train more than once. It passes only if every run does."""
    runs: list[Diagnosis] = []
    rest = printout
    while len(rest.rows) and len(runs) < _MOST_RUNS:
        ends = (end for end in possible_ends(reference, rest) if end < len(printout.rows))
        parts = (_as_one_run(reference, rest.part(0, end)) for end in ends)
        if (run := next(filter(_could_be_a_correct_run, parts), None)) is None:
            return None
        runs.append(run)
        rest = rest.part(len(run.printout.rows), len(rest.rows))
    oddest = max(runs, key=lambda run: len(run.causes))
    if len(rest.rows) or not all(_is_covered_by(run, oddest) for run in runs):
        return Diagnosis(
            "unchecked", printout, whole.as_set_up, why_unchecked=WhyUnchecked.SEVERAL_RUNS
        )
    return replace(oddest, runs=len(runs))


def _could_be_a_correct_run(run: Diagnosis) -> bool:
    found = run.explanation
    return bool(
        found and found.finished and not found.hypothesis.bugs and found.outcome.rows_checked > 1
    )


def _is_covered_by(run: Diagnosis, other: Diagnosis) -> bool:
    """Whether this run is shown right, on no condition that the other's verdict leaves out."""
    assert run.explanation is not None and other.explanation is not None
    found, rate = run.explanation, other.explanation.hypothesis.rate
    # Runs that do not converge could be the epochs of a program that resets its weights.
    is_right = run.why_unchecked is None and found.outcome.next_row is None
    is_same_rate = "rate" not in run.causes or found.hypothesis.rate == rate
    return is_right and is_same_rate and set(run.causes) <= set(other.causes)


def _doubtful(found: Explanation, printout: Printout) -> tuple[str, ...]:
    """The causes that fit, but that the printout does not single out.

    The search tries so many programs that a cause can be fitted to any one thing that was seen.
    In a fixed order, each row is such a thing. In a free order, only each different change is.
    """
    hypothesis, causes, seen = found.hypothesis, found.causes, found.outcome.rows_checked
    if hypothesis.any_order:
        seen = min(seen, printout.different_changes + 1)
    fitted = sum(cause not in ("tie", "start") for cause in causes)
    if hypothesis.bugs:
        return causes if seen < fitted else ()
    if found.finished:
        # Many orders end at the same weights, so those alone show no other rule.
        return () if seen > 1 else tuple(cause for cause in causes if cause not in _COMMON_CAUSES)
    if fitted and seen <= fitted:
        return causes
    # A wrong test for mistakes also updates out of turn, and then stops too soon.
    return ("order",) if "order" in causes else ()


def _as_one_run(reference: Reference, printout: Printout) -> Diagnosis:
    search = Search(reference, printout)
    as_set_up = search.as_set_up
    if as_set_up.finished:
        return _judge_a_pass(search, as_set_up, None)
    is_a_prefix = as_set_up.outcome.whole and not as_set_up.hypothesis.own_start
    unfinished, bug = as_set_up if is_a_prefix else None, None
    for way in search.ways_of_printing:
        for found in search.correct(way):
            if not found.finished:
                unfinished = unfinished or found
            elif not (unfinished and _is_an_excuse(found, unfinished)):
                return _judge_a_pass(search, found, unfinished)
        if not (bug and _is_convincing(bug)):
            bug = _plainest([bug, _plainest_bug(search, way)])
        rows = max((found.outcome.rows_checked for found in (unfinished, bug) if found), default=0)
        if rows >= _ROWS_TO_BE_SURE and not search.end_separates:
            break
    return _judge_a_failure(search, unfinished, bug)


def _plainest(options: list[Explanation | None]) -> Explanation | None:
    return min(filter(None, options), key=lambda found: len(found.causes), default=None)


def _is_convincing(bug: Explanation) -> bool:
    """Enough that no other bug need be looked for, though a correct reading still is."""
    return bug.finished and bug.outcome.rows_checked >= _ROWS_TO_ACCUSE + bug.hypothesis.assumptions


def _is_an_excuse(finished: Explanation, unfinished: Explanation) -> bool:
    """Where the plain reading stops too soon, one that checks less does not make that right."""
    if unfinished.hypothesis.assumptions:
        return False
    hypothesis = finished.hypothesis
    is_cut_short = hypothesis.any_order and finished.outcome.next_row is not None
    return bool(hypothesis.own_start) or is_cut_short


def _judge_a_pass(search: Search, found: Explanation, unfinished: Explanation | None) -> Diagnosis:
    hypothesis, printout, as_set_up = found.hypothesis, search.printout, search.as_set_up
    if printout.lacks_bias:
        return Diagnosis(
            "unchecked", printout, as_set_up, why_unchecked=WhyUnchecked.NO_BIAS_PRINTED
        )
    seen = found.outcome.last.updates - (hypothesis.own_start == "hidden")
    if hypothesis.own_start and seen < 2:
        return Diagnosis("unchecked", printout, as_set_up, why_unchecked=WhyUnchecked.TOO_FEW_ROWS)
    alike = list(_bugs_alike(search, found))
    rivals = [bug for bug in alike if _is_a_rival(search.reference, bug, found)]
    if (
        hypothesis.threshold
        and unfinished
        and unfinished.hypothesis.trusts_no_more_than(hypothesis)
    ):
        rivals.append(unfinished)
    if len(found.causes) > 1 and found.outcome.rows_checked < _ROWS_TO_ACCUSE:
        bug = _plainest_bug(search, "updates")  # so few rows may fit some other rate and layout
        rivals += [bug] if bug and bug.finished and len(bug.causes) < len(found.causes) else []
    if rivals:
        return Diagnosis("unchecked", printout, as_set_up, found, rivals[0], WhyUnchecked.RIVAL)
    if _doubtful(found, printout):
        return Diagnosis("unchecked", printout, as_set_up, why_unchecked=WhyUnchecked.TOO_FEW_ROWS)
    unrevealed = tuple(dict.fromkeys(bug.hypothesis.bugs[0] for bug in alike))
    verdict = "convention" if found.causes else "match"
    return Diagnosis(verdict, printout, as_set_up, found, unrevealed=unrevealed)


def _bugs_alike(search: Search, found: Explanation) -> Iterator[Explanation]:
    """Those that print the same weights, and stop where the correct program does."""
    hypothesis, has_converged = found.hypothesis, found.outcome.next_row is None
    if not (found.causes or hypothesis.assumptions or hypothesis.printed != "updates"):
        return  # it is the setup's own run, and the reference knows what that hides
    for bug in search.faulty_like(hypothesis):
        is_stricter = bug.hypothesis.assumptions < hypothesis.assumptions
        if bug.outcome.next_row is None or (bug.finished and (is_stricter or not has_converged)):
            yield bug


def _is_a_rival(reference: Reference, bug: Explanation, correct: Explanation) -> bool:
    """Most data never need their last row, say. That is owned up to, and holds back no pass."""
    in_the_setups_order = bug.hypothesis.any_order < correct.hypothesis.any_order
    return in_the_setups_order or reference.exposes(bug.hypothesis)


def _judge_a_failure(
    search: Search, unfinished: Explanation | None, bug: Explanation | None
) -> Diagnosis:
    printout, as_set_up = search.printout, search.as_set_up
    blamed = bug if bug and (not unfinished or _explains_more(bug, unfinished)) else unfinished
    is_proved = blamed and (blamed.outcome.rows_checked >= _ROWS_TO_ACCUSE or not blamed.causes)
    is_cycling = len(printout.rows) == 1 and search.reference.epochs_cancel
    if (not is_proved or is_cycling) and (why_unchecked := _could_be_right(search)):
        closest = search.closest if why_unchecked is WhyUnchecked.UNKNOWN_RULE else None
        return Diagnosis(
            "unchecked", printout, as_set_up, why_unchecked=why_unchecked, closest=closest
        )
    could_be_rounding = not blamed or blamed.hypothesis.own_start
    blurred = (found for way in search.ways_of_printing for found in search.blurred(way))
    if could_be_rounding and any(found.finished for found in blurred):
        return Diagnosis(
            "unchecked", printout, as_set_up, why_unchecked=WhyUnchecked.TOO_FEW_DECIMALS
        )
    if blamed is None and len(printout.rows) == 1 and abs(printout.rows).max() <= _LARGEST_START:
        return Diagnosis("unchecked", printout, as_set_up, why_unchecked=WhyUnchecked.TOO_FEW_ROWS)
    doubtful = _doubtful(blamed, printout) if blamed else ()
    if blamed is None or (blamed is bug and doubtful):
        return Diagnosis(
            "unexplained", printout, as_set_up, closest=search.closest, doubtful=doubtful
        )
    if blamed is bug:
        return Diagnosis("bug", printout, as_set_up, bug)
    rival = bug if bug and bug.outcome.next_row is None else None
    return Diagnosis("incomplete", printout, as_set_up, blamed, rival, doubtful=doubtful)


def _plainest_bug(search: Search, way: str) -> Explanation | None:
    """One that also explains why the program stopped, if there is such."""
    first = None
    for bug in search.faulty(way):
        # With its start free, and its rate, a bug can be fitted to any one change.
        is_contrived = bug.hypothesis.assumptions == 2 and len(bug.hypothesis.bugs) > 1
        if is_contrived or bug.outcome.rows_checked < (2 if bug.hypothesis.own_start else 1):
            continue
        if first and len(bug.causes) > len(first.causes):
            break
        if bug.finished:
            return bug
        first = first or bug
    return first


def _explains_more(bug: Explanation, unfinished: Explanation) -> bool:
    """Correct code that was stopped early is not accused of a bug that merely fits."""
    is_plainer = len(bug.causes) < len(unfinished.causes)
    is_stricter = bug.hypothesis.assumptions < unfinished.hypothesis.assumptions
    is_evidence = bug.outcome.rows_checked >= _ROWS_TO_ACCUSE or bug.outcome.next_row is None
    return bug.finished and is_evidence and (is_plainer or is_stricter)


def _could_be_right(search: Search) -> WhyUnchecked | None:
    """Whether this could come from a correct program that prints seldom, in its own order."""
    reference, rows = search.reference, search.printout.rows
    if search.printout.lacks_bias:
        return WhyUnchecked.NO_BIAS_PRINTED
    if not rows.any():
        return WhyUnchecked.TOO_FEW_ROWS if reference.epochs_cancel else None
    if search.prints_each_update:
        return None
    share, closest = search.share_of_single_updates, search.closest
    ends = [known for known in search.layouts.values() if known.end_separates]
    if closest.outcome.rows_checked >= _ROWS_TO_ACCUSE + len(closest.causes):
        # It began as a run that is known, and so can only have gone on to print less often.
        is_own_run = closest.hypothesis.printed == "epochs" and not closest.hypothesis.own_start
        went_wrong = is_own_run or share == 1
        if went_wrong or not any(known.leans_to_the_end for known in ends):
            return None
    if ends and search.printout.is_marked and len(rows) > _ROWS_TO_BE_SURE:
        return WhyUnchecked.UNKNOWN_RULE
    return (
        WhyUnchecked.TOO_FEW_ROWS
        if ends or (share < 0.5 and reference.may_stop_unconverged)
        else None
    )


def possible_ends(reference: Reference, printout: Printout) -> list[int]:
    """The lengths that its first run could have."""
    problem, rows, error = reference.problem, printout.rows, printout.noise + printout.rounding
    restarts = (np.abs(rows - rows[0]) <= error).all(axis=1)
    restarts |= (np.abs(rows - problem.learner.start) <= error).all(axis=1)
    ends = (np.flatnonzero(restarts[2:]) + 2).tolist()[:1]
    for layout in layouts(reference.hypothesis, problem):
        z = -problem.z if layout.swapped_labels else problem.z
        separating = (
            i + 1
            for i, (w, slack) in enumerate(zip(layout.as_ours(rows), layout.as_ours(error)))
            if i and w.any() and (z @ w + np.abs(z) @ np.abs(slack) >= 0).all()
        )
        ends += islice(separating, _MOST_ENDS)
    return list(dict.fromkeys([*sorted(ends)[:_MOST_ENDS], *ends[:1], len(rows)]))
