"""perceptron-tui diagnose"""

import argparse
from collections.abc import Sequence

from perceptron_tui.analysis.report import data_report
from perceptron_tui.cli import gradebook
from perceptron_tui.cli.options import CommandParser, check_outputs, open_arguments
from perceptron_tui.cli.output import (
    Output,
    print_json,
    print_note,
    with_progress,
    with_spinner,
    write_csv,
)
from perceptron_tui.core import Need
from perceptron_tui.export.figures.choice import check_figure_path
from perceptron_tui.marking.diagnose import sentences as prose
from perceptron_tui.marking.diagnose.difference import (
    rounding_remark,
    side_by_side,
    what_changed,
    what_was_right,
)
from perceptron_tui.marking.diagnose.handed_in import files_in, holds_files
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.marking.diagnose.submissions import Submission, check, check_all
from perceptron_tui.marking.diagnose.vectors import UnclearPrintout
from perceptron_tui.marking.diagnose.verdict import Diagnosis, WhyUnchecked
from perceptron_tui.marking.diagnose.whole_class import mark_class, seeds_of
from perceptron_tui.marking.outcomes import exit_status
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup.opening import with_dense_points
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, count, printable
from perceptron_tui.support.files.reading import STANDARD_INPUT, display_name
from perceptron_tui.support.files.writing import check_name
from perceptron_tui.support.shell import files_matching
from perceptron_tui.support.text import spreadsheet_text

_EXAMPLES = [
    "generate checkup -o checkup.csv",
    "diagnose checkup.csv weights.txt    # what your code printed",
    "diagnose checkup.csv submissions/ --csv marks.csv",
    "diagnose exam lab.zip --roster roster.csv --gradebook marks.csv",
    "diagnose train.dat weights.txt --tie negative --strict",
]
_COMMON = "--label --tie --rate --init --strict --csv --roster --gradebook --allow --figure --json"
_CSV_FIELDS = ("verdict", "checked", "updates", "first_difference")


def main(words: Sequence[str]) -> int:
    parser = CommandParser("diagnose", "DATA WEIGHTS... [options]", _EXAMPLES, _COMMON)
    parser.add_switch("--strict", "exit with 0 only if the verdict is match")
    parser.add_file("--csv", "write a table with a line for each file")
    gradebook.add_options(parser)
    parser.add_figure("your last boundary beside this setup's")
    parser.add_data()
    about = "what was printed: files, a folder, a .zip, or -"
    parser.add_argument("weights", metavar="WEIGHTS", nargs="+", help=about)
    arguments = parser.parse(words)
    arguments.weights = [path for word in arguments.weights for path in files_matching(word)]
    if arguments.data == STANDARD_INPUT and STANDARD_INPUT in arguments.weights:
        raise InputError("Only one of DATA and WEIGHTS can be piped in. Put the other in a file.")
    gradebook.check_options(arguments)
    _check_options(arguments)
    allowed = frozenset() if arguments.strict else gradebook.allowed(arguments)
    is_class = arguments.roster or len(arguments.weights) > 1 or holds_files(arguments.weights[0])
    if is_class and arguments.figure:
        raise InputError(
            "--figure draws one submission. Name one file and no roster, or drop --figure."
        )
    figure = arguments.figure and check_figure_path(arguments.figure)
    table = arguments.csv and check_name(arguments.csv, ".csv")
    problem = _checked(with_dense_points(open_arguments(arguments), "diagnose").run.problem)
    roster = gradebook.open_roster(arguments.roster) if arguments.roster else None
    files = files_in(arguments.weights, [table, arguments.gradebook], bool(roster))
    check_outputs(arguments, table, figure, arguments.gradebook)
    gradebook.check_replacing(arguments)
    output = Output(arguments, table, figure, arguments.gradebook)
    reference, book = Reference(problem), None
    seeds, warnings = seeds_of(problem, roster.students) if roster else ({}, [])
    if roster:
        named = gradebook.named_paths(arguments.weights, files)
        book, submissions = with_progress(
            mark_class(problem, roster, named, seeds, allowed), "Checking"
        )
        if arguments.gradebook:
            gradebook.write(arguments.gradebook, book)
    elif is_class:
        submissions = with_progress(check_all(reference, files), "Checking")
        if receipts := len(files) - len(submissions):
            warnings.append(f"Left out {count(receipts, 'receipt')} from Blackboard.")
    else:
        submissions = [with_spinner(lambda: check(reference, files[0]), "Replaying")]
    if not (submissions or roster):
        raise InputError("There are only Blackboard's receipts here. Add the students' files.")
    if table:
        _write_table(table, submissions, allowed)
    if figure and submissions[0].diagnosis:
        from perceptron_tui.export.figures import style
        from perceptron_tui.marking.diagnose import figure as diagnosis

        drawn = diagnosis.figure_of(submissions[0].diagnosis, problem, reference.last_weights)
        print_note(style.save(drawn, figure))
    if not is_class:
        _report_one(output, arguments, submissions[0], allowed)
    elif arguments.json:
        print_json(
            {"data": data_report(problem)} | gradebook.class_report(submissions, book, warnings)
        )
    else:
        facts = [problem.train.name, *describe_setup(problem)]
        if seeds:
            facts = [fact for fact in facts if not fact.startswith("seed ")] + ["a seed each"]
        output.title(facts, problem.notes)
        gradebook.show_class(output, arguments.weights, submissions, book, allowed)
        hidden = dict.fromkeys(name for one in submissions for name in one.reference.unrevealed)
        unrevealed = prose.unrevealed_sentences(list(hidden), "exam" if seeds else "checkup")
        for line in ("Give diagnose one file for its full report.", *warnings, *unrevealed):
            output.say(line)
    if not figure or submissions[0].diagnosis:  # a file that could not be read has no figure
        output.name_the_files()
    return book.status if book else max(exit_status(one, allowed) for one in submissions)


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.strict and arguments.allow is not None:
        raise InputError("--strict allows no difference. Drop either it or --allow.")
    if arguments.roster and STANDARD_INPUT in arguments.weights:
        raise InputError("Piped weights belong to no student. Name a folder or a .zip archive.")
    if arguments.roster == arguments.data == STANDARD_INPUT:
        raise InputError("Only one input can be piped in. Put the roster in a file.")


