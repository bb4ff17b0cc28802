"""The ways in which someone's program might differ from the setup, and their names."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.data.dataset import are_numbers
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, InputError, flag, listing, quoted

ANY_TIE = "any"  # a score of 0 may cause an update or not: one replay then rules out every tie
DEFAULT_ALLOWED = ("tie", "bias-first", "negated-bias")


class Hypothesis(NamedTuple):
    """One way that the program might work. The defaults are the setup's own."""

    tie: str
    rate: float
    any_order: bool
    own_start: str = ""  # the first row is the start: "printed"; or comes after it: "hidden"
    printed: str = "updates"  # when: after "updates" or "epochs", or only the "final" weights
    is_blurred: bool = False  # printing rounded away much of each update
    prints_running_sums: bool = False  # of a batch, as each mistake is added to it
    # Conventions
    bias_first: bool = False
    negated_bias: bool = False
    swapped_labels: bool = False
    half_step_at_ties: bool = False  # as w ← w + (y - sign(score))·x takes
    batch: bool = False
    batch_mean: str = ""  # a batch's sum is divided by the number of "mistakes" or of "rows"
    threshold: float = 0.0
    bias_steps_by_1: bool = False
    bias_steps_by_radius: bool = False  # by η·R², where R is the length of the longest point
    unit_length: bool = False  # of each row, with its constant input
    decay: str = ""  # the rate is η/k, at the kth "update" or "epoch"
    pockets_by_epoch: bool = False  # the pocket looks only at the weights that end an epoch
    # Bugs
    zero_one_labels: bool = False
    no_bias: bool = False
    wrong_sign: str = ""  # of the "labels", or in the change to the "weights", "bias" or "both"
    skips_row: int = 0  # counted from 1
    score_without_bias: bool = False
    always_updates: bool = False
    overwrites: str = ""  # the "weights", the "bias" or "both"
    resets: bool = False
    truncates: str = ""  # the new "weights", or each "change"
    label_mismatch: str = ""  # the change is in proportion to the "error" y - ŷ, or to the "label"
    # Bugs that only data of several widths can tell from a convention
    bias_per_input: bool = False
    skips_weight: str = ""  # the "first" or the "last"

    def as_ours(self, rows: Floats) -> Floats:
        """Printed weights, with the bias last and added to the score."""
        if self.bias_first:
            rows = np.concatenate([rows[..., 1:], rows[..., :1]], axis=-1)
        if self.negated_bias:
            rows = np.concatenate([rows[..., :-1], -rows[..., -1:]], axis=-1)
        return rows

    @property
    def bugs(self) -> list[str]:
        return [cause for field, cause in BUGS.items() if getattr(self, field)]

    @property
    def assumptions(self) -> int:
        """How many of the order and the start are assumed to differ from the setup's."""
        return self.any_order + bool(self.own_start)

    def trusts_no_more_than(self, other: "Hypothesis") -> bool:
        return self.any_order <= other.any_order and bool(self.own_start) <= bool(other.own_start)

    def can_happen(self, problem: Problem) -> bool:
        """False if one cause would hide or cancel another, or could explain anything at all."""
        needs_epochs = self.batch or self.resets or self.decay == "epoch"
        fits_any_row = self.always_updates or self.label_mismatch
        if self.any_order and (needs_epochs or fits_any_row or self.printed != "updates"):
            return False
        converges = self.skips_row or self.zero_one_labels or self.score_without_bias
        if self.printed == "final" and self.bugs and not converges:
            return False
        if self.batch and (self.overwrites or self.truncates or self.label_mismatch):
            return False
        if self.negated_bias and (self.wrong_sign or self.no_bias):
            return False
        if (self.swapped_labels and self.wrong_sign) or (
            self.half_step_at_ties and self.label_mismatch
        ):
            return False
        return not self.truncates or bool((self.rate * problem.z % 1).any())

    def causes(self, setup: "Hypothesis") -> tuple[str, ...]:
        fields = (CONVENTIONS | BUGS).items()
        causes = [cause for field, cause in fields if getattr(self, field) != getattr(setup, field)]
        if setup.own_start and "start" in causes:  # the setup's own random start, printed or not
            causes.remove("start")
        return tuple(dict.fromkeys(causes))


