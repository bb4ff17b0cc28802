"""The options that the commands share, and checks on them."""

import argparse
import os
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from perceptron_tui.cli.commands import COMMANDS
from perceptron_tui.errors import InputError
from perceptron_tui.files.writing import check_target, is_standard_output, is_stream
from perceptron_tui.options.arguments import PROGRAM, OptionParser, command_line_options
from perceptron_tui.options.setup import parsed
from perceptron_tui.options.values import OneOf, ValueParser
from perceptron_tui.render.cells.theme import Theme
from perceptron_tui.simulation.cursor import Cursor
from perceptron_tui.simulation.opening import open_data

DATA_HELP = "a built-in name, a data file, a saved run, or - for standard input"
MOST_USED = """most used options:
  --label COLUMN    which column of your file holds the labels
  --tie TIE         what a score of 0 is: a mistake, positive or negative
  --rate RATE       the learning rate
  --init START      the first weights, such as 0.5,-1,0
  --max-epochs N    when to stop
  --seed N          other points, or another random start or order"""


class CommandParser(OptionParser):
    def __init__(self, name: str, usage: str, examples: Sequence[str], about: str = "") -> None:
        lines = "".join(f"  {PROGRAM} {example}\n" for example in examples)
        about = about or f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
        about += f"\n\n{MOST_USED}" if usage.startswith("DATA") else ""
        super().__init__(
            prog=f"{PROGRAM} {name}".strip(),
            usage=f"%(prog)s {usage}",
            description=f"{about}\n\nexamples:\n{lines}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.add_argument("--json", action="store_true", help="print one JSON object instead")
        self.add_argument("--ascii", action="store_true", help="draw with ASCII only")
        self.add_value("--theme", OneOf(("dark", "light")), "dark|light", "the colours of charts")

    def add_value(
        self,
        flag: str,
        parse: ValueParser,
        metavar: str,
        about: str,
        default: Any = None,
        to: Any = None,
    ) -> None:
        about += "" if default is None else f" (default {default})"
        convert = partial(_converted, parse, flag)
        (to or self).add_argument(flag, type=convert, metavar=metavar, help=about, default=default)

    def add_figure(self, about: str) -> None:
        self.add_argument("--figure", metavar="FILE", help=f"draw {about}, as .png, .svg or .pdf")

    def add_data(self) -> None:
        self.add_argument("data", metavar="DATA", help=DATA_HELP)
        self.add_setup_options()

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        self._ascii = "--ascii" in words  # --help acts before the rest is read
        return super().parse(words)

    def print_help(self, file: Any = None) -> None:
        theme = Theme.detect(sys.stdout, self._ascii)
        print("\n".join(map(theme.text, self.format_help().splitlines())))

    def error(self, message: str) -> Any:
        # argparse puts "argument --flag: " before a message that already names the flag.
        _, found, own = message.partition(": --")
        if message.startswith("argument") and found:
            raise InputError(f"--{own}")
        super().error(message)


def _converted(parse: ValueParser, flag: str, text: str) -> Any:
    try:
        return parsed(parse, text, flag)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def open_arguments(arguments: argparse.Namespace) -> Cursor:
    return open_data(arguments.data, command_line_options(arguments))


def check_outputs(arguments: argparse.Namespace, *paths: str | None) -> None:
    """Refuse before any long work. Call it once the inputs have been read."""
    for path in paths:
        if path is not None:
            check_target(path)
    files = [os.path.realpath(path) for path in paths if path and not is_stream(path)]
    if len(set(files)) < len(files):
        raise InputError("Two results would go to the same file. Give each a name of its own.")
    streamed = sum(map(is_standard_output, paths))
    if streamed and arguments.json:
        raise InputError("A file and --json cannot share standard output. Give the file a name.")
    if streamed > 1:
        raise InputError("Only one file can go to standard output. Give the others names.")
