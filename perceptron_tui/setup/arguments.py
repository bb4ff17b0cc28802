"""Converts between a setup and the words of a command line."""

import argparse
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.setup.rule_file import load_rule_file
from perceptron_tui.support import InputError, suggestion
from perceptron_tui.support.files.reading import STANDARD_INPUT
from perceptron_tui.support.shell import shell_line

PROGRAM = "perceptron-tui"


class OptionParser(argparse.ArgumentParser):
    """Raises InputError instead of exiting, and lets a value start with a minus."""

    def __init__(self, **options: Any) -> None:
        self.actions: dict[str, argparse.Action] = {}  # by flag; argparse keeps its own private
        super().__init__(allow_abbrev=False, **options)

    def add_argument(self, *flags: Any, **options: Any) -> argparse.Action:
        return self._add_and_note(super().add_argument, *flags, **options)

    def add_argument_group(self, *arguments: Any, **options: Any) -> Any:
        # A group's arguments do not pass through the parser's add_argument.
        group: Any = super().add_argument_group(*arguments, **options)
        group.add_argument = partial(self._add_and_note, group.add_argument)
        return group

    def _add_and_note(
        self, add: Callable[..., argparse.Action], *flags: Any, **options: Any
    ) -> argparse.Action:
        action = add(*flags, **options)
        for flag in action.option_strings or [action.dest]:
            self.actions[flag] = action
        return action

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        takes_value = {flag: a.nargs != 0 for flag, a in self.actions.items() if a.option_strings}
        joined: list[str] = []
        for word in words:
            if joined and takes_value.get(joined[-1]) and word[:1] == "-" and word[:2] != "--":
                joined[-1] += f"={word}"
            elif word.startswith("--") and (flag := word.partition("=")[0]) not in takes_value:
                hint = suggestion(flag, list(takes_value), 0.8) or f" See {self.prog} --help-all."
                raise InputError(f"There is no option {flag} here.{hint}")
            else:
                joined.append(word)
        return self.parse_intermixed_args(joined)

    def add_setup_options(self, only: Collection[str] = OPTIONS) -> None:
        groups: dict[str, Any] = {}
        for option in OPTIONS.values():
            if option.name not in only:
                continue
            if option.group not in groups:
                groups[option.group] = self.add_argument_group(option.group)
            how: dict[str, Any] = {"action": "store_true"}
            if option.parse is not None:
                how = {"action": "append" if option.repeats else "store", "metavar": option.metavar}
            groups[option.group].add_argument(option.flag, default=None, help=option.about, **how)


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: text for name in OPTIONS if (text := getattr(arguments, name, None)) is not None}


def command_line_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: option_value(name, text) for name, text in given_options(arguments).items()}


def option_value(name: str, text: Any) -> Any:
    """It runs a --rule file, so lessons and forms never call this."""
    return load_rule_file(text) if name == "rule" and text.lower().endswith(".py") else text


def parse_setup(line: str) -> tuple[str, dict[str, Any]]:
    """The data and options in a line such as 'xor --features product'."""
    parser = OptionParser(prog=PROGRAM, add_help=False)
    parser.add_argument("data")
    parser.add_setup_options()
    try:
        words = shlex.split(line)
    except ValueError:
        raise InputError("The setup has a quote that is never closed. Close it.") from None
    arguments = parser.parse(words)
    return arguments.data, given_options(arguments)


def command_for(problem: Problem, *words: str) -> str | None:
    """Return a command that repeats this setup, if one can. `words` go before the data."""
    setup = problem.setup
    if problem.source.edited or STANDARD_INPUT in setup.files:
        return None
    texts = setup.texts(problem.source.saved_setup)
    if not all(texts.values()):  # a command line cannot unset an option of a saved run
        return None
    return shell_line([PROGRAM, *words, _data_word(setup), *option_words(texts)])


def comparing_command(first: Problem, second: Problem) -> str | None:
    """The `compare` that makes these two runs, if they differ in one option."""
    differing = list(second.setup.texts(first.setup))
    if len(differing) != 1 or command_for(second) is None or OPTIONS[differing[0]].repeats:
        return None
    [name], setup = differing, second.setup
    texts = (OPTIONS[name].write(getattr(one.setup, name)) for one in (first, second))
    values = [{None: "default", True: "yes", False: "no"}.get(text, text) for text in texts]
    varied = f"{name.replace('_', '-')}={('|' if ',' in ''.join(values) else ',').join(values)}"
    shared = {k: v for k, v in setup.texts(second.source.saved_setup).items() if k != name}
    return shell_line(
        [PROGRAM, "compare", _data_word(setup), *option_words(shared), "--vary", varied]
    )


def _data_word(setup: Setup) -> str:
    return f"./{setup.data}" if setup.data.startswith("-") else setup.data


def option_words(texts: Mapping[str, Any]) -> list[str]:
    words = []
    for name, text in texts.items():
        flag = OPTIONS[name].flag
        if text is True:
            words.append(flag)
            continue
        for value in text if isinstance(text, list) else [text]:
            words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return words
