"""Decides the verdict. One reading must explain everything that the function returned."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from perceptron_tui.core.vectors import with_constant
from perceptron_tui.marking.checking.calling import CallFailed
from perceptron_tui.marking.checking.cases import MOST_EPOCHS
from perceptron_tui.marking.checking.evidence import EpochsRun, Returns
from perceptron_tui.marking.checking.expecting import CodeReading
from perceptron_tui.marking.checking.hard_cases import SHORT_RUNS, from_ones, hard_cases
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, doubly_faulty, faulty, variants
from perceptron_tui.support import Floats, count, printable

PREDICTORS = "last", "averaged", "pocket"
_THRESHOLDS = [0.5, 1.0]


@dataclass(frozen=True)
class Judgement:
    verdict: str
    causes: tuple[str, ...] = ()
    reading: CodeReading | None = None  # that explains every result, apart from the `fault`
    fault: str = ""  # as in "runs one epoch too few. Its updates are right"
    so_far: CodeReading | None = None  # that explains the results until a hard case


def judge(returns: Returns) -> Judgement:
    if returns.never_move:
        return Judgement("incomplete")
    if found := _as_correct(returns):
        return _only_some_orders(returns, found) or _on_hard_cases(returns, found)
    return (
        _known_bug(returns)
        or _miscounted_epochs(returns)
        or _own_start_or_order(returns)
        or Judgement("unexplained")
    )


def _as_correct(returns: Returns) -> Judgement | None:
    if not (found := _plainest(returns, _correct(returns, returns.setup.order))):
        return None
    causes = returns.causes(found[0])
    return Judgement("convention" if causes else "match", causes, found[0])


def _only_some_orders(returns: Returns, found: Judgement) -> Judgement | None:
    """The rows' own order is one of the random ones, and so is one that never draws some row."""
    assert found.reading is not None
    if found.reading.has_random_order:
        for order in ("cyclic", "first"):
            if returns.explain(found.reading._replace(order=order)):
                fault = "always takes the rows in their own order, and a random one was asked for"
                return Judgement("unexplained", fault=fault)
    if found.reading.order == "random" and returns.predictor == "averaged":  # it need not separate
        rule = found.reading.hypothesis
        skipping = (rule._replace(skips_row=row) for row in (1, 2))
        for bug in (rule._replace(zero_one_labels=True), *skipping):
            if returns.explain(reading := found.reading._replace(hypothesis=bug)):
                return Judgement("bug", returns.causes(reading), reading)
    return None


def _on_hard_cases(returns: Returns, found: Judgement) -> Judgement:
    train = returns.train
    groups = hard_cases(returns.setup, train.takes_epochs, train.takes_rate, returns.predictor)
    is_given = train.facts.get("takes_start") and returns.start_kind == "stated"
    for cases in [from_ones(returns.cases) if is_given else [], *groups]:
        known = len(returns.pairs)
        returns.add(cases)
        assert found.reading is not None
        if all(returns.fits(found.reading, case, w) for case, w in returns.pairs[known:]):
            continue
        if (other := _as_correct(returns)) is None:
            fault = f"is right on the first, small data sets, but not {cases[0].about}"
            return _known_bug(returns) or Judgement(
                "unexplained", fault=fault, so_far=found.reading
            )
        found = other
    return _too_few_steps(returns, found) or _with_its_predict(returns, found)


def _with_its_predict(returns: Returns, found: Judgement) -> Judgement:
    """The weights may fit several thresholds, and then predict tells which is meant."""
    judged = _on_predictions(returns, found)
    if judged.fault and "threshold" in found.causes:
        for reading in _correct(returns, returns.setup.order):
            if reading.hypothesis.threshold and returns.explain(reading):
                other = Judgement("convention", returns.causes(reading), reading)
                if not (other := _on_predictions(returns, other)).fault:
                    return other
    return judged


