"""What `check` found, in sentences that suit a terminal, a notebook and a failed assert."""

import textwrap
from dataclasses import replace

import numpy as np

from perceptron_tui.marking.checking.calling import CallFailed, Trainer
from perceptron_tui.marking.checking.cases import Case
from perceptron_tui.marking.checking.evidence import Returns
from perceptron_tui.marking.checking.expecting import CodeReading
from perceptron_tui.marking.checking.judging import Judgement
from perceptron_tui.marking.checking.shrinking import Counterexample
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, passes
from perceptron_tui.marking.diagnose.sentences import meaning
from perceptron_tui.render.cells import Theme
from perceptron_tui.setup.arguments import PROGRAM, option_words
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import Floats, count, exact, listing
from perceptron_tui.support.shell import printing, shell_line

_WIDTH = 76  # pytest puts "E   " before each line
_MOST_LISTED = 4
_ORDERS = {
    "first": "it always goes back to the first point that is a mistake",
    "shuffle": "it visits the points in an order of its own",
    "misclassified": "it picks a misclassified point at random",
    "random": "it picks each point at random",
}


def error_report(train: Trainer, failure: CallFailed) -> str:
    first, *rest = failure.lines
    lines = [*_said(f"Error: {first}", ascii=False)]
    for line in rest:
        lines += [line] if line.startswith(" ") else _said(line, ascii=False)
    if train.inputs_handled == {2} and failure.case.inputs != 2:
        zeros = [0] * (2 + failure.case.problem.bias)
        lines += _said(
            f"It worked with 2 inputs, and this call has {failure.case.inputs}. Take the number "
            f"from X.shape[1]. If it is meant for 2 inputs only, add init={zeros} to check."
        )
    return "\n".join([*lines, "", "It was called like this:", *_call(train, failure.case)])


def report(
    returns: Returns, found: Judgement, allowed: frozenset[str], shown: Counterexample | None
) -> str:
    passed = passes(found.verdict, found.causes, allowed)
    lines = _said(_headline(returns, found, passed))
    if found.reading:
        # Beside a bug, the small case lists the harmless differences.
        for cause in found.reading.hypothesis.bugs or found.causes:
            lines += _said(f"{cause}: {_meaning(cause, found.reading)}.", indent="  ")
    for sentence in [] if passed else _ways_out(returns, found, allowed):
        lines += _said(sentence)
    return "\n".join([*lines, *(_small_case(returns, shown) if shown else [])])


def _said(sentence: str, indent: str = "", ascii: bool = True) -> list[str]:
    """It is ASCII because a grader's log, or a pipe on Windows, may not take anything else."""
    text = Theme(ascii=ascii).text(sentence)
    return textwrap.wrap(
        text, _WIDTH, initial_indent=indent, subsequent_indent=2 * indent, break_on_hyphens=False
    )


def _headline(returns: Returns, found: Judgement, passed: bool) -> str:
    name, sets = returns.train.name, count(len(returns.cases), "data set")
    if passed and found.reading and found.reading.has_random_order:
        fit = "On tiny data sets each result is one that some order gives, and larger ones end "
        differs = ", with the allowed differences below" if found.causes else ""
        return f"Passed ({found.verdict}): {name} fits the perceptron{differs}. {fit}separated."
    if passed:
        differs = ", with these allowed differences:" if found.causes else "."
        return f"Passed ({found.verdict}): {name} gives the perceptron's weights on {sets}{differs}"
    if found.verdict == "convention":
        return f"Not passed (convention): {name} is correct only if you meant this:"
    if found.verdict == "bug":
        return f"Failed (bug): this explains what {name} returned on all {sets}:"
    if found.verdict == "unchecked":
        return f"Not passed (unchecked): {name} {_why_unchecked(found)}"
    if found.epochs:
        also = ", with these differences:" if found.causes else "."
        return f"Failed ({found.verdict}): {name} {found.epochs}. Its updates are right{also}"
    if found.verdict == "incomplete":
        return f"Failed (incomplete): {name} never changes the weights."
    return f"Failed (unexplained): {name} is not the perceptron, and no known bug explains it."


def _why_unchecked(found: Judgement) -> str:
    if "order" in found.causes:
        return "does not take the rows in order, so its weights cannot be compared."
    if "start" in found.causes:
        return "does not start from zero, so its weights cannot be compared."
    return "gives different weights when it is called again with the same arguments."


def _meaning(cause: str, reading: CodeReading) -> str:
    hypothesis = reading.hypothesis
    if cause == "order":
        return _ORDERS[reading.order]
    if cause == "bias-first":
        return "the bias comes first, not last"
    if cause == "tie" and not hypothesis.half_step_at_ties:
        return f'a score of exactly 0 is treated as with tie="{hypothesis.tie}"'
    if cause == "skips-row":
        which = "first" if hypothesis.skips_row == 1 else "last"
        return f"the {which} row is never visited. Check the loop's range"
    return meaning(cause, hypothesis)


