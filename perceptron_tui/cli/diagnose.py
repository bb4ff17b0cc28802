"""perceptron-tui diagnose"""

import argparse
import os
from collections import Counter
from collections.abc import Sequence

from perceptron_tui.analysis.report import data_report
from perceptron_tui.cli.options import CommandParser, check_outputs, open_arguments
from perceptron_tui.cli.output import Output, print_json, print_note, write_csv
from perceptron_tui.cli.waiting import with_progress, with_spinner
from perceptron_tui.diagnose.reference import Reference
from perceptron_tui.diagnose.submissions import Submission, check, check_all, files_in
from perceptron_tui.diagnose.vectors import UnclearPrintout
from perceptron_tui.diagnose.verdict import Diagnosis, WhyUnchecked
from perceptron_tui.errors import InputError
from perceptron_tui.export.figures.names import check_figure_path
from perceptron_tui.files.reading import STANDARD_INPUT, display_name
from perceptron_tui.files.writing import check_name
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.prose import diagnosis as prose
from perceptron_tui.render.prose.difference import (
    rounding_remark,
    side_by_side,
    what_changed,
    what_was_right,
)
from perceptron_tui.simulation.opening import with_dense_points
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.text import count, listing, printable, spreadsheet_text

_EXAMPLES = [
    "generate checkup -o checkup.csv",
    "diagnose checkup.csv weights.txt    # what your code printed",
    "diagnose checkup.csv submissions/ --csv marks.csv",
    "diagnose train.dat weights.txt --tie negative --strict",
]
_COMMON = "--label --tie --rate --init --strict --csv --figure --json"
_OUTCOMES = {0: "passed", 1: "failed"}
_CSV_FIELDS = ("verdict", "checked", "updates", "first_difference")


def main(words: Sequence[str]) -> int:
    parser = CommandParser("diagnose", "DATA WEIGHTS... [options]", _EXAMPLES, _COMMON)
    parser.add_argument(
        "--strict", action="store_true", help="exit with 0 only if the verdict is match"
    )
    parser.add_argument("--csv", metavar="FILE", help="write a table with a line for each file")
    parser.add_figure("your last boundary beside this setup's")
    parser.add_data()
    parser.add_argument(
        "weights", metavar="WEIGHTS", nargs="+", help="what was printed: files, a folder, or -"
    )
    arguments = parser.parse(words)
    if arguments.data == STANDARD_INPUT and STANDARD_INPUT in arguments.weights:
        raise InputError("Only one of DATA and WEIGHTS can be piped in. Put the other in a file.")
    is_class = len(arguments.weights) > 1 or os.path.isdir(arguments.weights[0])
    if is_class and arguments.figure:
        raise InputError("--figure draws one submission. Name one file, or drop --figure.")
    figure = arguments.figure and check_figure_path(arguments.figure)
    table = arguments.csv and check_name(arguments.csv, ".csv")
    problem = _checked(with_dense_points(open_arguments(arguments), "diagnose").run.problem)
    paths = files_in(arguments.weights, table)
    check_outputs(arguments, table, figure)

    reference = Reference(problem)
    if is_class:
        submissions = with_progress(check_all(reference, paths), "Checking")
    else:
        submissions = [with_spinner(lambda: check(reference, paths[0]), "Replaying")]
    if table:
        _write_table(table, submissions, reference, arguments.strict)
    if figure and submissions[0].diagnosis:
        from perceptron_tui.export.figures import diagnosis, style

        drawn = diagnosis.figure_of(submissions[0].diagnosis, problem, reference.last_weights)
        print_note(style.save(drawn, figure))
    output = Output(arguments, table, figure)
    if is_class:
        _report_class(output, arguments, submissions, reference)
    else:
        _report_one(output, arguments, submissions[0], reference)
    return max(submission.status(arguments.strict) for submission in submissions)


def _checked(problem: Problem) -> Problem:
    drop = "It finds batch updates by itself. Give it the plain perceptron on two classes."
    problem.require("diagnose", Need.DUAL_FORM | Need.WEIGHTS, drop)
    if problem.setup.predictor != "last":
        raise InputError("diagnose follows the weights after each update. Drop --predictor.")
    if problem.setup.notation != "bias-last":
        raise InputError(
            "diagnose finds out by itself where you print the bias, and writes it last. "
            "Use --notation bias-last, or drop it."
        )
    return problem


