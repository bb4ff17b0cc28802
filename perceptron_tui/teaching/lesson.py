"""A lesson and its pages, and the numbers that fill their text."""

import getpass
import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from perceptron_tui.analysis.report import Report
from perceptron_tui.render.numbers import amount, percent, vector
from perceptron_tui.support import InputError, listing, quoted
from perceptron_tui.teaching.quiz import agrees, is_finite_number
from perceptron_tui.teaching.script import Expectation, Move, field

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}:]*)(?::([^{}]*))?\}")
STUDENT = "student"
SEEDS = 1_000_000  # short enough to copy by hand


@dataclass(frozen=True)
class Answer:
    text: str
    correct: bool
    why: str


@dataclass(frozen=True)
class AskedNumber:
    answer: float | str  # a constant, or the name of a field
    tolerance: float
    why: str

    def expected(self, report: Report) -> float | None:
        """None if the field holds no number in this run."""
        value = field(report, self.answer) if isinstance(self.answer, str) else self.answer
        return value if is_finite_number(value) else None

    def accepts(self, given: float, expected: float) -> bool:
        return agrees([given], [expected], [self.tolerance])


@dataclass(frozen=True)
class Page:
    place: str
    text: str
    setup: tuple[str, Mapping[str, Any]] | None
    view: str | None
    hold_back: str | None  # one of HOLD_BACK, if the page says
    script: tuple[Move, ...]  # made when the page opens
    until: Expectation | None
    solution: tuple[Move, ...]  # they bring `until` about
    then: str
    claims: tuple[Expectation, ...]  # what the text takes for granted, once `until` holds
    question: str
    answers: tuple[Answer, ...]
    number: AskedNumber | None  # what the question asks for, if it has no answers to choose from

    @property
    def asks_about_the_run(self) -> bool:
        return self.number is not None and isinstance(self.number.answer, str)

    @property
    def has_student_seed(self) -> bool:
        return self.setup is not None and self.setup[1].get("seed") == STUDENT


@dataclass(frozen=True)
class Lesson:
    name: str  # that of a shipped lesson, or else its file
    title: str
    pages: tuple[Page, ...]
    fingerprint: str  # of its setups, tasks and questions

    @property
    def has_student_seed(self) -> bool:
        return any(page.has_student_seed for page in self.pages)

    def held_back(self, index: int) -> str | None:
        """What a page keeps off the screen. One that goes on with a run goes on holding back."""
        for page in reversed(self.pages[: index + 1]):
            if page.hold_back or page.setup:
                return None if page.hold_back == "nothing" else page.hold_back
        return None


def fill(text: str, report: Report) -> str:
    """Put the run's numbers into {updates}, {accuracy:%} and the like."""

    def value(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        if found[2] not in (None, "%"):
            raise InputError(f"{quoted(found[0])} has an unknown format. The only one is :%.")
        if found[1].strip() == "seed":  # without commas, so that --seed takes it
            return str(report["seed"])
        return _written(field(report, found[1].strip()), as_percent=bool(found[2]))

    return _PLACEHOLDER.sub(value, text)


def _written(value: Any, as_percent: bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return percent(value) if as_percent else amount(value)
    if isinstance(value, list):
        decimals = value and all(isinstance(item, float) for item in value)
        return vector(value) if decimals else listing(value)
    return "none" if value is None else str(value)


def student_seed(record_path: str = "") -> int:
    """The record's name counts too, since a whole class may share one login."""
    try:
        login = getpass.getuser()
    except (KeyError, OSError):  # an account with no name, as in some containers
        login = ""
    names = json.dumps([login, os.path.basename(record_path)])
    return int.from_bytes(hashlib.sha256(names.encode()).digest(), "big") % SEEDS


def with_seed(texts: Mapping[str, Any], seed: int | None) -> Mapping[str, Any]:
    return {**texts, "seed": seed} if texts.get("seed") == STUDENT else texts