def _checked(problem: Problem) -> Problem:
    drop = "It finds batch updates by itself. Give it the plain perceptron on two classes."
    problem.require("diagnose", Need.DUAL_FORM | Need.WEIGHTS, drop)
    if problem.setup.predictor != "last":
        raise InputError("diagnose follows the weights after each update. Drop --predictor.")
    if problem.patience:
        raise InputError("diagnose follows a run to its end or limit. Drop --patience and --tol.")
    if problem.setup.notation != "bias-last":
        raise InputError(
            "diagnose finds out by itself where you print the bias, and writes it last. "
            "Use --notation bias-last, or drop it."
        )
    return problem


def _report_one(
    output: Output, arguments: argparse.Namespace, submission: Submission, allowed: frozenset[str]
) -> None:
    if arguments.json:
        print_json(submission.report())
    if submission.diagnosis is None:
        name, lines = printable(display_name(submission.path)), [str(submission.error)]
        if name not in lines[0]:
            lines[0] = f"{name}: {lines[0]}"
        if isinstance(submission.error, UnclearPrintout):
            lines += [prose.PRINT_ADVICE, *(f"  {line}" for line in prose.print_statements())]
        raise InputError("\n".join(lines))
    if not arguments.json:
        _explain(output, submission.diagnosis, submission.reference.problem)
        if submission.verdict == "convention" and exit_status(submission, allowed):
            output.say("It does not pass. If you did mean it, state it with the setup options.")
        for line in prose.unrevealed_sentences(submission.unrevealed()):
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


def _write_table(path: str, submissions: list[Submission], allowed: frozenset[str]) -> None:
    rows = []
    for one in submissions:
        report = one.report()
        said = prose.headline(one.diagnosis) if one.diagnosis else str(one.error)
        fields = [report[name] for name in _CSV_FIELDS]
        file, causes = spreadsheet_text(one.path), " ".join(report["causes"])
        rows.append(
            [file, gradebook.file_outcome(one, allowed), *fields, causes, spreadsheet_text(said)]
        )
    write_csv(path, ["file", "outcome", *_CSV_FIELDS, "causes", "reason"], rows)