def _report_one(
    output: Output, arguments: argparse.Namespace, submission: Submission, reference: Reference
) -> None:
    if arguments.json:
        print_json(submission.report(reference))
    if submission.diagnosis is None:
        name, lines = printable(display_name(submission.path)), [str(submission.error)]
        if name not in lines[0]:
            lines[0] = f"{name}: {lines[0]}"
        if isinstance(submission.error, UnclearPrintout):
            lines += [prose.PRINT_ADVICE, *(f"  {line}" for line in prose.print_statements())]
        raise InputError("\n".join(lines))
    if not arguments.json:
        _explain(output, submission.diagnosis, reference.problem)
        for line in prose.unrevealed_sentences(submission.unrevealed(reference)):
            output.say(line)


def _explain(output: Output, diagnosis: Diagnosis, problem: Problem) -> None:
    printout = diagnosis.printout
    output.heading(problem)
    output.say(prose.headline(diagnosis), "bold")
    for line in prose.details(diagnosis):
        output.say(line)
    found = diagnosis.explanation
    if found and (remark := rounding_remark(problem, printout, found)):
        output.say(remark)
    if diagnosis.why_unchecked not in (None, WhyUnchecked.RIVAL) and not printout.is_marked:
        output.say(prose.PRINT_ADVICE)
        for line in prose.print_statements():
            output.command(line)
    output.say()
    if (closest := diagnosis.closest) is not None:
        for line in (what_was_right(closest), *prose.cause_lines(closest)):
            output.say(line)
        output.table(side_by_side(problem, printout, closest), header=False, numbers=False)
        if remark := what_changed(problem, printout, closest):
            output.say(remark)
    elif found and (update := diagnosis.first_difference) is not None:
        ours = diagnosis.as_set_up
        # Its first row is no update, or its numbers would not line up with the setup's.
        is_unlike = {"start", "bias-first", "negated-bias"} & set(found.causes)
        if diagnosis.checked == ours.hypothesis.printed != "final" and not is_unlike:
            place = f"at update {update:,}" if diagnosis.checked == "updates" else "in this epoch"
            output.say(f"The first difference from this setup is {place}.")
            output.table(side_by_side(problem, printout, ours), header=False, numbers=False)
    output.say(prose.lines_read_sentence(diagnosis))


def _report_class(
    output: Output,
    arguments: argparse.Namespace,
    submissions: list[Submission],
    reference: Reference,
) -> None:
    if arguments.json:
        reports = [{"file": one.path, **one.report(reference)} for one in submissions]
        print_json({"data": data_report(reference.problem), "submissions": reports})
        return
    output.heading(reference.problem)
    outcomes = {one.path: _outcome(one, arguments.strict) for one in submissions}
    order = ["passed", "failed", "unchecked", "unreadable"]
    rows = [["file", "outcome", "verdict", "why"]]
    for one in sorted(submissions, key=lambda one: order.index(outcomes[one.path])):
        verdict = "" if one.verdict == outcomes[one.path] else one.verdict
        rows.append(
            [_short_name(one.path, arguments.weights), outcomes[one.path], verdict, _why(one)]
        )
    output.table(rows, numbers=False)
    totals = Counter(outcomes.values())
    tally = listing(f"{totals[outcome]:,} {outcome}" for outcome in order if totals[outcome])
    output.say(f"{count(len(submissions), 'file')}: {tally}.", "bold")
    if totals["unchecked"] or totals["unreadable"]:
        output.say("Unchecked and unreadable files may still be correct, so look at each one.")
    output.say("Give diagnose one file for its full report.")
    for line in prose.unrevealed_sentences(reference.unrevealed):
        output.say(line)


def _short_name(path: str, given: Sequence[str]) -> str:
    return os.path.relpath(path, given[0]) if len(given) == 1 else path


def _outcome(submission: Submission, strict: bool) -> str:
    return _OUTCOMES.get(submission.status(strict), submission.verdict)


def _why(submission: Submission) -> str:
    diagnosis = submission.diagnosis
    return str(submission.error) if diagnosis is None else prose.in_brief(diagnosis)


def _write_table(
    path: str, submissions: list[Submission], reference: Reference, strict: bool
) -> None:
    rows = []
    for one in submissions:
        report = one.report(reference)
        said = prose.headline(one.diagnosis) if one.diagnosis else str(one.error)
        fields = [report[name] for name in _CSV_FIELDS]
        file, causes = spreadsheet_text(one.path), " ".join(report["causes"])
        rows.append([file, _outcome(one, strict), *fields, causes, spreadsheet_text(said)])
    write_csv(path, ["file", "outcome", *_CSV_FIELDS, "causes", "reason"], rows)