def _ways_out(returns: Returns, found: Judgement, allowed: frozenset[str]) -> list[str]:
    if found.verdict == "unchecked":
        if found.reading:
            order = found.reading.order
            return [f'If that is meant, add order="{order}" to check. If not, take them in order.']
        if found.causes:
            return [
                "Start every weight and the bias at 0, or add your first weights to check as init."
            ]
        return [
            "Start every weight and the bias at 0 inside the function, and keep nothing between "
            'calls. If it shuffles the rows, add order="shuffle" to check.'
        ]
    if returns.never_move:
        return [
            "At w = 0 every score is 0, so a test of y·score < 0 is never true. If you have that "
            "test, use ≤ 0. Check too that the loop runs, and that you return what it updates."
        ]
    if "label-mismatch" in found.causes:
        return ["If it is meant for the labels 0 and 1, add labels=(0, 1) to check."]
    if found.verdict != "convention" or found.reading is None:
        return []
    hypothesis, sentences = found.reading.hypothesis, []
    if hypothesis.rate == 2 * returns.base.rate and returns.train.labels.tolist() == [-1, 1]:
        sentences.append(
            "With labels -1 and 1, y - prediction is 2 or -2, so an update that uses it doubles "
            "the rate."
        )
    return [*sentences, f"If you did, add {_keywords(found.causes, hypothesis, allowed)} to check."]


def _keywords(causes: tuple[str, ...], hypothesis: Hypothesis, allowed: frozenset[str]) -> str:
    declared = {"rate": exact(hypothesis.rate), "batch": "True"}
    if not hypothesis.half_step_at_ties:
        declared["tie"] = f'"{hypothesis.tie}"'
    keywords = [f"{cause}={declared[cause]}" for cause in causes if cause in declared]
    others = [cause for cause in causes if cause not in declared]
    if not set(others) <= allowed:
        keywords.append(f"allow={others}".replace("'", '"'))
    return ", ".join(keywords)


def _small_case(returns: Returns, shown: Counterexample) -> list[str]:
    case, hypothesis = shown.case, shown.reading.hypothesis
    lines = ["", "Here is a small case:", *_call(returns.train, case)]
    lines.append(f"  You return      {_vector(shown.returned)}")
    expected = [_vector(_as_theirs(w, hypothesis)) for w in shown.expected]
    if not expected:
        lines += _said("These points are separable, and those weights do not separate them.", "  ")
    elif len(expected) == 1:
        in_any_order = " in any order" * shown.reading.has_random_order
        lines.append(f"  The rule gives  {expected[0]}{in_any_order}")
    else:
        why = "the order" if shown.reading.has_random_order else "rounding"
        gives = listing(expected, "or", _MOST_LISTED)
        lines += _said(f"The rule gives  {gives}, depending on {why}", "  ")
    if assumed := hypothesis.causes(returns.base):
        conventions = "; ".join(_meaning(cause, shown.reading) for cause in assumed)
        lines += _said(
            f"To come closest to your results, the rule was run like this: {conventions}."
        )
    elif case.problem.bias:
        lines.append("The last number is the bias.")
    return [
        *lines,
        "",
        "To step through it in the app, run this and press m:",
        f"  {_command(shown)}",
    ]


def _as_theirs(w: Floats, hypothesis: Hypothesis) -> Floats:
    w = np.append(w[:-1], -w[-1]) if hypothesis.negated_bias else w
    return np.roll(w, 1) if hypothesis.bias_first else w


def _vector(values: Floats) -> str:
    return f"[{', '.join(f'{value + 0.0:.7g}' for value in values.round(12))}]"


def _call(train: Trainer, case: Case) -> list[str]:
    extra, keywords = train.extra_arguments(case)
    arguments = ["X", "y", *map(str, extra), *(f"{k}={v}" for k, v in keywords.items())]
    rows = ", ".join(_vector(point).replace(" ", "") for point in case.points)
    code = [
        f"X = np.array([{rows}], dtype=float)",
        f"y = np.array({train.labels_of(case).tolist()})",
        f"{train.name}({', '.join(arguments)})",
    ]
    epochs = f"  # {count(case.epochs, 'epoch')}" if extra and case.epochs else ""
    code[-1] += epochs
    return [line for text in code for line in _said(text, "  ", ascii=False)]


def _command(shown: Counterexample) -> str:
    case, hypothesis = shown.case, shown.reading.hypothesis
    setup = replace(
        case.setup, seed=0, tie=hypothesis.tie, rate=hypothesis.rate, max_epochs=case.epochs
    )
    header = [*case.problem.train.columns, "y"]
    rows = [map(exact, [*point, label]) for point, label in zip(case.points, case.labels)]
    table = [",".join(row) for row in [header, *rows]]
    options = option_words(setup.texts(Setup()))
    return f"{printing(table)} | {shell_line([PROGRAM, '-', *options])}"
