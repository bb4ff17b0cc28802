"""What `check` found, in sentences that suit a terminal, a notebook and a failed assert."""

import re
import textwrap
from collections.abc import Iterable
from contextvars import Context
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.calling import (
    CallFailed,
    Trainer,
    csv_lines,
    setting,
    settings,
)
from perceptron_tui.marking.checking.cases import MOST_ROWS, Case
from perceptron_tui.marking.checking.evidence import Returns
from perceptron_tui.marking.checking.expecting import CodeReading
from perceptron_tui.marking.checking.judging import Judgement, vector_text
from perceptron_tui.marking.checking.shrinking import Counterexample
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, passes
from perceptron_tui.marking.diagnose.sentences import meaning
from perceptron_tui.render.cells import Theme
from perceptron_tui.setup.arguments import PROGRAM, option_words
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import Floats, count, exact, flag, listing, printable
from perceptron_tui.support.shell import printing, shell_line

_MOST_LISTED = 4
_ERRORS_OF_FORM = "ValueError", "TypeError", "IndexError"
_ORDERS = {
    "first": "it always goes back to the first point that is a mistake",
    "shuffle": "it visits the points in an order of its own",
    "misclassified": "it picks among the misclassified points in its own way",
    "random": "it picks each point at random",
}
_KINDS = {"last": "the perceptron", "averaged": "the averaged perceptron", "pocket": "the pocket"}
_WIDTH = 76  # pytest puts "E   " before each line
_ADAPTER = [
    "Add a function like this one, and check that:",
    "",
    "  def train(X, y, epochs):",
    "      ...  # call your code here",
    "      return w, b",
]


class CheckResult(str):
    """The report. It is a string because pytest cuts short any other message of an assert."""

    verdict: str
    causes: list[str]
    passed: bool
    reason: str  # its first sentence, for a table

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return str(self)


def result(
    verdict: str,
    headline: str,
    lines: Iterable[str] = (),
    causes: Iterable[str] = (),
    passed: bool = False,
) -> CheckResult:
    outcome = "Not passed" if verdict in ("convention", "unchecked") else "Failed"
    opening = {"error": "Error: ", "unreadable": ""}.get(
        verdict, f"{'Passed' if passed else outcome} ({verdict}): "
    )
    first = _said(opening + headline, ascii=verdict not in ("error", "unchecked"))
    found = CheckResult(headline if verdict == "unreadable" else "\n".join([*first, *lines]))
    found.verdict, found.causes, found.passed = verdict, list(causes), passed
    found.reason = headline.partition(". ")[0].rstrip(".:")
    return found


def needs_an_adapter(*doubts: str) -> CheckResult:
    return result("unchecked", " ".join(filter(None, doubts)), _ADAPTER)


