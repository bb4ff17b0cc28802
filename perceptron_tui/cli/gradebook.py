"""perceptron-tui diagnose --roster"""

import argparse
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from perceptron_tui.analysis.report import Report, data_report
from perceptron_tui.cli.options import CommandParser
from perceptron_tui.cli.output import Output, print_json, write_csv
from perceptron_tui.cli.waiting import with_progress
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.marking.diagnose import sentences as prose
from perceptron_tui.marking.diagnose.gradebook import OUTCOMES, Gradebook, StudentMark, mark_class
from perceptron_tui.marking.diagnose.handed_in import HandedIn, holds_files
from perceptron_tui.marking.diagnose.hypothesis import DEFAULT_ALLOWED, allowed_causes
from perceptron_tui.marking.diagnose.submissions import Submission
from perceptron_tui.marking.roster import Roster, UnclearRoster, read_roster
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, count, listing, quoted
from perceptron_tui.support.files.reading import STANDARD_INPUT
from perceptron_tui.support.files.writing import check_name, is_stream
from perceptron_tui.support.text import spreadsheet_text

_FIELDS = ("name", "outcome", "file", "verdict", "causes", "reason")


def add_options(parser: CommandParser) -> None:
    parser.add_argument("--roster", metavar="FILE", help="give an outcome to each student in it")
    parser.add_argument("--gradebook", metavar="FILE", help="write those outcomes as CSV")
    parser.add_argument(
        "--allow",
        metavar="CAUSES",
        help=f"the differences that pass, or none (default {', '.join(DEFAULT_ALLOWED)})",
    )


def check_options(arguments: argparse.Namespace) -> None:
    for option in ("gradebook", "allow"):
        if getattr(arguments, option) is not None and not arguments.roster:
            raise InputError(f"--{option} needs the names of the class. Add --roster FILE.")
    if arguments.strict and arguments.allow is not None:
        raise InputError("--strict allows no difference. Drop either it or --allow.")
    if arguments.roster and STANDARD_INPUT in arguments.weights:
        raise InputError("Piped weights belong to no student. Name a folder or a .zip archive.")
    if arguments.roster == arguments.data == STANDARD_INPUT:
        raise InputError("Only one input can be piped in. Put the roster in a file.")
    if arguments.gradebook:
        check_name(arguments.gradebook, ".csv")


def open_roster(path: str) -> Roster:
    """Here --columns, --sheet and the like are for the data, so no advice may name them."""
    try:
        roster = read_roster(path, None, ReadOptions(), namesakes=True)
    except UnclearRoster as error:
        raise InputError(error.without_options) from None
    return replace(roster, notes=[f"Roster: {_without_options(note)}" for note in roster.notes])


def _without_options(note: str) -> str:
    note = note.replace("use --encoding", "save it as UTF-8")
    return note.replace("use --sheet", "save that one as CSV")


def mark(
    arguments: argparse.Namespace, problem: Problem, roster: Roster, files: Sequence[HandedIn]
) -> Gradebook:
    names = DEFAULT_ALLOWED if arguments.allow is None else arguments.allow
    allowed = allowed_causes(() if arguments.strict else names)
    folders = _folders(arguments.weights)
    inside = {file: _below(folders, file.path) for file in files}
    book = with_progress(mark_class(problem, roster, inside, allowed), "Checking")
    if arguments.gradebook:
        _write(arguments.gradebook, book)
    return book


def _folders(given: Sequence[str]) -> set[PurePath]:
    return {_absolute(path) if holds_files(path) else _absolute(path).parent for path in given}


def _absolute(path: str) -> PurePath:
    """On Windows, os.path.abspath would take a file in an archive named con.txt for a device."""
    return PurePath(os.path.normpath(os.path.join(os.getcwd(), path)))


def _below(folders: set[PurePath], path: str) -> str:
    """The path without what the folders share, which is the marker's own and names no student."""
    file = _absolute(path)
    on_its_drive = [folder for folder in folders if folder.drive.lower() == file.drive.lower()]
    return str(file.relative_to(os.path.commonpath([file, *on_its_drive])))


