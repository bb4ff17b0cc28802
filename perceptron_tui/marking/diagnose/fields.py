"""Cuts what a program printed into fields: runs of numbers, each with the words that name it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from perceptron_tui.data.formats.numerals import resembles_number

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.A)
_NOT_FINITE = re.compile(r"[-+]?(nan|inf(inity)?)|\.\.\.", re.I)
_CLUTTER = re.compile(
    r"""\b(?:np|numpy)\.[a-z]+\d+\(([^()\n]*)\)          # np.float64(1.0): keeps the number
    | ,\s?(?:dtype|requires_grad|grad_fn|device)=[^\s,()]+ | \b(?:array|tensor|matrix)(?=\()
    | \x1b\[[\d;]*[a-zA-Z]                               # colours
    | \b\d{4}-\d\d-\d\dT? | \b\d\d:\d\d:\d\d(?:[.,]\d+)?  # a log's date and time
    | \[\d+,\] | \[,\d+\] | ^[ \t]*\[1\](?=[ \t]+\S)      # R
    | ^[ \t]*Columns?\ \d+(?:\ (?:through|and)\ \d+)?:?   # MATLAB
    | (?:^[ \t]*\#|[ \t]\#[ \t](?!\d+:)).* | [\#'"{}$]""",
    re.M | re.X,
)
_R_CONTINUATION = re.compile(r"^[ \t]*\[\d+\](?=[ \t]+[-\d])")
_MATLAB_SCALE = re.compile(r"\s*1\.0+e([-+]\d{1,3}) \*\s*")
_INDEX = re.compile(  # w[0] and "Weight 0:" are w0
    r"(?<=[a-zθ])[\[(](\d{1,4})[\])](?= *[=:]| is|[ \t]+[-\d])"
    r"|(?<=weight) (\d{1,4})(?= ?[=:]| is)",
    re.I,
)
_NUMBERED_LIST = re.compile(r"\b(w|weights?) \d+(?=:? +\[)", re.I)  # as in W 12 [1. 2. 3.]
_COUNTER = re.compile(
    r"\b(?:update|step|epoch|iter\w{0,6}|pass|round|row|errors?|mistakes|rate|lr|eta|seed)"
    r"[ :=]{1,3}\d[\d./]*(?![^\s:,;)\]|])|^\s*\d+(?:[:)]|\.(?= +[\[(a-z]))"
    r"|(?<=[a-z]) +\d+ +(?:epoch|iteration|update|step)s?\b(?![ :=]*[-\d])",
    re.I,
)
_TOKEN = re.compile(r"[^\s,;|=:()\[\]]+|[|=:()\[\]]")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LEADS_TO = ("=", "->", "-->", "→", ">")

WEIGHT_NAME = re.compile(r"(?:w|weights?|wts?|theta|θ|coef\w*|beta)_?(\d{0,4})")
BIAS_NAME = re.compile(r"b|bias|biases|theta_?0|intercept")
_AT_STEP = re.compile(  # as in w(3) and b(3)
    rf"\b(?P<name>{WEIGHT_NAME.pattern}|{BIAS_NAME.pattern})\(\d+\)(?= *[=:]| is)", re.I
)
_OTHER_NAME = re.compile(
    r"[xy]\d*|[xy]_?i|inputs?|points?|samples?|example|features|data|labels?|targets?|desired|"
    r"outputs?|pred\w*|scores?|net|activation|errors?|mistakes?|misclassif\w+|acc|accuracy|loss|"
    r"cost|epochs?|steps?|iter\w*|updates|count|rate|lr|eta|alpha|i|k|n|t|shape|margin|norm"
)
_OTHER_WEIGHTS = re.compile(
    r"d[wb]\d*|delta|δ\w*|changes?|grad\w*|best|pocket|averaged?|avg|true|normali[sz]ed|sklearn"
)
_ENDS = re.compile(r"start\w*|init\w*|final|result")


@dataclass
class PrintedValue:
    line: int
    label: str  # in small letters; empty if nothing names it
    numbers: list[str] = field(default_factory=list)  # as written
    continues: bool = False  # its label is that of the field before it
    place: int = 0  # among its line's fields of the same label
    opens_line: bool = False

    @property
    def kind(self) -> str:
        return kind_of(self.label)


@lru_cache(maxsize=4096)
def kind_of(label: str) -> str:
    """It names the "weights", the "bias" or something "other"; or it is "unknown"."""
    if any(map(_OTHER_WEIGHTS.fullmatch, re.split(r"[ _.]", label))):
        return "other"
    # Each name is tried whole and then in parts, so that theta_0 and new_w are both known.
    names = [name for word in label.split() for name in (*re.split(r"[_.]", word), word)]
    kinds = [kind for kind in map(_kind_of_name, names) if kind]
    if not kinds:
        return "weights" if any(map(_ENDS.fullmatch, names)) else "unknown"
    is_of_an_input = re.search(r"weight (for|of) x\d+$", label)
    has_both = kinds[-1] == "bias" and "and" in names
    if "weights" in kinds and (is_of_an_input or has_both or "after" in names):
        return "weights"  # as in "weights and bias", "weight for x1" and "weights after mistake"
    return "bias" if label.endswith("bias weight") else kinds[-1]


def _kind_of_name(name: str) -> str:
    for kind, names in ("bias", BIAS_NAME), ("weights", WEIGHT_NAME), ("other", _OTHER_NAME):
        if names.fullmatch(name):
            return kind
    return ""


def clean_lines(text: str) -> list[str]:
    """Without what languages print around their numbers. Each line stays in its place."""
    text = _CLUTTER.sub(r"\1", text.replace("−", "-"))
    decimals = {len(digits) for digits in re.findall(r"\d,(\d+)", text)}
    # Only these lines count, since Java's printf follows the locale and its println does not.
    with_commas = "\n".join(line for line in text.split("\n") if "," in line)
    is_list = re.search(r"\d\.\d|\d,-|,\d+,\d", with_commas)
    if not is_list and (";" in text or (len(decimals) == 1 and decimals != {1})):
        text = _DECIMAL_COMMA.sub(".", text)
    if any(BIAS_NAME.fullmatch(found["name"].lower()) for found in _AT_STEP.finditer(text)):
        text = _AT_STEP.sub(r"\g<name>", text)  # there is one bias, so these numbers count steps
    return _INDEX.sub(r"\1\2", _NUMBERED_LIST.sub(r"\1", text)).split("\n")


def is_number(word: str) -> bool:
    """A spoilt number counts, so that it is refused if it turns out to be a weight."""
    return bool(NUMBER.fullmatch(word) or _NOT_FINITE.fullmatch(word) or resembles_number(word))


def fields_of(lines: list[str]) -> list[PrintedValue]:
    scanner = _Scanner()
    for number, line in enumerate(lines, 1):
        scanner.read(number, line)
    return scanner.fields


class _Scanner:
    def __init__(self) -> None:
        self.fields: list[PrintedValue] = []
        self._heading = ""  # a label such as "w =", which names the bare lines below it
        self._heading_is_new = False
        self._scale = ""  # MATLAB prints a common factor above its numbers
        self._depth = 0  # of brackets
        self._is_in_nest = False  # a list of lists has begun, and its label names them all
        self._open: PrintedValue | None = None  # the field that the next number joins

    def read(self, number: int, line: str) -> None:
        if scale := _MATLAB_SCALE.fullmatch(line):
            self._scale = f"e{scale[1]}"
            return
        line, goes_on = _R_CONTINUATION.subn("", line)
        if goes_on and self.fields:
            self._open = self.fields[-1]
        elif not self._depth:
            self._open = None
        line, counters = _COUNTER.subn(" : ", line)
        if counters:
            self._heading, self._open = "", None
        words: list[str] = []
        on_line: list[PrintedValue] = []
        previous = ""
        for token in _tokens(line):
            if is_number(token):
                if self._open is None:
                    self._begin(number, " ".join(words), on_line, previous in _LEADS_TO)
                    words = []
                assert self._open is not None
                self._open.numbers.append(token + self._scale)
            elif token in "[(":
                self._open, self._depth = None, self._depth + 1
                continue  # an = before a bracket still leads to its numbers
            elif token in "])":
                self._open, self._depth = None, max(self._depth - 1, 0)
                self._is_in_nest &= self._depth > 0
            elif token != "|":
                self._open = None
                if any(map(str.isalpha, token)):
                    words.append(token.lower())
                    self._heading = self._scale = ""
                    self._depth, self._is_in_nest = 0, False
            previous = token
        label = " ".join(words)
        names_weights = kind_of(label) in ("weights", "bias") and not _is_table_header(words)
        if label and (line.rstrip().endswith("=") or names_weights):
            self._heading, self._heading_is_new = label, True

    def _begin(self, number: int, label: str, on_line: list[PrintedValue], is_result: bool) -> None:
        continues = False
        if not label and is_result and (named := [f for f in on_line if f.kind == "weights"]):
            label = named[-1].label  # as in w = [0, 0] + [1, 2] = [1, 2]
        elif not label and self._is_in_nest:
            label, continues = self.fields[-1].label, True
        elif not label and self._heading and not on_line:
            label, continues = self._heading, not self._heading_is_new
        place = 0 if self._depth > 1 else sum(f.label == label for f in on_line[-8:])
        self._heading_is_new, self._is_in_nest = False, self._depth > 1
        self._open = PrintedValue(
            number, label, continues=continues, place=place, opens_line=not on_line
        )
        self.fields.append(self._open)
        on_line.append(self._open)


def _tokens(line: str) -> Iterator[str]:
    for token in _TOKEN.findall(line):
        ends_sentence = token[-1] == "." and token.count(".") == 2
        yield token[:-1] if ends_sentence else token


def _is_table_header(words: list[str]) -> bool:
    """Such as "x1 x2 bias", where each word names a column, and not all the numbers below."""
    return sum(bool(_kind_of_name(word)) for word in words) > 1 and "and" not in words
