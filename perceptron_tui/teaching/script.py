"""The script language of `--script` and of lessons."""

import json
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from perceptron_tui.setup import values
from perceptron_tui.setup.options import FILE_OPTIONS, OPTIONS, parsed
from perceptron_tui.setup.values import OneOf
from perceptron_tui.support import InputError, listing, quoted, suggestion
from perceptron_tui.support.files.writing import is_stream

VERBS = ("press", "type", "click", "tick", "expect", "resize", "screenshot")
NAMED_KEYS = (
    *("space", "enter", "escape", "tab", "shift+tab", "backspace", "delete"),
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown"),
    *("shift+left", "shift+right", "shift+up", "shift+down", "ctrl+a", "ctrl+c", "ctrl+s"),
)
_SPELLED_KEYS = {
    "plus": "+",
    "minus": "-",
    "comma": ",",
    "full_stop": ".",
    "question_mark": "?",
    "esc": "escape",
    "→": "right",
    "←": "left",
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_EXPECT = re.compile(r"([\w.\[\]]+)\s*(==|!=|<=|>=|~=|<|>|\bcontains\b|\blacks\b)\s*(.+)")
_BEFORE_COMMENT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^#]|(?<=\S)#)*')
_ABSENT = object()
_STATUSES = ("converged", "stuck", "stalled", "limit", "paused", "diverged")
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Put the place, such as a line of a script, before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@dataclass(frozen=True)
class Expectation:
    field: str
    relation: str
    wanted: str  # JSON, another field, or a bare word

    def failure(self, report: Mapping[str, Any]) -> str | None:
        """What was expected and what was found, or None if it holds."""
        actual, wanted = field(report, self.field), self._wanted(report)
        if _holds(actual, self.relation, wanted):
            return None
        named = _lookup(report, self.wanted) is not _ABSENT
        expected = f"{self.field} {self.relation} {self.wanted}"
        expected += f" (which is {json.dumps(wanted, default=float)})" if named else ""
        shown = f"\n{actual}" if self.field == "screen" else json.dumps(actual)
        return f"expected {expected}, but {self.field} is {shown}"

    def _wanted(self, report: Mapping[str, Any]) -> Any:
        try:
            # Decimals remember how many digits were written.
            exact = Decimal if self.relation == "~=" else None
            return json.loads(self.wanted, parse_float=exact, parse_int=exact)
        except (ValueError, RecursionError):
            value = _lookup(report, self.wanted)
        if value is not _ABSENT:
            return value
        if isinstance(field(report, self.field), str):
            return self.wanted.strip("'")
        return field(report, self.wanted)


def _holds(actual: Any, relation: str, wanted: Any) -> bool:
    if relation == "~=":
        return _equal_to_digits(actual, wanted)
    try:
        if relation in ("contains", "lacks"):
            if isinstance(actual, str):  # a phrase may be wrapped over two lines
                actual, wanted = " ".join(actual.split()), " ".join(str(wanted).split())
            return (wanted in actual) == (relation == "contains")
        return _COMPARISONS[relation](actual, wanted)
    except TypeError:  # such as a number against null
        return False


def _equal_to_digits(actual: Any, wanted: Any) -> bool:
    if isinstance(wanted, list):
        alike = isinstance(actual, list) and len(actual) == len(wanted)
        return alike and all(map(_equal_to_digits, actual, wanted))
    if isinstance(wanted, float | Decimal) and not math.isfinite(wanted):
        return False  # no field holds such a number, and its last digit would allow anything
    if isinstance(wanted, float):
        wanted = Decimal(f"{wanted:.9e}")
    if isinstance(wanted, Decimal) and isinstance(actual, int | float):
        half_digit = float(f"0.5e{wanted.as_tuple().exponent}")
        return abs(actual - float(wanted)) <= half_digit * (1 + 1e-9)
    return bool(actual == wanted)


def _lookup(report: Any, path: str) -> Any:
    for key in re.findall(r"[^.\[\]]+", path) or [""]:
        if report is None:
            return None
        if isinstance(report, list) and key.isdecimal() and int(key) < len(report):
            report = report[int(key)]
        elif isinstance(report, Mapping) and key in report:
            report = report[key]
        else:
            return _ABSENT
    return report


def field(report: Mapping[str, Any], path: str) -> Any:
    """The value at a path such as data.rows or weights[0]."""
    value = _lookup(report, path)
    if value is _ABSENT:
        hint = suggestion(path, list(report)) or " --json shows the fields."
        raise InputError(f"There is no field {quoted(path)}.{hint}")
    return value


@dataclass(frozen=True)
class Action:
    place: str  # such as "marks.txt, line 3"
    verb: str
    argument: Any


def parse_script(text: str, name: str) -> list[Action]:
    actions = []
    for number, line in enumerate(text.split("\n"), 1):
        kept = _BEFORE_COMMENT.match(line)
        if not (words := kept[0].split(maxsplit=1) if kept else []):
            continue
        place = f"{name}, line {number}"
        with errors_at(place):
            actions.append(Action(place, words[0], _argument(words[0], "".join(words[1:]).strip())))
    return actions


def _argument(verb: str, text: str) -> Any:
    if verb not in VERBS:
        raise InputError(f"There is no action {quoted(verb)}. Use {listing(VERBS, 'or')}.")
    if not text:
        raise InputError(f"{verb} needs something after it.")
    if verb == "press":
        return parse_keys(text)
    if verb == "expect":
        return parse_expectation(text)
    if verb == "tick":
        return parsed(values.whole(0, 1_000_000), text, verb)
    if verb == "resize":
        return parsed(values.size, text, verb)
    if verb == "click":
        column, _, row = text.partition(" ")
        return tuple(parsed(values.whole(0, 1000), part, verb) for part in (column, row))
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
    return screenshot_path(text) if verb == "screenshot" else text


def screenshot_path(path: str) -> str:
    if not path.lower().endswith((".svg", ".txt")) and not is_stream(path):
        raise InputError(f"A screenshot's name must end in .svg or .txt, not {quoted(path)}.")
    return path


def parse_keys(text: str) -> list[str]:
    keys = [_SPELLED_KEYS.get(key, key) for key in text.split()]
    for key in keys:
        if key not in NAMED_KEYS and not (len(key) == 1 and key.isprintable()):
            raise InputError(
                f"There is no key {quoted(key)}. Separate keys with spaces; each is one "
                f"character, or {listing(NAMED_KEYS, 'or', most=len(NAMED_KEYS))}."
            )
    return keys


def parse_expectation(text: str) -> Expectation:
    found = _EXPECT.fullmatch(text.strip())
    if found is None:
        raise InputError(
            f"{quoted(text)} is not a comparison. Write a field, then one of == != < <= > >= ~= "
            "contains lacks, then a value: updates <= bound."
        )
    name, relation, wanted = found.groups()
    if name == "status" and relation in ("==", "!=") and wanted.strip("\"'") not in _STATUSES:
        raise InputError(f"There is no status {wanted}. Use {listing(_STATUSES, 'or')}.")
    return Expectation(name, relation, _PYTHON_WORDS.get(wanted, wanted))


# What a lesson may do in the simulator: press some keys, and change an option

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
        if words := _COMMENT.sub("", line).split():
            with errors_at(f"Script, line {number}"):
                moves += _moves(words[0], " ".join(words[1:]))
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
