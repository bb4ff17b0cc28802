"""The options that the commands share, and checks on them."""

import argparse
import os
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from perceptron_tui.cli.commands import COMMANDS
from perceptron_tui.cli.output import with_spinner
from perceptron_tui.render.cells import Theme
from perceptron_tui.setup.arguments import PROGRAM, OptionParser, command_line_options
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.options import parsed
from perceptron_tui.setup.source import Cursor
from perceptron_tui.setup.values import OneOf, ValueParser
from perceptron_tui.support import InputError
from perceptron_tui.support.files.writing import check_target, is_standard_output, is_stream

DATA_HELP = "a built-in name, a data file, a saved run, or - for a pipe"
# One line each, for options whose full description is longer.
_IN_BRIEF = {
    "--label": "which column of your file holds the labels",
    "--columns": "which columns to use, by name or number",
    "--multiclass": "learn three or more classes at once",
    "--features": "add features: product (x1·x2), quadratic or poly:D",
    "--kernel": "use a kernel: linear, poly or rbf",
    "--order": "the order of the points, such as cyclic or shuffle",
    "--tie": "what a score of 0 counts as: mistake, positive or negative",
    "--rate": "the learning rate",
    "--init": "the first weights, with the bias last, such as 0.5,-1,0",
    "--notation": "how to write weights: bias-last, bias-first or threshold",
    "--predictor": "which weights to report, such as pocket or averaged",
    "--test": "a file of test points",
    "--max-epochs": "stop after this many passes over the data",
    "--seed": "choose other random points, first weights or order",
    "--n": "how many points to generate",
    "--dim": "how many inputs each point has",
    "--gap": "the least distance from a point to the true boundary",
    "--flip": "the share of the labels to flip",
}


class _HelpAll(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        assert isinstance(parser, CommandParser)
        parser.show(parser.format_help())
        parser.exit()


class _Parsed(argparse.Action):
    """Reads a value with `const`. If that were the `type`, argparse would reword its errors."""

    def __call__(self, _: Any, arguments: argparse.Namespace, text: Any, flag: Any = None) -> None:
        setattr(arguments, self.dest, parsed(self.const, text, flag))


class CommandParser(OptionParser):
    def __init__(
        self, name: str, usage: str, examples: Sequence[str], common: str = "", about: str = ""
    ) -> None:
        """If `common` names some flags, --help lists only those, and --help-all lists every one."""
        lines = "".join(f"  {PROGRAM} {example}\n" for example in examples)
        about = about or f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
        super().__init__(
            prog=f"{PROGRAM} {name}".strip(),
            usage=f"%(prog)s {usage}",
            description=f"{about}\n\nexamples:\n{lines}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self._common = common.split()
        self._add = self.add_argument
        self.add_argument("--help-all", action=_HelpAll, nargs=0, help="show every option and exit")
        self.add_switch("--json", "print one JSON object instead of text")
        self.add_switch("--ascii", "draw with ASCII only, if your font shows boxes")
        self.add_value("--theme", OneOf(("dark", "light")), "dark|light", "the colours of charts")

    @contextmanager
    def group(self, title: str) -> Iterator[None]:
        """The switches, files and values that are added meanwhile are listed under this title."""
        self._add = self.add_argument_group(title).add_argument
        yield
        self._add = self.add_argument

    def add_switch(self, flag: str, about: str) -> None:
        self._add(flag, action="store_true", help=about)

    def add_file(self, flags: str, about: str) -> None:
        self._add(*flags.split(), metavar="FILE", help=about)

    def add_value(
        self, flag: str, parse: ValueParser, metavar: str, about: str, default: Any = None
    ) -> None:
        if default is not None:
            about, default = f"{about} (default {default})", parse(str(default))
        self._add(flag, action=_Parsed, const=parse, metavar=metavar, help=about, default=default)

    def add_figure(self, about: str) -> None:
        self.add_file("--figure", f"draw {about}, as .png, .svg or .pdf")

    def add_data(self) -> None:
        self.add_argument("data", metavar="DATA", help=DATA_HELP)
        self.add_setup_options()

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        self._ascii = "--ascii" in words  # --help acts before the rest is read
        return super().parse(words)

    def print_help(self, file: Any = None) -> None:
        self.show(self._short_help() if self._common else self.format_help())

    def show(self, text: str) -> None:
        theme = Theme.detect(sys.stdout, self._ascii)
        print("\n".join(map(theme.text, text.splitlines())))

    def _short_help(self) -> str:
        positional = [name for name, action in self.actions.items() if not action.option_strings]
        rows = []
        for name in (*positional, *self._common):
            action = self.actions[name]
            typed = f"{name if action.option_strings else ''} {action.metavar or ''}".strip()
            about = _IN_BRIEF.get(name, action.help or "")
            start = f"  {typed:17}  "
            rows.append(textwrap.fill(about, 80, initial_indent=start, subsequent_indent=" " * 21))
        more = f"To see every option, run: {self.prog} --help-all"
        return "\n".join(
            [self.format_usage(), f"{self.description}", "common options:", *rows, "", more]
        )


def open_arguments(arguments: argparse.Namespace) -> Cursor:
    texts = command_line_options(arguments)
    return with_spinner(lambda: open_data(arguments.data, texts), "Loading")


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