def short_name(path: str, given: Sequence[str]) -> str:
    return _below(_folders(given), path) if len(given) == 1 and path != given[0] else path


def in_brief(submission: Submission) -> str:
    diagnosis = submission.diagnosis
    return str(submission.error) if diagnosis is None else prose.in_brief(diagnosis)


def _reason(mark: StudentMark) -> str:
    return mark.remark or (in_brief(mark.shown) if mark.shown else "")


def _row(mark: StudentMark) -> Report:
    shown = mark.shown
    return {
        "name": mark.student.name,
        "outcome": mark.outcome,
        "file": shown.path if shown else None,
        "verdict": shown.verdict if shown else None,
        "causes": list(shown.diagnosis.causes) if shown and shown.diagnosis else [],
        "reason": _reason(mark) or None,
    }


def _write(path: str, book: Gradebook) -> None:
    fields = _FIELDS[1:] if "name" in book.headings else _FIELDS
    headings = [f"roster {h}" if h in fields else h for h in book.headings]
    rows = []
    for mark in book.marks:
        row = _row(mark)
        row["causes"] = " ".join(row["causes"])
        rows.append(
            [
                *map(spreadsheet_text, mark.student.cells),
                *(spreadsheet_text(row[f] or "") for f in fields),
            ]
        )
    write_csv(path, [*map(spreadsheet_text, headings), *fields], rows, for_excel=True)


def report(
    output: Output, arguments: argparse.Namespace, problem: Problem, book: Gradebook
) -> None:
    if arguments.json:
        print_json(
            {
                "data": data_report(problem),
                "students": [_row(mark) for mark in book.marks],
                "unmatched": [path for path, _ in book.unmatched],
                "submissions": [{"file": one.path, **one.report()} for one in book.submissions],
                "notes": book.notes + book.warnings,
            }
        )
        return
    heading = [problem.train.name, *describe_setup(problem)]
    if book.has_own_data:
        heading = [part for part in heading if not part.startswith("seed ")] + ["a seed each"]
    output.say(" · ".join(heading), "bold")
    for note in (*problem.notes, *book.notes):
        output.say(note, "dim")
    output.say()
    rows = [["student", "outcome", "verdict", "why"]]
    for one in sorted(book.marks, key=lambda one: OUTCOMES.index(one.outcome)):
        verdict = one.shown.verdict if one.shown else ""
        rows.append([one.student.name, one.outcome, verdict, _reason(one)])
    output.table(rows, numbers=False)
    _list_unmatched(output, book, arguments.weights)
    totals = Counter(one.outcome for one in book.marks)
    words = {"review": "for review"}
    tally = listing(f"{totals[o]:,} {words.get(o, o)}" for o in OUTCOMES if totals[o])
    output.say(f"{count(len(book.marks), 'student')}: {tally}.", "bold")
    if totals["review"]:
        output.say("Work for review may still be correct, so look at each one.")
    if barred := {cause for one in book.marks for cause in one.barred}:
        output.say(f"To allow {listing(sorted(barred))} as well, use:")
        output.command(f"--allow {','.join(sorted(book.allowed | barred))}")
    if arguments.gradebook and not is_stream(arguments.gradebook):
        output.say(f"Wrote {arguments.gradebook}.")
    best_data = "exam" if book.has_own_data else "checkup"
    for line in (*book.warnings, *prose.unrevealed_sentences(book.unrevealed, best_data)):
        output.say(line)


def _list_unmatched(output: Output, book: Gradebook, given: Sequence[str]) -> None:
    if not book.unmatched:
        return
    output.say(f"{count(len(book.unmatched), 'file')} matched no single student:", "bold")
    for path, students in book.unmatched:
        fits = listing((f"{quoted(one.name)} (line {one.line})" for one in students), most=3)
        output.say(f"  {short_name(path, given)}{f' fits {fits}' if fits else ''}")
    output.say("To mark one, add its student or their id to the roster, or rename the file.")
    output.say()