def _too_few_steps(returns: Returns, found: Judgement) -> Judgement | None:
    """Code with a seed of its own repeats one run, which shows nothing."""
    assert found.reading is not None
    runs = [(case, w) for case, w in returns.pairs if case.about == SHORT_RUNS]
    varies = len({(w - case.start).round(6).tobytes() for case, w in runs}) > 1
    if varies and not any(returns.is_a_longest_run(found.reading, *run) for run in runs):
        return Judgement("incomplete", fault="takes too few steps. Its updates are right")
    return None


def _on_predictions(returns: Returns, found: Judgement) -> Judgement:
    assert found.reading is not None
    hypothesis, gives_labels = found.reading.hypothesis, True
    name = printable(str(returns.train.facts.get("predict", "")))
    for case in returns.cases[:50:4] if name else []:
        probes = np.vstack([case.points, -case.points, case.points / 8])  # the bias counts near 0
        w, ways = returns.train.predictions(case, probes)
        scores = with_constant(probes, case.problem.bias) @ hypothesis.as_ours(w)
        scores -= hypothesis.threshold
        is_clear = np.abs(scores) > 1e-4 * np.abs(scores).max()
        wrong = [np.flatnonzero(is_clear & (positive != (scores > 0))) for positive, _ in ways]
        if wrong and all(map(len, wrong)):
            point = min(wrong, key=len)[0]
            fault = (
                f"learns the right weights, but its {name} disagrees with them. With the weights "
                f"{vector_text(w)}, the point {vector_text(probes[point])} has a score of "
                f"{scores[point]:.4g}, and {name} gives the other class"
            )
            return Judgement("bug", (*found.causes, "predict"), fault=fault)
        gives_labels &= not ways or any(is_a_label[is_clear].all() for _, is_a_label in ways)
    if gives_labels:
        return found
    return Judgement("convention", (*found.causes, "predict-labels"), found.reading)


def vector_text(values: Floats) -> str:
    return f"[{', '.join(f'{value + 0.0:.7g}' for value in values.round(12))}]"


def predictor_that_fits(returns: Returns) -> str | None:
    """Whether it would be right as the last weights, the pocket or their average."""
    others = [name for name in PREDICTORS if name != returns.predictor]
    for name in () if returns.setup.batch else others:
        if name == "pocket" and returns.cases[0].epochs is None:
            continue  # its runs all converge, and then the last weights are the pocket too
        if name == "averaged" and returns.setup.order == "random":
            continue  # too much else fits that
        readings = plain_readings(returns, returns.setup.order)
        if any(returns.explain(reading._replace(predictor=name)) for reading in readings):
            return name
    return None


def looks_right(returns: Returns) -> bool:
    """Whether it is the rule, in any order of the rows."""
    asked = returns.setup.order
    orders = [asked, *["first", "shuffle", "misclassified", "random"] * (asked == "cyclic")]
    readings = (reading for order in orders for reading in _correct(returns, order))
    return not returns.never_move and bool(_plainest(returns, readings))


def plain_readings(returns: Returns, order: str) -> Iterator[CodeReading]:
    return returns.readings(order, lambda base: [base])


def _correct(returns: Returns, order: str) -> Iterator[CodeReading]:
    problem = returns.cases[0].problem

    def forms(base: Hypothesis) -> Iterator[Hypothesis]:
        yield from variants(base, problem, _THRESHOLDS)
        yield from (base._replace(batch=True, batch_mean=of) for of in ("mistakes", "rows"))
        yield base._replace(unit_length=True)
        if problem.bias:
            yield base._replace(bias_steps_by_radius=True)
        if returns.predictor == "pocket" and {case.epochs for case in returns.cases} != {1}:
            yield base._replace(pockets_by_epoch=True)

    return returns.readings(order, forms)


def _plainest(returns: Returns, readings: Iterable[CodeReading]) -> list[CodeReading]:
    """Those with the fewest causes, among the readings that explain every result."""

    def causes(reading: CodeReading) -> int:
        return len(returns.causes(reading))

    found: list[CodeReading] = []
    for reading in sorted(readings, key=causes):
        if found and causes(reading) > causes(found[0]):
            break
        if _can_happen(returns, reading) and returns.explain(reading):
            found.append(reading)
    return found