def _said(sentence: str, indent: str = "", ascii: bool = True) -> list[str]:
    """It is ASCII because a grader's log, or a pipe on Windows, may not take anything else."""
    return textwrap.wrap(
        Theme(ascii=ascii).text(sentence),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=2 * indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def error_report(train: Trainer, failure: CallFailed, hints: list[str]) -> CheckResult:
    advice, case = [*failure.advice, failure.keyword, *hints], failure.case
    if failure.error in _ERRORS_OF_FORM and not train.inputs_handled:
        advice.append("If it takes its data in another form, check a function that converts them.")
    lines = [*failure.where, *(line for text in advice for line in _said(text, ascii=False))]
    lines += ["", "It was called like this:", *_call(train, case)] if case else []
    return result("error", f"{failure.what}.", lines)


def continued(found: CheckResult, sentence: str) -> CheckResult:
    longer = CheckResult("\n".join([found, "", *_said(sentence, ascii=False)]))
    vars(longer).update(vars(found))
    return longer


def hint(labels: tuple[Any, ...] | None, predictor: str | None) -> str:
    """For code that is right with other keywords."""
    meant = [_KINDS[predictor]] if predictor else []
    meant += [f"for the labels {labels[0]} and {labels[1]}"] if labels else []
    keywords = {"predictor": predictor, "labels": labels}
    to_add = settings({name: value for name, value in keywords.items() if value})
    return f"If it is meant to be {' '.join(meant)}, add {to_add} to check."


def how_to_state_epochs(train: Trainer, setup: Setup) -> str:
    if train.takes_epochs or setup.max_epochs:
        return ""
    return f"If the exercise fixes the number of epochs, state it with {flag('max_epochs')}."


def report(
    returns: Returns,
    found: Judgement,
    allowed: frozenset[str],
    shown: Counterexample | None,
    hints: list[str],
) -> CheckResult:
    passed, lines = passes(found.verdict, found.causes, allowed), []
    if found.reading:
        # Beside a bug, the small case lists the harmless differences.
        for cause in found.reading.hypothesis.bugs or found.causes:
            lines += _said(f"{cause}: {_meaning(cause, found.reading)}.", indent="  ")
    if "side-error" in found.causes:
        error = returns.train.habits["side-error"]
        lines += [*_said(f"{error.what}.", ascii=False), *error.where]
    for sentence in [] if passed else hints or _ways_out(returns, found, allowed):
        lines += _said(sentence)
    if returns.train.guesses and not shown:
        call = re.sub("[{}]", "", returns.train.call)
        place = printable(" and ".join(returns.train.facts.get("place", [])))
        read = f" The weights were read from {place}." * bool(place)
        lines += _said(f"It was called as {call}.{read}", ascii=False)
    if name := returns.train.facts.get("activation_name"):
        lines += _said(f"Its {printable(name)} was a step function from check, and not your own.")
    predict = returns.train.facts.get("predict")
    if passed and predict and not returns.train.predict_was_tested:
        lines += _said(
            f"Its {printable(predict)} could not be called on points alone, so it is untested."
        )
    if passed and not returns.train.takes_rate and (names := returns.train.facts.get("untried")):
        names = printable(listing(names))
        lines += _said(f"It was given no rate, and only the default of {names} was tried.")
    is_stated = returns.setup.max_epochs and not returns.train.takes_epochs
    if passed and is_stated and found.reading and found.reading.has_random_order:
        lines += _said("In a random order, the weights do not show the exact number of epochs.")
    for note in returns.train.facts.get("notes", []):
        lines += _said(printable(str(note)))
    lines += _small_case(returns, shown) if shown else []
    return result(found.verdict, _headline(returns, found, passed), lines, found.causes, passed)


def _headline(returns: Returns, found: Judgement, passed: bool) -> str:
    name, sets = returns.train.name, count(len(returns.cases), "data set")
    kind = _KINDS[returns.predictor]
    if passed and found.reading and found.reading.has_random_order:
        differs = ", with the allowed differences below" if found.causes else ""
        must_end = returns.predictor != "averaged" and any(c.must_converge for c in returns.cases)
        larger = ", and larger ones end separated" * must_end
        fit = f"On tiny data sets each result is one that some order gives{larger}."
        return f"{name} fits {kind}{differs}. {fit}"
    if passed:
        differs = ", with these allowed differences:" if found.causes else "."
        return f"{name} gives {kind}'s weights on {sets}{differs}"
    if found.verdict == "convention":
        return f"{name} is correct only if you meant this:"
    if found.fault:
        also = ", with these differences:" if found.reading and found.causes else "."
        return f"{name} {found.fault}{also}"
    if found.verdict == "bug":
        return f"this explains what {name} returned on all {sets}:"
    if found.verdict == "unchecked":
        return f"{name} {_why_unchecked(found)}"
    if found.verdict == "incomplete":
        return f"{name} never changes the weights."
    return f"{name} is not {kind}, and no known bug explains it."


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
        return f"a score of exactly 0 is treated as with {setting('tie', hypothesis.tie)}"
    if cause == "resets":  # the final weights cannot tell the two apart
        return "only one epoch counts. Either each resets the weights, or the loop ends after one"
    if cause == "skips-row":
        which = "first" if hypothesis.skips_row == 1 else "last"
        return f"the {which} row is never visited. Check the loop's range"
    return meaning(cause, hypothesis)


def _ways_out(returns: Returns, found: Judgement, allowed: frozenset[str]) -> list[str]:
    if found.verdict == "unchecked":
        if found.reading:
            order = setting("order", found.reading.order)
            return [f"If that is meant, add {order} to check. If not, take them in order."]
        if found.causes:
            return [
                "Start every weight and the bias at 0. A random start can be checked too, if it "
                "comes from np.random or random with no generator of its own."
            ]
        return [
            "Start every weight and the bias at 0 inside the function, and keep nothing between "
            f"calls. If it shuffles the rows, add {setting('order', 'shuffle')} to check."
        ]
    if returns.never_move:
        return [
            "At w = 0 every score is 0, so a test of y·score < 0 is never true. If you have that "
            "test, use ≤ 0. Check too that the loop runs, and that you return what it updates."
        ]
    if found.verdict == "incomplete":
        return [how_to_state_epochs(returns.train, returns.setup)]
    if found.verdict != "convention" or found.reading is None:
        return []
    if "made-up-value" in found.causes:
        names = listing(returns.train.made_up)
        return [f"If you meant that value for {names}, check a function that passes it."]
    if "side-error" in found.causes:  # on other data that line may run, and spoil the weights
        return ["Mend that line, or move it out of what trains."]
    hypothesis, sentences = found.reading.hypothesis, []
    if hypothesis.rate == 2 * returns.base.rate and list(returns.train.labels) == [-1, 1]:
        sentences.append(
            "With labels -1 and 1, y - prediction is 2 or -2, so an update that uses it doubles "
            "the rate."
        )
    if "bias-rate" in found.causes and returns.setup.init != "zero":
        return sentences  # with one number of inputs, allowing it could pass bias-per-input
    return [*sentences, f"If you did, add {_keywords(returns, found, allowed)} to check."]


def _keywords(returns: Returns, found: Judgement, allowed: frozenset[str]) -> str:
    assert found.reading is not None
    hypothesis = found.reading.hypothesis
    declared: dict[str, Any] = {"batch": True}
    if not returns.train.takes_rate:  # or else it would be passed, and multiplied again
        declared["rate"] = float(hypothesis.rate)
    if not hypothesis.half_step_at_ties:
        declared["tie"] = hypothesis.tie
    keywords = {cause: declared[cause] for cause in found.causes if cause in declared}
    others = [cause for cause in found.causes if cause not in declared]
    return settings(keywords if set(others) <= allowed else keywords | {"allow": others})


def _small_case(returns: Returns, shown: Counterexample) -> list[str]:
    case, hypothesis = shown.case, shown.reading.hypothesis
    is_small = len(case) <= MOST_ROWS
    lines = ["", f"Here is a {'small ' * is_small}case:", *_call(returns.train, case)]
    if case.own_start is not None:
        lines.append(f"  You start at    {vector_text(case.own_start)}")
    lines.append(f"  You return      {vector_text(shown.returned)}")
    expected = [vector_text(_as_theirs(w, hypothesis)) for w in shown.expected]
    if not expected:
        lines += _said("These points are separable, and those weights do not separate them.", "  ")
    elif len(expected) == 1:
        in_any_order = " in any order" * shown.reading.has_random_order
        lines.append(f"  The rule gives  {expected[0]}{in_any_order}")
    else:
        why = "the order" if shown.reading.has_random_order else "ties and when it stops"
        gives = listing(expected, "or", _MOST_LISTED)
        lines += _said(f"The rule gives  {gives}, depending on {why}", "  ")
    if assumed := hypothesis.causes(returns.base):
        conventions = "; ".join(_meaning(cause, shown.reading) for cause in assumed)
        lines += _said(
            f"To come closest to your results, the rule was run like this: {conventions}."
        )
    elif case.problem.bias:
        lines.append("The last number is the bias.")
    if is_small:
        lines += [
            "",
            "To step through it in the app, run this and press m:",
            f"  {_command(shown)}",
        ]
    return lines


def _as_theirs(w: Floats, hypothesis: Hypothesis) -> Floats:
    w = np.append(w[:-1], -w[-1]) if hypothesis.negated_bias else w
    return np.roll(w, 1) if hypothesis.bias_first else w


def _call(train: Trainer, case: Case) -> list[str]:
    request, facts = train.request(case), train.facts
    call = train.call
    for role in ("epochs", "rate", "inputs", "rows", "seed", "shuffle"):
        call = call.replace(f"{{{role}}}", str(request[role]))
    if case.epochs:
        each = {"row": "on each row, for ", "epoch": "again and again, for "}
        call += f"  # {each.get(facts.get('unit', ''), '')}{count(case.epochs, 'epoch')}"
    if len(case) > MOST_ROWS:
        return [f"  {call}, on {len(case):,} rows"]
    if facts.get("is_a_command"):
        return [f"  {printing(csv_lines(request))} | {call}"]
    points = ", ".join(vector_text(point).replace(" ", "") for point in case.points)
    code = [f"X = np.array([{points}], dtype=float)", f"y = np.array({request['y']})"]
    return [line for text in (*code, call) for line in _said(text, "  ", ascii=False)]


def _command(shown: Counterexample) -> str:
    case, hypothesis = shown.case, shown.reading.on(shown.case)
    setup = replace(
        case.setup, seed=0, tie=hypothesis.tie, rate=hypothesis.rate, max_epochs=case.epochs,
        predictor=case.predictor,
    )  # fmt: skip
    if case.own_start is not None:
        setup = replace(setup, init=",".join(map(exact, hypothesis.as_ours(case.own_start))))
    header = [*case.problem.train.columns, "y"]
    rows = [map(exact, [*point, label]) for point, label in zip(case.points, case.labels)]
    table = [",".join(row) for row in [header, *rows]]
    options = Context().run(option_words, setup.texts(Setup()))  # as flags, even for Python
    return f"{printing(table)} | {shell_line([PROGRAM, '-', *options])}"
