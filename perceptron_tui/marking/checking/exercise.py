"""What the code is meant to be, and the whole check of one piece of code against that."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.calling import CallFailed, Code, Reach, Trainer, setting
from perceptron_tui.marking.checking.cases import MOST_INPUTS, TINY_ROWS, cases_for
from perceptron_tui.marking.checking.evidence import Returns
from perceptron_tui.marking.checking.expecting import CodeReading
from perceptron_tui.marking.checking.judging import (
    PREDICTORS,
    Judgement,
    judge,
    looks_right,
    plain_readings,
    predictor_that_fits,
)
from perceptron_tui.marking.checking.report import (
    CheckResult,
    continued,
    error_report,
    hint,
    how_to_state_epochs,
    needs_an_adapter,
    report,
    result,
)
from perceptron_tui.marking.checking.search import CallSearch
from perceptron_tui.marking.checking.shrinking import Counterexample, counterexample
from perceptron_tui.marking.checking.starts import fixed_inputs
from perceptron_tui.marking.diagnose.hypothesis import passes
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import InputError, flag, listing, printable

_CORRECT = "match", "convention"
_WANTS_OBJECTS = "'numpy.ndarray' object has no attribute"
_MOST_STOPS = 3
_MOST_STATED = 10_000  # epochs


@dataclass(frozen=True)
class Requirements:
    setup: Setup
    predictor: str
    labels: Sequence[Any]
    allowed: frozenset[str]
    timeout: float

    def __post_init__(self) -> None:
        setup = self.setup
        if setup.start_kind not in ("zero", "given"):
            raise InputError(
                f"check reads a random start from the code itself. Drop {flag('init')}, or give "
                "it the numbers, so that it knows where they start."
            )
        start = [float(number) for number in setup.init.split(",")] if setup.init != "zero" else []
        if start and not 1 <= len(start) - (not setup.no_bias) <= MOST_INPUTS:
            raise InputError(f"{flag('init')} takes 1 to {MOST_INPUTS} weights, and then any bias.")
        if setup.tie == "first" or (setup.tie == "skip" and not any(start)):
            raise InputError(
                f"{setting('tie', setup.tie)} cannot learn two classes from zero. "
                "Use mistake, positive or negative."
            )
        if setup.max_epochs is not None and not 0 < setup.max_epochs <= _MOST_STATED:
            raise InputError(f"For check, {flag('max_epochs')} takes 1 to {_MOST_STATED:,}.")
        if self.predictor not in PREDICTORS:
            raise InputError(f"For check, {flag('predictor')} takes {listing(PREDICTORS, 'or')}.")
        if self.predictor != "last" and setup.batch:
            raise InputError(
                f"check follows the {self.predictor} weights only one row at a time. "
                f"Drop {flag('batch')}."
            )
        if np.shape(self.labels) != (2,) or self.labels[0] == self.labels[1]:
            raise InputError(
                f"{flag('labels')} takes the negative label, then the positive one, "
                f"as in {setting('labels', (0, 1))}."
            )
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout < math.inf:
            raise InputError(f"{flag('timeout')} takes a number of seconds above 0.")

    def check(self, code: Code) -> CheckResult:
        """The likeliest way to call it decides, unless another one gets further or is right."""
        train = Trainer(code, facts := code.facts(), self.labels, self.timeout)
        if "name" not in facts:
            return self._failed(train, train.failure(facts, None, 2 * self.timeout))[0]
        search = CallSearch(train, self.setup)
        train.reach = lambda way: search.reach_beside(search.first, way)
        found, is_final = self._checked(train)
        if train.way and not is_final:
            found = self._in_another_way(train, search, found)
        if found.verdict == "unchecked" and facts.get("may_be_another") and "file" in facts:
            example = f"{printable(str(facts['file']))}:NAME"
            return continued(found, f"Does something else train? Name one, as in {example}.")
        return found

    def _in_another_way(
        self, first: Trainer, search: CallSearch, found: CheckResult
    ) -> CheckResult:
        """It gives `found` again if nothing better is known."""
        train, best, furthest = first, search.best, search.furthest()
        if furthest.way != first.way:
            is_plausible = not first.inputs_handled and furthest.differs_only_in_form(first)
            if best.reach == Reach.LEARNS or (is_plausible and best.reach):
                found, is_final = self._checked(train := furthest)
                if is_final:
                    return found
            elif is_plausible and best.error and found.verdict == "error":
                doubt = f"If {listing(furthest.doubts)}, it gets further, but then {best.error}."
                found = continued(found, doubt)
        has_failed = found.verdict in ("error", "unchecked")
        if has_failed and (failure := fixed_inputs(train, self.setup)):
            return self._failed(train, failure)[0]
        for other in self._that_look_right(furthest, search.others(train.is_lost), has_failed):
            checked, is_final = self._checked(other)
            if is_final or (other.facts["unit"] == "limit" and self._why_epochs_are_needed()):
                return checked
        if not (has_failed and "file" in first.facts):
            return found
        for one in (furthest, first) if train is furthest else (furthest,):
            if (excused := self._past_its_errors(one)) is not None:
                return excused
        return found

    def _past_its_errors(self, train: Trainer) -> CheckResult | None:
        """A file may train well and then fail in a plot or a count that suits only its own data."""
        search = CallSearch(replace(train, passes_over_errors=True), self.setup)
        if search.best.reach < Reach.LEARNS:
            return None
        found = self._checked(search.furthest())[0]
        return found if "side-error" in found.causes else None

    def _that_look_right(
        self, train: Trainer, ways: list[Any], has_failed: bool
    ) -> Iterator[Trainer]:
        """If `train` gave a verdict, one that gives the same weights would only repeat that."""
        seen, stops = set(), 0
        for other in map(train.called_in, ways if has_failed else [train.way, *ways]):
            gains_a_rate = other.takes_rate and not train.takes_rate
            loses_its_count = train.facts["count"] and not other.facts["count"]
            if loses_its_count and not (gains_a_rate or self.setup.max_epochs):
                continue  # which would hide that it ignores its epochs
            if other.needless_sizes:
                continue
            quick = other.on_trial()
            cases = cases_for(self.setup, other.takes_epochs, self.predictor)
            tiny = [case for case in cases if len(case) <= TINY_ROWS]
            try:
                results = (quick(case).tobytes() for case in cases[:45:4])
                sample = other.takes_rate, other.takes_epochs, *other.facts["place"], *results
                is_new = sample not in seen and other.way != train.way
                if is_new and looks_right(Returns(quick, tiny)):
                    yield other
                seen.add(sample)
            except CallFailed as failure:
                if (stops := stops + failure.was_stopped) == _MOST_STOPS:
                    return

    def _checked(self, train: Trainer) -> tuple[CheckResult, bool]:
        """Also whether that is final, so that no other way of calling it need be tried."""
        if not train.takes_epochs and (why := self._why_epochs_are_needed()):
            advice = how_to_state_epochs(train, self.setup) * (self.setup.order == "cyclic")
            doubt = f"{train.name} takes no number of epochs, and {why}."
            return needs_an_adapter(doubt, advice), False
        try:
            returns = self._returns(train)
            found = judge(returns)
        except CallFailed as failure:
            inputs = failure.case.inputs if failure.case else 0
            is_a_new_width = train.inputs_handled and inputs not in train.inputs_handled
            if failure.was_stopped and is_a_new_width:
                failure = fixed_inputs(train, self.setup) or failure
            return self._failed(train, failure)
        is_right = found.verdict in _CORRECT
        if train.habits and not (is_right or found.verdict == "bug"):
            return self._failed(train, next(iter(train.habits.values())))
        habits = [*train.habits, *["made-up-value"] * bool(train.made_up)]
        if is_right and train.facts.get("unit") == "steps" and not train.facts["unsure_count"]:
            habits.append("one-step-epochs")
        if habits and is_right:
            found = replace(found, verdict="convention", causes=(*found.causes, *habits))
        fault = "stops after 1 epoch" if "resets" in found.causes else found.fault
        if fault and (doubts := self._doubts_about_epochs(train, found)):
            outcome = f"it {fault.partition('.')[0]}"
            return _on_a_guess(doubts, outcome, how_to_state_epochs(train, self.setup)), False
        # With a step function of ours, the labels decide whether the rate is doubled.
        may_be_ours = "rate" in found.causes and train.facts.get("activation_name")
        hints = [] if (is_right and not may_be_ours) or found.fault else self._hints(train, returns)
        # A reading that explains every result shows that any guess was right.
        is_explained = bool(found.fault or found.reading)
        if train.facts.get("invents_a_value"):
            is_explained = (is_right or "predict" in found.causes) and "start" not in found.causes
        if train.doubts and not (hints or is_explained):
            return _on_a_guess(train.doubts, "its weights are not the perceptron's"), False
        is_in_the_weights = found.reading is None or found.causes == returns.causes(found.reading)
        has_passed = passes(found.verdict, found.causes, self.allowed)
        is_shown = is_in_the_weights and not (hints or habits or has_passed)
        shown = self._small_case(returns, found) if is_shown else None
        is_final = bool(hints) or (is_explained and not self._may_count_steps(found))
        return report(returns, found, self.allowed, shown, hints), is_final

    def _doubts_about_epochs(self, train: Trainer, found: Judgement) -> list[str]:
        """The guesses that, if they were wrong, would look like this fault."""
        if (count := train.facts.get("unsure_count")) and self._may_count_steps(found):
            return train.doubts or [f"{printable(str(count))} is the number of epochs"]
        return train.doubts if found.reading and train.facts.get("may_miscount") else []

    def _may_count_steps(self, found: Judgement) -> bool:
        """With rows that are drawn at random, steps can pass for epochs on the small data."""
        return self.setup.order == "random" and bool(found.so_far or found.verdict == "incomplete")

    def _why_epochs_are_needed(self) -> str:
        if self.predictor == "pocket" and not self.setup.max_epochs:
            return "a pocket differs from the last weights only in a run that is stopped early"
        if self.predictor != "last" and self.setup.order != "cyclic":
            return f"in this order the {self.predictor} weights can be followed only for a few"
        return ""

    def _failed(self, train: Trainer, failure: CallFailed) -> tuple[CheckResult, bool]:
        failure = failure if failure.keyword else train.habits.get("global-data", failure)
        what, is_a_name = f"{failure.what}.", failure.error in ("NameError", "UnboundLocalError")
        if failure.error == "NameError" and (not_run := train.facts.get("not_run")):
            advice = "Add --python with the path of a Python that has it."
            why = printable(str(not_run[0]))
            return result("unchecked", f"{why} {advice}" if "No module" in why else why), True
        if failure.is_unclear and failure.advice:
            return result("unchecked", " ".join([what, *failure.advice])), not train.habits
        if failure.is_unclear:
            return needs_an_adapter(what, failure.keyword), False
        may_be_the_labels = failure.case and (failure.was_stopped or not train.inputs_handled)
        hints = self._hints(train, None) if may_be_the_labels else []
        if train.doubts and not (hints or is_a_name or "Error: module '" in what):
            return _on_a_guess(train.doubts, failure.located, failure.keyword), failure.was_stopped
        if not train.inputs_handled and _WANTS_OBJECTS in failure.what:
            return needs_an_adapter(what, "It seems to want data that are not arrays."), False
        return error_report(train, failure, hints), failure.was_stopped or bool(hints)

    def _returns(self, train: Trainer) -> Returns:
        cases = cases_for(self.setup, train.takes_epochs, self.predictor)
        returns = Returns(train, cases)
        # Until that habit showed, any result of the right size could pass for the weights.
        return Returns(train, cases) if "not-returned" in train.habits else returns

    def _hints(self, train: Trainer, returns: Returns | None) -> list[str]:
        """Any other keywords with which it would be right."""
        if returns and (name := predictor_that_fits(returns)):
            return [hint(None, name)]
        if list(self.labels) == [-1, 1]:
            with suppress(CallFailed):
                other = self._returns(replace(train.on_trial(), labels=(0, 1)))
                readings = plain_readings(other, self.setup.order)
                if any(map(other.explain, readings)) and judge(other).verdict in _CORRECT:
                    return [hint((0, 1), None)]
                if name := predictor_that_fits(other):
                    return [hint((0, 1), name)]
        return []

    def _small_case(self, returns: Returns, found: Judgement) -> Counterexample | None:
        """It shows the fault itself, so the function's harmless conventions are taken as given."""
        if found.so_far:
            return counterexample(returns, found.so_far)
        if found.verdict == "unchecked" or (found.fault and not found.reading):
            return None
        readings = list(plain_readings(returns, self.setup.order))
        if found.verdict == "convention":
            readings = [r for r in readings if self.allowed.issuperset(returns.causes(r))]
        if found.reading is None:
            return counterexample(returns, returns.closest(readings))
        theirs = found.reading.hypothesis

        def differences(reading: CodeReading) -> tuple[int, int]:
            return len(reading.hypothesis.causes(theirs)), len(returns.causes(reading))

        return counterexample(returns, min(readings, key=differences)) if readings else None


def _on_a_guess(doubts: list[str], outcome: str, advice: str = "") -> CheckResult:
    doubt = f"If {listing(doubts)}, then {outcome}. But that is only a guess."
    return needs_an_adapter(doubt, advice)