def _can_happen(returns: Returns, reading: CodeReading) -> bool:
    if reading.has_random_order and reading.hypothesis.decay:
        return False  # no two orders would ever meet, so there are too many to follow
    fractions = next(case for case in returns.cases if case.has_fractions)
    forms: list[Hypothesis] = [reading.hypothesis._replace(any_order=reading.order != "cyclic")]
    if fractions.epochs is None:
        forms.append(reading.hypothesis._replace(printed="final"))
    return all(form.can_happen(fractions.problem) for form in forms)


def _known_bug(returns: Returns) -> Judgement | None:
    problem = returns.cases[0].problem

    def forms(base: Hypothesis) -> Iterator[Hypothesis]:
        yield from chain(faulty(base, problem), doubly_faulty(base, problem))
        yield from (base._replace(skips_weight=which) for which in ("first", "last"))
        if problem.bias:
            yield base._replace(bias_per_input=True)

    found = _plainest(returns, returns.readings(returns.setup.order, forms))
    if len({tuple(reading.hypothesis.bugs) for reading in found}) != 1:
        return None  # a bug is named only if no other fits as well
    return Judgement("bug", returns.causes(found[0]), found[0])


def _miscounted_epochs(returns: Returns) -> Judgement | None:
    for reading in _plain_first(returns):
        for verdict, what, epochs_run in _ways_to_miscount(bool(returns.cases[0].epochs)):
            if returns.explain(reading, epochs_run):
                fault = f"{what}. Its updates are right"
                if reading.has_random_order and verdict == "incomplete":  # no count can be sure
                    fault = "seems to stop too soon. On tiny data sets its updates are right"
                return Judgement(verdict, returns.causes(reading), reading, fault)
    return None


def _plain_first(returns: Returns) -> list[CodeReading]:
    readings = plain_readings(returns, returns.setup.order)
    return sorted(readings, key=lambda reading: len(returns.causes(reading)))


def _ways_to_miscount(is_limited: bool) -> Iterator[tuple[str, str, EpochsRun]]:
    if is_limited:
        yield "incomplete", "runs one epoch too few", lambda asked: asked and asked - 1
        yield "unexplained", "runs one epoch too many", lambda asked: asked and asked + 1
        yield "unexplained", "trains to the end, whatever the epochs", lambda _: None
    for most in range(1, MOST_EPOCHS + 1):
        epochs = count(most, "epoch")
        yield "incomplete", f"stops after {epochs}", _at_most(most)
        if is_limited and most > 1:
            yield "unexplained", f"runs {epochs}, however many are asked for", _always(most)


def _at_most(most: int) -> EpochsRun:
    return lambda asked: min(asked or most, most)


def _always(epochs: int) -> EpochsRun:
    return lambda _: epochs


def _own_start_or_order(returns: Returns) -> Judgement | None:
    with suppress(CallFailed):  # a function need not accept inputs that are always 0
        if returns.start_elsewhere():
            return Judgement("unchecked", ("start",))
    if returns.setup.order in ("cyclic", "first") and not returns.setup.batch:
        for order in _likely_orders(returns):
            if found := _plainest(returns, plain_readings(returns, order)):
                return Judgement("unchecked", ("order", *returns.causes(found[0])), found[0])
    is_fixed = returns.setup.order in ("cyclic", "first")
    return Judgement("unchecked") if is_fixed and not returns.are_repeatable else None


def _likely_orders(returns: Returns) -> list[str]:
    if not returns.are_repeatable:
        return ["shuffle", "misclassified", "random"]
    # A fault that is rare, in the rows' own order, can look like another order by chance.
    in_order = max(map(returns.share_fitted, plain_readings(returns, returns.setup.order)))
    return ["first"] if in_order > 0.8 else ["first", "shuffle", "misclassified"]
