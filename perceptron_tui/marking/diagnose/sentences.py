"""What `diagnose` found, in sentences."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from perceptron_tui.marking.diagnose.hypothesis import Hypothesis
from perceptron_tui.marking.diagnose.search import Explanation
from perceptron_tui.marking.diagnose.vectors import MARKER
from perceptron_tui.marking.diagnose.verdict import Diagnosis, WhyUnchecked
from perceptron_tui.render.numbers import number
from perceptron_tui.support import count, listing

PRINT_STATEMENTS = {
    "Python": f'print("{MARKER}", *w, b)',
    "R": f'cat("{MARKER}", w, b, "\\n")',
    "MATLAB": f"disp(['{MARKER} ' num2str([w(:)' b], 10)])",
    "Java": f'System.out.println("{MARKER} " + java.util.Arrays.toString(w) + " " + b);',
    "C": f'printf("{MARKER} %.10g %.10g %.10g\\n", w[0], w[1], b);',
}
PRINT_ADVICE = (
    "This always works: print this line at the start, and after every update. Other lines are "
    "then ignored. Leave b out if it is part of w."
)
_CAUSES = {
    "tie": "a score of exactly 0 is treated as in --tie {h.tie}",
    "rate": "the learning rate is {rate}",
    "order": "the points come in another order",
    "start": "the weights start somewhere else",
    "bias-first": "the bias is printed first, not last",
    "negated-bias": "the bias is kept as a threshold, with the opposite sign",
    "swapped-labels": "the other class is taken as +1",
    "batch": "each update adds up a whole epoch's mistakes, as --batch does",
    "batch-mean": "each update is divided by the number of {h.batch_mean}",
    "threshold": "the score is compared with a constant near {h.threshold:g}, not with 0",
    "bias-rate": "the bias moves by 1, whatever the rate",
    "bias-radius": "the bias moves by η·R², where R is the length of the longest point",
    "unit-length": "each row is first scaled to a length of 1",
    "decaying-rate": "the rate is η/k at the kth {h.decay}",
    "pocket-by-epoch": "the pocket is filled only at the end of an epoch, not after each update",
    "not-returned": "the weights are right in its variables, but it does not always return them",
    "global-data": "it reads the script's data, so it is right only when it is given the same",
    "side-error": "a line fails on these data, and the weights are right if it is left out",
    "made-up-value": "it is right with a value that check made up, and may be wrong with others",
    "one-step-epochs": "each of its epochs is a single step, not a pass through the rows",
    "predict-labels": "predict gives the right side, but with other numbers than the labels",
    "zero-one-labels": "labels are 0 and 1, so y·x is 0 for one class. Map 0 to -1 first",
    "no-bias": "the bias never changes. Append a 1 to each x, or add y to b at each update",
    "sign": "updates have the wrong sign. After a mistake, add y·x to w",
    "skips-row": "row {h.skips_row:,} is never visited. Check the loop's range, and any header",
    "score-without-bias": "the score leaves out the bias. It is w·x + b",
    "always-updates": "every row causes an update, right or wrong. Update only after a mistake",
    "overwrites": "an update replaces the {overwritten}. Write += where you have =",
    "resets": "the weights go back to the start in each epoch. Set them once, before the loop",
    "truncation": "fractions are cut off. Keep the weights and the rate as floats",
    "label-mismatch": "predictions are 0 or 1, but labels are -1 or 1. Use one pair for both",
    "bias-per-input": "the bias is updated once for each input. Take it out of the inner loop",
    "skips-weight": "the {h.skips_weight} weight never changes. Check the inner loop's range",
}
_CONDITIONS = {
    "tie": "the rule for ties below",
    "rate": "a rate of {rate}",
    "order": "another order of the rows",
    "start": "another start",
    "bias-first": "the bias to come first",
    "negated-bias": "a threshold in place of the bias",
    "swapped-labels": "the other class to be +1",
    "batch": "batch updates",
    "threshold": "a threshold near {h.threshold:g}",
    "bias-rate": "the bias to move by 1",
    "decaying-rate": "a rate that shrinks",
}
LOOKALIKES = {
    "rate": "a rate that is applied twice",
    "order": "a loop that skips rows",
    "bias-rate": "a bias that is updated once for each input",
}
_TRY_CHECK = ["check can tell more, because it runs your code:", "  perceptron-tui check mine.py"]
_WHY_UNCHECKED = {
    WhyUnchecked.TOO_FEW_ROWS: (
        "a correct program could print this, but too little is printed to show it."
    ),
    WhyUnchecked.TOO_FEW_DECIMALS: (
        "it could be right, but rounding hides too much. Print more digits."
    ),
    WhyUnchecked.NO_BIAS_PRINTED: "the weights are printed without the bias. Print that too.",
    WhyUnchecked.UNKNOWN_RULE: "it ends well, but its steps fit no rule that diagnose knows.",
    WhyUnchecked.SEVERAL_RUNS: "it seems to hold several runs, which could be right. Give one.",
}


def print_statements() -> list[str]:
    return [f"{language:<7} {code}" for language, code in PRINT_STATEMENTS.items()]


def in_brief(diagnosis: Diagnosis) -> str:
    """A few words, for a table of many."""
    causes = ", ".join(diagnosis.causes)
    if diagnosis.why_unchecked is WhyUnchecked.RIVAL:
        return f"also fits {causes or 'stopping too soon'}"
    if diagnosis.why_unchecked is not None:
        return diagnosis.why_unchecked.name.lower().replace("_", " ")
    if (closest := diagnosis.closest) is not None:
        return f"right for {count(closest.outcome.last.updates, 'update')}"
    found = diagnosis.explanation
    assert found is not None
    if diagnosis.verdict == "incomplete":
        return f"stops after {count(found.outcome.last.updates, 'update')}"
    if diagnosis.verdict == "bug":
        return ", ".join(found.hypothesis.bugs)
    seen = {"updates": "", "epochs": "seen once an epoch", "final": "final weights only"}
    return "; ".join(filter(None, [causes, seen[diagnosis.checked]]))


def headline(diagnosis: Diagnosis) -> str:
    found, verdict = diagnosis.explanation, diagnosis.verdict
    if diagnosis.why_unchecked is WhyUnchecked.RIVAL:
        assert diagnosis.rival is not None
        fault = "a bug" if diagnosis.rival.hypothesis.bugs else "one that stops too soon"
        return f"Unchecked: a correct program could print this, but so would {fault}."
    if diagnosis.why_unchecked is not None:
        return f"Unchecked: {_WHY_UNCHECKED[diagnosis.why_unchecked]}"
    if found is None and diagnosis.doubtful:
        return "Unexplained: no correct program that diagnose knows gives these weights."
    if found is None:
        return "Unexplained: no convention or bug that diagnose knows gives these weights."
    updates = count(found.outcome.last.updates, "update")
    if found.hypothesis.own_start and found.hypothesis.printed != "updates":
        updates += " since its first weights"
    if verdict == "match":
        return f"Match: {updates}, just as this setup gives. It is right on these data."
    if verdict == "convention":
        return f"Convention: correct only if you meant {_conditions(found)} ({updates})."
    if verdict == "bug":
        return f"Bug: the fault below reproduces everything printed ({updates})."
    due = found.outcome.next_row
    still = "nothing was learned" if due is None else f"row {due + 1:,} would still cause one"
    if diagnosis.doubtful:
        return f"Incomplete: it stops after {updates}, while a row would still cause one."
    return f"Incomplete: right for {updates}, but then it stops while {still}."


def _conditions(found: Explanation) -> str:
    h = found.hypothesis
    meant = [_CONDITIONS[cause].format(h=h, rate=number(h.rate)) for cause in found.causes]
    return listing(meant, most=len(meant))


def cause_lines(found: Explanation) -> list[str]:
    return [f"  {cause}: {meaning(cause, found.hypothesis)}." for cause in found.causes]


def meaning(cause: str, h: Hypothesis) -> str:
    if cause == "tie" and h.half_step_at_ties:
        return "a score of exactly 0 makes half an update, as w ← w + (y - sign(score))·x does"
    if cause == "sign" and h.wrong_sign in ("weights", "bias"):
        return f"the change to the {h.wrong_sign} has the wrong sign. Add y·x to w, and y to b"
    if cause == "sign" and h.wrong_sign == "labels":
        return "it learns the opposite labels. Check which class is +1"
    overwritten = h.overwrites.replace("both", "weights and the bias")
    return _CAUSES[cause].format(h=h, rate=number(h.rate), overwritten=overwritten)


def details(diagnosis: Diagnosis) -> list[str]:
    """The lines that go under the headline."""
    lines, doubts = _findings(diagnosis), _doubts(diagnosis)
    cannot_tell = doubts or diagnosis.verdict in ("unchecked", "unexplained")
    return [*lines, *doubts, *(_TRY_CHECK if cannot_tell else [])]


def _doubts(diagnosis: Diagnosis) -> list[str]:
    """What else would print the same."""
    if diagnosis.doubtful == ("order",):
        return [
            "The updates do not follow the rows' order. That could be another order and too few "
            "epochs, or a wrong test for a mistake. The printout cannot tell which."
        ]
    if diagnosis.doubtful:
        return ["The printout shows too little to single out a cause."]
    slips = [LOOKALIKES[cause] for cause in diagnosis.causes if cause in LOOKALIKES]
    if diagnosis.verdict == "convention" and slips:
        return [f"A printout cannot tell this from a slip, such as {' or '.join(slips)}."]
    return []


def _findings(diagnosis: Diagnosis) -> list[str]:
    found, rival = diagnosis.explanation, diagnosis.rival
    if diagnosis.why_unchecked is WhyUnchecked.RIVAL:
        assert found is not None and rival is not None
        return _two_readings(found, rival)
    if found is None or diagnosis.why_unchecked:
        return []
    lines = cause_lines(replace(found, causes=diagnosis.causes))
    if diagnosis.runs > 1:
        lines.append(
            f"It prints {diagnosis.runs} runs, and each was checked. This report is about the "
            f"one from line {diagnosis.printout.lines[0]:,}."
        )
    if diagnosis.verdict == "incomplete" and not diagnosis.printout.rows.any():
        lines.append(
            "At w = 0 every score is 0, so a test of y·score < 0 is never true. Use ≤ 0. "
            "Weights also stay 0 if they are integers at a small rate, or if y is 0 for one class."
        )
    elif rival is not None and not diagnosis.doubtful:
        lines += ["It may need more epochs. This bug would also stop it there:"]
        lines += [line for line in cause_lines(rival) if line not in lines]
    if diagnosis.verdict in ("match", "convention"):
        lines += _how_much_it_shows(found)
        if found.outcome.last.updates and not (diagnosis.printout.rows % 1).any():
            lines.append(
                "To check too that your weights can hold fractions, run it at a rate of 0.5."
            )
    return lines


def _two_readings(correct: Explanation, rival: Explanation) -> list[str]:
    conventions = cause_lines(correct)
    faults = [line for line in cause_lines(rival) if line not in conventions]
    way_out = "To tell them apart, run it on checkup, from zero and in the file's order."
    if "order" in correct.causes and "order" not in rival.causes:
        way_out = "If it should take the rows in the file's order, the second is true."
    return [
        "Either it is correct, and:" if conventions else "Either it is correct.",
        *conventions,
        "Or, instead:" if rival.hypothesis.bugs else "Or it stops too soon.",
        *faults,
        way_out,
    ]


def _how_much_it_shows(found: Explanation) -> list[str]:
    outcome, printed, lines = found.outcome, found.hypothesis.printed, []
    if not outcome.last.updates:
        lines.append("There was no update to check: the first weights need none.")
    elif printed == "epochs":
        lines.append(
            f"The weights were printed once an epoch. All {outcome.rows_checked:,} are right, "
            "but the updates within an epoch were not seen."
        )
    elif printed == "final":
        lines.append(
            "Only the final weights were printed. They are correct, but no update was seen, "
            "and final weights can be copied."
        )
        if found.causes:
            lines.append("Another order of the rows might also end at these weights.")
    if outcome.last.updates and outcome.next_row is not None:
        lines.append("It stops before converging. Use --max-updates to say where it should stop.")
    return lines


def lines_read_sentence(diagnosis: Diagnosis) -> str:
    lines = diagnosis.printout.lines_read
    runs = [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in spans(lines)]
    which = listing(runs) if len(runs) <= 5 else f"{', '.join(runs[:3])}, … and {runs[-1]}"
    bias = (
        " They have one number too few, so the bias is missing."
        if diagnosis.printout.lacks_bias
        else ""
    )
    return f"The weights were read from line{'s' if len(lines) > 1 else ''} {which}.{bias}"


def unrevealed_sentences(faults: list[str], data: str = "checkup") -> list[str]:
    if not faults:
        return []
    return [
        f"These data and options could not have revealed: {listing(faults)}. "
        f"With the default options, the dataset {data} reveals them all: "
        f"perceptron-tui generate {data} -o {data}.csv"
    ]


def spans(lines: Sequence[int]) -> list[list[int]]:
    """The first and last of each unbroken run."""
    runs = (list(run) for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    return [[run[0][1], run[-1][1]] for run in runs]
