"""How a cell spells a number, or the lack of one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_tui.support import Floats, InputError

UNSAVED = "=unsaved:"  # begins a cell whose formula has no saved value, before the cell's name
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "?"}
_PLAIN = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|infinity)", re.I | re.A)
_PERCENTAGE = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)[ \u00a0\u202f]?%", re.A)
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{marks} '’\u00a0\u202f]\d{{3}})+(\{mark}\d*)?")
    for mark, marks in ((".", ","), (",", "."))
}
_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # one and a bit, or over a thousand?
_NEAR_NUMBER = re.compile(r"[-+−.,]*\d.{0,24}|[-+−]?[OolI][.,]\d+|\(\d+[.,]\d+\)")


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in _MISSING


def resembles_number(word: str) -> bool:
    """Like 1.O, 3..5 or (1.5): more digits than a name would start with."""
    is_near = bool(_NEAR_NUMBER.fullmatch(word)) and sum(map(str.isalpha, word)) <= 1
    return is_near or word.startswith(UNSAVED)


@dataclass(frozen=True)
class Numerals:
    decimal_mark: str = "."

    def read(self, cell: str) -> float | None:
        text = cell.strip().replace("−", "-").replace("–", "-")
        if _GROUPED[self.decimal_mark].fullmatch(text):
            text = re.sub(rf"[^-+\d{self.decimal_mark}]", "", text)
        text = text.replace(self.decimal_mark, ".")
        if text.endswith("%") and _PERCENTAGE.fullmatch(text):
            return float(f"{text[:-1].rstrip()}e-2")  # dividing would round twice
        return float(text) if _PLAIN.fullmatch(text) else None

    def read_all(self, cells: Sequence[str]) -> Floats | None:
        """The quick way for a clean column; None if any cell needs a closer look."""
        joined = "".join(cells)
        if "_" in joined or not joined.isascii() or (self.decimal_mark == "," and "." in joined):
            return None
        if self.decimal_mark == ",":
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            return np.fromiter(map(float, cells), float, len(cells))
        except ValueError:
            return None


POINT, COMMA = Numerals("."), Numerals(",")


def is_number(cell: str) -> bool:
    return POINT.read(cell) is not None or COMMA.read(cell) is not None


def is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell) or resembles_number(cell.strip()))


def has_an_alphabet(texts: list[str]) -> bool:
    """Pictures that are drawn in characters use only a few."""
    return sum(map(str.isalpha, set("".join(texts)))) > 6


def example_of_bits(cells: Sequence[str]) -> str | None:
    """Judged as text, because a number has no leading zeros."""
    if "".join(cells).strip("01 ") and not all(is_missing(c) for c in cells if c.strip("01 ")):
        return None
    strings = [c for c in dict.fromkeys(map(str.strip, cells)) if c.isdecimal()]
    padded = (c for c in strings if c.startswith("0") and len(c) > 1)
    long = (c for c in strings if len(c) > 3 and c.count("1") > 1)  # 1, 10, 100, 1000 are numbers
    return next(padded, None) or next(long, None) if len(strings) > 2 else None


def choose_numerals(
    rows: Iterable[tuple[int, list[str]]], name: str, commas_likely: bool
) -> tuple[Numerals, list[str]]:
    """Decide what a comma in a number means, from the cells that can mean only one thing."""
    sure: set[str] = set()
    doubtful: dict[str, tuple[int, str]] = {}
    for line, cells in rows:
        for cell in cells:
            last = max(cell.rfind(","), cell.rfind("."))
            if last < 0:
                continue
            mark = cell[last]
            if _EITHER_WAY.fullmatch(cell.strip()):
                doubtful.setdefault(mark, (line, cell.strip()))
            elif mark not in sure and Numerals(mark).read(cell) is not None:
                sure.add(mark)
    if "," in sure or ("," in doubtful and commas_likely and not sure):
        if "." not in doubtful:
            return COMMA, ["Read commas in numbers as decimal marks."]
        line, cell = doubtful["."]
    elif "," not in doubtful:
        return POINT, []
    elif "." in sure:
        return POINT, [f"Read commas in numbers, as in {doubtful[','][1]}, as marking thousands."]
    else:
        line, cell = doubtful[","]
    raise InputError(
        f"{name}, line {line}: {cell} could be a decimal or a number in the thousands. "
        "Save the file with decimal points and no thousands separators."
    )
