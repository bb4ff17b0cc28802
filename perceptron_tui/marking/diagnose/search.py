"""Finds the fewest conventions and bugs that reproduce someone's weights."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count

from perceptron_tui.core import NEVER, TIES
from perceptron_tui.marking.diagnose.constants import Constants
from perceptron_tui.marking.diagnose.hypothesis import (
    ANY_TIE,
    Hypothesis,
    doubly_faulty,
    faulty,
    layouts,
    variants,
)
from perceptron_tui.marking.diagnose.printout import Printout
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.marking.diagnose.replay import Replay, ReplayResult, has_own_limit, seems_exact
from perceptron_tui.setup.values import random_range

_ROWS_TO_RULE_OUT = 6  # most hypotheses fail within so many
_MAX_ROWS_TO_SKIP = 100  # in data for which leaving out each row is tried
_SETUP_MOVES, _OTHER_MOVES = 200_000, 1500  # the work allowed on updates that were not printed

Forms = Callable[[Hypothesis, Constants], Iterable[Hypothesis]]


@dataclass(frozen=True, eq=False)
class Explanation:
    causes: tuple[str, ...]
    hypothesis: Hypothesis
    outcome: ReplayResult
    finished: bool  # such a program could have stopped where the printout does


class Search:
    def __init__(self, reference: Reference, printout: Printout) -> None:
        self.reference, self.problem, self.printout = reference, reference.problem, printout
        self.base = reference.hypothesis._replace(
            own_start="printed" if self._starts_at_random else ""
        )
        self.layouts = {
            layout: Constants(reference, printout, layout)
            for layout in layouts(self.base, self.problem)
            if not (layout.bias_first and printout.lacks_bias)
        }

    @property
    def _starts_at_random(self) -> bool:
        """Whether the first row could be the setup's random start, or one update from it."""
        problem, printout = self.problem, self.printout
        if problem.setup.start_kind != "random":
            return False
        low, high = random_range(problem.setup.init)
        reach = problem.rule.rate * problem.space.magnitude + printout.rounding[0]
        return bool(((low - reach <= printout.rows[0]) & (printout.rows[0] <= high + reach)).all())

    @cached_property
    def share_of_single_updates(self) -> float:
        return max(constants.share_of_single_updates for constants in self.layouts.values())

    @property
    def end_separates(self) -> bool:
        return any(constants.end_separates for constants in self.layouts.values())

    @property
    def prints_each_update(self) -> bool:
        """A few epochs can look like single updates by chance, but not a dozen."""
        return len(self.printout.rows) > 12 and self.share_of_single_updates == 1

    @cached_property
    def ways_of_printing(self) -> list[str]:
        rows = len(self.printout.rows)
        if self.base.any_order or self.prints_each_update:
            return ["updates"]
        return ["updates", *(["epochs"] if rows > 1 else []), *(["final"] if rows < 3 else [])]

    @cached_property
    def as_set_up(self) -> Explanation:
        """How far the given setup reproduces the weights."""
        first = self._attempt(self.base)
        if first.outcome.whole and first.finished:
            return first
        others = (
            self._attempt(self.base._replace(printed=way)) for way in self.ways_of_printing[1:]
        )
        return max([first, *others], key=lambda found: (found.outcome.rows_checked, found.finished))

    def correct(self, way: str) -> Iterator[Explanation]:
        """The correct programs that print these weights in that way, the plainest first."""

        def forms(base: Hypothesis, known: Constants) -> Iterator[Hypothesis]:
            for form in variants(base, self.problem, known.thresholds):
                yield form
                if form.batch and way == "updates":
                    yield form._replace(prints_running_sums=True)

        return self._explanations(way, forms)

    def blurred(self, way: str) -> Iterator[Explanation]:
        """Those that do so if the numbers, which seemed exact, were rounded after all."""
        decays = ["", "update", "epoch"] if self.printout.rounding.any() else []
        return self._explanations(
            way, lambda base, _: [base._replace(is_blurred=True, decay=unit) for unit in decays]
        )

    def faulty(self, way: str) -> Iterator[Explanation]:
        yield from self._explanations(way, lambda base, _: faulty(base, self.problem))
        if way == "updates":
            yield from self._explanations(way, lambda base, _: doubly_faulty(base, self.problem))

    def faulty_like(self, correct: Hypothesis) -> Iterator[Explanation]:
        """The same program with a bug, assuming no more about its start or its order."""
        plain = correct._replace(any_order=self.base.any_order, own_start=self.base.own_start)
        yield from self._plainest_first(faulty(plain, self.problem), correct)
        if correct.any_order and not plain.any_order and len(self.problem) <= _MAX_ROWS_TO_SKIP:
            # Leaving out any one row looks like another order.
            skipping = (plain._replace(skips_row=row) for row in range(2, len(self.problem)))
            yield from self._plainest_first(skipping, plain._replace(own_start=correct.own_start))

    @cached_property
    def closest(self) -> Explanation:
        """The plain correct program that is right for longest, to show where this one leaves it."""
        hypotheses = [
            layout._replace(printed=way, rate=rate, tie=tie, own_start=start)
            for layout, constants in self.layouts.items()
            for way in self.ways_of_printing[:2]
            for rate in constants.rates(layout._replace(printed=way))
            for tie in TIES
            for start in ([self.base.own_start] if constants.shows_start else ["", "printed"])
        ]

        def credit(found: Explanation) -> float:
            """One row can always be fitted to each cause."""
            return found.outcome.rows_checked - 1.01 * len(found.causes)

        return max([self.as_set_up, *map(self._attempt, hypotheses)], key=credit)

    def _explanations(self, way: str, forms: Forms) -> Iterator[Explanation]:
        return self._plainest_first(
            form._replace(rate=rate)
            for layout in self._likely_layouts(way)
            for form in forms(layout._replace(printed=way), self.layouts[layout])
            for rate in self.layouts[layout].rates(form)
        )

    def _likely_layouts(self, way: str) -> Iterable[Hypothesis]:
        if way == "updates":  # the rates rule out wrong ones sooner than this could
            return self.layouts
        separating = [layout for layout, known in self.layouts.items() if known.end_separates]
        may_be_unfinished = self.reference.may_stop_unconverged
        unsigned = [
            layout for layout in self.layouts if may_be_unfinished or not layout.negated_bias
        ]
        return separating or unsigned

    def _plainest_first(
        self, families: Iterable[Hypothesis], freest: Hypothesis | None = None
    ) -> Iterator[Explanation]:
        """A family is a hypothesis whose tie rule, order and start are still open."""
        cost = cache(self._cost)
        waiting = sorted(families, key=cost)
        members: list[Hypothesis] = []
        # No member is plainer than its family, so the odder families can wait, often for good.
        for oddness in count():
            while waiting and cost(waiting[0])[0] <= oddness:
                members += self._members(waiting.pop(0), freest)
            members.sort(key=cost)
            while members and cost(members[0])[0] <= oddness:
                if (found := self._attempt(members.pop(0))).outcome.whole:
                    yield found
            if not (waiting or members):
                return

    def _members(self, family: Hypothesis, freest: Hypothesis | None) -> Iterator[Hypothesis]:
        if family.is_blurred and not seems_exact(self.printout, family.rate):
            return
        can_happen = family._replace(any_order=False).can_happen(self.problem)
        if not can_happen or self._is_ruled_out(family):
            return
        for any_order, own_start in self._orders_and_starts(family):
            free = family._replace(any_order=any_order, own_start=own_start)
            is_allowed = freest is None or free.trusts_no_more_than(freest)
            if is_allowed and free.can_happen(self.problem) and self._begins_well(free):
                ties = ["mistake"] if free.half_step_at_ties else TIES
                yield from (free._replace(tie=tie) for tie in ties)

    def _is_ruled_out(self, family: Hypothesis) -> bool:
        """What fails in any order, from any start, fails in each."""
        if family.decay and len(self.printout.rows) > 3 and self.share_of_single_updates == 1:
            return True  # the steps are all of one size
        counts_steps = family.batch or family.decay or family.resets or family.truncates
        is_sharp = family.printed == "updates" and not family.is_blurred
        if counts_steps or not is_sharp or self.printout.lacks_bias:
            return False
        return not self._begins_well(family._replace(any_order=True, own_start="printed"))

    def _orders_and_starts(self, family: Hypothesis) -> Iterator[tuple[bool, str]]:
        # Any one row can be called a start, so a start needs a second row to mean anything.
        starts = [] if self.base.own_start else [""]
        if len(self.printout.rows) > 1:
            starts += ["printed", "hidden"] if family.printed == "updates" else ["printed"]
        for any_order in {self.base.any_order, True}:
            for start in starts:
                # Where the order does not matter, nor does the step at which printing began.
                if start != "hidden" or family.decay or not (any_order or family.batch):
                    yield any_order, start

    def _begins_well(self, hypothesis: Hypothesis) -> bool:
        replay = Replay(self.problem, self.printout, hypothesis._replace(tie=ANY_TIE), _OTHER_MOVES)
        if hypothesis.printed == "updates":
            return replay.begins_well(_ROWS_TO_RULE_OUT)
        # Following every tie for long costs too much, so the likeliest are let through.
        could_fit = replay.could_end() if hypothesis.printed == "final" else replay.begins_well(2)
        return could_fit or self._is_plain(hypothesis)

    def _is_plain(self, hypothesis: Hypothesis) -> bool:
        is_common = set(hypothesis.causes(self.base)) <= {"tie", "rate", "bias-first", "start"}
        return is_common and not hypothesis.is_blurred

    def _cost(self, hypothesis: Hypothesis) -> tuple[int, int, bool]:
        is_rare = bool(hypothesis.threshold or hypothesis.decay)
        causes = len(hypothesis.causes(self.base))
        return causes + is_rare, hypothesis.assumptions, hypothesis.own_start == "hidden"

    def _attempt(self, hypothesis: Hypothesis) -> Explanation:
        causes = hypothesis.causes(self.base)
        moves = _OTHER_MOVES + 100 * len(self.printout.rows) if causes else _SETUP_MOVES
        outcome = Replay(self.problem, self.printout, hypothesis, moves).run()
        return Explanation(
            causes, hypothesis, outcome, outcome.whole and self._could_stop(hypothesis, outcome)
        )

    def _could_stop(self, hypothesis: Hypothesis, outcome: ReplayResult) -> bool:
        problem, limits, last = self.problem, self.problem.limits, outcome.last
        n = len(problem)
        if outcome.next_row is None:
            return bool(last.w.any()) or hypothesis.tie == problem.setup.tie
        if last.updates >= limits.updates:
            return True
        is_open_ended = not has_own_limit(problem) and self.reference.is_endless
        if hypothesis.any_order:  # the steps between updates cannot be seen
            has_step_limit = has_own_limit(problem) and limits.steps < NEVER
            # Unconverged, an epoch holds an update on average; allow four spreads for bad luck.
            epochs = limits.steps / n if has_step_limit else 1
            fewest = max(epochs - 4 * epochs**0.5, 1)
            return (has_step_limit or is_open_ended) and last.updates >= fewest
        if hypothesis.bugs:  # many never converge, and their authors stop them after some epoch
            return (outcome.next_step - 1) // n > (last.step - 1) // n
        return outcome.next_step > (n if is_open_ended else limits.steps)
