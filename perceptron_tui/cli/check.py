"""perceptron-tui check"""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Sequence

from perceptron_tui.cli import gradebook
from perceptron_tui.cli.options import CommandParser, check_outputs
from perceptron_tui.cli.output import Output, print_json, with_progress, with_spinner
from perceptron_tui.marking.checking.exercise import Requirements
from perceptron_tui.marking.checking.files import CheckedCode, Checker
from perceptron_tui.marking.checking.processes import Command
from perceptron_tui.marking.checking.programs import SUFFIXES
from perceptron_tui.marking.diagnose.handed_in import files_in, holds_files
from perceptron_tui.marking.gradebook import Gradebook, mark_of, sort_files
from perceptron_tui.marking.outcomes import exit_status
from perceptron_tui.setup.arguments import given_options
from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.support.errors import InputError

_EXAMPLES = [
    "check mine.py",
    "check homework.ipynb:Perceptron --labels 0,1",
    'check --command "Rscript mine.R"',
    "check lab.zip --sandbox none --roster roster.csv",
]
_COMMON = "--labels --rate --order --predictor --command --sandbox --roster --gradebook --json"
_NAMED = r"(.+):(\w+(?:\.\w+)?)"  # as in mine.py:train, or mine.py:Perceptron.fit
_SETUP = "rate", "tie", "order", "init", "no_bias", "update_margin", "batch", "predictor", "seed"


def main(words: Sequence[str]) -> int:
    parser = CommandParser("check", "FILE[:NAME] [options]", _EXAMPLES, _COMMON)
    about = "a .py file or a notebook; or a folder or .zip of them"
    parser.add_argument("file", metavar="FILE", nargs="?", help=about)
    parser.add_argument("--command", metavar="COMMAND", help="check a program in any language")
    about = "the negative label, then the positive one (default -1,1)"
    parser.add_argument("--labels", metavar="A,B", default="-1,1", help=about)
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=float, default=5.0, help="for each call (default 5)"
    )
    about = "the epochs of code that has no argument for them"
    parser.add_argument("--max-epochs", metavar="N", help=about)
    about = "the command to run each student's code under, or none"
    parser.add_argument("--sandbox", metavar="PREFIX", help=about)
    about = "the Python to run the code with, if not this one"
    parser.add_argument("--python", metavar="PATH", default=sys.executable, help=about)
    gradebook.add_options(parser)
    parser.add_setup_options(_SETUP)
    arguments = parser.parse(words)
    gradebook.check_options(arguments)
    if (arguments.file is None) == (arguments.command is None):
        raise InputError("Name one file, as in check mine.py, or give --command instead.")
    exercise = _exercise(arguments)
    sandbox = [] if arguments.sandbox in (None, "none") else _words("--sandbox", arguments.sandbox)
    if arguments.command is not None:
        if arguments.roster:
            raise InputError("--command checks one program. Drop --roster.")
        program = Command(sandbox + _words("--command", arguments.command))
        found = with_spinner(lambda: exercise.check(program), "Checking")
        return _report(arguments, CheckedCode("", found), exercise)
    named = None if os.path.exists(arguments.file) else re.fullmatch(_NAMED, arguments.file)
    path, name = named.groups() if named else (arguments.file, None)
    if not os.path.exists(path):
        raise InputError(f"There is no file or folder {path}. Check the name.")
    checker = Checker(exercise, name, [*sandbox, _findable(arguments.python)])
    if holds_files(path) or arguments.roster:
        return _check_class(arguments, checker, path)
    (file,) = files_in([path], [])
    beside_it = [os.path.dirname(os.path.abspath(path))]  # in a class, that is others' work
    return _report(
        arguments, with_spinner(lambda: checker.check(file, beside_it), "Checking"), exercise
    )


def _exercise(arguments: argparse.Namespace) -> Requirements:
    options = {name: OPTIONS[name].read(text) for name, text in given_options(arguments).items()}
    predictor = options.pop("predictor", "last")
    words = [word.strip() for word in arguments.labels.split(",")]
    labels = [
        int(word) if re.fullmatch(r"[-+]?\d{1,9}", word, re.ASCII) else word for word in words
    ]
    if len(set(map(type, labels))) > 1:
        labels = [*words]
    return Requirements(
        Setup(**options), predictor, labels, gradebook.allowed(arguments), arguments.timeout
    )


def _findable(program: str) -> str:
    """The code runs in an empty folder of its own, where a relative path would lead nowhere."""
    return (
        os.path.abspath(program)
        if os.path.dirname(program) and os.path.exists(program)
        else program
    )


def _words(option: str, line: str) -> list[str]:
    try:
        program, *rest = shlex.split(
            line.replace("\\", "\\\\") if sys.platform == "win32" else line
        )
    except ValueError:
        raise InputError(f"{option} takes a command, with any quotes closed.") from None
    return [_findable(program), *rest]


def _report(arguments: argparse.Namespace, checked: CheckedCode, exercise: Requirements) -> int:
    if checked.verdict == "unreadable":
        raise InputError(checked.found)
    if arguments.json:
        print_json(checked.report())
    else:
        print(checked.found)
    return exit_status(checked, exercise.allowed)


def _check_class(arguments: argparse.Namespace, checker: Checker, path: str) -> int:
    if arguments.sandbox is None:
        raise InputError(
            "This would run other people's code with your rights, so nothing was run. Add "
            "--sandbox with the command of a tool such as bubblewrap or Docker, or --sandbox none "
            "if this machine is itself a sandbox."
        )
    roster = gradebook.open_roster(arguments.roster) if arguments.roster else None
    files, allowed = files_in([path], [arguments.gradebook], bool(roster)), checker.exercise.allowed
    check_outputs(arguments, arguments.gradebook)
    gradebook.check_replacing(arguments)
    if roster:
        piles, unmatched = sort_files(roster.students, gradebook.named_paths([path], files))
        files = [file for pile in piles.values() for file in pile.files]
    found = with_progress(checker.check_all([f for f in files if not f.receipt]), "Checking")
    book, work = None, list(found.values())
    if roster:
        own = {
            s: [found[file] for file in piles[s].files if file in found] for s in roster.students
        }
        book = Gradebook(roster, [mark_of(s, piles[s], own[s], allowed) for s in own], unmatched)
        if arguments.gradebook:
            gradebook.write(arguments.gradebook, book)
    else:
        work = [one for one in work if not one.is_aside or one.path.endswith(SUFFIXES)]
        if not work:
            raise InputError(f"{path} holds no .py file or notebook. Name another.")
    output = Output(arguments, arguments.gradebook)
    if arguments.json:
        print_json(gradebook.class_report(work, book))
    else:
        gradebook.show_class(output, [path], work, book, allowed)
        output.say("Give check one file for its full report.")
        output.name_the_files()
    return book.status if book else max(exit_status(one, allowed) for one in work)
