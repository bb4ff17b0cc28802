"""What a lesson may do in the simulator: press some keys, and change an option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from perceptron_tui.setup.options import FILE_OPTIONS, OPTIONS, parsed
from perceptron_tui.setup.values import OneOf
from perceptron_tui.support import InputError, quoted, suggestion
from perceptron_tui.teaching.script import parse_keys

# Keys that move through a run or restart it. None opens a dialog, so none can touch a file.
SAFE_KEYS = (*"nmb.,eEr0fs[]z*PX", "left", "right", "home")

_COMMENT = re.compile(r"(^|\s)#.*")


@dataclass(frozen=True)
class OptionChange:
    name: str
    text: Any  # as it would be typed; None for the default


Move = str | OptionChange  # a text is a key


def parse_moves(script: str) -> tuple[Move, ...]:
    moves: list[Move] = []
    for number, line in enumerate(script.split("\n"), 1):
        try:
            if words := _COMMENT.sub("", line).split():
                moves += _moves(words[0], " ".join(words[1:]))
        except InputError as error:
            raise InputError(f"Script, line {number}: {error}") from None
    return tuple(moves)


def _moves(verb: str, text: str) -> Sequence[Move]:
    if verb == "set":
        return [_option_change(text)]
    keys = parse_keys(text) if verb == "press" else []
    if not keys or not set(keys) <= set(SAFE_KEYS):
        raise InputError(f"a lesson may only press {' '.join(SAFE_KEYS)}, or set an option.")
    return keys


def _option_change(words: str) -> OptionChange:
    """Names and values are those that the options form shows."""
    name, _, text = words.removeprefix("--").partition(" ")
    if not text:
        raise InputError("set needs an option and its value: set rate 0.5, or set batch yes.")
    option = OPTIONS.get(name.replace("-", "_"))
    if option is None:
        hint = suggestion(name, [other.flag[2:] for other in OPTIONS.values()])
        raise InputError(f"There is no option {quoted(name)}.{hint}")
    if option.name in FILE_OPTIONS:
        raise InputError(f"set cannot name a file. Put {option.flag} in the page's setup.")
    if text == "default":
        return OptionChange(option.name, None)
    if option.parse is None:
        return OptionChange(option.name, parsed(OneOf(("yes", "no")), text, name) == "yes")
    option.read(text)  # raises if the option cannot take it
    return OptionChange(option.name, text)
