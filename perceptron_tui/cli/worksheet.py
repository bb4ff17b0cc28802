"""perceptron-tui worksheet"""

import argparse
import re
from collections.abc import Sequence

from perceptron_tui.analysis.report import Report, weights_report
from perceptron_tui.cli.options import CommandParser
from perceptron_tui.cli.output import Output, print_json, with_progress
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.export.latex import fits_latex
from perceptron_tui.marking.roster import read_roster
from perceptron_tui.marking.worksheets.exercises import (
    MAX_STEPS,
    Exercise,
    check_setup,
    has_epochs,
    set_exercises,
)
from perceptron_tui.marking.worksheets.folder import FORMATS, Folder
from perceptron_tui.setup import values
from perceptron_tui.setup.arguments import command_for, given_options
from perceptron_tui.setup.options import CLASS_OPTIONS, KERNEL_OPTIONS, OPTIONS, RULE_OPTIONS, Setup
from perceptron_tui.support import InputError, count, listing, quoted

_EXAMPLES = [
    "worksheet roster.txt -o week3",
    "worksheet grades.csv -o exam --format tex --updates 5 --seed 81",
]
_COMMON = "-o --updates --format --n --order --tie --rate --init --seed"
_SETUP_OPTIONS = (
    *("seed", "n", "features", "add_feature", "no_bias", "notation"),
    *("order", "start_row", "tie", "rate", *RULE_OPTIONS, "init", "batch"),
)
_ROSTER_OPTIONS = ("columns", "sheet", "skip_rows", "encoding")
_WHY_NOT = {
    ("max_steps", "max_updates", "max_epochs", "keep_going"): "--updates sets its length",
    ("rule", *CLASS_OPTIONS, "kernel", *KERNEL_OPTIONS): "it is for the plain perceptron",
    ("standardize", "scale", "scale_columns"): "scaled inputs are long decimals",
    ("predictor",): "it asks for the last weights",
    ("order_file",): "--order and --start-row set its order",
}


def main(words: Sequence[str]) -> int:
    arguments = _parse(words)
    given = given_options(arguments)
    setup = Setup("paper").with_texts({k: given[k] for k in _SETUP_OPTIONS if k in given})
    check_setup(setup)
    folder = Folder(arguments.output, f".{arguments.format}")
    form = Setup().with_texts({k: given[k] for k in _ROSTER_OPTIONS if k in given})
    options = ReadOptions(form.encoding, form.sheet, skip_rows=form.skip_rows)
    roster = read_roster(arguments.roster, form.columns, options)

    work = set_exercises(roster.names, setup, arguments.updates)
    exercises = with_progress(work, "Setting exercises")
    stale = with_progress(folder.write(exercises, arguments.updates), "Writing")

    notes = list(roster.notes)
    if arguments.format == "tex" and (lost := [n for n in roster.names if not fits_latex(n)]):
        notes.append(
            f"pdflatex lacks letters of {listing(map(quoted, lost), most=3)}, so they are left as "
            "blanks to fill in. The code at the top of a sheet is also in its file's name."
        )
    if stale:
        notes.append(
            f"Kept from an earlier run, and not part of this one: {listing(stale, most=4)}."
        )
    if arguments.json:
        sheets = [_report(exercise, folder) for exercise in exercises]
        report = {"sheets": sheets, "answers": str(folder.answers), "notes": notes}
        print_json(report | {"stale": list(map(str, stale))})
    else:
        _summarise(Output(arguments), exercises, folder, notes)
    return 0


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = CommandParser("worksheet", "ROSTER -o FOLDER [options]", _EXAMPLES, _COMMON)
    parser.add_argument("roster", metavar="ROSTER", help="a name on each line, or a CSV or .xlsx")
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", required=True, help="the folder to write the sheets in"
    )
    parser.add_value(
        "--updates", _updates, "N or A-B", "how many updates each exercise takes", "4-6"
    )
    parser.add_value("--format", values.OneOf(FORMATS), "md|tex", "Markdown or LaTeX", "md")
    parser.add_argument("--columns", help="the roster's columns that make a name, like Name,ID")
    parser.add_setup_options((*_SETUP_OPTIONS, "sheet", "skip_rows", "encoding"))
    flags = {word.partition("=")[0] for word in words}
    for name, option in OPTIONS.items():
        if option.flag in flags and name not in (*_SETUP_OPTIONS, *_ROSTER_OPTIONS):
            reasons = (why for names, why in _WHY_NOT.items() if name in names)
            why = next(reasons, "it generates a few points of its own")
            raise InputError(f"{option.flag} does not apply to a worksheet: {why}. Leave it out.")
    return parser.parse(words)


def _updates(text: str) -> range:
    if found := re.fullmatch(r"(\d{1,3})(?:[-–](\d{1,3}))?", text.strip()):
        least, most = int(found[1]), int(found[2] or found[1])
        if 1 <= least <= most <= MAX_STEPS:
            return range(least, most + 1)
    raise ValueError(f"a number from 1 to {MAX_STEPS}, or a rising range like 4-6")


def _report(exercise: Exercise, folder: Folder) -> Report:
    weights = weights_report(exercise.problem, exercise.end.state)
    return {
        "name": exercise.name,
        "question": str(folder.question(exercise.name)),
        "key": str(folder.key(exercise.name)),
        "updates": exercise.end.updates,
        "steps": exercise.end.step,
        "weights": weights["weights"],
        "bias": weights["bias"],
        "command": command_for(exercise.problem),
    }


def _summarise(output: Output, exercises: list[Exercise], folder: Folder, notes: list[str]) -> None:
    first, last = exercises[0], exercises[-1]
    who = quoted(first.name) if first is last else f"{quoted(first.name)} to {quoted(last.name)}"
    output.title([f"{count(len(exercises), 'worksheet')}, for {who}."], notes)
    made = [exercise.end.updates for exercise in exercises]
    fewest = f"{min(made)} to " if min(made) < max(made) else ""
    length = f" in {first.lines} lines of working" if has_epochs(first.problem.setup) else ""
    output.say(f"Each takes {fewest}{count(max(made), 'update')}{length}.")
    output.say(f"Hand out {folder.questions}. Keep {folder.keys} and {folder.answers}.")
