"""perceptron-tui generate"""

from collections.abc import Sequence

from perceptron_tui.analysis.report import data_report
from perceptron_tui.cli.options import CommandParser, open_arguments
from perceptron_tui.cli.output import print_json, print_note
from perceptron_tui.data.writing import write_points
from perceptron_tui.setup.options import SHAPING_OPTIONS
from perceptron_tui.support import InputError, count
from perceptron_tui.support.files.writing import is_standard_output

_EXAMPLES = ["generate blobs --seed 7 -o homework.csv", "generate line --n 500 --dim 4 --flip 0.05"]
_COMMON = "-o --n --dim --gap --flip --seed --zero-one"


def main(words: Sequence[str]) -> int:
    parser = CommandParser("generate", "NAME [-o FILE] [options]", _EXAMPLES, _COMMON)
    parser.add_argument("data", metavar="NAME", help="a built-in name; datasets lists them")
    parser.add_file("-o --output", "the file to write; standard output if not given")
    parser.add_switch("--zero-one", "label 0 and 1, not -1 and 1")
    parser.add_setup_options(("seed", *SHAPING_OPTIONS))
    arguments = parser.parse(words)
    path = arguments.output or "-"
    if arguments.json and is_standard_output(path):
        raise InputError("The points and --json cannot share standard output. Add -o FILE.")
    problem = open_arguments(arguments).run.problem
    if arguments.zero_one and problem.train.multiclass:
        raise InputError(f"{problem.train.name} has more than two classes. Drop --zero-one.")
    write_points(problem.train, path, arguments.zero_one)
    if arguments.json:
        print_json({"data": data_report(problem), "file": path})
    elif not is_standard_output(path):
        print_note(f"Wrote {count(len(problem), 'row')} to {path}.")
    return 0
