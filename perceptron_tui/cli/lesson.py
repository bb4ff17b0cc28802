"""perceptron-tui lesson"""

import sys
from collections.abc import Sequence

from perceptron_tui.cli.options import CommandParser
from perceptron_tui.cli.output import Output, print_json
from perceptron_tui.cli.simulator import add_app_options, start
from perceptron_tui.setup.opening import open_data
from perceptron_tui.support import InputError, printable
from perceptron_tui.teaching.lesson_file import numbers, titles
from perceptron_tui.tui.launch import Launch

_EXAMPLES = [
    "lesson",
    "lesson start",
    "lesson xor",
    "lesson xor --record xor.json",
    "lesson xor --record xor.json --headless --json",
    "lesson week3.toml --check",
]
_RECORD_HELP = (
    'keep the page reached, first answers, uses of "do it for me" and the predict score in FILE, '
    "and resume from it; --headless without keys only reads it. It is plain JSON, so a student "
    "could edit it"
)


def main(words: Sequence[str]) -> int:
    parser = CommandParser("lesson", "[NAME or FILE] [options]", _EXAMPLES)
    parser.add_argument("name", metavar="NAME", nargs="?", help="its name, number or file")
    parser.add_switch("--check", "play it through, and report faults")
    parser.add_file("--record", _RECORD_HELP)
    add_app_options(parser)
    arguments = parser.parse(words)
    if arguments.record is not None and not arguments.name:
        raise InputError("--record needs a lesson. Add its name or file.")
    if arguments.record is not None and arguments.check:
        raise InputError("--check tries every answer, so it keeps no record. Drop one of the two.")
    if arguments.name is not None:
        launch = Launch(open_data("blobs", {}), lesson=arguments.name, record=arguments.record)
        return _check(launch, arguments.json) if arguments.check else start(launch, arguments)
    if arguments.check:
        raise InputError("--check needs a lesson to play. Add its name or file.")
    lessons = titles()
    if arguments.json:
        print_json({"lessons": [{"name": name, "title": title} for name, title in lessons.items()]})
        return 0
    output = Output(arguments)
    rows = [[str(numbers().get(name, "")), name, title] for name, title in lessons.items()]
    output.table([["", "name", "title"], *rows], numbers=False)
    output.say("Open one by name or number. To begin, run: perceptron-tui lesson start")
    return 0


def _check(launch: Launch, as_json: bool) -> int:
    from perceptron_tui.tui.lesson_check import first_fault

    fault = first_fault(launch)
    if as_json:
        print_json({"fault": fault})
    else:
        print(printable(fault or "Every page holds."), file=sys.stderr if fault else sys.stdout)
    return 1 if fault else 0
