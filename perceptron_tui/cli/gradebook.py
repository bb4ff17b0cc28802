"""What diagnose and check share for a class: the roster, the gradebook and the report."""

import argparse
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from perceptron_tui.analysis.report import Report
from perceptron_tui.cli.options import CommandParser
from perceptron_tui.cli.output import Output, write_csv
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.marking.diagnose.handed_in import HandedIn, holds_files
from perceptron_tui.marking.diagnose.hypothesis import DEFAULT_ALLOWED, allowed_causes
from perceptron_tui.marking.diagnose.sentences import LOOKALIKES
from perceptron_tui.marking.gradebook import OUTCOMES, Gradebook, StudentMark
from perceptron_tui.marking.outcomes import NOT_JUDGED, Checked, outcome
from perceptron_tui.marking.roster import Roster, UnclearRoster, read_roster
from perceptron_tui.support import count
from perceptron_tui.support.errors import InputError
from perceptron_tui.support.files.writing import check_name, is_stream
from perceptron_tui.support.text import listing, quoted, spreadsheet_text, without_formula

_FIELDS = ("name", "outcome", "file", "verdict", "causes", "reason", "mark")
_MARKS = {"passed": 1, "failed": 0}


def add_options(parser: CommandParser) -> None:
    parser.add_file("--roster", "give an outcome to each student in it")
    parser.add_file("--gradebook", "write those outcomes as CSV")
    parser.add_switch("--replace", "let --gradebook change a file that exists")
    about = f"the differences that pass, or none (default {', '.join(DEFAULT_ALLOWED)})"
    parser.add_argument("--allow", metavar="CAUSES", help=about)


def check_options(arguments: argparse.Namespace) -> None:
    if arguments.gradebook is not None and not arguments.roster:
        raise InputError("--gradebook needs the names of the class. Add --roster FILE.")
    if arguments.replace and not arguments.gradebook:
        raise InputError("--replace is for a gradebook. Add --gradebook FILE, or drop it.")
    if arguments.gradebook:
        check_name(arguments.gradebook, ".csv")


def check_replacing(arguments: argparse.Namespace) -> None:
    path = arguments.gradebook
    has_content = path and os.path.isfile(path) and not is_stream(path) and os.path.getsize(path)
    if has_content and not arguments.replace:
        raise InputError(
            f"{path} exists, and may hold marks that you have edited. "
            "Choose another name, or add --replace."
        )


def allowed(arguments: argparse.Namespace) -> frozenset[str]:
    return allowed_causes(DEFAULT_ALLOWED if arguments.allow is None else arguments.allow)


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


def named_paths(given: Sequence[str], files: Sequence[HandedIn]) -> dict[HandedIn, str]:
    folders = _folders(given)
    return {file: _below(folders, file.path) for file in files}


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


def _short_name(path: str, given: Sequence[str]) -> str:
    return _below(_folders(given), path) if len(given) == 1 and path != given[0] else path


def file_outcome(one: Checked, allowed: frozenset[str]) -> str:
    """Without a roster, the outcome says why a file was not judged."""
    return one.verdict if one.verdict in NOT_JUDGED else outcome(one, allowed)


def _row(mark: StudentMark) -> Report:
    shown = mark.shown
    return {
        "name": mark.student.name,
        "outcome": mark.outcome,
        "file": shown.path if shown else None,
        "verdict": shown.verdict if shown else None,
        "causes": list(shown.causes) if shown else [],
        "reason": mark.reason or None,
        "mark": _MARKS.get(mark.outcome),
    }


def write(path: str, book: Gradebook) -> None:
    fields = _FIELDS[1:] if "name" in book.roster.headings else _FIELDS
    headings = [f"roster {h}" if h in fields else h for h in book.roster.headings]
    rows = []
    for mark in book.marks:
        row = _row(mark)
        row["causes"] = " ".join(row["causes"])
        own = ("" if row[field] is None else str(row[field]) for field in fields)
        rows.append([*map(without_formula, mark.student.cells), *map(spreadsheet_text, own)])
    write_csv(path, [*map(without_formula, headings), *fields], rows, for_excel=True)


def class_report(
    files: Iterable[Checked], book: Gradebook | None, warnings: Sequence[str] = ()
) -> Report:
    report: Report = {"submissions": [{"file": one.path, **one.report()} for one in files]}
    if book:
        report["students"] = [_row(mark) for mark in book.marks]
        report["unmatched"] = [path for path, _ in book.unmatched]
        report["notes"] = [*book.roster.notes, *warnings]
    return report


def show_class(
    output: Output,
    given: Sequence[str],
    files: Sequence[Checked],
    book: Gradebook | None,
    allowed: frozenset[str],
) -> None:
    """A row for each student, or for each file if there is no roster."""
    if book:
        noun = "student"
        rows = [
            [m.student.name, m.outcome, m.shown.verdict if m.shown else "", m.reason]
            for m in book.marks
        ]
        for note in book.roster.notes:
            output.say(note, "dim")
        output.say()
    else:
        noun, rows = "file", []
        for one in files:
            verdict = "" if one.verdict in NOT_JUDGED else one.verdict
            name = _short_name(one.path, given)
            rows.append([name, file_outcome(one, allowed), verdict, one.reason])
    order = [*OUTCOMES, *NOT_JUDGED]
    rows.sort(key=lambda row: order.index(row[1]))
    output.table([[noun, "outcome", "verdict", "why"], *rows], numbers=False)
    if book and book.unmatched:
        _list_unmatched(output, book, given)
    totals = Counter(row[1] for row in rows)
    tally = listing(
        f"{totals[o]:,} {o.replace('review', 'for review')}" for o in order if totals[o]
    )
    output.say(f"{count(len(rows), noun)}: {tally}.", "bold")
    if totals.keys() & {"review", *NOT_JUDGED}:
        output.say("Work that neither passed nor failed may still be correct, so look at each one.")
    conventions = {cause for one in files if one.verdict == "convention" for cause in one.causes}
    if harmless := conventions - allowed - LOOKALIKES.keys():
        output.say(f"To allow {listing(sorted(harmless))} as well, use:")
        output.command(f"--allow {','.join(sorted(allowed | harmless))}")


def _list_unmatched(output: Output, book: Gradebook, given: Sequence[str]) -> None:
    output.say(f"{count(len(book.unmatched), 'file')} matched no single student:", "bold")
    for path, students in book.unmatched:
        fits = listing((f"{quoted(one.name)} (line {one.line})" for one in students), most=3)
        output.say(f"  {_short_name(path, given)}{f' fits {fits}' if fits else ''}")
    output.say("To mark one, add its student or their id to the roster, or rename the file.")
    output.say()
