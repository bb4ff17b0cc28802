"""Predict the step: marks a student's guess at what the next step does."""

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from perceptron_tui.data.formats.numerals import COMMA, POINT
from perceptron_tui.errors import InputError
from perceptron_tui.learn.needs import Need
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.trace import Step
from perceptron_tui.text import count, exact, quoted

ASKED_WEIGHTS = 4  # with more than this, only the first few are asked for
SHOWN_WEIGHTS = 8


@dataclass
class Quiz:
    question: Step | None = None  # the step whose outcome is hidden
    right: int = 0
    asked: int = 0
    feedback: tuple[str, ...] = ()

    def mark(self, correct: bool, remark: str) -> None:
        self.asked += 1
        if correct:
            self.right += 1
        self.feedback += (f"{'Right' if correct else 'Not so'}: {remark}",)


def why_no_quiz(problem: Problem) -> str | None:
    if not problem.rule.meets:
        return (
            f"The questions are about the perceptron and the delta rule, not {problem.rule.title}."
        )
    if problem.has(Need.LOSS) and len(problem.learner.start) > SHOWN_WEIGHTS:
        return "The delta rule needs the whole score, too long a sum here. Press p for new points."
    return None


def read_yes_or_no(text: str) -> bool:
    answer = text.strip().lower().rstrip(".!")
    if answer not in ("y", "yes", "n", "no"):
        raise InputError(f"{quoted(text)} is neither.")
    return answer.startswith("y")


def read_numbers(text: str, expected: int) -> list[float]:
    """Numbers as people type them: 1, -2, 0 or (1 -2 0) or [1/2; 0.25]."""
    text = re.sub(r"^\s*w\s*(=|←|<-)", "", text).replace("−", "-")
    text = re.sub(r"\s*/\s*", "/", re.sub(r"([-+])\s+", r"\1", text))
    words = re.findall(r"[^\s,;()\[\]{}<>]+", text)
    if len(words) != expected:  # perhaps decimal commas
        spaced = [word.strip(",").replace(",", ".") for word in re.findall(r"[^\s;()\[\]]+", text)]
        words = spaced if len(spaced) == expected else words
    numbers = []
    for word in words:
        try:
            numbers.append(float(Fraction(word)) if "/" in word else float(word))
        except (ValueError, ArithmeticError):
            numbers.append(math.nan)
        if not math.isfinite(numbers[-1]):
            raise InputError(f"{quoted(word)} is not a number. Write them like 1, -2.5, 1/3.")
    if len(numbers) != expected:
        raise InputError(f"That is {count(len(numbers), 'number')}. Give {expected}.")
    return numbers


def read_number(text: str) -> float:
    """One number, which may also be written like 0,5 or 1 000 or 75%."""
    with_point, with_comma = POINT.read(text), COMMA.read(text)
    if "," in text and with_point is not None and with_comma is not None:
        raise InputError(f"Is that {exact(with_point)} or {exact(with_comma)}? Type one of those.")
    for value in (with_point, with_comma):
        if value is not None and math.isfinite(value):
            return value
    if not re.search(r"\d", text):
        raise InputError("That is not a number. Write it like 12, -0.5 or 1/3.")
    return read_numbers(text, 1)[0]


def is_finite_number(value: object) -> bool:
    """For a value from TOML or JSON, where true is not 1, and a whole number can be any size."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) <= sys.float_info.max


def agrees(answer: Sequence[float], truth: Sequence[float], leeway: Sequence[float]) -> bool:
    """`leeway` is how far the numbers shown, being rounded, can lead a correct sum astray."""
    return all(
        abs(a - t) <= room + 1e-9 * abs(t) + 1e-12 for a, t, room in zip(answer, truth, leeway)
    )
