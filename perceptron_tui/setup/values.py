"""Parsers for option values. Each raises ValueError with what it expects."""

import codecs
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_tui.core.features import MAX_DEGREE
from perceptron_tui.support import InputError, Ints, exact, listing

ValueParser = Callable[[str], Any]


def whole(least: int, most: int = 10**15) -> ValueParser:
    def parse(text: str) -> int:
        try:
            value = int(text) if text.strip().isdecimal() else float(text)
        except ValueError:
            value = math.nan
        if not (least <= value <= most and value == int(value)):
            upper = f" to {most:,}" if most < 10**15 or value > most else " up"
            raise ValueError(f"a whole number from {least}{upper}")
        return int(value)

    return parse


def real(expected: str, allowed: Callable[[float], bool]) -> ValueParser:
    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and allowed(value)):
            raise ValueError(expected)
        return value

    return parse


positive = real("a number above 0", lambda value: value > 0)
not_negative = real("a number from 0 up", lambda value: value >= 0)
share = real("a share from 0 to 1", lambda value: 0 <= value <= 1)
proper_share = real("a share above 0 and below 1", lambda value: 0 < value < 1)


@dataclass(frozen=True)
class OneOf:
    choices: tuple[str, ...]
    remark: str = ""  # it follows them in a refusal

    def __call__(self, text: str) -> str:
        if text not in self.choices:
            raise ValueError(listing(self.choices, "or") + self.remark)
        return text


def features(text: str) -> str:
    degrees = [f"poly:{degree}" for degree in range(1, MAX_DEGREE + 1)]
    if text not in ("none", "product", "quadratic", *degrees):
        raise ValueError(f"none, product, quadratic, or poly:D with D from 1 to {MAX_DEGREE}")
    return text


def start(text: str) -> str:
    if text.startswith("random:"):
        random_range(text)
    elif text not in ("zero", "random", "regression"):
        expected = "zero, random, random:LOW,HIGH, regression, or numbers like 0.1,-0.2,0"
        for part in text.replace(";", ",").split(","):
            real(expected, math.isfinite)(part)
    return text


def random_range(text: str) -> tuple[float, float]:
    """The range of "random", or of "random:LOW,HIGH"."""
    expected = "random:LOW,HIGH with LOW below HIGH, like random:-0.5,0.5"
    parts = (text.partition(":")[2] if ":" in text else "-1,1").split(",")
    ends = [real(expected, lambda end: abs(end) < 1e100)(part) for part in parts]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError(expected)
    return ends[0], ends[1]


def scale(text: str) -> str:
    if text == "range":
        return text
    return exact(real("range, or a number above 0 to divide by", lambda n: 0 < n < math.inf)(text))


def encoding(text: str) -> str:
    try:
        b"abcd".decode(text, "replace")
    except (LookupError, ValueError):
        raise ValueError("the name of an encoding, such as utf-8, latin-1 or gbk") from None
    return codecs.lookup(text).name


def size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().replace("×", "x").partition("x")
    try:
        return whole(1, 1000)(width), whole(1, 500)(height)
    except ValueError:
        raise ValueError("columns by rows, like 80x24, up to 1000x500") from None


def image(text: str) -> str:
    try:
        return "{}x{}".format(*size(text))
    except ValueError:
        raise ValueError("a width and a height, like 28x28") from None


def init_as_text(init: Any, order: Ints | None = None) -> str:
    """First weights from Python, as --init takes them. `order` says which row is each class's."""
    try:
        rows = np.ravel(init)[None] if order is None else np.asarray(init)
    except ValueError:
        raise InputError("init must be numbers, in rows of one length.") from None
    if order is not None and (rows.ndim != 2 or len(rows) != len(order)):
        raise InputError(
            f"init needs a row for each of the {len(order)} classes; its shape is {rows.shape}."
        )
    return ";".join(
        ",".join(map(str, row)) for row in rows[... if order is None else order].tolist()
    )