CONVENTIONS = {
    "tie": "tie",
    "half_step_at_ties": "tie",
    "rate": "rate",
    "bias_first": "bias-first",
    "negated_bias": "negated-bias",
    "any_order": "order",
    "own_start": "start",
    "swapped_labels": "swapped-labels",
    "batch": "batch",
    "batch_mean": "batch-mean",
    "threshold": "threshold",
    "bias_steps_by_1": "bias-rate",
    "bias_steps_by_radius": "bias-radius",
    "unit_length": "unit-length",
    "decay": "decaying-rate",
    "pockets_by_epoch": "pocket-by-epoch",
}
# Conventions of code that only calling it shows, and not its weights.
HABITS = (
"not-returned", "global-data", "side-error", "made-up-value", "one-step-epochs", "predict-labels",
)  # fmt: skip
BUGS = {
    "zero_one_labels": "zero-one-labels",
    "no_bias": "no-bias",
    "wrong_sign": "sign",
    "skips_row": "skips-row",
    "score_without_bias": "score-without-bias",
    "always_updates": "always-updates",
    "overwrites": "overwrites",
    "resets": "resets",
    "truncates": "truncation",
    "label_mismatch": "label-mismatch",
    "bias_per_input": "bias-per-input",
    "skips_weight": "skips-weight",
}


def layouts(base: Hypothesis, problem: Problem) -> Iterator[Hypothesis]:
    """The ways to print the same perceptron."""
    either = (False, True) if problem.bias else (False,)
    # Which of two words is positive is anyone's choice. With numbers it is not.
    swaps = (False,) if are_numbers(problem.train.classes) else (False, True)
    for swapped, negated, first in product(swaps, either, either):
        yield base._replace(bias_first=first, negated_bias=negated, swapped_labels=swapped)


def variants(base: Hypothesis, problem: Problem, thresholds: list[float]) -> Iterator[Hypothesis]:
    """The rule itself, and the other correct ones that courses teach."""
    yield base
    if not problem.rule.level:
        yield base._replace(half_step_at_ties=True)
    yield base._replace(batch=True)
    if problem.bias:
        yield base._replace(bias_steps_by_1=True)
    yield from (base._replace(decay=unit) for unit in ("update", "epoch"))
    yield from (base._replace(threshold=threshold) for threshold in thresholds)


def faulty(base: Hypothesis, problem: Problem) -> Iterator[Hypothesis]:
    """With one bug, in each of its forms."""
    for field, forms in _forms_of_bugs(problem).items():
        yield from (base._replace(**{field: form}) for form in forms)


def doubly_faulty(base: Hypothesis, problem: Problem) -> Iterator[Hypothesis]:
    """With two or three of the commonest bugs at once."""
    forms = _forms_of_bugs(problem)
    common = [field for field in ("zero_one_labels", "no_bias", "wrong_sign") if forms[field]]
    for fields in (*combinations(common, 2), *combinations(common, 3)):
        for chosen in product(*(forms[field] for field in fields)):
            yield base._replace(**dict(zip(fields, chosen)))


def _forms_of_bugs(problem: Problem) -> dict[str, list[Any]]:
    parts = ["both", "bias", "weights"] if problem.bias else ["both"]
    with_bias = [True] if problem.bias else []
    return {
        "zero_one_labels": [True],
        "no_bias": with_bias,
        "wrong_sign": [*parts, "labels"] if are_numbers(problem.train.classes) else parts,
        "skips_row": [len(problem), 1],
        "score_without_bias": with_bias,
        "always_updates": [True],
        "overwrites": parts,
        "resets": [True],
        "truncates": ["weights", "change"],
        "label_mismatch": ["error", "label"],
    }


def allowed_causes(names: str | Iterable[str]) -> frozenset[str]:
    """The conventions that a marker accepts. In one text, commas or spaces separate them."""
    given = names.replace(",", " ").split() if isinstance(names, str) else list(names)
    if given == ["none"]:
        return frozenset()
    known = [*dict.fromkeys(CONVENTIONS.values()), *HABITS]
    for name in given:
        if name not in known:
            what = "is a bug, and a bug never passes" if name in BUGS.values() else "is no cause"
            raise InputError(
                f"{quoted(str(name))} {what}. {flag('allow')} takes none, "
                f"or any of {listing(known, most=len(known))}."
            )
    return frozenset(given)


def passes(verdict: str, causes: Iterable[str], allowed: frozenset[str]) -> bool:
    return verdict == "match" or (verdict == "convention" and allowed.issuperset(causes))
