"""perceptron-tui datasets"""

from collections.abc import Sequence

from perceptron_tui.cli.options import CommandParser
from perceptron_tui.cli.output import Output, print_json
from perceptron_tui.data.builtin.catalogue import BUILTIN
from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.setup.source import applicable_options, load_source


def main(words: Sequence[str]) -> int:
    arguments = CommandParser("datasets", "[--json]", ["datasets"]).parse(words)
    listed = []
    for name, entry in BUILTIN.items():
        dataset = load_source(Setup(name)).dataset
        listed.append({
            "name": name,
            "rows": len(dataset),
            "columns": list(dataset.columns),
            "about": entry.about,
            "options": [OPTIONS[option].flag for option in applicable_options(name)],
        })  # fmt: skip
    if arguments.json:
        print_json({"datasets": listed})
        return 0
    output = Output(arguments)
    rows = [[f"{d['name']}", f"{d['rows']}", f"{d['about']}"] for d in listed]
    output.table([["name", "rows", "description"], *rows], numbers=False)
    output.say("Open one with: perceptron-tui NAME")
    return 0
